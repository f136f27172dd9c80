//! One value of each type.

use std::any::{Any, TypeId, type_name};

use rustc_hash::FxHashMap;

use super::checkpoint_box::CheckpointBox;

type CloneAny = fn(&dyn Any) -> Box<dyn Any>;

#[derive(Clone)]
pub(crate) struct Entry {
    value: CheckpointBox<dyn Any>,
    is_host_link: bool,
}

impl Entry {
    pub fn new<T: Any>(value: T, clone: Option<CloneAny>, is_host_link: bool) -> Self {
        Self { value: CheckpointBox::new(type_name::<T>(), Box::new(value), clone), is_host_link }
    }

    #[inline]
    pub fn get_mut<T: Any>(&mut self) -> &mut T {
        (*self.value).downcast_mut().expect("values are keyed by their type")
    }
}

#[derive(Default)]
pub(crate) struct TypeMap(FxHashMap<TypeId, Entry>);

impl TypeMap {
    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        (*self.0.get(&TypeId::of::<T>())?.value).downcast_ref()
    }

    #[inline]
    pub fn get_or_insert_with<T: Any>(&mut self, make: impl FnOnce() -> Entry) -> &mut T {
        self.0.entry(TypeId::of::<T>()).or_insert_with(make).get_mut()
    }

    pub fn take<T: Any>(&mut self) -> Option<Entry> {
        self.0.remove(&TypeId::of::<T>())
    }

    pub fn put<T: Any>(&mut self, entry: Entry) {
        self.0.insert(TypeId::of::<T>(), entry);
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.0.keys().copied()
    }

    pub fn take_host_links_from(&mut self, other: &mut Self) {
        self.0.extend(other.0.extract_if(|_, entry| entry.is_host_link));
    }
}

/// For a checkpoint, so the host links are left out.
impl Clone for TypeMap {
    fn clone(&self) -> Self {
        let own = self.0.iter().filter(|(_, entry)| !entry.is_host_link);
        Self(own.map(|(&id, entry)| (id, entry.clone())).collect())
    }
}
