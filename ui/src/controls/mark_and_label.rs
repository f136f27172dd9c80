//! What checkboxes, switches and radio buttons share: a mark with a label after it.

use glam::Vec2;
use viewfinder_core::{BoxShadow, Color, Context, Painter, Rect};

use crate::{TextContext, TextPainter, TextWidth, Theme, Ui, UiPainter};

fn indent(theme: &Theme, mark: Vec2, label: &str) -> f32 {
    mark.x + if label.is_empty() { 0.0 } else { theme.spacing }
}

pub(super) fn measure(cx: &Context, mark: Vec2, label: &str, max_width: f32) -> Vec2 {
    let theme = cx.theme();
    let indent = indent(theme, mark, label);
    let width =
        if max_width.is_finite() { (max_width - indent).max(0.0).into() } else { TextWidth::MaxContent };
    cx.measure_text(label, &theme.text_style(), width) + Vec2::new(indent, theme.spacing * 0.75)
}

/// Paints the label, and returns the place of the mark: beside its first line.
pub(super) fn paint(painter: &mut Painter<'_>, mark: Vec2, label: &str) -> Rect {
    let (indent, size) = (indent(painter.theme(), mark, label), painter.size());
    let text = painter.cx().lay_out_text(label, &painter.text_style(), (size.x - indent).max(0.0) + 0.01);
    let top = (size.y - text.size().y) / 2.0;
    painter.text_layout((indent, top), &text);
    let first_line = text.size().y / text.line_count().max(1) as f32;
    painter.snapped(Rect::from_center(Vec2::new(mark.x / 2.0, top + first_line / 2.0), mark))
}

/// Paints the box or circle of a mark, which fills with the accent as it is switched on.
pub(super) fn well(painter: &mut Painter<'_>, rect: Rect, radius: f32) {
    let (theme, look) = (painter.theme(), painter.look());
    let edge = theme.control_border.mix(theme.text_muted, 0.3 + 0.4 * look.hover).faded(1.0 - look.on);
    let fill = look.fill(theme.field.mix(theme.accent, look.on));
    painter.bordered_rect(rect, radius, fill, (painter.hairline(), look.dimmed(edge)));
}

/// Paints the round handle of a switch or slider.
pub(super) fn knob(painter: &mut Painter<'_>, rect: Rect) {
    let (theme, look, radius) = (painter.theme(), painter.look(), rect.height() / 2.0);
    painter.shadow(
        rect,
        radius,
        BoxShadow::new(2.5, look.dimmed(Color::rgba(0, 0, 0, 90))).offset(0.0, 0.75),
    );
    painter.rounded_rect(rect.grown(0.75), radius + 1.0, look.dimmed(Color::rgba(0, 0, 0, 30)));
    let faded = theme.surface.mix(theme.on_accent, theme.disabled_opacity);
    painter.rounded_rect(rect, radius, if look.is_disabled { faded } else { theme.on_accent });
}
