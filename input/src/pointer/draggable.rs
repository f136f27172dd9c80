//! Nodes that follow a drag.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::cameras::screen_sized_pivot;
use viewfinder_core::internal::displays::point_on_display;
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Component, Context, Error, ListenerId, NodeId, Rect, Result};

use super::clickable::NeedsCollider;
use super::events::{Drag, DragEnd, DragStart, Pointer};
use super::press::PressedThroughCover;
use super::state::{current_capture, place_of};
use super::swipes::Swipes;
use crate::device::{MouseButton, PointerId};
use crate::picking::hit::HitPath;
use crate::picking::locate::paths_under;

/// Lets the left button or a finger drag the node. The point that was grabbed stays under the pointer, through any
/// cameras and under any parent.
///
/// The node gets a collider that matches its shape, unless it has one. Its other listeners still hear the drag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Draggable {
    moves: Option<NodeId>,
    ignores_cover: bool,
    ends_outside_cameras: bool,
    crosses_cameras: bool,
    bounds: Option<Rect>,
}

impl Draggable {
    /// A node that moves itself, by the camera in which it was grabbed, until the button comes up.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves another node instead, as a handle does.
    pub fn moving(self, node: NodeId) -> Self {
        Self { moves: Some(node), ..self }
    }

    /// Can be grabbed even where other nodes or windows cover it.
    pub fn ignoring_cover(self) -> Self {
        Self { ignores_cover: true, ..self }
    }

    /// Ends the drag when the pointer leaves every camera that shows its canvas.
    pub fn ending_outside_cameras(self) -> Self {
        Self { ends_outside_cameras: true, ..self }
    }

    /// Carries on in whichever camera shows its canvas under the pointer, as from a window into a minimap, or into
    /// another window of the system.
    pub fn crossing_cameras(self) -> Self {
        Self { crosses_cameras: true, ..self }
    }

    /// Keeps the moved node's box within this rectangle of its canvas.
    pub fn within(self, bounds: Rect) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

#[derive(Clone)]
struct DragState {
    listeners: [ListenerId; 3],
    grab: Option<Grab>,
}

impl Component for DragState {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

#[derive(Clone)]
struct Grab {
    pointer: PointerId,
    /// In the moved node's space.
    local: Vec2,
    path: HitPath,
}

fn start(cx: &mut Context, event: &DragStart) -> Result {
    let node = cx.node();
    if event.button != MouseButton::Left
        || event.is_through_camera
        || cx.get::<DragState>(node)?.grab.is_some()
    {
        return Ok(());
    }
    let moved = cx.get::<Draggable>(node)?.moves.unwrap_or(node);
    let Ok(canvas) = cx.canvas_of(moved) else { return Ok(()) };
    // A handle inside a window that it moves must follow the pointer on the window's canvas, not on its own.
    let path = event.path.up_to(cx, canvas).unwrap_or_else(|| event.path.clone());
    let pressed_at = event.path.to_root(cx, event.start).and_then(|screen| path.to_canvas(cx, screen));
    let start = if path == event.path { Some(event.start) } else { pressed_at };
    if let Some(local) = start.and_then(|start| cx.to_local(moved, start).ok()) {
        cx.get_mut_quietly::<DragState>(node)?.grab = Some(Grab { pointer: event.id, local, path });
        cx.consume_event();
    }
    Ok(())
}

fn grab_of(cx: &Context, pointer: &Pointer) -> Option<Grab> {
    cx.get::<DragState>(cx.node()).ok()?.grab.clone().filter(|grab| grab.pointer == pointer.id)
}

fn follow(cx: &mut Context, event: &Drag) -> Result {
    let Some(mut grab) = grab_of(cx, event).filter(|_| event.button == MouseButton::Left) else {
        return Ok(());
    };
    let (node, options) = (cx.node(), *cx.get::<Draggable>(cx.node())?);
    let moved = options.moves.unwrap_or(node);
    let (screen, point) = place_of(cx, event);
    if options.crosses_cameras || options.ends_outside_cameras {
        match paths_under(cx, screen, point, grab.path.canvas()).into_iter().next() {
            Some(path) if options.crosses_cameras => grab.path = path,
            None if options.ends_outside_cameras => {
                current_capture(cx).into_iter().for_each(|capture| capture.ending = Some(false));
                return Ok(());
            }
            _ => {}
        }
    }
    let point = grab.path.to_canvas(cx, point_on_display(cx, screen, point, grab.path.root()));
    let Some((point, world)) = point.zip(cx.world_transform(moved).ok()) else { return Ok(()) };
    let mut shift = point - world.transform_point2(grab.local);
    if let Some(limits) = options.bounds {
        // A handle has no size on its canvas, so only its pivot is kept inside.
        let pivot = screen_sized_pivot(cx, moved).map(|pivot| Rect::around([world.transform_point2(pivot)]));
        let bounds = pivot.map_or_else(|| cx.world_bounds(moved), Ok)?;
        shift = shift.min(limits.max - bounds.max).max(limits.min - bounds.min);
    }
    cx.get_mut_quietly::<DragState>(node)?.grab = Some(grab);
    match cx.set_world_position(moved, cx.world_position(moved)? + shift) {
        // A parent that is scaled to nothing, or a point beyond all numbers, only holds the node still.
        Err(Error::Invalid { .. } | Error::NonFinite { .. }) => Ok(()),
        result => result,
    }
}

fn finish(cx: &mut Context, event: &DragEnd) -> Result {
    if event.button == MouseButton::Left && grab_of(cx, event).is_some() {
        cx.get_mut_quietly::<DragState>(cx.node())?.grab = None;
    }
    Ok(())
}

impl Component for Draggable {
    fn validate(&self) -> Result {
        require_finite(self.bounds.is_none_or(Rect::is_finite), "a drag's bounds")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<DragState>(node) {
            return Ok(());
        }
        let listeners = [cx.listen(node, start)?, cx.listen(node, follow)?, cx.listen(node, finish)?];
        cx.insert(node, (DragState { listeners, grab: None }, NeedsCollider, Swipes::ALL))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.ignores_cover {
            return cx.insert(node, PressedThroughCover);
        }
        _ = cx.remove::<PressedThroughCover>(node);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        for listener in cx.remove::<DragState>(node)?.listeners {
            cx.remove_listener(listener);
        }
        _ = (cx.remove::<PressedThroughCover>(node), cx.remove::<Swipes>(node));
        Ok(())
    }
}
