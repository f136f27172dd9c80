//! Asking for memory ahead of its use.

/// How many items ahead a loop asks for.
pub const LOOK_AHEAD: usize = 12;
const CACHE_LINE: usize = 64;

/// Starts loading an item into the cache, if there is one, so that the waits of a loop over scattered items overlap.
/// Of a large item, it loads the first two lines.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    fetch(items, index, 0);
    // A large item's second line of the cache, or that which a smaller one often ends in.
    if size_of::<T>() > CACHE_LINE / 2 && size_of::<T>() != CACHE_LINE {
        fetch(items, index, CACHE_LINE.min(size_of::<T>() - 1));
    }
}

/// Starts loading all of an item into the cache, if there is one. A loop over scattered items calls this for one that it
/// will reach soon, so that its waits for memory overlap.
#[inline(always)]
pub fn prefetch_whole<T>(items: &[T], index: usize) {
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        fetch(items, index, line * CACHE_LINE);
    }
}

#[inline(always)]
fn fetch<T>(items: &[T], index: usize, offset: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let address = items.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 has SSE, and a prefetch of any address has no effect but on the cache.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index, offset);
}
