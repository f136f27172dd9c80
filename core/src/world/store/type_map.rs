//! One value of each type.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct TypeMap(FxHashMap<TypeId, Box<dyn Any>>);

impl TypeMap {
    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    #[inline]
    pub fn get_or_insert_with<T: Any>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(make()));
        value.downcast_mut().expect("values are keyed by their type")
    }

    pub fn take<T: Any>(&mut self) -> Option<Box<T>> {
        self.0.remove(&TypeId::of::<T>())?.downcast().ok()
    }

    pub fn put<T: Any>(&mut self, value: Box<T>) {
        self.0.insert(TypeId::of::<T>(), value);
    }
}
