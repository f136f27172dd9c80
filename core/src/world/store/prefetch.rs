//! Asking for memory ahead of its use.

/// How many items ahead a loop asks for.
pub const LOOK_AHEAD: usize = 12;

/// Starts loading an item into the cache, if there is one, so that the waits of a loop over scattered items overlap.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let (start, size) = (items.as_ptr().wrapping_add(index).cast::<i8>(), size_of::<T>());
        // SAFETY: every x86-64 has SSE, and a prefetch of any address has no effect but on the cache.
        let fetch = |offset| unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
        fetch(0);
        // A large item's second line of the cache, or that which a smaller one often ends in.
        if size > 32 && size != 64 {
            fetch(64.min(size - 1));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
