//! Lists of ids that stay cheap however long they grow: ids that are gone are dropped in batches, not one by one.

use smallvec::{Array, SmallVec};

/// Ids in the order they were added. Up to half of them may be gone, so readers look each one up.
#[derive(Clone, Default)]
pub(crate) struct IdList<I> {
    ids: SmallVec<[I; 2]>,
    gone: usize,
}

impl<I: Copy> IdList<I> {
    pub fn push(&mut self, id: I) {
        self.ids.push(id);
    }

    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.ids.iter().copied()
    }

    pub fn sort_by_key<K: Ord>(&mut self, key: impl Fn(I) -> K) {
        self.ids.sort_by_key(|&id| key(id));
    }

    /// For a loop that may change the list.
    pub fn copied(&self) -> SmallVec<[I; 8]> {
        SmallVec::from_slice(&self.ids)
    }

    /// This is exact, since the last removal always empties it.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Call this once for each id of the list that has ceased to exist.
    pub fn note_removal(&mut self, exists: impl Fn(I) -> bool) {
        self.gone += 1;
        if self.gone * 2 > self.ids.len() {
            self.ids.retain(|id| exists(*id));
            self.gone = 0;
        }
    }
}

/// For a list that is not told of removals: adds an item, and has the list pruned first whenever it is full.
pub(crate) fn push_pruning<A: Array>(
    list: &mut SmallVec<A>,
    item: A::Item,
    prune: impl FnOnce(&mut SmallVec<A>),
) {
    if list.len() == list.capacity() {
        prune(list);
        list.reserve(list.len());
    }
    list.push(item);
}
