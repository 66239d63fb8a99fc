//! The large ranges of host memory that a driver has mapped. It moves those faster than staging can.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Mutex;

use crate::sys::lock;

/// Smaller ranges are never staged, so they aren't listed.
pub(crate) const MIN_BYTES: usize = 8 << 20;

static RANGES: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());

/// Keeps a range on the list.
#[derive(Debug, Default)]
pub(crate) struct Mapped(Option<Range<usize>>);

impl Mapped {
    #[inline]
    pub fn new(start: *mut c_void, size_bytes: usize) -> Mapped {
        if size_bytes < MIN_BYTES {
            return Mapped(None);
        }
        let range = start.addr()..start.addr().saturating_add(size_bytes);
        lock(&RANGES).push(range.clone());
        Mapped(Some(range))
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        let Some(range) = &self.0 else { return };
        let mut ranges = lock(&RANGES);
        if let Some(index) = ranges.iter().position(|listed| listed == range) {
            ranges.swap_remove(index);
        }
    }
}

pub(crate) fn contains(address: usize) -> bool {
    lock(&RANGES).iter().any(|range| range.contains(&address))
}
