//! Components, stored densely for each type.

use std::any::{Any, TypeId};
use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::reserve_tightly;
use crate::world::ids::Slot;

const PAGE: usize = 512;
const ABSENT: u32 = u32::MAX;

pub(crate) struct Column<T> {
    /// From slot to row, in pages, so that a rare type costs little in a large world.
    rows: Vec<Option<Box<[u32; PAGE]>>>,
    pub owners: Vec<Slot>,
    /// `None` while the value is taken out, to be used together with the context.
    pub values: Vec<Option<T>>,
    /// Whether the row's `changed` hook is already queued.
    pub queued: Vec<bool>,
    /// These two start true, and turn false when the trait's default hook is seen to run.
    pub paints: Cell<bool>,
    pub watches_changes: bool,
}

impl<T> Column<T> {
    #[inline]
    pub fn row(&self, slot: Slot) -> Option<usize> {
        let row = self.rows.get(slot.index() / PAGE)?.as_ref()?[slot.index() % PAGE];
        (row != ABSENT).then_some(row as usize)
    }

    fn set_row(&mut self, slot: Slot, row: u32) {
        let page = slot.index() / PAGE;
        if page >= self.rows.len() {
            self.rows.resize_with(page + 1, || None);
        }
        self.rows[page].get_or_insert_with(|| Box::new([ABSENT; PAGE]))[slot.index() % PAGE] = row;
    }

    pub fn push(&mut self, slot: Slot, value: T) {
        let len = self.owners.len();
        self.set_row(slot, len as u32);
        reserve_tightly(&mut self.owners, len + 1);
        reserve_tightly(&mut self.values, len + 1);
        self.owners.push(slot);
        self.values.push(Some(value));
        self.queued.push(false);
    }

    pub fn take(&mut self, slot: Slot) -> Option<T> {
        let row = self.row(slot)?;
        self.owners.swap_remove(row);
        self.queued.swap_remove(row);
        if let Some(&moved) = self.owners.get(row) {
            self.set_row(moved, row as u32);
        }
        self.set_row(slot, ABSENT);
        self.values.swap_remove(row)
    }
}

pub(crate) trait AnyColumn: Any {
    fn discard(&mut self, slot: Slot);
    fn len(&self) -> usize;
    fn paints(&self) -> bool;
}

impl<T: 'static> AnyColumn for Column<T> {
    fn discard(&mut self, slot: Slot) {
        self.take(slot);
    }

    fn len(&self) -> usize {
        self.owners.len()
    }

    fn paints(&self) -> bool {
        self.paints.get()
    }
}

#[derive(Default)]
pub(crate) struct Columns {
    by_type: FxHashMap<TypeId, u16>,
    pub all: Vec<Box<dyn AnyColumn>>,
}

impl Columns {
    #[inline]
    pub fn index_of<T: 'static>(&self) -> Option<u16> {
        self.by_type.get(&TypeId::of::<T>()).copied()
    }

    pub fn register<T: 'static>(&mut self) -> u16 {
        let index = self.all.len() as u16;
        self.by_type.insert(TypeId::of::<T>(), index);
        self.all.push(Box::new(Column::<T> {
            rows: Vec::new(),
            owners: Vec::new(),
            values: Vec::new(),
            queued: Vec::new(),
            paints: Cell::new(true),
            watches_changes: true,
        }));
        index
    }

    #[inline]
    pub fn of<T: 'static>(&self) -> Option<&Column<T>> {
        (self.all[usize::from(self.index_of::<T>()?)].as_ref() as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn of_mut<T: 'static>(&mut self) -> Option<(u16, &mut Column<T>)> {
        let index = self.index_of::<T>()?;
        Some((index, (self.all[usize::from(index)].as_mut() as &mut dyn Any).downcast_mut()?))
    }
}
