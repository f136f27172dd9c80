//! One value of each type.

use std::any::{Any, TypeId, type_name};

use super::checkpoint_box::CheckpointBox;
use super::type_index::TypeIndex;

type CloneAny = fn(&dyn Any) -> Box<dyn Any>;

pub(crate) struct Entry {
    value: CheckpointBox<dyn Any>,
    /// Of the value.
    id: TypeId,
    is_host_link: bool,
}

impl Entry {
    pub fn new<T: Any>(value: T, clone: Option<CloneAny>, is_host_link: bool) -> Self {
        let value = CheckpointBox::new(type_name::<T>(), Box::new(value) as Box<dyn Any>, clone);
        Self { value, id: TypeId::of::<T>(), is_host_link }
    }

    #[inline]
    pub fn get_mut<T: Any>(&mut self) -> &mut T {
        (*self.value).downcast_mut().expect("values are keyed by their type")
    }
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        let value = self.value.clone();
        assert!(value.own_value().is_none_or(|own| own.type_id() == self.id), "a clone keeps its type");
        Self { value, ..*self }
    }
}

#[derive(Default)]
pub(crate) struct TypeMap {
    rows: TypeIndex,
    /// `None` while it is taken out.
    entries: Vec<Option<Entry>>,
}

impl TypeMap {
    #[inline(always)]
    fn row<T: Any>(&self) -> Option<usize> {
        self.rows.get(TypeId::of::<T>()).map(usize::from)
    }

    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        let value: &dyn Any = &*self.entries[self.row::<T>()?].as_ref()?.value;
        debug_assert!(value.is::<T>());
        // SAFETY: the row of a type holds only an entry with its id, whose value is of that type. The checked cast is
        // a call through a pointer, in every move of a node and every step.
        Some(unsafe { &*std::ptr::from_ref(value).cast() })
    }

    #[inline(always)]
    pub fn get_or_insert_with<T: Any>(&mut self, mut make: impl FnMut() -> Entry) -> &mut T {
        let known = self.row::<T>().filter(|&row| self.entries[row].is_some());
        let row = known.unwrap_or_else(|| self.insert_made(TypeId::of::<T>(), &mut make));
        let value: &mut dyn Any = &mut *self.entries[row].as_mut().expect("it was put there").value;
        debug_assert!(value.is::<T>());
        // SAFETY: as in `get`.
        unsafe { &mut *std::ptr::from_mut(value).cast() }
    }

    #[cold]
    #[inline(never)]
    fn insert_made(&mut self, id: TypeId, make: &mut dyn FnMut() -> Entry) -> usize {
        let entry = make();
        assert!(entry.id == id, "it makes a value of the type that was asked for");
        self.put(entry)
    }

    #[cold]
    fn add_row(&mut self, id: TypeId) -> usize {
        self.entries.push(None);
        self.rows.add(id).into()
    }

    pub fn take<T: Any>(&mut self) -> Option<Entry> {
        let row = self.row::<T>()?;
        self.entries[row].take()
    }

    /// Returns its row.
    pub fn put(&mut self, entry: Entry) -> usize {
        let row = self.rows.get(entry.id).map_or_else(|| self.add_row(entry.id), usize::from);
        self.entries[row] = Some(entry);
        row
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.entries.iter().flatten().map(|entry| entry.id)
    }

    pub fn take_host_links_from(&mut self, other: &mut Self) {
        let links = other.entries.iter_mut().filter_map(|entry| entry.take_if(|entry| entry.is_host_link));
        links.for_each(|entry| _ = self.put(entry));
    }
}

/// For a checkpoint, so the host links are left out.
impl Clone for TypeMap {
    fn clone(&self) -> Self {
        let own = |entry: &Option<Entry>| entry.as_ref().filter(|entry| !entry.is_host_link).cloned();
        Self { rows: self.rows.clone(), entries: self.entries.iter().map(own).collect() }
    }
}
