//! What can go wrong.

use std::ffi::NulError;
use std::fmt::{self, Display};
use std::io;

use ocl_core::future::TransferError;
use ocl_core::{self as core, Status};

pub(crate) use crate::internal::ensure;
pub use ocl_core::error::{BuildMessage, ErrorKind, Severity};

/// The result of a call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error. `Debug` prints the same sentence as `Display`, so that `unwrap` and `?` in `main` are
/// readable.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// use ocl::error::ErrorKind;
///
/// // OpenCL has no empty buffers.
/// let error = ocl::Buffer::<f32>::from_slice(&queue, &[]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidInput);
/// # Ok::<(), ocl::Error>(())
/// ```
#[non_exhaustive]
pub enum Error {
    /// The driver's error, or input that was refused before it got there.
    OclCore(core::Error),
    /// A command that can't be enqueued as it was put together.
    BufferCmd(BufferCmdError),
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.as_core().map_or(ErrorKind::InvalidInput, core::Error::kind)
    }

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
        crate::internal::invalid_input(&what, &problem).into()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::OclCore(error) => Display::fmt(error, f),
            Error::BufferCmd(error) => Display::fmt(error, f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.as_core()?.source()
    }
}

impl From<BufferCmdError> for Error {
    fn from(error: BufferCmdError) -> Error {
        Error::BufferCmd(error)
    }
}

impl From<core::Error> for Error {
    fn from(error: core::Error) -> Error {
        Error::OclCore(error)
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

/// A command that can't be enqueued as it was put together. See [an example](Error).
#[derive(Debug)]
#[non_exhaustive]
pub enum BufferCmdError {
    /// The command has no form for a rectangle.
    RectUnavailable,
    /// Neither the command nor its object has a queue.
    NoQueue,
    /// The memory is mapped already.
    AlreadyMapped,
    /// The memory can't be mapped.
    MapUnavailable,
    /// An error of the core layer.
    Ocl(core::Error),
}

impl Display for BufferCmdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RectUnavailable => {
                "`rect` goes only with a read, a write or a copy between buffers"
            }
            Self::NoQueue => {
                "there is no queue: give one to the command with `queue`, or set a default queue"
            }
            Self::AlreadyMapped => "the memory is already mapped",
            Self::MapUnavailable => "the memory can't be mapped",
            Self::Ocl(error) => return Display::fmt(error, f),
        })
    }
}

impl std::error::Error for BufferCmdError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Ocl(error) => error.source(),
            _ => None,
        }
    }
}

impl From<core::Error> for BufferCmdError {
    fn from(error: core::Error) -> BufferCmdError {
        BufferCmdError::Ocl(error)
    }
}

/// Sizes were asked of [`SpatialDims::Unspecified`](crate::SpatialDims::Unspecified). See [an example](Error).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnspecifiedDimensionsError;

impl std::fmt::Display for UnspecifiedDimensionsError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the dimensions are unspecified")
    }
}

impl std::error::Error for UnspecifiedDimensionsError {}

impl From<UnspecifiedDimensionsError> for Error {
    fn from(error: UnspecifiedDimensionsError) -> Error {
        Error::invalid("SpatialDims", error)
    }
}
