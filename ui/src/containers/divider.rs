//! The handle between two panes, of a splitter or of a dock space.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, Unsaved};
use viewfinder_input::{Cursor, Drag, DragEnd, DragStart, MouseButton};

use crate::{FocusRing, Intent, Interactive, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// How far a key moves it.
const STEP: f32 = 16.0;

/// Sent to a divider's parent.
pub(crate) struct DividerMoved {
    pub id: usize,
    pub share: f32,
}

/// Sent to a divider's parent before and after the moves of a drag. A cancelled drag first moves it back.
#[derive(Clone, Copy)]
pub(super) enum DividerDrag {
    Started,
    Ended,
    Cancelled,
}

/// On a divider while it is dragged: the share that it had before.
#[derive(Clone)]
struct DraggedFrom(f32);

impl Component for DraggedFrom {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The handle between two panes that share a rectangle of its parent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Divider {
    pub axis: usize,
    pub share: f32,
    pub least: f32,
    pub room: Rect,
    pub id: usize,
    pub has_line: bool,
}

impl Divider {
    pub const THICKNESS: f32 = 6.0;

    fn span(&self) -> f32 {
        (self.room.size()[self.axis] - Self::THICKNESS).max(1.0)
    }

    /// Makes `node` this divider, or a new child of `parent` if that is gone.
    pub fn place(self, cx: &mut Context, parent: NodeId, mut node: NodeId) -> Result<NodeId> {
        if cx.get::<Self>(node).ok() != Some(&self) {
            let cursor = [Cursor::ResizeHorizontal, Cursor::ResizeVertical][self.axis];
            if !cx.is_alive(node) {
                node = cx.spawn(Unsaved).child_of(parent).try_id()?;
            }
            cx.insert(node, (self, cursor))?;
            let (mut origin, mut size) = (self.room.min, self.room.size().max(Vec2::ONE));
            origin[self.axis] += (self.span() * self.share * cx.scale_factor()).round() / cx.scale_factor();
            size[self.axis] = Self::THICKNESS;
            cx.set_position(node, origin)?;
            cx.set_size(node, size)?;
            cx.repaint(node);
        }
        Ok(node)
    }
}

/// From a divider's listener: asks for it to be this far from where it is.
fn shift(cx: &mut Context, by: impl FnOnce(&Divider) -> f32) -> Result {
    let divider = *cx.get::<Divider>(cx.node())?;
    let least = (divider.least / divider.span()).clamp(0.0, 0.5);
    let share = (divider.share + by(&divider) / divider.span()).clamp(least, 1.0 - least);
    if let Some(parent) = cx.parent(cx.node()).filter(|_| !share.is_nan()) {
        cx.send_to(parent, DividerMoved { id: divider.id, share });
    }
    cx.consume_event();
    Ok(())
}

fn start_drag(cx: &mut Context, start: &DragStart) -> Result {
    let node = cx.node();
    let Some(parent) = cx.parent(node).filter(|_| start.button == MouseButton::Left) else { return Ok(()) };
    cx.consume_event();
    cx.send_to(parent, DividerDrag::Started);
    cx.insert(node, DraggedFrom(cx.get::<Divider>(node)?.share))
}

fn end_drag(cx: &mut Context, end: &DragEnd) -> Result {
    let node = cx.node();
    let parent = cx.parent(node).filter(|_| end.button == MouseButton::Left && cx.has::<DraggedFrom>(node));
    let Some(parent) = parent else { return Ok(()) };
    let (DraggedFrom(share), id) = (cx.remove(node)?, cx.get::<Divider>(node)?.id);
    if end.is_cancelled {
        cx.send_to(parent, DividerMoved { id, share });
    }
    cx.send_to(parent, if end.is_cancelled { DividerDrag::Cancelled } else { DividerDrag::Ended });
    Ok(())
}

impl Widget for Divider {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Interactive, FocusRing::Inside))?;
        cx.listen_while_enabled(node, start_drag)?;
        cx.listen(node, end_drag)?;
        cx.listen_while_enabled(node, |cx, drag: &Drag| match drag.button {
            MouseButton::Left => shift(cx, |divider| (drag.local - drag.start_local)[divider.axis]),
            _ => Ok(()),
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let axis = cx.get::<Self>(node)?.axis;
            match *intent {
                Intent::Move(arrow) if arrow.to_vec2()[axis] != 0.0 => {
                    shift(cx, |_| arrow.to_vec2()[axis] * STEP)
                }
                Intent::Increment => shift(cx, |_| STEP),
                Intent::Decrement => shift(cx, |_| -STEP),
                Intent::SetNumber(share) => shift(cx, |it| (share as f32 - it.share) * it.span()),
                _ => Ok(()),
            }
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().free()
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(
            Semantics::new(Role::Splitter)
                .with_label("Divider")
                .number(self.share.into(), 0.0..=1.0)
                .adjustable(),
        )
    }
}

impl Component for Divider {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        let highlight = look.hover.max(look.press);
        let mut size = bounds.size();
        size[self.axis] = if highlight > 0.0 { 2.0 } else { painter.hairline() };
        let plain = theme.border.faded(f32::from(self.has_line));
        let line = painter.snapped(Rect::from_center(bounds.center(), size));
        painter.rect(line, plain.mix(theme.accent, highlight));
    }
}
