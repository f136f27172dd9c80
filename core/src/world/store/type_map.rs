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
    pub fn get_or_default<T: Any + Default>(&mut self) -> &mut T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        value.downcast_mut().expect("values are keyed by their type")
    }
}
