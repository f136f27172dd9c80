//! Tables that go by the world's ids.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use slotmap::{DefaultKey, Key, SecondaryMap, SlotMap};

use crate::world::ids::Id;

/// Values that are each given a new id.
#[derive(Clone)]
pub(crate) struct Arena<I, V>(SlotMap<DefaultKey, V>, PhantomData<I>);

/// Values under ids that an arena gave out.
#[derive(Clone, Debug)]
pub struct SideTable<I, V>(SecondaryMap<DefaultKey, V>, PhantomData<I>);

macro_rules! lookups {
    ($($table:ident)*) => {$(
        impl<I, V> Default for $table<I, V> {
            fn default() -> Self {
                Self(Default::default(), PhantomData)
            }
        }

        impl<I: Id, V> $table<I, V> {
            /// The value with this id.
            #[inline]
            pub fn get(&self, id: I) -> Option<&V> {
                self.0.get(id.key().into())
            }

            /// The value with this id, to change.
            #[inline]
            pub fn get_mut(&mut self, id: I) -> Option<&mut V> {
                self.0.get_mut(id.key().into())
            }

            /// Whether a value has this id.
            #[inline]
            pub fn contains_key(&self, id: I) -> bool {
                self.0.contains_key(id.key().into())
            }

            /// Takes the value with this id out.
            pub fn remove(&mut self, id: I) -> Option<V> {
                self.0.remove(id.key().into())
            }

            /// The ids and values, in the order of their slots.
            pub fn iter(&self) -> impl Iterator<Item = (I, &V)> {
                self.0.iter().map(|(key, value)| (I::from_key(key.data()), value))
            }

            /// The values, in the order of their slots.
            pub fn values(&self) -> impl Iterator<Item = &V> {
                self.0.values()
            }
        }

        impl<I: Id, V> Index<I> for $table<I, V> {
            type Output = V;

            #[inline]
            fn index(&self, id: I) -> &V {
                &self.0[DefaultKey::from(id.key())]
            }
        }

        impl<I: Id, V> IndexMut<I> for $table<I, V> {
            #[inline]
            fn index_mut(&mut self, id: I) -> &mut V {
                &mut self.0[DefaultKey::from(id.key())]
            }
        }
    )*};
}

lookups!(Arena SideTable);

impl<I: Id, V> Arena<I, V> {
    pub fn insert(&mut self, value: V) -> I {
        I::from_key(self.0.insert(value).data())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = I> {
        self.iter().map(|(id, _)| id)
    }
}

impl<I: Id> Arena<I, ()> {
    /// Has its `free` unused slots given out from the lowest up, as those of a new arena are.
    pub fn sort_free_slots(&mut self, free: usize) {
        let mut keys: Vec<_> = (0..free).map(|_| self.0.insert(())).collect();
        keys.sort_unstable();
        keys.into_iter().rev().for_each(|key| _ = self.0.remove(key));
    }
}

impl<I: Id, V> SideTable<I, V> {
    /// Puts a value under an id, and gives the one that was there.
    pub fn insert(&mut self, id: I, value: V) -> Option<V> {
        self.0.insert(id.key().into(), value)
    }

    /// The values, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.values_mut()
    }
}
