//! The keys that a list's rows had, by which it finds them again after its items have changed.

use rustc_hash::FxHashMap;

use super::keys::{FormerItems, Keyed, Matching, RowKey};

/// Of a list that is longer and made by a function, only the rows in view and this many selected ones are known.
pub(super) const MOST_KNOWN: usize = 4096;

/// Pairs of a row's old and new index, sorted.
pub(super) type Moves = Vec<(usize, usize)>;

#[derive(Clone, Default)]
pub(in crate::containers) struct KnownRows {
    /// Sorted by index.
    rows: Vec<Keyed>,
    /// How many rows there were.
    count: usize,
    former: FormerItems,
}

impl KnownRows {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_whole(&self) -> bool {
        self.rows.len() == self.count
    }

    /// The keys of these rows of `count`, with `key` asked only for those that are not known yet.
    pub fn keys_of(&self, mut rows: Vec<usize>, key: impl Fn(usize) -> RowKey) -> Vec<Keyed> {
        rows.sort_unstable();
        rows.dedup();
        let keyed = |row: usize| match self.rows.binary_search_by_key(&row, |known| known.0) {
            Ok(at) => self.rows[at],
            Err(_) => (row, key(row)),
        };
        rows.into_iter().map(keyed).collect()
    }

    pub fn set(&mut self, rows: Vec<Keyed>, count: usize) {
        (self.rows, self.count) = (rows, count);
    }

    /// The moves, unless every row is where it was.
    fn if_any(&self, moves: Moves) -> Option<Moves> {
        (moves.len() < self.rows.len() || moves.iter().any(|(old, new)| old != new)).then_some(moves)
    }

    /// Takes the keys of all rows, and tells where the old ones went. With `are_texts`, a row may have been renamed.
    pub fn replace(&mut self, now: Vec<Keyed>, are_texts: bool, selected: Option<usize>) -> Option<Moves> {
        let count = now.len();
        let moves = if self.is_whole() {
            let mut matching = Matching::new(self.count, count);
            matching.in_order(&self.rows, &now, |row| u8::from(Some(row) == selected));
            if are_texts {
                matching.as_renamed(&self.rows, &now, |row| self.former.was_open(now[row].1).is_none());
                let gone = self.rows.iter().filter(|row| matching.new_of[row.0].is_none());
                self.former.add(gone.map(|row| (row.1, false)));
            }
            self.if_any((0..).zip(matching.new_of).filter_map(|(old, new)| Some((old, new?))).collect())
        } else {
            self.search(count, count, |row| now[row].1)
        };
        self.set(now, count);
        moves
    }

    /// Looks for the known rows among `count`, outward from where they were and no farther than `reach`.
    pub fn search(&self, count: usize, reach: usize, key: impl Fn(usize) -> RowKey) -> Option<Moves> {
        let (mut moves, mut missing, mut start) = (Moves::new(), FxHashMap::default(), None);
        for &(row, known) in &self.rows {
            if row < count && key(row) == known {
                moves.push((row, row));
            } else {
                missing.insert(known, row);
                start.get_or_insert(row.min(count));
            }
        }
        let start = start?;
        let outward =
            (0..reach.min(count)).flat_map(|step| [Some(start + step), start.checked_sub(step + 1)]);
        for row in outward.flatten().filter(|&row| row < count) {
            moves.extend(missing.remove(&key(row)).map(|old| (old, row)));
            if missing.is_empty() {
                break;
            }
        }
        moves.sort_unstable();
        self.if_any(moves)
    }
}
