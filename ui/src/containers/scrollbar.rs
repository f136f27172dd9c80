//! The bar that floats over the edge of whatever scrolls.
//!
//! A container gives it a node of its own. A widget that paints its own content, such as the text editor, paints it too.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, Unsaved};
use viewfinder_input::{Cursor, Drag, Focusable, KeepsFocus, MouseButton, Press, Swipes};

use crate::widget::interactive::claim_left_drag;
use crate::{Interactive, Layout, UiPainter};

/// How wide a bar is to the pointer.
pub(crate) const THICKNESS: f32 = 10.0;
const SHORTEST_THUMB: f32 = 24.0;

/// Sent to a bar's parent.
pub(super) struct BarMoved {
    pub axis: usize,
    pub offset: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scrollbar {
    pub axis: usize,
    pub offset: f64,
    pub range: f64,
    pub view: f32,
}

/// How far along the thumb it is held.
#[derive(Clone)]
struct Grip(f32);

impl Component for Grip {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Scrollbar {
    /// Where the thumb starts in a track of this length, and how long it is.
    fn thumb(&self, track: f32) -> (f32, f32) {
        let share = f64::from(self.view) / (f64::from(self.view) + self.range);
        let length = (track * share as f32).max(SHORTEST_THUMB.min(track / 2.0));
        ((track - length) * (self.offset / self.range).clamp(0.0, 1.0) as f32, length)
    }

    /// Its track in a box of this size. With `shares_corner` it leaves room for the other axis's bar.
    pub fn track(&self, size: Vec2, shares_corner: bool) -> Rect {
        let corner = if shares_corner { THICKNESS - 2.0 } else { 0.0 };
        let (mut min, mut extent) = (size - THICKNESS, Vec2::splat(THICKNESS));
        (min[self.axis], extent[self.axis]) = (2.0, (size[self.axis] - 4.0 - corner).max(1.0));
        Rect { min, max: min + extent }
    }

    /// How far along the thumb a press at this point takes it, if it is on the thumb; and otherwise its middle as `Err`.
    pub fn grip_at(&self, track: Rect, point: Vec2) -> Result<f32, f32> {
        let (start, length) = self.thumb(track.size()[self.axis]);
        let along = (point - track.min)[self.axis] - start;
        if (0.0..=length).contains(&along) { Ok(along) } else { Err(length / 2.0) }
    }

    /// The share of the range that is scrolled when the thumb, held at `grip`, is dragged to this point.
    pub fn share_at(&self, track: Rect, point: Vec2, grip: f32) -> f64 {
        let length = track.size()[self.axis];
        let travel = (length - self.thumb(length).1).max(f32::EPSILON);
        f64::from(((point - track.min)[self.axis] - grip) / travel).clamp(0.0, 1.0)
    }

    /// Paints its thumb, as far hovered and pressed as these say.
    pub fn paint_thumb(&self, painter: &mut Painter<'_>, track: Rect, hover: f32, press: f32) {
        let emphasis = hover.max(press);
        let (start, length) = self.thumb(track.size()[self.axis]);
        let width = 4.0 + 2.0 * emphasis;
        let (mut min, mut size) = (Vec2::splat(THICKNESS - 2.0 - width), Vec2::splat(width));
        (min[self.axis], size[self.axis]) = (start, length);
        let color =
            painter.look().dimmed(painter.theme().text_muted.faded(0.45 + 0.25 * emphasis + 0.2 * press));
        painter.rounded_rect(Rect { min, max: min + size }.translated(track.min), width / 2.0, color);
    }

    pub fn spawn(self, cx: &mut Context, parent: NodeId) -> Result<NodeId> {
        let parts = (self, Layout::new().free(), Interactive, KeepsFocus, Cursor::Default, Swipes::ALL);
        let node = cx.spawn((parts, Unsaved)).child_of(parent).layer(i32::MAX).try_id()?;
        cx.remove::<Focusable>(node)?;
        cx.listen(node, move |cx, press: &Press| {
            if press.button != MouseButton::Left {
                return Ok(());
            }
            cx.consume_event();
            let grip = cx.get::<Self>(node)?.grip_at(Rect::from_size(cx.size(node)?), press.local);
            cx.insert(node, Grip(grip.unwrap_or_else(|middle| middle)))?;
            if grip.is_ok() { Ok(()) } else { follow(cx, parent, press.local) }
        })?;
        cx.listen(node, claim_left_drag)?;
        cx.listen(node, move |cx, drag: &Drag| match drag.button {
            MouseButton::Left => follow(cx, parent, drag.local),
            _ => Ok(()),
        })?;
        Ok(node)
    }
}

fn follow(cx: &mut Context, parent: NodeId, local: Vec2) -> Result {
    let node = cx.node();
    let (bar, grip) = (*cx.get::<Scrollbar>(node)?, cx.get::<Grip>(node)?.0);
    let share = bar.share_at(Rect::from_size(cx.size(node)?), local, grip);
    cx.send_to(parent, BarMoved { axis: bar.axis, offset: share * bar.range });
    Ok(())
}

impl Component for Scrollbar {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        let (look, track) = (painter.look(), painter.bounds());
        self.paint_thumb(painter, track, look.hover, look.press);
    }
}
