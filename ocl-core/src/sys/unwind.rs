//! Keeping panics out of C code and destructors.

use std::mem;
use std::panic::{self, AssertUnwindSafe};

/// Runs users' code where a panic must go no further. The panic hook has already reported it.
pub(crate) fn contain(code: impl FnOnce()) {
    if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(code)) {
        // Dropping the payload can panic too.
        panic::catch_unwind(AssertUnwindSafe(|| drop(payload))).map_err(mem::forget).ok();
    }
}
