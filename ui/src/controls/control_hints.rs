//! The bar that tells a player the controls.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Result};

use crate::widget::definition::widget_hooks;
use crate::{
    FontWeight, Justify, Layout, Role, Semantics, Span, Text, TextPainter, TextWidth, Theme, Ui, UiPainter,
    Widget,
};

/// What the player can do and with which controls, in a row that wraps. It can be read over any picture, and lets the
/// pointer through.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// # let mut cx = World::default();
/// let hints = ControlHints::new([("Run", "WASD"), ("Jump", "Space")]);
/// cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct ControlHints {
    hints: Vec<(String, String)>,
}

impl ControlHints {
    /// These pairs of an action and its controls.
    pub fn new(hints: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self { hints: hints.into_iter().map(|(action, controls)| (action.into(), controls.into())).collect() }
    }
}

impl Widget for ControlHints {
    fn layout(&self, theme: &Theme) -> Layout {
        Layout::row().wrap().gap(theme.spacing * 0.75).justify(Justify::Center)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group).with_label("Controls"))
    }
}

impl Component for ControlHints {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        for old in cx.children(node).filter(|&child| cx.has::<Hint>(child)).collect::<Vec<_>>() {
            cx.despawn(old);
        }
        for (action, controls) in cx.get::<Self>(node)?.hints.clone() {
            cx.spawn(Hint { action, controls }).child_of(node).try_id()?;
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Hint {
    action: String,
    controls: String,
}

impl Hint {
    fn text(&self, theme: &Theme) -> Text {
        let controls =
            Span::new(format!("  {}", self.controls)).color(theme.text.mix(theme.text_muted, 0.55));
        let action = Span::new(&*self.action).weight(FontWeight::SEMIBOLD);
        Text::default().with_style(theme.text_style().ellipsis()).span(action).span(controls)
    }
}

impl Widget for Hint {
    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let (theme, text) = (cx.theme(), self.text(cx.theme()).measure(cx, TextWidth::MaxContent));
        Vec2::new(text.x + theme.spacing * 3.0, theme.control_height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Label).with_label(format!("{}: {}", self.action, self.controls)))
    }
}

impl Component for Hint {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        let edge = (painter.hairline(), theme.border);
        painter.bordered_rect(bounds, bounds.height() / 2.0, theme.surface.faded(0.85), edge);
        let text = self.text(theme).lay_out(painter.cx(), (bounds.width() - theme.spacing).max(0.0));
        painter.text_layout((bounds.size() - text.size()) / 2.0, &text);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::Picking;

    use super::*;
    use crate::Anchor;
    use crate::testing::TestUi;

    #[test]
    fn hints_wrap_on_a_narrow_screen_let_the_pointer_through_and_can_be_replaced() -> Result {
        let hints = ControlHints::new([("Run", "WASD"), ("Jump", "Space")]);
        let mut ui = TestUi::new(|cx| cx.spawn((hints, Layout::new().anchor(Anchor::Bottom))).try_id());
        let (run, jump) = (ui.bounds("Run: WASD"), ui.bounds("Jump: Space"));
        assert!(run.max.y == 600.0 && jump.max.y == 600.0 && ui.pick(run.center()).is_none());
        ui.resize(vec2(140.0, 600.0), 1.0)?;
        assert!(ui.bounds("Run: WASD").max.y < ui.bounds("Jump: Space").min.y);
        let bar = ui.node("Controls");
        ui.insert(bar, ControlHints::new([("Jump", "J")]))?;
        assert!(ui.shows("Jump: J") && !ui.shows("Run: WASD"));
        Ok(())
    }
}
