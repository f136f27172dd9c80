//! Asking for memory before it is needed. A large world is far larger than the cache, and without this its tick
//! spends most of its time waiting.

/// How many turns of a loop ahead to ask.
pub const AHEAD: usize = 12;
/// The same in bytes, for a list that is gone through in order.
const BEYOND: usize = 768;

/// Starts fetching the cache line in which `value` begins.
#[inline(always)]
pub fn fetch<T>(value: &T) {
    fetch_address(std::ptr::from_ref(value).cast());
}

/// Starts fetching what a loop that is at `value` in a list will soon reach.
#[inline(always)]
pub fn fetch_beyond<T>(value: &T) {
    fetch_address(std::ptr::from_ref(value).cast::<i8>().wrapping_add(BEYOND));
}

#[inline(always)]
fn fetch_address(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch of any address changes nothing but the cache.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
