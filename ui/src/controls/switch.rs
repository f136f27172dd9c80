//! The switch.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use super::marked;
use crate::{Activated, Pressable, Role, Semantics, Theme, Ui, UiPainter, ValueWidget, Widget};

/// A switch, for a setting that takes effect at once. It sends [`Changed<bool>`](crate::Changed).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Switch {
    label: String,
    #[serde(rename = "value")]
    on: bool,
}

impl Switch {
    /// One with this label, off.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), on: false }
    }
}

impl ValueWidget for Switch {
    type Value = bool;

    fn value(&self) -> bool {
        self.on
    }

    fn set_value(&mut self, on: bool) {
        self.on = on;
    }
}

fn track_size(theme: &Theme) -> Vec2 {
    Vec2::new(2.0, 1.125) * theme.icon_size()
}

impl Widget for Switch {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        cx.listen_while_enabled(node, move |cx, _: &Activated| {
            cx.consume_event();
            Self::change(cx, node, !cx.get::<Self>(node)?.on)
        })
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        marked::measure(cx, track_size(cx.theme()), &self.label, max_width)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Switch).with_label(&self.label).toggled(self.on).activatable())
    }
}

impl Component for Switch {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let is_on = cx.get::<Self>(node)?.on;
        cx.set_look_on(node, is_on);
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look) = (painter.theme(), painter.look());
        let track = marked::paint(painter, track_size(theme), &self.label);
        painter.rounded_rect(track, track.height() / 2.0, look.fill(theme.track.mix(theme.accent, look.on)));
        let resting = Rect { min: track.min, max: track.min + track.height() }.grown(-2.0);
        marked::knob(painter, resting.translated(Vec2::X * (track.width() - track.height()) * look.on));
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.on);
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
        let mut ui = Bench::new(|cx| cx.spawn(Switch::new("Grid")).try_id());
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
