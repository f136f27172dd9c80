//! The checkbox.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Result, StateHasher};

use super::marked;
use crate::{Activated, Icon, Pressable, Role, Semantics, Ui, UiPainter, ValueWidget, Widget};

/// A box that is ticked or not. It sends [`Changed<bool>`](crate::Changed).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Checkbox {
    label: String,
    #[serde(rename = "value")]
    checked: bool,
}

impl Checkbox {
    /// One with this label, not checked.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), checked: false }
    }
}

impl ValueWidget for Checkbox {
    type Value = bool;

    fn value(&self) -> bool {
        self.checked
    }

    fn set_value(&mut self, checked: bool) {
        self.checked = checked;
    }
}

impl Widget for Checkbox {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        cx.listen_while_enabled(node, move |cx, _: &Activated| {
            cx.consume_event();
            Self::change(cx, node, !cx.get::<Self>(node)?.checked)
        })
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        marked::measure(cx, Vec2::splat(cx.theme().icon_size()), &self.label, max_width)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::CheckBox).with_label(&self.label).toggled(self.checked).activatable())
    }
}

impl Component for Checkbox {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let is_on = cx.get::<Self>(node)?.checked;
        cx.set_look_on(node, is_on);
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look) = (painter.theme(), painter.look());
        let mark = marked::paint(painter, Vec2::splat(theme.icon_size()), &self.label);
        marked::well(painter, mark, theme.radius * 0.7);
        painter.icon(mark.grown(-1.0), Icon::Check, look.dimmed(theme.on_accent.faded(look.on)));
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.checked);
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::Key;

    use super::*;
    use crate::Changed;
    use crate::testing::Bench;

    #[test]
    fn a_click_and_space_each_flip_it_and_change_the_state_hash() {
        let mut ui = Bench::new(|cx| cx.spawn(Checkbox::new("Grid")).try_id());
        ui.record_as(|changed: &Changed<bool>| changed.value);
        ui.keys(&[Key::Tab]);
        let (node, off) = (ui.node("Grid"), ui.state_hash());
        ui.keys(&[Key::Space]);
        assert_ne!(ui.state_hash(), off);
        ui.run_ticks(10);
        assert!(ui.look(node).on == 1.0 && ui.is_idle());
        ui.click("Grid");
        assert_eq!(ui.heard::<bool>(), [true, false]);
    }
}
