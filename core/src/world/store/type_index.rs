//! Numbers for types, which are looked up in every move of a node and every use of a component.

use std::any::TypeId;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Far more than the types of a world, so that few of them share one.
const BUCKETS: usize = 1024;

/// Numbers types from 0, in the order in which they are added.
#[derive(Clone)]
pub(crate) struct TypeIndex {
    types: Vec<TypeId>,
    /// The number of the first type in each bucket. The compiler knows a type's bucket, so this takes a few instructions.
    first: [u16; BUCKETS],
    /// The types that found their bucket taken.
    others: FxHashMap<TypeId, u16>,
}

impl Default for TypeIndex {
    fn default() -> Self {
        Self { types: Vec::new(), first: [u16::MAX; BUCKETS], others: FxHashMap::default() }
    }
}

#[inline(always)]
fn bucket(id: TypeId) -> usize {
    FxBuildHasher.hash_one(id) as usize % BUCKETS
}

impl TypeIndex {
    #[inline(always)]
    pub fn get(&self, id: TypeId) -> Option<u16> {
        let first = self.first[bucket(id)];
        if *self.types.get(usize::from(first))? == id { Some(first) } else { self.other(id) }
    }

    #[cold]
    #[inline(never)]
    fn other(&self, id: TypeId) -> Option<u16> {
        self.others.get(&id).copied()
    }

    /// Gives the next number to a type that has none.
    pub fn add(&mut self, id: TypeId) -> u16 {
        let number = u16::try_from(self.types.len()).expect("no program has so many types");
        self.types.push(id);
        match &mut self.first[bucket(id)] {
            first @ &mut u16::MAX => *first = number,
            _ => _ = self.others.insert(id, number),
        }
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    macro_rules! arrays {
        ($($length:literal)*) => { [$(arrays!(@of $length: u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 bool char)),*] };
        (@of $length:literal: $($item:ty)*) => { [$(TypeId::of::<[$item; $length]>()),*] };
    }

    #[test]
    fn types_that_share_a_bucket_keep_their_own_numbers() {
        let all = arrays!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
        let ((added, absent), mut index) = (all.as_flattened().split_at(250), TypeIndex::default());
        added.iter().for_each(|&id| _ = index.add(id));
        assert!(!index.others.is_empty());
        assert!(added.iter().zip(0..).all(|(&id, number)| index.get(id) == Some(number)));
        assert!(absent.iter().all(|&id| index.get(id).is_none()));
    }
}
