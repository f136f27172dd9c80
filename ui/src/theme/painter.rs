//! The theme's shapes on the painter.

use glam::Vec2;
use viewfinder_core::{BoxShadow, Color, Painter, Rect, Stroke};

use crate::text::TextStyle;
use crate::theme::icon::Icon;
use crate::theme::look::{Look, look_of};
use crate::theme::tokens::{Theme, theme_of};

mod sealed {
    pub trait Sealed {}
    impl Sealed for viewfinder_core::Painter<'_> {}
}

/// Lets any component paint like the built-in widgets.
pub trait UiPainter<'a>: sealed::Sealed {
    /// The theme of the node's stage.
    fn theme(&self) -> &'a Theme;

    /// How the node looks just now.
    fn look(&self) -> Look;

    /// The theme's ordinary text, dimmed if the node is disabled.
    fn text_style(&self) -> TextStyle;

    /// The width of a thin line that covers whole device pixels.
    fn hairline(&self) -> f32;

    /// A rectangle with its edges moved to the nearest device pixels, and its size kept as nearly as that allows.
    fn snapped(&self, rect: Rect) -> Rect;

    /// Paints the body of a button, as hovered, pressed or disabled as the node is.
    fn control(&mut self, rect: Rect);

    /// Paints the well of something that is typed into, with an accent while the node is focused.
    fn field(&mut self, rect: Rect);

    /// Paints a surface that floats, and its shadow.
    fn floating(&mut self, rect: Rect, radius: f32);

    /// Paints an icon in the largest square that fits in the middle of a rectangle.
    fn icon(&mut self, rect: Rect, icon: Icon, color: Color);
}

impl<'a> UiPainter<'a> for Painter<'a> {
    fn theme(&self) -> &'a Theme {
        theme_of(self.cx(), self.node())
    }

    fn look(&self) -> Look {
        look_of(self.cx(), self.node())
    }

    fn text_style(&self) -> TextStyle {
        self.theme().text_style().color(self.look().dimmed(self.theme().text))
    }

    fn hairline(&self) -> f32 {
        let scale = self.cx().scale_factor();
        scale.floor().max(1.0) / scale
    }

    fn snapped(&self, rect: Rect) -> Rect {
        let scale = self.cx().scale_factor();
        let min = (rect.min * scale).round();
        Rect { min: min / scale, max: (min + (rect.size() * scale).round()) / scale }
    }

    fn control(&mut self, rect: Rect) {
        let (theme, look) = (self.theme(), self.look());
        let border = Stroke::new(self.hairline(), look.dimmed(theme.control_border));
        self.bordered_rect(rect, theme.radius, look.fill(theme.control), border);
    }

    fn field(&mut self, rect: Rect) {
        let (theme, look) = (self.theme(), self.look());
        let resting = theme.control_border.mix(theme.text_muted, 0.35 * look.hover);
        let border = look.dimmed(if look.is_focused { theme.accent } else { resting });
        if look.is_focused {
            self.border(rect.grown(2.0), theme.radius + 2.0, (2.0, theme.accent.faded(0.3)));
        }
        self.bordered_rect(rect, theme.radius, look.dimmed(theme.field), (self.hairline(), border));
    }

    fn floating(&mut self, rect: Rect, radius: f32) {
        let theme = self.theme();
        self.shadow(rect, radius, BoxShadow::new(20.0, theme.shadow).offset(0.0, 8.0).spread(-2.0));
        self.shadow(rect, radius, BoxShadow::new(3.0, theme.shadow.faded(0.5)).offset(0.0, 1.0));
        self.bordered_rect(rect, radius, theme.raised, (self.hairline(), theme.border));
    }

    fn icon(&mut self, rect: Rect, icon: Icon, color: Color) {
        let square = self.snapped(Rect::from_center(rect.center(), Vec2::splat(rect.size().min_element())));
        icon.draw(self, square, color);
    }
}
