//! Finds the child at an index of a node that has many, without walking past the ones before it.

use super::node::Details;
use crate::world::ids::Slot;

/// Moving a child shifts the rest of its chunk, and finding one adds up the lengths of the chunks before it.
const CHUNK: usize = 512;

/// A node's children in order, in chunks of which none is empty.
#[derive(Clone)]
pub(super) struct ChildIndex(Vec<Vec<Slot>>);

impl ChildIndex {
    pub fn new(children: &[Slot]) -> Self {
        Self(children.chunks(CHUNK).map(<[Slot]>::to_vec).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, mut index: usize) -> Option<Slot> {
        for chunk in &self.0 {
            match index.checked_sub(chunk.len()) {
                Some(rest) => index = rest,
                None => return Some(chunk[index]),
            }
        }
        None
    }

    /// The chunk, and the place in it, where a child is or belongs. Siblings' sequence numbers grow with their order.
    fn locate(&self, nodes: &[Details], child: Slot) -> (usize, usize) {
        let is_before = |other: &Slot| nodes[other.index()].sequence < nodes[child.index()].sequence;
        let chunk = self.0.partition_point(|chunk| chunk.last().is_some_and(is_before)).min(self.0.len() - 1);
        (chunk, self.0[chunk].partition_point(is_before))
    }

    pub fn insert(&mut self, nodes: &[Details], child: Slot) {
        let (chunk, place) = self.locate(nodes, child);
        self.0[chunk].insert(place, child);
        if self.0[chunk].len() == 2 * CHUNK {
            let second_half = self.0[chunk].split_off(CHUNK);
            self.0.insert(chunk + 1, second_half);
        }
    }

    pub fn remove(&mut self, nodes: &[Details], child: Slot) {
        let (chunk, place) = self.locate(nodes, child);
        self.0[chunk].remove(place);
        if self.0[chunk].is_empty() {
            self.0.remove(chunk);
        }
    }
}
