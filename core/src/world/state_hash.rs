//! The hash by which two runs are compared.

use std::fmt;
use std::hash::{Hash, Hasher};

/// A digest of a world's state. Runs with the same seed and events have the same one. It prints as hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct StateHash(u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Takes the values that make up a [`StateHash`].
///
/// The mixing is written out here, since a stored hash must not change with a dependency's version.
#[derive(Clone, Debug, Default)]
pub struct StateHasher(u64);

impl StateHasher {
    /// Adds a value.
    #[inline]
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }

    /// Adds floats by their bits: `hasher.add_floats(velocity.to_array())`.
    #[inline]
    pub fn add_floats(&mut self, values: impl IntoIterator<Item = f32>) {
        for value in values {
            // Processors differ in the sign of the NaN that they make.
            self.write_u64(u64::from(if value.is_nan() { f32::NAN } else { value }.to_bits()));
        }
    }

    pub(crate) fn digest_of(add: impl FnOnce(&mut Self)) -> StateHash {
        let mut hasher = Self::default();
        add(&mut hasher);
        hasher.digest()
    }

    pub(crate) fn digest(&self) -> StateHash {
        StateHash(self.0)
    }
}

impl Hasher for StateHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    /// The same on 32 and 64 bits, also below zero.
    #[inline]
    fn write_isize(&mut self, word: isize) {
        self.write_u64(word as i64 as u64);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // Each step is a bijection, so one differing word always gives a different hash.
        let mixed = (self.0 ^ word).wrapping_add(0x632b_e59b_d9b4_e019).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ (mixed >> 29);
    }
}
