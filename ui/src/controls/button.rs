//! The push button.

use std::fmt::Display;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, Listen, NodeId, Painter, Rect, Result, StateHasher};
use viewfinder_input::{Focusable, KeepsFocus};

use crate::widget::definition::widget_hooks;
use crate::{
    Activated, FontWeight, Icon, Layout, Pressable, Role, Semantics, TextContext, TextPainter, TextStyle,
    TextWidth, Theme, Ui, UiPainter, Widget, Wired,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    #[default]
    Normal,
    Primary,
    Danger,
    Plain,
}

/// A button. It sends [`Activated`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Button {
    label: String,
    icon: Option<Icon>,
    icon_only: bool,
    kind: Kind,
    small: bool,
    selected: Option<bool>,
    pointer_only: bool,
}

impl Button {
    /// A button with this label.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// A plain, square button that shows only an icon. The label is for assistive tools.
    pub fn icon_only(icon: Icon, label: impl Into<String>) -> Self {
        Self { icon_only: true, ..Self::new(label).icon(icon).plain() }
    }

    /// With an icon before its label.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// In the accent colour, for the one thing that the user most likely wants.
    pub fn primary(self) -> Self {
        Self { kind: Kind::Primary, ..self }
    }

    /// In the danger colour, for what destroys.
    pub fn danger(self) -> Self {
        Self { kind: Kind::Danger, ..self }
    }

    /// With no body until it is hovered, for toolbars.
    pub fn plain(self) -> Self {
        Self { kind: Kind::Plain, ..self }
    }

    /// Lower and tighter.
    pub fn small(self) -> Self {
        Self { small: true, ..self }
    }

    /// Shown as the chosen one of several, such as a tool, or not.
    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    /// Never takes the focus, so that after a click the keys stay where they were, such as with the game.
    pub fn pointer_only(self) -> Self {
        Self { pointer_only: true, ..self }
    }

    /// Calls `handler` when it is clicked, or worked in any other way. If that returns an error, [`Activated`] bubbles
    /// no further.
    pub fn on_click(self, mut handler: impl FnMut(&mut Context) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).with(Listen::new(move |cx: &mut Context, event: &Activated| {
            if event.node != cx.node() {
                return Ok(());
            }
            // What was not done is not passed on as done: a dialog stays open, with all that was entered in it.
            handler(cx).inspect_err(|_| cx.consume_event())
        }))
    }

    /// Its label.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it is [primary](Self::primary).
    pub fn is_primary(&self) -> bool {
        self.kind == Kind::Primary
    }

    /// Whether it is marked as [destructive](Self::danger).
    pub fn is_danger(&self) -> bool {
        self.kind == Kind::Danger
    }

    /// Changes its label.
    pub fn set_label(&mut self, label: impl Display) {
        self.label = label.to_string();
    }

    /// Changes its icon.
    pub fn set_icon(&mut self, icon: impl Into<Option<Icon>>) {
        self.icon = icon.into();
    }

    /// Changes whether it is shown as [chosen](Self::selected).
    pub fn set_selected(&mut self, selected: bool) {
        self.selected = Some(selected);
    }

    fn style(&self, theme: &Theme) -> TextStyle {
        let size = if self.small { (theme.font_size * 0.92).round() } else { theme.font_size };
        theme.text_style().size(size).weight(FontWeight::MEDIUM).ellipsis()
    }

    /// The room beside its content, and the room that its icon takes before the label.
    fn insets(&self, theme: &Theme) -> (f32, f32) {
        let icon = self.icon.map_or(0.0, |_| theme.icon_size() + theme.spacing * 0.75);
        (theme.spacing * if self.small { 1.0 } else { 1.5 }, icon)
    }

    /// Paints its body, and returns the colour of its content.
    fn paint_body(&self, painter: &mut Painter<'_>) -> Color {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        let solid = |color: Color| look.dimmed(color.lighter(0.1 * look.hover).darker(0.2 * look.press));
        let (fill, ink) = match self.kind {
            Kind::Primary => (solid(theme.accent), theme.on_accent),
            Kind::Danger => (solid(theme.danger), theme.on_accent),
            _ if self.selected == Some(true) => (look.fill(theme.selection), theme.text),
            Kind::Plain if self.icon_only => {
                (look.fill(Color::TRANSPARENT), theme.text_muted.mix(theme.text, look.hover))
            }
            Kind::Plain => (look.fill(Color::TRANSPARENT), theme.text),
            Kind::Normal => {
                painter.control(bounds);
                return look.dimmed(theme.text);
            }
        };
        painter.rounded_rect(bounds, theme.radius, fill);
        look.dimmed(ink)
    }
}

impl Widget for Button {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        if cx.get::<Self>(node)?.pointer_only {
            cx.remove::<Focusable>(node)?;
            cx.insert(node, KeepsFocus)?;
        }
        Ok(())
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().shrink(false)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let height =
            if self.small { (theme.control_height * 0.4).round() * 2.0 } else { theme.control_height };
        if self.icon_only {
            return Vec2::splat(height);
        }
        let (side, icon) = self.insets(theme);
        let text = cx.measure_text(&self.label, &self.style(theme), TextWidth::MaxContent);
        Vec2::new(text.x + icon + 2.0 * side, height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::Button).with_label(&self.label).activatable();
        Some(self.selected.into_iter().fold(described, Semantics::toggled))
    }
}

impl Component for Button {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        let ink = self.paint_body(painter);
        let mut icon_center = bounds.center();
        if !self.icon_only {
            let (_, icon) = self.insets(theme);
            let room = (bounds.width() - icon - theme.spacing / 2.0).max(0.0);
            let text = painter.cx().lay_out_text(&self.label, &self.style(theme).color(ink), room);
            let origin = (bounds.size() - text.size() + Vec2::X * icon) / 2.0;
            painter.text_layout(origin, &text);
            icon_center.x = origin.x - icon + theme.icon_size() / 2.0 - 1.0;
        }
        if let Some(icon) = self.icon {
            painter.icon(Rect::from_center(icon_center, Vec2::splat(theme.icon_size())), icon, ink);
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.label, self.selected));
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::{Actions, Input, InputEvent, Key, MouseButton, Press};

    use super::*;
    use crate::Disabled;
    use crate::testing::TestUi;

    fn save_button() -> TestUi {
        let mut ui = TestUi::new(|cx| cx.spawn(Button::new("Save")).at(100.0, 100.0).try_id());
        ui.record::<Activated>();
        ui
    }

    #[test]
    fn a_click_enter_and_space_each_activate_it_once() {
        let mut ui = save_button();
        ui.click("Save");
        ui.keys(&[Key::Enter, Key::Space]);
        assert_eq!(ui.heard::<Activated>().len(), 3);
    }

    #[test]
    fn a_held_key_activates_it_once_and_its_repeats_stay_from_the_game() {
        let mut ui = save_button();
        ui.record::<viewfinder_input::KeyDown>();
        ui.keys(&[Key::Tab]);
        ui.input([(); 3].map(|()| InputEvent::KeyDown(Key::Space, None)));
        assert_eq!((ui.heard::<Activated>().len(), ui.heard::<viewfinder_input::KeyDown>().len()), (1, 0));
    }

    #[test]
    fn pressing_elsewhere_and_sliding_onto_it_is_no_click() {
        let mut ui = save_button();
        let on_it = ui.point("Save");
        ui.drag(Vec2::ZERO, on_it);
        ui.drag(on_it, Vec2::ZERO);
        assert!(ui.heard::<Activated>().is_empty());
    }

    #[test]
    fn two_clicks_in_one_frame_on_a_button_that_despawns_itself_run_its_handler_once() {
        struct Ran;
        let mut ui = TestUi::new(|cx| {
            let button = Button::new("Once").on_click(|cx| {
                cx.send(Ran);
                cx.despawn(cx.node());
                Ok(())
            });
            cx.spawn(button).try_id()
        });
        ui.record_as(|_: &Ran| 1_u8);
        let point = ui.point("Once");
        ui.click_at(point);
        ui.click_at(point);
        assert_eq!(ui.heard::<u8>(), [1]);
    }

    #[test]
    fn neither_a_click_nor_the_key_that_works_it_reaches_the_game() -> Result {
        let mut ui = save_button();
        ui.record::<Press>();
        ui.bind("fire", MouseButton::Left);
        ui.bind("jump", Key::Space);
        let point = ui.point("Save");
        ui.input([InputEvent::MouseMoved(point), InputEvent::MouseDown(MouseButton::Left)]);
        ui.input([InputEvent::KeyDown(Key::Space, None)]);
        ui.tick();
        assert!(!ui.action("fire").is_held() && !ui.action("jump").is_held());
        assert!(ui.heard::<Press>().is_empty());
        ui.input([InputEvent::KeyUp(Key::Space), InputEvent::MouseUp(MouseButton::Left)]);
        ui.set_focus(None)?;
        ui.input([InputEvent::KeyDown(Key::Space, None)]);
        ui.tick();
        assert!(ui.action("jump").is_held());
        Ok(())
    }

    #[test]
    fn in_a_disabled_subtree_it_takes_neither_clicks_nor_the_focus() -> Result {
        let mut ui = TestUi::new(|cx| {
            cx.spawn((Layout::row(), Disabled))
                .name("row")
                .children(|cx| cx.spawn(Button::new("Save")).finish())
        });
        ui.record::<Activated>();
        ui.click("Save");
        ui.keys(&[Key::Tab, Key::Enter]);
        assert_eq!((ui.heard::<Activated>().len(), ui.focused()), (0, None));
        let row = ui.node("row");
        ui.set_disabled(row, false)?;
        ui.click("Save");
        assert_eq!(ui.heard::<Activated>().len(), 1);
        Ok(())
    }

    #[test]
    fn its_hover_fades_in_and_then_the_world_is_idle() {
        let mut ui = save_button();
        let (button, point) = (ui.node("Save"), ui.point("Save"));
        ui.input([InputEvent::MouseMoved(point)]);
        ui.run_ticks(3);
        assert!((0.1..0.9).contains(&ui.look(button).hover));
        ui.run_ticks(5);
        assert!(ui.look(button).hover == 1.0 && ui.is_idle());
    }
}
