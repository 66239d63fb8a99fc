//! Refusing bad input, in this crate and in `ocl`.

use std::fmt::Display;

use super::Error;

/// The error for input that `call` refuses.
#[cold]
pub fn invalid_input(call: &dyn Display, problem: &dyn Display) -> Error {
    Error::InvalidInput(format!("{call}: {problem}"))
}

/// Returns [`Error::InvalidInput`] for `$call`, as the function's own error type, unless the condition
/// holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __ensure {
    ($holds:expr, $call:expr, $($problem:tt)+) => {
        if !$holds {
            return Err($crate::__private::invalid_input(&$call, &format_args!($($problem)+)).into());
        }
    };
}
pub use __ensure as ensure;
