//! Lists that every tick fills anew.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

/// A list that starts with some room and keeps what it has grown to. The room spares a small world, whose ticks
/// differ greatly, from allocating at its first pile-up long after it began.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scratch<T>(Vec<T>);

pub const CAPACITY: usize = 256;

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(Vec::with_capacity(CAPACITY))
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<'a, T> IntoIterator for &'a Scratch<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
