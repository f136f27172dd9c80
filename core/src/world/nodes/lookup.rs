//! Names, tags, and finding nodes by them.

use crate::error::{Error, Result};
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::labels::LabelIndex;
use crate::world::store::node::flag;

impl Context {
    /// The node's name, if it has one.
    pub fn name(&self, node: NodeId) -> Option<&str> {
        self.details(node).ok()?.name()
    }

    /// Names the node; an empty name takes its name away. Names need not be unique.
    pub fn set_name(&mut self, node: NodeId, name: &str) -> Result {
        let slot = self.living_slot(node)?;
        let labels = self.tree.details_mut(slot).labels.get_or_insert_default();
        if let Some(old) = labels.name.take() {
            self.names.remove(&old, node);
        }
        labels.name = (!name.is_empty()).then(|| self.names.add(name, node));
        Ok(())
    }

    /// The node's tags, in the order they were added.
    pub fn tags(&self, node: NodeId) -> impl Iterator<Item = &str> {
        let labels = self.details(node).ok().and_then(|node| node.labels.as_ref());
        labels.into_iter().flat_map(|labels| labels.tags.iter().map(|tag| &**tag))
    }

    /// Whether the node has this tag.
    pub fn has_tag(&self, node: NodeId, tag: &str) -> bool {
        self.tags(node).any(|own| own == tag)
    }

    /// Tags the node, unless it has this tag already.
    pub fn add_tag(&mut self, node: NodeId, tag: &str) -> Result {
        let slot = self.living_slot(node)?;
        if !self.tags.has(tag, node) {
            self.tree.details_mut(slot).labels.get_or_insert_default().tags.push(self.tags.add(tag, node));
        }
        Ok(())
    }

    /// Takes a tag off the node, if it has it.
    pub fn remove_tag(&mut self, node: NodeId, tag: &str) -> Result {
        let slot = self.living_slot(node)?;
        if let Some(labels) = &mut self.tree.details_mut(slot).labels {
            labels.tags.retain(|own| &**own != tag);
        }
        self.tags.remove(tag, node);
        Ok(())
    }

    /// The first node of this stage, in tree order, that has this name.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        // The index is quick for a rare name, and a walk of the tree for a common one, so the two take turns.
        let mut walk = self.tree.subtree(self.tree.top).zip(self.names.nodes(name)).map(|(slot, _)| slot);
        let details = |&slot: &Slot| self.tree.details(slot);
        let first = walk
            .find(|slot| details(slot).stage == self.scope.stage && details(slot).name() == Some(name))
            .or_else(|| self.labelled(&self.names, name).min_by_key(|slot| details(slot).sequence));
        first.map(|slot| self.tree[slot].id).ok_or_else(|| Error::NoSuchName(name.into()))
    }

    /// The first node under `root`, in tree order, that has this name.
    pub fn find_under(&self, root: NodeId, name: &str) -> Result<NodeId> {
        self.descendants(root)
            .find(|&node| self.name(node) == Some(name))
            .ok_or_else(|| Error::NoSuchName(name.into()))
    }

    /// Every node of this stage that has this name, in tree order.
    pub fn find_all(&self, name: &str) -> Vec<NodeId> {
        self.in_tree_order(&self.names, name)
    }

    /// Every node of this stage that has this tag, in tree order.
    pub fn find_tagged(&self, tag: &str) -> Vec<NodeId> {
        self.in_tree_order(&self.tags, tag)
    }

    /// Every node of this stage, in tree order.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let stage = self.current_stage();
        let scenes = std::iter::once(&stage.base).chain(&stage.scenes);
        scenes.flat_map(|&scene| self.descendants(self.scenes[scene].root))
    }

    fn labelled<'a>(&'a self, index: &'a LabelIndex, label: &'a str) -> impl Iterator<Item = Slot> {
        let slots = index.nodes(label).map(Slot::of);
        slots.filter(|&slot| {
            self.tree.details(slot).stage == self.scope.stage && !self.tree[slot].has(flag::DEAD)
        })
    }

    fn in_tree_order(&self, index: &LabelIndex, label: &str) -> Vec<NodeId> {
        let mut nodes: Vec<_> = self.labelled(index, label).map(|slot| self.tree[slot].id).collect();
        nodes.sort_unstable_by_key(|&node| self.tree.details(Slot::of(node)).sequence);
        nodes
    }
}
