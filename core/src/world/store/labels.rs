//! Names and tags, and the tables that find nodes by them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::world::ids::NodeId;

#[derive(Clone, Default)]
pub(crate) struct Labels {
    pub name: Option<Arc<str>>,
    pub tags: Vec<Arc<str>>,
}

#[derive(Clone, Default)]
pub(crate) struct LabelIndex(FxHashMap<Arc<str>, BTreeSet<NodeId>>);

impl LabelIndex {
    /// Returns the copy of the label that all its nodes share.
    pub fn add(&mut self, label: &str, node: NodeId) -> Arc<str> {
        let shared = self.0.get_key_value(label).map_or_else(|| label.into(), |(key, _)| Arc::clone(key));
        self.0.entry(Arc::clone(&shared)).or_default().insert(node);
        shared
    }

    pub fn remove(&mut self, label: &str, node: NodeId) {
        if self.0.get_mut(label).is_some_and(|nodes| nodes.remove(&node) && nodes.is_empty()) {
            self.0.remove(label);
        }
    }

    pub fn has(&self, label: &str, node: NodeId) -> bool {
        self.0.get(label).is_some_and(|nodes| nodes.contains(&node))
    }

    pub fn nodes(&self, label: &str) -> impl Iterator<Item = NodeId> {
        self.0.get(label).into_iter().flatten().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
