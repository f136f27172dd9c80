//! How a window's parts are painted.

use glam::Vec2;
use viewfinder_core::{BoxShadow, Color, Component, Context, NodeId, Painter, Rect, Result};

use super::window::{BAR, FRAME};
use crate::{
    FontWeight, Icon, Justify, Layout, Role, Semantics, TextContext, TextPainter, TextStyle, TextWidth,
    Theme, Ui, UiPainter, VerticalAlign, Widget,
};

/// The room that each of a title bar's buttons takes.
pub(super) const BUTTON: f32 = 24.0;
/// An icon is left out if it would leave less than this to a title that is cut short.
const LEAST_TITLE: f32 = 64.0;

/// The frame of a window that is not docked.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Body {
    pub is_active: bool,
}

impl Component for Body {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        painter.shadow(bounds, theme.panel_radius, BoxShadow::new(18.0, theme.shadow).offset(0.0, 6.0));
        let edge =
            if self.is_active { theme.control_border.mix(theme.accent, 0.6) } else { theme.control_border };
        painter.bordered_rect(bounds, theme.panel_radius, theme.surface, (painter.hairline(), edge));
    }
}

/// A title bar, or a docked window's tab.
#[derive(Clone, Default, PartialEq)]
pub(super) struct TitleBar {
    pub title: String,
    pub icon: Option<Icon>,
    pub is_active: bool,
    /// If it is a tab: whether it is the selected one.
    pub tab: Option<bool>,
    pub buttons: u8,
    /// How much of it is off the left of the canvas. The title starts after that.
    pub cut_off: f32,
}

impl TitleBar {
    pub fn style(theme: &Theme) -> TextStyle {
        theme.text_style().weight(FontWeight::MEDIUM).ellipsis().vertical_align(VerticalAlign::Middle)
    }
}

impl Widget for TitleBar {
    fn layout(&self, _: &Theme) -> Layout {
        Layout::row()
            .free()
            .justify(Justify::End)
            .gap(2.0)
            .padding((if self.tab.is_some() { 3.0 } else { 5.0 }, 0.0))
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let bar = Semantics::new(if self.tab.is_some() { Role::Tab } else { Role::TitleBar });
        Some(self.tab.into_iter().fold(bar.with_label(&self.title).activatable(), Semantics::selected))
    }
}

impl Component for TitleBar {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, size) = (painter.theme(), painter.look(), painter.size());
        if let Some(is_selected) = self.tab {
            let fill = if is_selected { theme.highlight } else { look.fill(Color::TRANSPARENT) };
            painter.rounded_rect(Rect::new(0.0, FRAME, size.x, BAR - 2.0 * FRAME), theme.radius, fill);
        }
        let ink = if self.is_active || self.tab == Some(true) { theme.text } else { theme.text_muted };
        let mut left = self.cut_off + if self.tab.is_some() { 8.0 } else { 12.0 };
        let (style, right) = (Self::style(theme).color(ink), size.x - 4.0 - f32::from(self.buttons) * BUTTON);
        let wanted =
            || painter.cx().measure_text(&self.title, &style, TextWidth::MaxContent).x.min(LEAST_TITLE);
        if let Some(icon) = self.icon.filter(|_| left + theme.icon_size() + 6.0 + wanted() <= right) {
            let color = if self.is_active { theme.accent.mix(theme.text, 0.2) } else { theme.text_muted };
            painter.icon(Rect::new(left, 0.0, theme.icon_size(), size.y), icon, color);
            left += theme.icon_size() + 6.0;
        }
        let room = Rect { min: Vec2::X * left, max: size.with_x(right) };
        if !room.is_empty() {
            painter.text(room, &self.title, &style);
        }
    }
}

/// Shows where a dragged window would go, and the guides on which it can be dropped. It is in canvas space.
#[derive(Clone, Default, PartialEq)]
pub(super) struct DropHint {
    pub target: Option<Rect>,
    /// Each guide's box, the part of it that stands for the window, and whether the pointer is on it.
    pub guides: Vec<(Rect, Rect, bool)>,
    /// For a window that would be torn off: its middle, and the desk.
    pub leaving: Option<(Vec2, Rect)>,
}

impl Component for DropHint {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        let theme = painter.theme();
        if let Some(target) = self.target {
            painter.bordered_rect(target, theme.panel_radius, theme.accent.faded(0.22), (2.0, theme.accent));
        }
        if let Some((middle, desk)) = self.leaving {
            let (text, style) = ("Let go for a new window", painter.text_style().centered());
            let size = painter.cx().measure_text(text, &style, TextWidth::MaxContent) + Vec2::new(24.0, 16.0);
            let reach = size / 2.0 + theme.spacing;
            let note =
                painter.snapped(Rect::from_center(middle.min(desk.max - reach).max(desk.min + reach), size));
            painter.bordered_rect(note, theme.radius, theme.raised, (2.0, theme.accent));
            painter.text(note, text, &style);
        }
        for &(guide, part, is_hovered) in &self.guides {
            painter.floating(guide, theme.radius);
            painter.rounded_rect(part, 2.0, theme.accent.faded(if is_hovered { 1.0 } else { 0.5 }));
            painter.border(guide.grown(-6.0), 2.0, (1.0, theme.accent));
        }
    }
}
