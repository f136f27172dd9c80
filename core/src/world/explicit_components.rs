//! Which components an app attached itself, as opposed to those that other components bring along.

use crate::world::ids::Slot;

/// A bit for each column and slot.
#[derive(Clone, Default)]
pub(crate) struct ExplicitComponents(Vec<Vec<u64>>);

impl ExplicitComponents {
    #[inline]
    pub fn set(&mut self, column: u16, slot: Slot, is_explicit: bool) {
        let (column, word, bit) = (usize::from(column), slot.index() / 64, 1 << (slot.index() % 64));
        self.0.resize_with(self.0.len().max(column + 1), Vec::new);
        let words = &mut self.0[column];
        words.resize(words.len().max(word + 1), 0);
        words[word] = if is_explicit { words[word] | bit } else { words[word] & !bit };
    }

    /// For a component that is there.
    pub fn has(&self, column: u16, slot: Slot) -> bool {
        self.0[usize::from(column)][slot.index() / 64] >> (slot.index() % 64) & 1 == 1
    }
}
