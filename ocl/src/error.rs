//! What can go wrong.

use std::ffi::NulError;
use std::fmt::{self, Display};
use std::io;

use ocl_core::future::TransferError;
use ocl_core::{self as core, Status};

pub use crate::dims::UnspecifiedDimensionsError;

/// The result of a call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error. `Debug` prints the same sentence as `Display`, so that `unwrap` and `?` in `main` are
/// readable.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The driver's error, or input that was refused before it got there.
    #[error(transparent)]
    OclCore(#[from] core::Error),
    /// A command that can't be enqueued as it was put together.
    #[error(transparent)]
    BufferCmd(#[from] BufferCmdError),
}

impl Error {
    /// The driver's status, if the driver reported this error with a code that the tables know.
    pub fn api_status(&self) -> Option<Status> {
        self.as_core()?.api_status()
    }

    /// The compiler's whole log, if this is a program that didn't compile or link.
    pub fn build_log(&self) -> Option<&core::error::ProgramBuildError> {
        match self.as_core()? {
            core::Error::ProgramBuild(error) => Some(error),
            _ => None,
        }
    }

    fn as_core(&self) -> Option<&core::Error> {
        match self {
            Error::OclCore(error) | Error::BufferCmd(BufferCmdError::Ocl(error)) => Some(error),
            Error::BufferCmd(_) => None,
        }
    }

    pub(crate) fn into_core(self) -> core::Error {
        match self {
            Error::OclCore(error) | Error::BufferCmd(BufferCmdError::Ocl(error)) => error,
            Error::BufferCmd(error) => core::Error::InvalidInput(error.to_string()),
        }
    }

    #[cold]
    pub(crate) fn invalid(what: impl Display, problem: impl Display) -> Error {
        core::Error::InvalidInput(format!("{what}: {problem}")).into()
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

macro_rules! through_core {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(source: $source) -> Error {
                Error::OclCore(source.into())
            }
        }
    )*};
}
through_core!(&str, String, NulError, io::Error);

impl<S> From<TransferError<S>> for Error {
    fn from(failed: TransferError<S>) -> Error {
        Error::OclCore(failed.into())
    }
}

impl From<Error> for String {
    fn from(error: Error) -> String {
        error.to_string()
    }
}

/// A command that can't be enqueued as it was put together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BufferCmdError {
    /// The command has no form for a rectangle.
    #[error("`rect` goes only with a read, a write or a copy between buffers")]
    RectUnavailable,
    /// Neither the command nor its object has a queue.
    #[error("there is no queue: give one to the command with `queue`, or set a default queue")]
    NoQueue,
    /// The memory is mapped already.
    #[error("the memory is already mapped")]
    AlreadyMapped,
    /// The memory can't be mapped.
    #[error("the memory can't be mapped")]
    MapUnavailable,
    /// An error of the core layer.
    #[error(transparent)]
    Ocl(#[from] core::Error),
}

/// Returns an error about `$what` unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $what:expr, $($problem:tt)+) => {
        if !$holds {
            return Err($crate::Error::invalid($what, format_args!($($problem)+)));
        }
    };
}
pub(crate) use ensure;
