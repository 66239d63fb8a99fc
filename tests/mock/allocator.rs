//! Counts this binary's allocations. The mock driver has an allocator of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::SeqCst};

/// A length of `i32`s that nothing but [`storage`] allocates.
pub const STORAGE_LEN: usize = 173;
const STORAGE: Layout = Layout::new::<[i32; STORAGE_LEN]>();

static LIVE_STORAGE: AtomicIsize = AtomicIsize::new(0);
thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });
thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it forwards to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        LIVE_STORAGE.fetch_add((layout == STORAGE).into(), SeqCst);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        LIVE_STORAGE.fetch_sub((layout == STORAGE).into(), SeqCst);
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(ptr, layout) }
    }
}

/// How many allocations this thread makes in `work`.
pub fn allocations_during(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// How many bytes this thread allocates in `work`, freed or not.
pub fn bytes_during(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get().wrapping_sub(before)
}

/// A vector that [`live_storage`] counts until it is freed.
pub fn storage(value: i32) -> Vec<i32> {
    vec![value; STORAGE_LEN]
}

pub fn live_storage() -> isize {
    LIVE_STORAGE.load(SeqCst)
}
