//! Locks and cells as this crate uses them.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Locks, poisoned or not: no lock here guards a change that a panic can leave half made.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The cell's value, found on first use. A failure is not remembered.
#[inline]
pub(crate) fn remember<T, E>(
    cell: &OnceLock<T>,
    find: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    #[cold]
    fn first<T, E>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        let found = find()?;
        Ok(cell.get_or_init(|| found))
    }
    cell.get().map_or_else(|| first(cell, find), Ok)
}
