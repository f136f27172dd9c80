//! A swatch that opens a colour picker.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use super::color_picker::{ColorPicker, code, paint_swatch};
use super::panel::Panel;
use crate::widget::definition::widget_hooks;
use crate::{
    Activated, Intent, Popup, Pressable, Role, Semantics, TextContext, TextPainter, TextStyle, TextWidth,
    Theme, Ui, UiPainter, ValueWidget, VerticalAlign, Widget,
};

/// A button that shows a colour, and opens a [`ColorPicker`] for it. It sends [`Changed<Color>`](crate::Changed).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct ColorButton {
    color: Color,
    opaque: bool,
    #[serde(skip)]
    pub(crate) is_mixed: bool,
}

impl ColorButton {
    /// A button at this colour.
    pub const fn new(color: Color) -> Self {
        Self { color, opaque: false, is_mixed: false }
    }

    /// Its picker has no bar for opacity.
    pub const fn opaque(self) -> Self {
        Self { opaque: true, ..self }
    }

    /// Says "Mixed" in place of the colour's code, for several things whose colours differ.
    pub(crate) fn set_mixed(&mut self, is_mixed: bool) {
        self.is_mixed = is_mixed;
    }

    fn open(cx: &mut Context, _: &Activated) -> Result {
        cx.consume_event();
        let (node, &Self { color, opaque, .. }) = (cx.node(), cx.get(cx.node())?);
        let picker = if opaque { ColorPicker::new(color).opaque() } else { ColorPicker::new(color) };
        let picker = picker.on_change(move |cx, &color| Self::change(cx, node, color)).part_of::<Self>(node);
        let popup = cx.spawn((Popup::below(node), Panel::floating())).try_id()?;
        cx.spawn(picker).child_of(popup).try_id()?;
        cx.listen_while_enabled(popup, move |cx, intent: &Intent| {
            if *intent == Intent::Activate {
                cx.consume_event();
                cx.despawn(popup);
            }
            Ok(())
        })
    }
}

fn code_style(theme: &Theme) -> TextStyle {
    theme.text_style().tabular_numbers().vertical_align(VerticalAlign::Middle).ellipsis()
}

impl ValueWidget for ColorButton {
    type Value = Color;

    fn value(&self) -> Color {
        self.color
    }

    fn set_value(&mut self, color: Color) {
        self.color = color;
    }
}

impl Widget for ColorButton {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        cx.listen_while_enabled(node, Self::open)?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
            Intent::SetText(text) => text.parse().map_or(Ok(()), |color| Self::change(cx, node, color)),
            _ => Ok(()),
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let (theme, widest) = (cx.theme(), if self.opaque { "#DDDDDD" } else { "#DDDDDDDD" });
        let text = cx.measure_text(widest, &code_style(theme), TextWidth::MaxContent);
        Vec2::new(theme.control_height + text.x + theme.spacing * 1.5, theme.control_height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::ColorWell).with_value(self.color.to_string()).activatable();
        Some(described.with(|node| node.add_action(accesskit::Action::SetValue)))
    }
}

impl Component for ColorButton {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        painter.control(bounds);
        let swatch = painter.snapped(Rect::from_size(Vec2::splat(bounds.size().min_element())).grown(-5.0));
        painter.opacity(if look.is_disabled { theme.disabled_opacity } else { 1.0 }, |painter| {
            paint_swatch(painter, swatch, theme.radius / 2.0, self.color.into());
        });
        let place = Rect { min: Vec2::X * (bounds.height() + 2.0), ..bounds };
        let text = if self.is_mixed { "Mixed".into() } else { code(self.color) };
        painter.text(place, &text, &code_style(theme).color(look.dimmed(theme.text)));
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.color);
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::Key;

    use super::*;
    use crate::testing::TestUi;
    use crate::{Changed, UiSpawn};

    #[test]
    fn its_picker_opens_by_click_or_keys_and_speaks_for_it() {
        let mut ui =
            TestUi::new(|cx| cx.spawn(ColorButton::new(Color::RED).opaque()).labelled("Tint").try_id());
        ui.record::<Changed<Color>>();
        ui.click("Tint");
        let hue = ui.bounds("Hue");
        ui.click_at(hue.center());
        assert!(!ui.shows("Opacity"));
        ui.keys(&[Key::Escape, Key::Enter, Key::ArrowDown, Key::Enter]);
        let (heard, node) = (ui.heard::<Changed<Color>>(), ui.node("Tint"));
        assert_eq!(heard, [Color::CYAN, Color::rgb(0, 250, 250)].map(|value| Changed { node, value }));
        assert!(!ui.shows("Hue"));
    }
}
