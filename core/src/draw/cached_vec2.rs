//! A vector that is worked out when it is first asked for, on any thread.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::Vec2;

/// It must have no NaN. Unlike a `OnceLock`, it is set by a plain store.
pub(super) struct CachedVec2(AtomicU64);

impl CachedVec2 {
    const UNKNOWN: u64 = u64::MAX;

    #[inline]
    pub fn get(&self) -> Option<Vec2> {
        Some(self.0.load(Relaxed)).filter(|&bits| bits != Self::UNKNOWN).map(bytemuck::cast)
    }

    pub fn set(&self, value: Vec2) -> Vec2 {
        self.0.store(bytemuck::cast(value), Relaxed);
        value
    }
}

impl Default for CachedVec2 {
    #[inline]
    fn default() -> Self {
        Self(Self::UNKNOWN.into())
    }
}

impl From<Vec2> for CachedVec2 {
    #[inline]
    fn from(value: Vec2) -> Self {
        Self(bytemuck::cast::<_, u64>(value).into())
    }
}

impl Clone for CachedVec2 {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}
