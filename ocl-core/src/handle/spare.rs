//! Memory that a context's pools keep for later, and give back when the driver runs out.

use std::sync::{Mutex, Weak};

use crate::error::{Error, ErrorKind};
use crate::sys::lock;

/// A pool, which this floor can't name.
pub(crate) trait SparePool: Send + Sync {
    /// Frees all that it keeps, and says whether there was any.
    fn give_back(&self) -> bool;
}

#[derive(Default)]
pub(crate) struct SpareMemory(Mutex<Vec<Weak<dyn SparePool>>>);

impl SpareMemory {
    #[inline]
    pub fn add(&self, pool: Weak<dyn SparePool>) {
        let mut pools = lock(&self.0);
        pools.retain(|pool| pool.strong_count() > 0);
        pools.push(pool);
    }

    /// If memory ran out, frees what is spare. Says whether the call is then worth another try.
    #[cold]
    pub fn relieves(&self, error: &Error) -> bool {
        let mut has_freed = false;
        if error.kind() == ErrorKind::OutOfMemory {
            let pools = lock(&self.0).clone();
            for pool in &pools {
                has_freed |= pool.upgrade().is_some_and(|pool| pool.give_back());
            }
        }
        has_freed
    }
}
