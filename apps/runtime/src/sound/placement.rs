//! How a sound on a node reaches the listener.

use glam::Vec2;
use viewfinder_core::internal::cameras::cameras_showing;
use viewfinder_core::{CanvasId, Context, NodeId, Rect};

use crate::session::space::position_of;

/// A sound at the edge of the view, or straight to one side, is still heard a little in the other ear.
const WIDEST_PAN: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Heard {
    pub gain: f32,
    pub pan: f32,
}

impl Heard {
    pub const PLAIN: Self = Self { gain: 1.0, pan: 0.0 };

    /// The inverse of the distance, as in open air, brought down to nothing at `far`.
    fn at(distance: f32, side: f32, (near, far): (f32, f32)) -> Self {
        let gain = if distance <= near { 1.0 } else { near / distance * (far - distance) / (far - near) };
        let pan = if side.is_nan() { 0.0 } else { side.clamp(-1.0, 1.0) * WIDEST_PAN };
        Self { gain: if gain > 0.0 { gain } else { 0.0 }, pan }
    }
}

/// How a node is heard; `None` if it is gone.
pub(super) fn hear(
    cx: &Context,
    node: NodeId,
    listener: Option<NodeId>,
    range: Option<(f32, f32)>,
) -> Option<Heard> {
    #[cfg(feature = "3d")]
    if position_of(cx, node).is_some() {
        return hear_in_space(cx, node, listener, range);
    }
    let listener = listener.filter(|&listener| position_of(cx, listener).is_none());
    let canvas = cx.canvas_of(node).ok()?;
    let view = view_of(cx, canvas)?;
    let listener = listener.filter(|&listener| cx.canvas_of(listener).is_ok_and(|other| other == canvas));
    let offset =
        center(cx, node)? - listener.and_then(|listener| center(cx, listener)).unwrap_or(view.center());
    let corner = view.size().length() / 2.0;
    Some(Heard::at(offset.length(), offset.x / (view.width() / 2.0), range.unwrap_or((corner, corner * 3.0))))
}

#[cfg(feature = "3d")]
fn hear_in_space(
    cx: &Context,
    node: NodeId,
    listener: Option<NodeId>,
    range: Option<(f32, f32)>,
) -> Option<Heard> {
    use viewfinder_core::internal::cameras::all_canvases;
    use viewfinder_game3d::{Sight3d as _, Space3d as _};

    const METRES: (f32, f32) = (2.0, 100.0);
    let range = range.unwrap_or(METRES);
    let screen = cx.stage_screen(cx.stage_of(node).ok()?).ok()?;
    let of_stage = |&eye: &NodeId| cx.stage_of(eye).ok() == cx.stage_of(node).ok();
    let any_eye = || all_canvases(cx).filter_map(|canvas| cx.eye_of(canvas)).find(of_stage);
    let listener = listener.filter(|&listener| cx.is_3d(listener)).or(cx.eye_of(screen)).or_else(any_eye);
    let Some(listener) = listener else { return Some(Heard::PLAIN) };
    let offset = cx.world_position_3d(node).ok()? - cx.world_position_3d(listener).ok()?;
    let across = (cx.world_rotation_3d(listener).ok()?.inverse() * offset).x;
    // Close by it is heard from all round, so that walking through a sound does not flip it from ear to ear.
    Some(Heard::at(offset.length(), across / offset.length().max(range.0), range))
}

fn center(cx: &Context, node: NodeId) -> Option<Vec2> {
    cx.world_bounds(node).ok().map(Rect::center)
}

/// What the largest camera on a canvas shows of it, or else all of it.
fn view_of(cx: &Context, canvas: CanvasId) -> Option<Rect> {
    let showing = cameras_showing(cx, canvas).filter(|(node, _)| cx.is_shown(*node));
    let area = |node: NodeId| cx.size(node).map_or(0.0, Vec2::element_product);
    let largest = showing.map(|(node, _)| node).max_by(|&a, &b| area(a).total_cmp(&area(b)));
    let outline = largest.and_then(|camera| cx.camera_outline(camera).ok());
    outline.map(Rect::around).or_else(|| Some(cx.canvas(canvas).ok()?.rect()))
}
