//! The checkbox and the switch, which differ only in their looks and their role.

use std::fmt::Display;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use super::mark_and_label;
use crate::{Activated, Icon, Pressable, Role, Semantics, Theme, Ui, UiPainter, ValueWidget, Widget};

/// Defines a labelled widget that is on or off, around the type's own `mark_size` and `paint_mark`.
macro_rules! toggle {
    ($(#[$doc:meta])* $name:ident, $role:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[must_use]
        pub struct $name {
            label: String,
            value: bool,
        }

        impl $name {
            /// One with this label, off.
            pub fn new(label: impl Into<String>) -> Self {
                Self { label: label.into(), value: false }
            }

            /// Its label.
            pub fn label(&self) -> &str {
                &self.label
            }

            /// Changes its label.
            pub fn set_label(&mut self, label: impl Display) {
                self.label = label.to_string();
            }
        }

        impl ValueWidget for $name {
            type Value = bool;

            fn value(&self) -> bool {
                self.value
            }

            fn set_value(&mut self, value: bool) {
                self.value = value;
            }
        }

        impl Widget for $name {
            fn build(cx: &mut Context, node: NodeId) -> Result {
                cx.insert(node, Pressable)?;
                cx.listen_while_enabled(node, move |cx, _: &Activated| {
                    cx.consume_event();
                    Self::change(cx, node, !cx.get::<Self>(node)?.value)
                })
            }

            fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
                mark_and_label::measure(cx, Self::mark_size(cx.theme()), &self.label, max_width)
            }

            fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
                Some(Semantics::new($role).with_label(&self.label).toggled(self.value).activatable())
            }
        }

        impl Component for $name {
            fn attached(cx: &mut Context, node: NodeId) -> Result {
                cx.add_widget::<Self>(node)
            }

            fn changed(cx: &mut Context, node: NodeId) -> Result {
                let is_on = cx.get::<Self>(node)?.value;
                cx.set_look_on(node, is_on);
                cx.relayout(node)
            }

            fn paint(&self, painter: &mut Painter<'_>) {
                let mark = mark_and_label::paint(painter, Self::mark_size(painter.theme()), &self.label);
                Self::paint_mark(painter, mark);
            }

            fn hash_state(&self, hasher: &mut StateHasher) {
                hasher.add(self.value);
            }
        }
    };
}

toggle! {
    /// A box that is ticked or not. It sends [`Changed<bool>`](crate::Changed).
    Checkbox, Role::CheckBox
}

impl Checkbox {
    fn mark_size(theme: &Theme) -> Vec2 {
        Vec2::splat(theme.icon_size())
    }

    fn paint_mark(painter: &mut Painter<'_>, mark: Rect) {
        let (theme, look) = (painter.theme(), painter.look());
        mark_and_label::well(painter, mark, theme.radius * 0.7);
        painter.icon(mark.grown(-1.0), Icon::Check, look.dimmed(theme.on_accent.faded(look.on)));
    }
}

toggle! {
    /// A switch, for a setting that takes effect at once. It sends [`Changed<bool>`](crate::Changed).
    Switch, Role::Switch
}

impl Switch {
    fn mark_size(theme: &Theme) -> Vec2 {
        Vec2::new(2.0, 1.125) * theme.icon_size()
    }

    fn paint_mark(painter: &mut Painter<'_>, track: Rect) {
        let (theme, look) = (painter.theme(), painter.look());
        painter.rounded_rect(track, track.height() / 2.0, look.fill(theme.track.mix(theme.accent, look.on)));
        let resting = Rect { min: track.min, max: track.min + track.height() }.grown(-2.0);
        mark_and_label::knob(
            painter,
            resting.translated(Vec2::X * (track.width() - track.height()) * look.on),
        );
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::Key;

    use super::*;
    use crate::Changed;
    use crate::testing::TestUi;

    #[test]
    fn a_click_and_space_each_flip_it_and_change_the_state_hash() {
        let checkbox = TestUi::new(|cx| cx.spawn(Checkbox::new("Grid")).try_id());
        for mut ui in [checkbox, TestUi::new(|cx| cx.spawn(Switch::new("Grid")).try_id())] {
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
}
