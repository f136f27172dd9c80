//! The bar that floats over the edge of whatever scrolls.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, Unsaved};
use viewfinder_input::{Cursor, Drag, Focusable, KeepsFocus, MouseButton, Press};

use crate::widget::interactive::claim_left_drag;
use crate::{Interactive, Layout, UiPainter};

/// How wide a bar is to the pointer.
pub(super) const THICKNESS: f32 = 10.0;
const SHORTEST_THUMB: f32 = 24.0;

/// Sent to a bar's parent.
pub(super) struct BarMoved {
    pub axis: usize,
    pub offset: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scrollbar {
    pub axis: usize,
    pub offset: f64,
    pub range: f64,
    pub view: f32,
}

/// How far along the thumb it is held.
struct Held(f32);

impl Component for Held {
    const IS_PRIVATE: bool = true;
}

impl Scrollbar {
    /// Where the thumb starts in a track of this length, and how long it is.
    fn thumb(&self, track: f32) -> (f32, f32) {
        let share = f64::from(self.view) / (f64::from(self.view) + self.range);
        let length = (track * share as f32).max(SHORTEST_THUMB.min(track / 2.0));
        ((track - length) * (self.offset / self.range) as f32, length)
    }

    pub fn spawn(self, cx: &mut Context, parent: NodeId) -> Result<NodeId> {
        let parts = (self, Layout::new().free(), Interactive, KeepsFocus, Cursor::Default);
        let node = cx.spawn((parts, Unsaved)).child_of(parent).layer(i32::MAX).try_id()?;
        cx.remove::<Focusable>(node)?;
        cx.listen(node, move |cx, press: &Press| {
            if press.button != MouseButton::Left {
                return Ok(());
            }
            cx.consume_event();
            let bar = *cx.get::<Self>(node)?;
            let (start, length) = bar.thumb(cx.size(node)?[bar.axis]);
            let along = press.local[bar.axis] - start;
            let is_on_thumb = (0.0..=length).contains(&along);
            cx.insert(node, Held(if is_on_thumb { along } else { length / 2.0 }))?;
            if is_on_thumb { Ok(()) } else { follow(cx, parent, press.local) }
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
    let (bar, held) = (*cx.get::<Scrollbar>(node)?, cx.get::<Held>(node)?.0);
    let track = cx.size(node)?[bar.axis];
    let share = (local[bar.axis] - held) / (track - bar.thumb(track).1);
    if share.is_finite() {
        cx.send_to(parent, BarMoved { axis: bar.axis, offset: f64::from(share) * bar.range });
    }
    Ok(())
}

impl Component for Scrollbar {
    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look) = (painter.theme(), painter.look());
        let awake = look.hover.max(look.press);
        let (start, length) = self.thumb(painter.size()[self.axis]);
        let width = 4.0 + 2.0 * awake;
        let (mut min, mut size) = (Vec2::splat(THICKNESS - 2.0 - width), Vec2::splat(width));
        (min[self.axis], size[self.axis]) = (start, length);
        let color = theme.text_muted.faded(0.45 + 0.25 * awake + 0.2 * look.press);
        painter.rounded_rect(Rect { min, max: min + size }, width / 2.0, color);
    }
}
