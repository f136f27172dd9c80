//! Which cameras see which nodes.

use serde::{Deserialize, Serialize};

/// A set of 32 channels. A camera sees the nodes whose mask shares a channel with its own.
///
/// Nodes start on [`Mask::DEFAULT`] and cameras see [`Mask::ALL`]. So does the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mask(u32);

impl Mask {
    /// No channel.
    pub const NONE: Self = Self(0);
    /// Channel 0.
    pub const DEFAULT: Self = Self(1);
    /// Every channel.
    pub const ALL: Self = Self(u32::MAX);

    /// One channel, from 0 to 31. A higher number gives [`Mask::NONE`].
    pub const fn channel(number: u32) -> Self {
        Self(if number < 32 { 1 << number } else { 0 })
    }

    /// These channels and those of `other`.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These channels but for those of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the two share a channel.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for Mask {
    fn default() -> Self {
        Self::DEFAULT
    }
}
