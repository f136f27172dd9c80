//! Counts what a piece of work asks of the heap. A program that uses this crate gets its global allocator.
//!
//! That is the system's allocator. It counts only while something is being measured, so it slows nothing else.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};

/// What a piece of work asked of the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Calls that allocated or reallocated.
    pub allocations: usize,
    /// Bytes allocated, less bytes freed.
    pub bytes: isize,
    /// The most that `bytes` came to.
    pub peak_bytes: isize,
}

thread_local!(static THIS_THREAD: Cell<Option<Usage>> = const { Cell::new(None) });

static COUNTS_ALL: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// Runs `work` and reports this thread's use of the heap, so tests can measure side by side. Calls do not nest.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    THIS_THREAD.set(Some(Usage::default()));
    (work(), THIS_THREAD.take().expect("calls do not nest"))
}

/// Like [`measure`], on all threads. One call runs at a time.
pub fn measure_all_threads<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    ALLOCATIONS.store(0, Relaxed);
    BYTES.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTS_ALL.store(true, Relaxed);
    let result = work();
    COUNTS_ALL.store(false, Relaxed);
    (result, all_threads_so_far())
}

/// What the running [`measure_all_threads`] has counted.
pub fn all_threads_so_far() -> Usage {
    Usage {
        allocations: ALLOCATIONS.load(Relaxed),
        bytes: BYTES.load(Relaxed),
        peak_bytes: PEAK.load(Relaxed),
    }
}

fn count(change: isize, calls: usize) {
    if let Some(Usage { allocations, bytes, peak_bytes }) = THIS_THREAD.get() {
        let (allocations, bytes) = (allocations + calls, bytes + change);
        THIS_THREAD.set(Some(Usage { allocations, bytes, peak_bytes: peak_bytes.max(bytes) }));
    }
    if COUNTS_ALL.load(Relaxed) {
        PEAK.fetch_max(BYTES.fetch_add(change, Relaxed) + change, Relaxed);
        ALLOCATIONS.fetch_add(calls, Relaxed);
    }
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call goes unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize, 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize), 0);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn a_block_that_grows_and_goes_is_counted_on_its_own_thread_and_among_all() {
    let work = || std::hint::black_box(Vec::<u8>::with_capacity(100)).reserve_exact(1 << 20);
    assert_eq!(measure(work).1, Usage { allocations: 2, bytes: 0, peak_bytes: 1 << 20 });
    let ((_, own), all) = measure_all_threads(|| measure(|| std::thread::spawn(work).join()));
    assert!(own.peak_bytes < 1 << 19 && all.peak_bytes > 1 << 19, "{own:?}, {all:?}");
}
