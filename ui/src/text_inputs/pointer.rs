//! Selecting and scrolling with a pointer.

use glam::Vec2;
use viewfinder_core::{Context, Delay, NodeId, Rect, Result};
use viewfinder_input::{
    Click, Cursor, Drag, DragStart, HoverMove, MouseButton, PointerId, Press, Release, Wheel,
};

use super::state::{Gesture, Typable, text_box, wake_caret, work};
use crate::containers::scrollbar::Scrollbar;
use crate::editing::document::Unit;
use crate::editing::selection::{Caret, Selection};
use crate::editing::view::Viewing;
use crate::{Interactive, Ui};

/// While a selecting pointer is beyond the text's box, the text scrolls by this many times that distance a second.
const SCROLL_RATE: f32 = 12.0;

pub(super) fn listen<W: Typable>(cx: &mut Context, node: NodeId) -> Result {
    cx.insert(node, (Interactive, Cursor::Text))?;
    cx.listen_while_enabled(node, on_press::<W>)?;
    cx.listen_while_enabled(node, |cx, _: &DragStart| {
        if cx.get::<W>(cx.node())?.entry().activity.gesture.is_some() {
            cx.consume_event();
        }
        Ok(())
    })?;
    cx.listen_while_enabled(node, |cx, drag: &Drag| follow::<W>(cx, drag.local))?;
    cx.listen(
        node,
        |cx, release: &Release| {
            if release.button == MouseButton::Left { end_gesture::<W>(cx) } else { Ok(()) }
        },
    )?;
    cx.listen_while_enabled(node, on_tap::<W>)?;
    cx.listen(node, |cx, wheel: &Wheel| {
        let is_multiline = cx.get::<W>(cx.node())?.entry().document.rules().multiline;
        // At its end the wheel is left to whatever the editor is in.
        if is_multiline && work::<W, _>(cx, cx.node(), |viewing, _| viewing.scroll_by(-wheel.pixels.y))? {
            cx.consume_event();
        }
        Ok(())
    })?;
    cx.listen(node, |cx, hover: &HoverMove| point_at::<W>(cx, hover.local)).map(drop)
}

/// The scroll bar and its track, if there is one.
fn scrollbar<W: Typable>(cx: &Context, node: NodeId, text_box: Rect) -> Result<Option<(Scrollbar, Rect)>> {
    let size = cx.size(node)?;
    Ok(cx.get::<W>(node)?.entry().scrollbar(text_box).map(|bar| (bar, bar.track(size, false))))
}

/// Gives the cursor the shape of what a press here would do.
pub(super) fn point_at<W: Typable>(cx: &mut Context, local: Vec2) -> Result {
    let node = cx.node();
    let (rect, _) = text_box::<W>(cx, node)?;
    let cursor = match () {
        () if cx.is_disabled(node) => Cursor::Default,
        () if scrollbar::<W>(cx, node, rect)?.is_some_and(|(_, track)| local.x >= track.min.x) => {
            Cursor::Default
        }
        () if cx.get::<W>(node)?.selects_at(local, rect) => Cursor::Text,
        () => Cursor::ResizeHorizontal,
    };
    cx.insert(node, cursor)
}

fn on_press<W: Typable>(cx: &mut Context, press: &Press) -> Result {
    let node = cx.node();
    if press.button != MouseButton::Left {
        return Ok(());
    }
    cx.consume_event();
    let (rect, _) = text_box::<W>(cx, node)?;
    let widget = cx.get::<W>(node)?;
    let document = &widget.entry().document;
    // The input method cannot be told that the caret has moved, so its composition holds it in place.
    if document.preedit().is_some() || !widget.selects_at(press.local, rect) {
        return Ok(());
    }
    let is_panned = document.rules().multiline && press.id != PointerId::Mouse && press.count == 1;
    let gesture = match scrollbar::<W>(cx, node, rect)?.filter(|(_, track)| press.local.x >= track.min.x) {
        Some((bar, track)) => Gesture::Thumb(bar.grip_at(track, press.local).unwrap_or_else(|middle| middle)),
        None if is_panned => Gesture::Panning(press.local.y),
        None => work::<W, _>(cx, node, |viewing, _| {
            let unit = [Unit::Grapheme, Unit::Word, Unit::Paragraph][press.count.clamp(1, 3) as usize - 1];
            let (point, anchor) = (press.local - rect.min, viewing.document().selection().anchor);
            let caret = viewing.view().caret_at(point);
            let pressed =
                if press.modifiers.shift { anchor..anchor } else { viewing.document().unit_at(caret, unit) };
            Gesture::Selecting { unit, pressed, point }
        })?,
    };
    cx.get_mut_quietly::<W>(node)?.entry_mut().activity.gesture = Some(gesture);
    follow::<W>(cx, press.local)
}

/// A finger on an editor may be about to scroll it, so it places the caret only when it lifts.
fn on_tap<W: Typable>(cx: &mut Context, click: &Click) -> Result {
    let node = cx.node();
    let (rect, _) = text_box::<W>(cx, node)?;
    let document = &cx.get::<W>(node)?.entry().document;
    if click.button == MouseButton::Left {
        let is_tap = click.id != PointerId::Mouse && click.count == 1;
        if is_tap && document.rules().multiline && document.preedit().is_none() {
            work::<W, _>(cx, node, |viewing, _| {
                let caret = viewing.view().caret_at(click.local - rect.min);
                viewing.document().move_caret(caret, false);
            })?;
        }
        cx.consume_event();
    }
    Ok(())
}

/// Carries a gesture on to where the pointer is now.
fn follow<W: Typable>(cx: &mut Context, local: Vec2) -> Result {
    let node = cx.node();
    if cx.get::<W>(node)?.entry().activity.gesture.is_none() {
        return Ok(());
    }
    let (rect, _) = text_box::<W>(cx, node)?;
    let bar = scrollbar::<W>(cx, node, rect)?;
    let wants_timer = work::<W, _>(cx, node, |viewing, activity| {
        match (&mut activity.gesture, bar) {
            (Some(Gesture::Thumb(grip)), Some((bar, track))) => {
                viewing.scroll_to_share(bar.share_at(track, local, *grip))
            }
            (Some(Gesture::Panning(last)), _) => {
                _ = viewing.scroll_by(std::mem::replace(last, local.y) - local.y)
            }
            (Some(Gesture::Selecting { unit, pressed, point }), _) => {
                (*point, activity.column) = (local - rect.min, None);
                select_to(viewing, *unit, pressed, *point);
                return activity.scroll_timer.is_none() && viewing.view().overshoot(*point) != 0.0;
            }
            _ => {}
        }
        false
    })?;
    if wants_timer {
        let timer = cx.after_on(node, Delay::Ticks(1), scroll_on::<W>)?;
        cx.get_mut_quietly::<W>(node)?.entry_mut().activity.scroll_timer = Some(timer);
    }
    wake_caret::<W>(cx)
}

/// Scrolls toward a selecting pointer, tick after tick until there is no more to scroll.
fn scroll_on<W: Typable>(cx: &mut Context) -> Result {
    let (node, share) = (cx.node(), SCROLL_RATE * cx.dt());
    let has_moved = work::<W, _>(cx, node, |viewing, activity| {
        let Some(Gesture::Selecting { unit, pressed, point }) = &activity.gesture else { return false };
        let has_moved = viewing.scroll_by(viewing.view().overshoot(*point) * share);
        select_to(viewing, *unit, pressed, *point);
        has_moved
    })?;
    let timer = has_moved.then(|| cx.after_on(node, Delay::Ticks(1), scroll_on::<W>)).transpose()?;
    cx.get_mut_quietly::<W>(node)?.entry_mut().activity.scroll_timer = timer;
    Ok(())
}

/// Selects whole units, from the one that was pressed to the one at a point.
fn select_to(viewing: &mut Viewing<'_>, unit: Unit, pressed: &std::ops::Range<usize>, point: Vec2) {
    let caret = viewing.view().caret_at(point);
    let document = viewing.document();
    let reached = document.unit_at(caret, unit);
    document.select(match unit {
        Unit::Grapheme => Selection { anchor: pressed.start, caret },
        _ if reached.start < pressed.start => {
            Selection { anchor: pressed.end, caret: Caret::before(reached.start) }
        }
        _ => Selection::of(pressed.start..reached.end.max(pressed.end)),
    });
}

fn end_gesture<W: Typable>(cx: &mut Context) -> Result {
    work::<W, _>(cx, cx.node(), |viewing, activity| {
        if let Some(Gesture::Selecting { unit: Unit::Grapheme, .. }) = activity.gesture.take() {
            viewing.reveal_caret();
        }
    })
}
