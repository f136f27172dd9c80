//! Draws an entry's text, selection, composition, caret and scroll bar.

use glam::{Affine2, Vec2};
use viewfinder_core::{Painter, Rect};

use super::state::{Entry, Gesture, Typable};
use crate::editing::view::CARET_WIDTH;
use crate::text::with_engine;
use crate::{TextPainter, TextStyle, UiPainter, VerticalAlign};

/// `is_open` says whether its caret and selection show while it has the focus.
pub(super) fn paint<W: Typable>(widget: &W, painter: &mut Painter<'_>, is_open: bool) {
    let (rect, style) = widget.text_box(painter.cx(), painter.theme(), painter.size());
    let mut entry = widget.entry();
    let has_menu = entry.activity.menu.is_some_and(|menu| painter.cx().is_alive(menu));
    let is_active = is_open && (painter.look().is_focused || has_menu);
    // A theme can change the font of a node that hears no events just then.
    let mut restyled;
    if !entry.view.is_styled(&style) {
        restyled = entry.clone();
        let Entry { view, document, .. } = &mut restyled;
        with_engine(painter.cx(), |engine| _ = view.open(document, engine, rect.size(), &style));
        entry = &restyled;
    }

    // Text runs on through the padding above and below it, and a little beside it for glyphs that overhang.
    let inside = painter.bounds().grown(-painter.hairline());
    let clip = Rect { min: inside.min.with_x(rect.min.x - 2.0), max: inside.max.with_x(rect.max.x + 2.0) };
    let origin = painter.snapped(rect).min;
    painter.clip(clip, 0.0, |painter| {
        painter.transform(Affine2::from_translation(origin), |painter| {
            paint_text(entry, painter, rect.size(), &style, is_active);
        });
    });

    if let Some(bar) = entry.scrollbar(rect) {
        let is_held = matches!(entry.activity.gesture, Some(Gesture::Thumb(_)));
        let track = bar.track(painter.size(), false);
        bar.paint_thumb(painter, track, 0.0, f32::from(is_held));
    }
}

fn paint_text(entry: &Entry, painter: &mut Painter<'_>, size: Vec2, style: &TextStyle, is_active: bool) {
    let (theme, look) = (painter.theme(), painter.look());
    let Entry { document, view, .. } = entry;
    if document.text().is_empty() && document.preedit().is_none() {
        let hint = style.color(look.dimmed(theme.text_muted));
        let line = hint.ellipsis().vertical_align(VerticalAlign::Middle);
        painter.text(
            Rect::from_size(size),
            &entry.placeholder,
            if document.rules().multiline { &hint } else { &line },
        );
    }
    if is_active {
        for rect in view.selection_rects(document) {
            // Each edge by itself, so that the lines of a selection neither part nor overlap.
            let [min, max] = [rect.min, rect.max].map(|at| painter.snapped(Rect { min: at, max: at }).min);
            painter.rect(Rect { min, max }, theme.selection);
        }
    }
    for (layout, origin) in view.layouts() {
        painter.text_layout(origin, &layout.recolored(look.dimmed(theme.text)));
    }
    for (rects, thickness) in view.preedit_rects(document).into_iter().zip([1.0, 2.0]) {
        for rect in rects {
            let rule = Rect::new(rect.min.x, rect.max.y - thickness, rect.width(), thickness);
            painter.rect(painter.snapped(rule), theme.text);
        }
    }
    if let Some(caret) = view.caret_rect(document)
        && is_active
        && entry.activity.is_caret_on
        && document.selection().is_empty()
    {
        let size = Vec2::new(CARET_WIDTH.max(painter.hairline()), caret.height() - 2.0);
        painter.rect(painter.snapped(Rect::from_size(size).translated(caret.min + Vec2::Y)), theme.text);
    }
}

/// Paints the theme's field, in the danger colour if what it holds is wrong.
pub(super) fn well(painter: &mut Painter<'_>, is_invalid: bool) {
    let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
    if !is_invalid {
        return painter.field(bounds);
    }
    if look.is_focused {
        painter.border(bounds.grown(2.0), theme.radius + 2.0, (2.0, theme.danger.faded(0.3)));
    }
    let border = (painter.hairline(), look.dimmed(theme.danger));
    painter.bordered_rect(bounds, theme.radius, look.dimmed(theme.field), border);
}
