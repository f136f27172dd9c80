//! Counts what each thread allocates, so that tests running side by side can measure their own memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What a thread did with the heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeapUse {
    /// Calls that allocated or grew a block.
    pub allocations: usize,
    /// Bytes allocated, less bytes freed.
    pub bytes: isize,
}

thread_local! {
    static SO_FAR: Cell<HeapUse> = const { Cell::new(HeapUse { allocations: 0, bytes: 0 }) };
}

/// Runs `work`, and tells what it did with the heap on this thread.
pub fn measure<R>(work: impl FnOnce() -> R) -> (R, HeapUse) {
    let before = SO_FAR.get();
    let result = work();
    let after = SO_FAR.get();
    (
        result,
        HeapUse { allocations: after.allocations - before.allocations, bytes: after.bytes - before.bytes },
    )
}

fn count(bytes: isize) {
    let so_far = SO_FAR.get();
    SO_FAR.set(HeapUse {
        allocations: so_far.allocations + usize::from(bytes > 0),
        bytes: so_far.bytes + bytes,
    });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are those that the system's allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }
}
