//! Memory that a context's pools keep for later, and give back when the driver runs out.

use std::sync::{Mutex, Weak};

use crate::error::{Error, ErrorKind};
use crate::sys::lock;

/// A pool, which this floor can't name.
pub(crate) trait Keeper: Send + Sync {
    /// Frees all that it keeps, and says whether there was any.
    fn give_back(&self) -> bool;
}

#[derive(Default)]
pub(crate) struct SpareMemory(Mutex<Vec<Weak<dyn Keeper>>>);

impl SpareMemory {
    #[inline]
    pub fn add(&self, keeper: Weak<dyn Keeper>) {
        let mut keepers = lock(&self.0);
        keepers.retain(|keeper| keeper.strong_count() > 0);
        keepers.push(keeper);
    }

    /// If memory ran out, frees what is spare. Says whether the call is then worth another try.
    #[cold]
    pub fn relieves(&self, error: &Error) -> bool {
        let mut has_freed = false;
        if error.kind() == ErrorKind::OutOfMemory {
            let keepers = lock(&self.0).clone();
            for keeper in &keepers {
                has_freed |= keeper.upgrade().is_some_and(|keeper| keeper.give_back());
            }
        }
        has_freed
    }
}
