//! Numbers that many items update at once.

use std::sync::Mutex;

use super::{Integer, Number};
use crate::internal::lock;

/// What an [`Atomic`] can hold: a number of 32 or 64 bits. For 64, the device needs
/// `cl_khr_int64_base_atomics`.
pub trait AtomicNumber: Number {
    #[doc(hidden)]
    fn plus(self, other: Self) -> Self;
    #[doc(hidden)]
    fn minus(self, other: Self) -> Self;
}

macro_rules! atomic_numbers {
    ($plus:path, $minus:path: $($t:ident)*) => {$(
        impl AtomicNumber for $t {
            fn plus(self, other: $t) -> $t {
                $plus(self, other)
            }

            fn minus(self, other: $t) -> $t {
                $minus(self, other)
            }
        }
    )*};
}
atomic_numbers!(Integer::wrapping_add, Integer::wrapping_sub: i32 u32 i64 u64 isize usize);
atomic_numbers!(std::ops::Add::add, std::ops::Sub::sub: f32 f64);

/// A number that any item of a kernel may update.
///
/// A launch takes an ordinary array or buffer for a `&[Atomic<T>]`, a `View<Atomic<T>, N>`, or, if it
/// has one element, an `&Atomic<T>`. Each update returns the value from before it. Integers wrap.
/// Updates order nothing else, like those with `Ordering::Relaxed`.
///
/// ```
/// let count = ocl::lang::Atomic::new(2);
/// assert_eq!((count.fetch_add(3), count.load()), (2, 5));
/// ```
#[derive(Debug, Default)]
pub struct Atomic<T>(Mutex<T>);

impl<T: AtomicNumber> Atomic<T> {
    /// One for calling a kernel on the host.
    pub fn new(value: T) -> Atomic<T> {
        Atomic(Mutex::new(value))
    }

    fn update(&self, change: impl FnOnce(T) -> T) -> T {
        let mut value = lock(&self.0);
        let old = *value;
        *value = change(old);
        old
    }

    /// The value. No item may wait for it to change: the item that would change it may not have started.
    pub fn load(&self) -> T {
        *lock(&self.0)
    }

    /// Sets the value.
    pub fn store(&self, value: T) {
        self.update(|_| value);
    }

    /// Adds. A sum of floats depends on the order of its terms, which varies from launch to launch.
    pub fn fetch_add(&self, term: T) -> T {
        self.update(|old| old.plus(term))
    }

    /// Subtracts.
    pub fn fetch_sub(&self, term: T) -> T {
        self.update(|old| old.minus(term))
    }
}

impl<T: AtomicNumber + Integer> Atomic<T> {
    /// Keeps the lesser.
    pub fn fetch_min(&self, value: T) -> T {
        self.update(|old| old.min(value))
    }

    /// Keeps the greater.
    pub fn fetch_max(&self, value: T) -> T {
        self.update(|old| old.max(value))
    }

    /// Applies `&`.
    pub fn fetch_and(&self, bits: T) -> T {
        self.update(|old| old & bits)
    }

    /// Applies `|`.
    pub fn fetch_or(&self, bits: T) -> T {
        self.update(|old| old | bits)
    }

    /// Applies `^`.
    pub fn fetch_xor(&self, bits: T) -> T {
        self.update(|old| old ^ bits)
    }

    /// Sets the value.
    pub fn swap(&self, value: T) -> T {
        self.update(|_| value)
    }

    /// Sets the value to `new` if it is `expected`.
    pub fn compare_and_swap(&self, expected: T, new: T) -> T {
        self.update(|old| if old == expected { new } else { old })
    }
}
