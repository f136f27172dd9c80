//! Despawning, and freeing the dead.

use serde::{Deserialize, Serialize};

use super::hierarchy::Keep;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

/// When this node is despawned, its children pass to the nearest living ancestor and stay where they are seen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct HandsUpChildren;

impl Component for HandsUpChildren {}

/// When this node's parent is despawned, it passes to the nearest living ancestor and stays where it is seen: an
/// enemy's bullet flies on, while its health bar goes with it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OutlivesParent;

impl Component for OutlivesParent {}

impl Context {
    /// Despawns the node and its subtree. Returns false if it was gone already, or is a scene's root.
    ///
    /// This is safe at any moment, also from the node's own hook. It is dead to updates, events and drawing at once;
    /// its removal hooks run when the world next settles.
    pub fn despawn(&mut self, node: NodeId) -> bool {
        if let Some(hook) = self.before_removal.filter(|_| self.placeable_slot(node).is_ok()) {
            hook(self, node);
        }
        let Ok(root) = self.placeable_slot(node) else { return false };
        self.kill(root, |cx, child| {
            let child = &cx.tree[child];
            cx.has::<OutlivesParent>(child.id) || cx.has::<HandsUpChildren>(cx.tree[child.parent].id)
        });
        true
    }

    /// Despawns all of the node's children.
    pub fn despawn_children(&mut self, node: NodeId) {
        for child in self.children(node).collect::<Vec<_>>() {
            self.despawn(child);
        }
    }

    /// Marks a subtree dead, but for the branches that `survives` picks, which pass to the root's parent.
    pub(crate) fn kill(&mut self, root: Slot, survives: fn(&Self, Slot) -> bool) {
        let heir = self.tree[root].parent;
        let mut next = self.tree.after(root, root);
        while let Some(slot) = next {
            if survives(self, slot) {
                next = self.tree.after_subtree(slot, root);
                self.hand_up(slot, heir);
            } else {
                next = self.tree.after(slot, root);
            }
        }
        self.tree.unlink(root);
        let mut next = Some(root);
        while let Some(slot) = next {
            let node = &mut self.tree[slot];
            node.set(flag::ACTIVE | flag::SHOWN, false);
            node.set(flag::DEAD, true);
            self.dead.push(node.id);
            self.note_parent_scene(slot, false);
            self.tree.allow_fast_moves(slot, false);
            self.tree.change_lists.mark(slot, Change::ALL);
            self.unlink_camera(slot);
            next = self.tree.after(slot, root);
        }
    }

    fn hand_up(&mut self, slot: Slot, heir: Slot) {
        if self.tree.details(slot).canvas != self.tree.details(heir).canvas {
            self.tree[slot].set(flag::OWN_CANVAS, true);
        }
        let local = self.local_under(slot, heir).unwrap_or(self.tree.local(slot));
        self.relink(slot, heir, local, Keep::World);
    }

    /// Runs the removal hooks of the nodes that are dead now, and frees them. Those that the hooks despawn wait for
    /// the next call.
    pub(crate) fn free_dead(&mut self) {
        let count = self.dead.len();
        for index in 0..count {
            let node = self.dead[index];
            self.removing = node;
            self.retire_behaviours(node);
            self.run_detached_hooks(node);
        }
        self.removing = NodeId::default();
        // A dead node's parent is freed no earlier than it, so its hooks could still ask where it was.
        for index in 0..count {
            let node = self.dead[index];
            let slot = Slot::of(node);
            self.drop_listeners(node);
            for column in std::mem::take(&mut self.tree.details_mut(slot).columns) {
                self.columns.all[usize::from(column)].discard(slot);
            }
            if let Some(labels) = self.tree.details_mut(slot).labels.take() {
                labels.name.iter().for_each(|name| self.names.remove(name, node));
                labels.tags.iter().for_each(|tag| self.tags.remove(tag, node));
            }
            self.tree.free(slot);
        }
        self.dead.drain(..count);
    }
}
