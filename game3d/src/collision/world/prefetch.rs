//! Asking for memory before it is needed. A large world is far larger than the cache, and without this its tick
//! spends most of its time waiting.

use viewfinder_core::internal::nodes;
pub use viewfinder_core::internal::nodes::LOOK_AHEAD;

/// How many bytes ahead to ask, in a list that is gone through in order.
const BEYOND: usize = 768;

/// Starts fetching the cache line in which `value` begins, and the next if it is longer than one.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    nodes::prefetch(std::slice::from_ref(value), 0);
}

/// Starts fetching what a loop that is at `value` in a list will soon reach.
#[inline(always)]
pub fn prefetch_beyond<T>(value: &T) {
    nodes::prefetch(std::slice::from_ref(value), BEYOND / size_of::<T>());
}
