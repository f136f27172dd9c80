//! Where nodes are and how large, and drawing them between ticks.

use glam::{Affine2, Vec2};

use crate::error::{Error, Result, require_finite};
use crate::math::rect::Rect;
use crate::math::transform::{Transform, try_invert};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

/// Draws a node that moves in ticks, and its subtree, between its last two places, so that it glides at any frame
/// rate. Only drawing is affected. [`Context::teleport`] makes it jump.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Interpolated;

impl Component for Interpolated {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.tree[Slot::of(node)].set(flag::INTERPOLATED, true);
        cx.tree.allow_fast_moves(Slot::of(node), false);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.tree[Slot::of(node)].set(flag::INTERPOLATED, false);
        Ok(())
    }
}

/// Is called for each node that is teleported. Emitters set it, so that they leave no trail along the jump.
#[derive(Clone, Default)]
pub(crate) struct TeleportHook(pub Option<fn(&mut Context, NodeId)>);
crate::resource!(TeleportHook, Cache);

const FLATTENED: Error =
    Error::Invalid { what: "the node", why: "is scaled to nothing, so no point maps into it" };

impl Context {
    /// The node's transform relative to its parent.
    #[inline]
    pub fn transform(&self, node: NodeId) -> Result<Transform> {
        self.entry(node).map(|_| self.tree.local(Slot::of(node)))
    }

    /// Sets the node's transform relative to its parent.
    #[inline]
    pub fn set_transform(&mut self, node: NodeId, transform: Transform) -> Result {
        let slot = self.placeable_slot(node)?;
        require_finite(transform.is_finite(), "a transform")?;
        if self.tree.local(slot) != transform {
            self.begin_move(slot);
            self.tree.set_local(slot, transform);
        }
        self.tree.allow_fast_moves(slot, !self.tree[slot].has(flag::INTERPOLATED));
        Ok(())
    }

    /// Notes that a node is about to move, and where an interpolated one comes from.
    #[inline]
    fn begin_move(&mut self, slot: Slot) {
        // A node that was only just spawned or teleported has no earlier place to come from.
        if self.ticking.is_some()
            && self.tree[slot].flags & (flag::INTERPOLATED | flag::IN_MOTION) == flag::INTERPOLATED
            && !self.tree.is_moved(slot)
        {
            self.tree[slot].set(flag::IN_MOTION, true);
            self.in_motion.push((self.tree[slot].id, self.tree.local(slot)));
        }
        self.tree.mark_moved(slot);
    }

    /// Where the node's pivot is in its parent's space.
    #[inline]
    pub fn position(&self, node: NodeId) -> Result<Vec2> {
        self.tree.fast_position(node).map_or_else(|| Ok(self.transform(node)?.position), Ok)
    }

    /// Puts the node's pivot at this point of its parent's space.
    #[inline]
    pub fn set_position(&mut self, node: NodeId, position: Vec2) -> Result {
        match self.tree.fast_position(node).filter(|_| position.is_finite()) {
            Some(old) if old == position => {}
            Some(_) => self.tree.set_position(Slot::of(node), position),
            None => return self.set_position_with_checks(node, position),
        }
        Ok(())
    }

    #[inline(never)]
    fn set_position_with_checks(&mut self, node: NodeId, position: Vec2) -> Result {
        self.set_transform(node, Transform { position, ..self.transform(node)? })
    }

    /// Moves the node by an offset in its parent's space.
    #[inline]
    pub fn translate(&mut self, node: NodeId, offset: Vec2) -> Result {
        self.set_position(node, self.position(node)? + offset)
    }

    /// Like [`set_position`](Self::set_position), but an [`Interpolated`] node is not drawn on its way there, and
    /// emitters on or under the node leave no particles along the way.
    pub fn teleport(&mut self, node: NodeId, position: Vec2) -> Result {
        self.set_position(node, position)?;
        // Also if it was there already: a later move in this tick must not glide either.
        self.tree.mark_moved(Slot::of(node));
        self.stop_interpolating(Slot::of(node));
        if let Some(&TeleportHook(Some(hook))) = self.resource() {
            hook(self, node);
        }
        Ok(())
    }

    pub(crate) fn stop_interpolating(&mut self, slot: Slot) {
        if self.tree[slot].has(flag::IN_MOTION) {
            self.tree[slot].set(flag::IN_MOTION, false);
            self.tree.mark_subtree(slot, Change::MOVED);
        }
    }

    /// Ends the last tick's interpolation: those nodes are now drawn where they are.
    #[inline]
    pub(crate) fn end_interpolation(&mut self) {
        while let Some((node, _)) = self.in_motion.pop() {
            if let Ok(slot) = self.living_slot(node) {
                self.stop_interpolating(slot);
            }
        }
    }

    /// The node's rotation relative to its parent: clockwise, in radians.
    pub fn rotation(&self, node: NodeId) -> Result<f32> {
        Ok(self.transform(node)?.rotation)
    }

    /// Turns the node about its pivot: clockwise, in radians.
    pub fn set_rotation(&mut self, node: NodeId, rotation: f32) -> Result {
        self.set_transform(node, Transform { rotation, ..self.transform(node)? })
    }

    /// The node's scale relative to its parent.
    pub fn scale(&self, node: NodeId) -> Result<Vec2> {
        Ok(self.transform(node)?.scale)
    }

    /// Scales the node about its pivot.
    pub fn set_scale(&mut self, node: NodeId, scale: Vec2) -> Result {
        self.set_transform(node, Transform { scale, ..self.transform(node)? })
    }

    /// The size of the node's box, which its shape, text, camera, clip and collider fill.
    #[inline]
    pub fn size(&self, node: NodeId) -> Result<Vec2> {
        Ok(self.entry(node)?.size)
    }

    /// Sets the size of the node's box. It must be finite and not negative.
    pub fn set_size(&mut self, node: NodeId, size: Vec2) -> Result {
        let slot = self.placeable_slot(node)?;
        require_finite(size.is_finite(), "a size")?;
        if size.min_element() < 0.0 {
            return Err(Error::Invalid { what: "a size", why: "must not be negative" });
        }
        let entry = &mut self.tree[slot];
        if entry.size == size {
            return Ok(());
        }
        entry.size = size;
        if !entry.has(flag::RESIZED) {
            entry.set(flag::RESIZED, true);
            self.resized.push(node);
        }
        if self.tree.details(slot).linear.pivot != Vec2::ZERO {
            self.begin_move(slot);
        }
        self.tree.change_lists.mark(slot, Change::RESIZED | Change::REPAINTED | Change::RESHAPED);
        Ok(())
    }

    /// The map from the node's space to its canvas's, with every change so far taken into account.
    #[inline]
    pub fn world_transform(&self, node: NodeId) -> Result<Affine2> {
        self.entry(node)?;
        Ok(self.tree.world_transform(Slot::of(node)))
    }

    /// Where the node's pivot is on its canvas.
    pub fn world_position(&self, node: NodeId) -> Result<Vec2> {
        let entry = self.entry(node)?;
        let parent =
            entry.parent.some().map_or(Affine2::IDENTITY, |parent| self.tree.world_transform(parent));
        Ok(parent.transform_point2(self.position(node)?))
    }

    /// Puts the node's pivot at this point of its canvas.
    pub fn set_world_position(&mut self, node: NodeId, position: Vec2) -> Result {
        let parent = self.tree[self.placeable_slot(node)?].parent;
        let to_parent = try_invert(self.tree.world_transform(parent)).ok_or(FLATTENED)?;
        self.set_position(node, to_parent.transform_point2(position))
    }

    /// The bounds of the node's box on its canvas.
    pub fn world_bounds(&self, node: NodeId) -> Result<Rect> {
        Ok(Rect::from_size(self.size(node)?).transformed(self.world_transform(node)?))
    }

    /// A point of the node's canvas, in the node's own space.
    pub fn to_local(&self, node: NodeId, point: Vec2) -> Result<Vec2> {
        Ok(try_invert(self.world_transform(node)?).ok_or(FLATTENED)?.transform_point2(point))
    }
}
