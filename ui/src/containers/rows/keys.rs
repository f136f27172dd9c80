//! Telling which item of a new list is which of the old one.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::FxHashMap;

/// No more keys than about this are remembered of items that have left.
const MOST_FORMER: usize = 1 << 17;

/// What an item is known by: the hash of the key that the app gave it, or else of its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::containers) struct RowKey(u64);

impl RowKey {
    pub fn of(key: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(key))
    }
}

/// An item's index, and a key.
pub(in crate::containers) type Keyed = (usize, RowKey);

/// The items that have left a list, and whether each was open. A text that comes back, as when a filter is changed, is
/// not the new name of another item.
#[derive(Clone, Debug, Default)]
pub(in crate::containers) struct FormerItems(FxHashMap<RowKey, bool>);

impl FormerItems {
    pub fn was_open(&self, key: RowKey) -> Option<bool> {
        self.0.get(&key).copied()
    }

    pub fn add(&mut self, items: impl Iterator<Item = (RowKey, bool)>) {
        if self.0.len() > MOST_FORMER {
            self.0.clear();
        }
        self.0.extend(items);
    }
}

/// Pairs of an old and a new index. Each method pairs more of those that are still single.
pub(in crate::containers) struct Matching {
    pub new_of: Vec<Option<usize>>,
    pub old_of: Vec<Option<usize>>,
}

impl Matching {
    pub fn new(old: usize, new: usize) -> Self {
        Self { new_of: vec![None; old], old_of: vec![None; new] }
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
    }

    /// Pairs items that share a key, the first with the first. An item may be listed with several keys.
    pub fn by_keys(&mut self, old: impl IntoIterator<Item = Keyed>, new: impl IntoIterator<Item = Keyed>) {
        let mut waiting: FxHashMap<RowKey, VecDeque<usize>> = FxHashMap::default();
        for (index, key) in old.into_iter().filter(|item| self.new_of[item.0].is_none()) {
            waiting.entry(key).or_default().push_back(index);
        }
        for (index, key) in new {
            let Some(queue) = waiting.get_mut(&key).filter(|_| self.old_of[index].is_none()) else {
                continue;
            };
            if let Some(old) =
                std::iter::from_fn(|| queue.pop_front()).find(|&old| self.new_of[old].is_none())
            {
                self.pair(old, index);
            }
        }
    }

    /// Like `by_keys`, but tells equal keys apart by their neighbours. Where those do not say which of them has gone,
    /// it is the one that `gone_rank` puts highest.
    pub fn in_order(&mut self, old: &[Keyed], new: &[Keyed], gone_rank: impl Fn(usize) -> u8) {
        let old: Vec<Keyed> = old.iter().copied().filter(|item| self.new_of[item.0].is_none()).collect();
        let new: Vec<Keyed> = new.iter().copied().filter(|item| self.old_of[item.0].is_none()).collect();
        let (is_same, most) = (|(a, b): &(&Keyed, &Keyed)| a.1 == b.1, old.len().min(new.len()));
        let mut head = old.iter().zip(&new).take_while(is_same).count();
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        if old.len() > new.len() {
            head = (most - tail..=head).max_by_key(|&at| gone_rank(old[at].0)).unwrap_or(head);
        }
        let ends = old.iter().rev().zip(new.iter().rev()).take(tail.min(most - head));
        old.iter().zip(&new).take(head).chain(ends).for_each(|(old, new)| self.pair(old.0, new.0));
        self.by_keys(old, new);
    }

    /// If no item came, went or moved, takes each text that `is_new` for the new name of the item in its place.
    pub fn as_renamed(&mut self, old: &[Keyed], new: &[Keyed], is_new: impl Fn(usize) -> bool) {
        let places = || old.iter().zip(new).map(|(old, new)| (old.0, new.0));
        let is_in_place = |(old, new): (usize, usize)| {
            self.new_of[old].map_or(self.old_of[new].is_none(), |paired| paired == new)
        };
        if old.len() == new.len() && places().all(is_in_place) {
            places().filter(|place| is_new(place.1)).for_each(|(old, new)| self.pair(old, new));
        }
    }
}

/// The index that the `chosen` one of the `old` labels has among the `new`. If it is not there, that is the one in its place.
pub(crate) fn follow_label(old: &[String], new: &[String], chosen: usize) -> usize {
    let keys = |labels: &[String]| labels.iter().map(RowKey::of).enumerate().collect::<Vec<Keyed>>();
    let mut matching = Matching::new(old.len(), new.len());
    matching.in_order(&keys(old), &keys(new), |index| u8::from(index == chosen));
    matching.new_of.get(chosen).copied().flatten().unwrap_or(chosen).min(new.len().saturating_sub(1))
}
