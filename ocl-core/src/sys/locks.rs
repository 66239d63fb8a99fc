//! Locks and cells as this crate uses them.

use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use super::Quiet;

/// A mutex's guard. What is logged meanwhile reaches the logger after the mutex is unlocked.
pub struct Locked<'m, T>(MutexGuard<'m, T>, Quiet);

impl<T> Locked<'_, T> {
    /// Unlocks the mutex until `signal` is notified.
    pub(crate) fn wait(self, signal: &Condvar) -> Self {
        Locked(signal.wait(self.0).unwrap_or_else(PoisonError::into_inner), self.1)
    }
}

impl<T> Deref for Locked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Locked<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Locks, poisoned or not: no lock here guards a change that a panic can leave half made.
pub fn lock<T>(mutex: &Mutex<T>) -> Locked<'_, T> {
    Locked(mutex.lock().unwrap_or_else(PoisonError::into_inner), Quiet::new())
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
