//! Names and tags, and the tables that find nodes by them.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ids::NodeId;

#[derive(Default)]
pub(crate) struct Labels {
    pub name: Option<Rc<str>>,
    pub tags: Vec<Rc<str>>,
}

#[derive(Default)]
pub(crate) struct LabelIndex(FxHashMap<Rc<str>, BTreeSet<NodeId>>);

impl LabelIndex {
    /// Returns the copy of the label that all its nodes share.
    pub fn add(&mut self, label: &str, node: NodeId) -> Rc<str> {
        let shared = self.0.get_key_value(label).map_or_else(|| label.into(), |(key, _)| Rc::clone(key));
        self.0.entry(Rc::clone(&shared)).or_default().insert(node);
        shared
    }

    pub fn remove(&mut self, label: &str, node: NodeId) {
        if self.0.get_mut(label).is_some_and(|nodes| nodes.remove(&node) && nodes.is_empty()) {
            self.0.remove(label);
        }
    }

    pub fn nodes(&self, label: &str) -> impl Iterator<Item = NodeId> {
        self.0.get(label).into_iter().flatten().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
