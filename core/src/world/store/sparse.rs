//! A value for some of the slots, found without hashing and listed in the order they were set.

use super::reserve_tightly;
use crate::world::ids::Slot;

pub(crate) struct Sparse<T> {
    /// From slot to row. Only a row that names the slot back counts, so clearing need not touch this.
    rows: Vec<u32>,
    values: Vec<(Slot, T)>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), values: Vec::new() }
    }
}

impl<T: Copy> Sparse<T> {
    #[inline]
    fn row(&self, slot: Slot) -> Option<usize> {
        let row = *self.rows.get(slot.index())? as usize;
        (self.values.get(row)?.0 == slot).then_some(row)
    }

    #[inline]
    pub fn get_ref(&self, slot: Slot) -> Option<&T> {
        self.row(slot).map(|row| &self.values[row].1)
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<T> {
        self.get_ref(slot).copied()
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: T) {
        if let Some(row) = self.row(slot) {
            self.values[row].1 = value;
            return;
        }
        if slot.index() >= self.rows.len() {
            reserve_tightly(&mut self.rows, slot.index() + 1);
            self.rows.resize(slot.index() + 1, 0);
        }
        self.rows[slot.index()] = self.values.len() as u32;
        self.values.push((slot, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, T)> {
        self.values.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn clear(&mut self) {
        self.values.clear();
    }
}
