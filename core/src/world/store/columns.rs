//! Components, stored densely for each type.

use std::any::{Any, TypeId, type_name};
use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::checkpoint_box::CheckpointBox;
use super::reserve_tightly;
use super::type_index::TypeIndex;
use crate::world::ids::Slot;

const PAGE: usize = 512;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(crate) struct RowFlags(u8);

impl RowFlags {
    const QUEUED: u8 = 1;
    const EDITED: u8 = 2;

    /// Notes whether the row's `changed` hook is queued, and returns whether it was.
    #[inline]
    pub fn replace_queued(&mut self, is_queued: bool) -> bool {
        let was_queued = self.0 & Self::QUEUED != 0;
        self.0 = (self.0 & !Self::QUEUED) | if is_queued { Self::QUEUED } else { 0 };
        was_queued
    }

    /// Notes that something other than a component's hook has put the value there or borrowed it mutably.
    #[inline]
    pub fn mark_edited(&mut self) {
        self.0 |= Self::EDITED;
    }

    fn is_edited(self) -> bool {
        self.0 & Self::EDITED != 0
    }
}

pub(crate) struct Column<T> {
    /// From slot to row, in pages, so that a rare type costs little in a large world.
    rows: Vec<Option<Box<[u32; PAGE]>>>,
    pub owners: Vec<Slot>,
    /// `None` while the value is taken out, to be used together with the context.
    pub values: Vec<Option<T>>,
    pub flags: Vec<RowFlags>,
    /// These two start true, and turn false when the trait's default hook is seen to run.
    pub paints: Cell<bool>,
    pub watches_changes: bool,
}

impl<T> Column<T> {
    fn new() -> Self {
        Self {
            rows: Vec::new(),
            owners: Vec::new(),
            values: Vec::new(),
            flags: Vec::new(),
            paints: Cell::new(true),
            watches_changes: true,
        }
    }

    fn clone_with(&self, clone: impl Fn(&T) -> T) -> Self {
        Self {
            rows: self.rows.clone(),
            owners: self.owners.clone(),
            values: self.values.iter().map(|value| value.as_ref().map(&clone)).collect(),
            flags: self.flags.clone(),
            paints: self.paints.clone(),
            watches_changes: self.watches_changes,
        }
    }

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
        reserve_tightly(&mut self.flags, len + 1);
        self.owners.push(slot);
        self.values.push(Some(value));
        self.flags.push(RowFlags::default());
    }

    pub fn take(&mut self, slot: Slot) -> Option<T> {
        let row = self.row(slot)?;
        self.owners.swap_remove(row);
        self.flags.swap_remove(row);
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
    fn empty(&self) -> Box<dyn AnyColumn>;
    /// The slot's row, and whether that was edited.
    fn row_of(&self, slot: Slot) -> Option<(usize, bool)>;
    /// Sorts the rows of these slots by their keys, among the places that they take up.
    fn sort_rows(&mut self, keys: &FxHashMap<Slot, u32>);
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

    fn empty(&self) -> Box<dyn AnyColumn> {
        Box::new(Self::new())
    }

    fn row_of(&self, slot: Slot) -> Option<(usize, bool)> {
        self.row(slot).map(|row| (row, self.flags[row].is_edited()))
    }

    fn sort_rows(&mut self, keys: &FxHashMap<Slot, u32>) {
        for (row, slot) in sorted_rows(&self.owners, keys) {
            let Some(from) = self.row(slot) else { continue };
            self.owners.swap(row, from);
            self.values.swap(row, from);
            self.flags.swap(row, from);
            [row, from].into_iter().for_each(|row| self.set_row(self.owners[row], row as u32));
        }
    }
}

/// Each row whose slot has a key, with the slot that belongs there.
fn sorted_rows(owners: &[Slot], keys: &FxHashMap<Slot, u32>) -> Vec<(usize, Slot)> {
    let keyed = owners.iter().copied().enumerate().filter(|(_, slot)| keys.contains_key(slot));
    let (rows, mut slots): (Vec<_>, Vec<_>) = keyed.unzip();
    slots.sort_by_key(|slot| keys[slot]);
    rows.into_iter().zip(slots).collect()
}

pub(crate) type CloneColumn = fn(&dyn AnyColumn) -> Box<dyn AnyColumn>;

/// Clones a column of `T`.
pub(crate) fn clone_column<T: 'static>(
    column: &dyn AnyColumn,
    clone: impl Fn(&T) -> T,
) -> Box<dyn AnyColumn> {
    let column: &Column<T> = (column as &dyn Any).downcast_ref().expect("the registry goes by type");
    Box::new(column.clone_with(clone))
}

#[derive(Default)]
pub(crate) struct Columns {
    by_type: TypeIndex,
    pub all: Vec<CheckpointBox<dyn AnyColumn>>,
}

/// For a checkpoint. An empty column is never shared, so that what is added to it later does not matter.
impl Clone for Columns {
    fn clone(&self) -> Self {
        let clone = |column: &CheckpointBox<dyn AnyColumn>| match column.own_value() {
            Some(own) if own.len() == 0 => column.with_value(own.empty()),
            _ => column.clone(),
        };
        Self { by_type: self.by_type.clone(), all: self.all.iter().map(clone).collect() }
    }
}

impl Columns {
    #[inline]
    pub fn index_of<T: 'static>(&self) -> Option<u16> {
        self.by_type.get(TypeId::of::<T>())
    }

    pub fn index_by_id(&self, id: TypeId) -> Option<u16> {
        self.by_type.get(id)
    }

    pub fn register<T: 'static>(&mut self, clone: Option<CloneColumn>) -> u16 {
        self.all.push(CheckpointBox::new(type_name::<T>(), Box::new(Column::<T>::new()), clone));
        self.by_type.add(TypeId::of::<T>())
    }

    /// Adds an empty column for each type that a later state of the same world has beyond these.
    pub fn add_types_of(&mut self, later: &Self) {
        self.by_type.clone_from(&later.by_type);
        self.all.extend(later.all[self.all.len()..].iter().map(|column| column.with_value(column.empty())));
    }

    #[inline]
    pub fn of<T: 'static>(&self) -> Option<&Column<T>> {
        (&*self.all[usize::from(self.index_of::<T>()?)] as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn of_mut<T: 'static>(&mut self) -> Option<(u16, &mut Column<T>)> {
        let index = self.index_of::<T>()?;
        Some((index, (&mut *self.all[usize::from(index)] as &mut dyn Any).downcast_mut()?))
    }
}
