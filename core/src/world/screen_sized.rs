//! Nodes that keep their size on screen, and the mapping for them that drawing and picking share.

use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

use crate::draw::painter::Painter;
use crate::error::Result;
use crate::math::rect::Rect;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

/// Makes a node keep its size on screen, as a handle or a pin on a map does.
///
/// One of the node's units is then a logical pixel of its stage's screen, through every camera that shows it and
/// however it or its ancestors are scaled. Its pivot stays at its position, and it still turns with its parent.
/// This holds for all that the node paints and for its collider, but not for its children, nor for a camera.
///
/// ```
/// # use viewfinder_core::*;
/// let mut world = World::default();
/// world.spawn((Shape::rect(9.0, 9.0, Color::WHITE).border(1.0, Color::BLUE), ScreenSized)).at(120.0, 80.0).centered();
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScreenSized;

impl Component for ScreenSized {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let slot = cx.placeable_slot(node)?;
        cx.tree.change_lists.mark(slot, Change::REPAINTED | Change::RESHAPED);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.tree.change_lists.mark(Slot::of(node), Change::REPAINTED | Change::RESHAPED);
        Ok(())
    }

    /// Counting as a component that paints keeps the node off the compositor's short cut for a lone shape or sprite.
    fn paint(&self, _: &mut Painter<'_>) {}
}

/// The point of a node's space about which it keeps its size on screen, if it does.
#[inline]
pub fn screen_sized_pivot(cx: &Context, node: NodeId) -> Option<Vec2> {
    let entry = cx.has::<ScreenSized>(node).then(|| cx.entry(node).ok())??;
    (!entry.has(flag::CAMERA)).then(|| cx.tree.local(Slot::of(node)).pivot * entry.size)
}

/// A transform that turns and mirrors as `transform` does, and puts `origin` where that puts `anchor`, but makes each
/// unit one pixel of the screen. `pixel` is the size of that in the space that both lead to.
pub fn at_screen_size(transform: Affine2, anchor: Vec2, origin: Vec2, pixel: Vec2) -> Affine2 {
    let across = (transform.x_axis / pixel).normalize_or(Vec2::X);
    let down = if transform.matrix2.determinant() < 0.0 { -across.perp() } else { across.perp() };
    let matrix2 = Mat2::from_cols(across * pixel, down * pixel);
    Affine2 { matrix2, translation: transform.transform_point2(anchor) - matrix2 * origin }
}

/// How far a rectangle reaches from a point, whichever way it is turned about that.
pub fn reach_from(point: Vec2, rect: Rect) -> f32 {
    (rect.min - point).abs().max((rect.max - point).abs()).length()
}

/// A rectangle that is hardly larger, but not empty where this one is a point or a line.
pub fn with_area(rect: Rect) -> Rect {
    rect.grown(rect.min.abs().max(rect.max.abs()).max_element().max(1.0) * 1e-6)
}
