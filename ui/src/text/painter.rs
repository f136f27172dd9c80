//! Text on the painter.

use glam::Vec2;
use viewfinder_core::internal::draw::PaintGlyphs;
use viewfinder_core::{Painter, Rect};

use super::context::TextContext;
use super::layout::TextLayout;
use super::style::{TextAlign, TextStyle, TextWidth, VerticalAlign};

mod sealed {
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Painter<'_> {}
}

/// Lets any component paint text.
pub trait TextPainter: sealed::Sealed {
    /// Paints text in a box: wrapped to its width, and aligned in it as the style says. It is not clipped.
    fn text(&mut self, rect: Rect, text: &str, style: &TextStyle);

    /// Paints text without wrapping. The style's alignments say which point of it lies at `anchor`: by default,
    /// its top left corner.
    fn text_at(&mut self, anchor: impl Into<Vec2>, text: &str, style: &TextStyle);

    /// Paints laid-out text, with the top left corner of the box that it was fitted to at `origin`.
    fn text_layout(&mut self, origin: impl Into<Vec2>, layout: &TextLayout);
}

impl TextPainter for Painter<'_> {
    fn text(&mut self, rect: Rect, text: &str, style: &TextStyle) {
        let layout = self.cx().lay_out_text(text, style, rect.width());
        self.text_layout(origin_in(rect, &layout, style), &layout);
    }

    fn text_at(&mut self, anchor: impl Into<Vec2>, text: &str, style: &TextStyle) {
        let (anchor, layout) = (anchor.into(), self.cx().lay_out_text(text, style, TextWidth::MaxContent));
        let share = match style.align {
            TextAlign::Start | TextAlign::Left | TextAlign::Justify => 0.0,
            TextAlign::Center => 0.5,
            TextAlign::End | TextAlign::Right => 1.0,
        };
        let corner = anchor - Vec2::X * layout.size().x * share;
        self.text_layout(origin_in(Rect { min: corner, max: corner }, &layout, style), &layout);
    }

    fn text_layout(&mut self, origin: impl Into<Vec2>, layout: &TextLayout) {
        let origin = origin.into();
        self.glyphs(&layout.run, origin, layout.color);
        for &(rule, color) in &layout.rules {
            self.rect(
                snap_rule(rule.translated(origin), self.cx().scale_factor()),
                color.unwrap_or(layout.color),
            );
        }
    }
}

/// A rule on whole pixels, unless its text is so small that it is meant to be seen magnified.
fn snap_rule(rule: Rect, scale: f32) -> Rect {
    if rule.height() * scale < 0.5 {
        return rule;
    }
    let [top, height] = [rule.min.y, rule.height()].map(|length| (length * scale).round() / scale);
    Rect::new(rule.min.x, top, rule.width(), height)
}

/// Where a layout goes so as to be aligned vertically in a box.
pub(super) fn origin_in(rect: Rect, layout: &TextLayout, style: &TextStyle) -> Vec2 {
    let room = rect.max.y - rect.min.y - layout.size().y;
    match style.vertical_align {
        VerticalAlign::Top => rect.min,
        VerticalAlign::Middle => rect.min + Vec2::Y * room / 2.0,
        VerticalAlign::Bottom => rect.min + Vec2::Y * room,
    }
}
