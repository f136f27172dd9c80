//! Parents and children, and the flags that pass between them.

use std::any::TypeId;
use std::rc::Rc;

use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::math::transform::try_invert;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, Slot};
use crate::world::store::change_lists::Change;
use crate::world::store::node::Suppression;
use crate::world::store::node::flag;

/// Depth counts from the hidden top, through a scene's root.
const DEEPEST: usize = limits::TREE_DEPTH + 1;
const TOO_DEEP: Error = Error::Limit { what: "the depth of the node tree", limit: limits::TREE_DEPTH };

/// Leaves a node and its subtree out of [scene files](crate::Context::export_scene), as for what code makes anyway.
///
/// What a component's own hooks spawn, under its node or at the top level, gets it by itself.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Unsaved;

impl Component for Unsaved {
    const IS_PRIVATE: bool = true;
}

/// What a node keeps when it is given another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Its transform relative to its parent, so it jumps to the new one.
    Local,
    /// Its place in the world, so it stays where it is seen.
    World,
}

type ReparentHook = Rc<dyn Fn(&mut Context, NodeId, Option<NodeId>, Keep)>;

#[derive(Clone, Default)]
struct ReparentHooks(Vec<(TypeId, ReparentHook)>);
crate::resource!(ReparentHooks, Cache);

/// Has `hook` called just before any node gets a new parent (`None` for the top level), once nothing can refuse that.
/// Adding the same function again does nothing.
pub fn on_reparent<F: Fn(&mut Context, NodeId, Option<NodeId>, Keep) + 'static>(cx: &mut Context, hook: F) {
    const { assert!(size_of::<F>() == 0, "the hook is a function that captures nothing") };
    let hooks = &mut cx.resource_mut::<ReparentHooks>().0;
    if hooks.iter().all(|(function, _)| *function != TypeId::of::<F>()) {
        hooks.push((TypeId::of::<F>(), Rc::new(hook)));
    }
}

/// Hides or switches off a subtree on behalf of a component, or with `None` stops doing so. The node's `visible` and
/// `active` flags belong to the app, and are left alone. Returns whether anything changed.
pub fn set_suppressed(cx: &mut Context, node: NodeId, suppression: Option<Suppression>) -> Result<bool> {
    let slot = cx.living_slot(node)?;
    let before = std::mem::replace(&mut cx.tree.details_mut(slot).suppression, suppression);
    if before != suppression {
        cx.tree.inherit(slot, Change::RESTACKED);
        if before == Some(Suppression::Inactive) {
            cx.wake_stage(cx.tree.details(slot).stage);
        }
    }
    Ok(before != suppression)
}

impl Context {
    /// Makes a bare node for the current scene.
    pub(crate) fn create_node(&mut self, parent: Option<NodeId>, canvas: Option<CanvasId>) -> Result<NodeId> {
        let parent = self.living_slot(parent.or(self.scope.parent).unwrap_or(self.loaded_root()?))?;
        if let Some(canvas) = canvas {
            self.canvas(canvas)?;
        }
        if usize::from(self.tree[parent].depth) >= DEEPEST {
            return Err(TOO_DEEP);
        }
        if self.tree.len() >= limits::NODES {
            return Err(Error::Limit { what: "the number of nodes", limit: limits::NODES });
        }
        // A scene cannot own a node of another stage.
        let stage = self.tree.details(parent).stage;
        let scene =
            if stage == self.scope.stage { self.scope.scene } else { self.tree.details(parent).scene };
        let slot = self.tree.allocate(stage, scene);
        if let Some(canvas) = canvas {
            self.tree.details_mut(slot).canvas = canvas;
            self.tree[slot].set(flag::OWN_CANVAS, true);
        }
        self.tree.link(slot, parent, Slot::NONE);
        self.note_parent_scene(slot, true);
        self.tree.inherit(slot, Change::RESTACKED);
        let node = self.tree[slot].id;
        if let Some(origin) = self.next_origin() {
            self.origins.of_nodes.insert(node, origin);
        }
        let is_part = self.tree[parent].id == self.hooked.node || self.tree[parent].has(flag::ROOT);
        if is_part && self.is_in_component_hook() {
            self.insert_component(node, Unsaved)?;
        }
        Ok(node)
    }

    /// The current scene's root. A scene that is in the last step of unloading can own nothing new.
    pub(crate) fn loaded_root(&self) -> Result<NodeId> {
        let root = self.scenes.get(self.scope.scene).map(|scene| scene.root);
        root.filter(|&root| self.is_alive(root)).ok_or(Error::StaleScene(self.scope.scene))
    }

    /// The node's parent; `None` at the top level of a scene, or for a stale id.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = &self.tree[self.entry(node).ok()?.parent.some()?];
        (!parent.has(flag::ROOT)).then_some(parent.id)
    }

    /// The node's parent, then that one's, and so on.
    #[inline]
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// The node's children, from the first (drawn lowest) to the last.
    #[inline]
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = self.living_slot(node).ok().and_then(|slot| self.tree[slot].first_child.some());
        std::iter::successors(first, |&slot| self.tree[slot].next.some()).map(|slot| self.tree[slot].id)
    }

    /// Everything under the node, in tree order: parents before their children.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let slots = self.living_slot(node).into_iter().flat_map(|slot| self.tree.subtree(slot).skip(1));
        slots.map(|slot| self.tree[slot].id)
    }

    /// Whether `node` is `ancestor`, or lies under it.
    pub fn is_within(&self, node: NodeId, ancestor: NodeId) -> bool {
        self.is_alive(node) && self.tree.lineage(Slot::of(node)).any(|slot| self.tree[slot].id == ancestor)
    }

    /// Makes the node the last child of `parent`, or with `None` a top-level node of its scene.
    ///
    /// A parent or camera cycle is refused, and so is keeping the world transform under a parent scaled to nothing.
    pub fn set_parent(&mut self, node: NodeId, parent: impl Into<Option<NodeId>>, keep: Keep) -> Result {
        let slot = self.placeable_slot(node)?;
        let parent =
            self.living_slot(parent.into().unwrap_or(self.scenes[self.tree.details(slot).scene].root))?;
        if self.tree.lineage(parent).any(|ancestor| ancestor == slot) {
            return Err(Error::ParentCycle);
        }
        if self.tree.details(parent).stage != self.tree.details(slot).stage {
            return Err(Error::Invalid { what: "a parent", why: "must be in the same stage as its child" });
        }
        let deepest = self.tree.subtree(slot).map(|slot| self.tree[slot].depth).max().unwrap_or(0);
        if usize::from(self.tree[parent].depth + 1 + deepest - self.tree[slot].depth) > DEEPEST {
            return Err(TOO_DEEP);
        }
        let local = match keep {
            Keep::Local => self.tree.local(slot),
            Keep::World => self.local_under(slot, parent)?,
        };
        if !self.tree[slot].has(flag::OWN_CANVAS) {
            self.rehost_cameras(slot, self.tree.details(parent).canvas)?;
        }
        self.relink(slot, parent, local, keep);
        Ok(())
    }

    /// The local transform with which the node would stay where it is under another parent.
    pub(super) fn local_under(&self, slot: Slot, parent: Slot) -> Result<crate::math::transform::Transform> {
        let node = &self.tree[slot];
        let (from, to) = (self.tree.world_transform(node.parent), self.tree.world_transform(parent));
        if from == to {
            return Ok(self.tree.local(slot));
        }
        let to_parent = try_invert(to).ok_or(Error::Invalid {
            what: "a parent",
            why: "must not be scaled to nothing if its new child is to keep its place",
        })?;
        let local = if from.matrix2 == to.matrix2 {
            let mut moved = self.tree.local(slot);
            moved.position += to_parent.transform_vector2(from.translation - to.translation);
            moved
        } else {
            self.tree.local(slot).matching(to_parent * from * self.tree.local_affine(slot), node.size)
        };
        require_finite(local.is_finite(), "the transform under the new parent").map(|()| local)
    }

    pub(super) fn relink(
        &mut self,
        slot: Slot,
        parent: Slot,
        local: crate::math::transform::Transform,
        keep: Keep,
    ) {
        let node = self.tree[slot].id;
        let new_parent = (!self.tree[parent].has(flag::ROOT)).then_some(self.tree[parent].id);
        for index in 0..self.resource_mut::<ReparentHooks>().0.len() {
            let (_, hook) = self.resource_mut::<ReparentHooks>().0[index].clone();
            hook(self, node, new_parent, keep);
        }
        self.note_parent_scene(slot, false);
        self.tree.unlink(slot);
        self.tree.set_local(slot, local);
        self.tree.link(slot, parent, Slot::NONE);
        self.note_parent_scene(slot, true);
        self.tree.inherit(slot, Change::RESTACKED | Change::REPARENTED);
        self.stop_interpolating(slot);
        self.wake_stage(self.tree.details(slot).stage);
    }

    /// Makes the node the last of its siblings, so that it is drawn over those of equal layer and order.
    pub fn raise(&mut self, node: NodeId) -> Result {
        self.set_child_index(node, usize::MAX)
    }

    /// Moves the node to this place among its siblings; any index past the end means last.
    pub fn set_child_index(&mut self, node: NodeId, index: usize) -> Result {
        let slot = self.placeable_slot(node)?;
        let parent = self.tree[slot].parent;
        let before = match self.tree.nth_child(parent, index) {
            // The children after the node move up when it leaves its place.
            Some(child) if self.tree.details(child).sequence >= self.tree.details(slot).sequence => {
                self.tree[child].next
            }
            child => child.unwrap_or(Slot::NONE),
        };
        if self.tree[slot].next != before {
            self.tree.unlink(slot);
            self.tree.link(slot, parent, before);
            self.tree.mark_subtree(slot, Change::RESTACKED);
        }
        Ok(())
    }

    /// Switches a subtree on or off. An inactive node is not updated, drawn or picked, and hears no events. The
    /// children's own flags are kept.
    pub fn set_active(&mut self, node: NodeId, active: bool) -> Result {
        if self.set_own_flag(node, flag::OWN_ACTIVE, active)? && active {
            self.wake_stage(self.tree.details(Slot::of(node)).stage);
        }
        Ok(())
    }

    /// Shows or hides a subtree. A hidden node is not drawn or picked, but is still updated.
    pub fn set_visible(&mut self, node: NodeId, visible: bool) -> Result {
        self.set_own_flag(node, flag::OWN_VISIBLE, visible).map(drop)
    }

    fn set_own_flag(&mut self, node: NodeId, own: u16, on: bool) -> Result<bool> {
        let slot = self.living_slot(node)?;
        let differs = self.tree[slot].has(own) != on;
        if differs {
            self.tree[slot].set(own, on);
            self.tree.inherit(slot, Change::RESTACKED);
        }
        Ok(differs)
    }

    /// The node's own `active` flag, whatever its ancestors' are. False for a stale id.
    #[doc(alias = "active")]
    pub fn is_self_active(&self, node: NodeId) -> bool {
        self.has_flag(node, flag::OWN_ACTIVE)
    }

    /// The node's own `visible` flag, whatever its ancestors' are. False for a stale id.
    #[doc(alias = "visible")]
    pub fn is_self_visible(&self, node: NodeId) -> bool {
        self.has_flag(node, flag::OWN_VISIBLE)
    }

    /// Whether the node and all its ancestors are active.
    #[inline]
    pub fn is_active(&self, node: NodeId) -> bool {
        self.has_flag(node, flag::ACTIVE)
    }

    /// Whether the node and all its ancestors are active and visible, and no component, such as an anchor whose target
    /// is out of sight, keeps one of them hidden.
    #[inline]
    pub fn is_shown(&self, node: NodeId) -> bool {
        self.has_flag(node, flag::SHOWN)
    }

    #[inline]
    fn has_flag(&self, node: NodeId, flag: u16) -> bool {
        self.entry(node).is_ok_and(|node| node.has(flag))
    }
}

/// Whether a component [hides the node or switches it off](set_suppressed).
pub fn is_suppressed(cx: &Context, node: NodeId) -> bool {
    cx.details(node).is_ok_and(|node| node.suppression.is_some())
}
