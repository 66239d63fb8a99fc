#![doc = include_str!("language.md")]
#![doc = include_str!("safety.md")]

// From a function to its C:
// - `describe` is what the macros make of it, with the types that rustc has inferred.
// - `lower` brings that into `ir`, the typed form that expressions have too, and adds the checks.
// - `validate` makes sure that a module of that form stays inside its memory.
// - `prune` then removes the checks that it can prove needless.
// - `c` writes it as OpenCL C.
// - `translation` keeps the outcome, and `needs` tells what it asks of a device.
mod atomic;
pub(crate) mod c;
#[cfg(feature = "num-complex")]
mod complex;
pub(crate) mod describe;
pub mod group;
pub(crate) mod ir;
pub(crate) mod lower;
pub(crate) mod needs;
mod numbers;
mod prune;
pub mod random;
pub(crate) mod translation;
mod validate;
mod view;

pub use atomic::{Atomic, AtomicNumber};
pub use describe::{Data, Function};
pub use numbers::{Float, Integer, Number};
pub(crate) use validate::Valid;
pub use view::View;
