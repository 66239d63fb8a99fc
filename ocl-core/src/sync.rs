//! Locks and cells as this crate uses them.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::Result;

/// Locks, poisoned or not: no lock here guards a change that a panic can leave half made.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The cell's value, found on first use. A failure is not remembered.
#[inline]
pub(crate) fn remember<T>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    #[cold]
    fn first<T>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
        let found = find()?;
        Ok(cell.get_or_init(|| found))
    }
    cell.get().map_or_else(|| first(cell, find), Ok)
}
