//! What can go wrong.

use std::ffi::{IntoStringError, NulError, c_void};
use std::fmt::{self, Display};
use std::io;
use std::string::FromUtf8Error;

use crate::Status;
use crate::ffi::{CL_SUCCESS, cl_int};
pub use crate::program::ProgramBuildError;

/// The result of a core call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) const INSTALL_A_DRIVER: &str = "Install your GPU vendor's OpenCL driver, or PoCL to \
    run on the CPU (Debian and Ubuntu: `apt install pocl-opencl-icd ocl-icd-libopencl1`).";

/// An error of the core layer. `Debug` prints the same sentence as `Display`, so that `unwrap` and
/// `?` in `main` are readable.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no OpenCL library, or no device that fits.
    #[error("{0}")]
    NoDriver(String),
    /// The driver refused a call, or a command failed.
    #[error(transparent)]
    Api(#[from] ApiError),
    /// A program didn't compile or link.
    #[error(transparent)]
    ProgramBuild(#[from] ProgramBuildError),
    /// The platform or device lacks a version, capability or extension.
    #[error("{0}")]
    Unsupported(String),
    /// An argument was refused before it reached the driver.
    #[error("{0}")]
    InvalidInput(String),
    /// The driver's reply makes no sense.
    #[error("{0}")]
    InvalidReply(String),
    /// A message made by the user's code.
    #[error("{0}")]
    String(String),
    /// Text for the driver contains a NUL byte.
    #[error(transparent)]
    FfiNul(#[from] NulError),
    /// An operating system call failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Bytes are not UTF-8.
    #[error(transparent)]
    FromUtf8(#[from] FromUtf8Error),
    /// A C string is not UTF-8.
    #[error(transparent)]
    IntoString(#[from] IntoStringError),
}

impl Error {
    /// The driver's status, if the driver reported this error with a code that the tables know.
    pub fn api_status(&self) -> Option<Status> {
        self.api_code().and_then(Status::from_code)
    }

    /// The driver's status code, known or not, if the driver reported this error.
    pub fn api_code(&self) -> Option<i32> {
        match self {
            Error::Api(error) => Some(error.code),
            Error::ProgramBuild(error) => Some(error.code()),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn api(call: &'static str, code: cl_int) -> Error {
        ApiError { call, code, detail: None }.into()
    }

    #[cold]
    pub(crate) fn command_failed(code: cl_int) -> Error {
        Error::api("the event's command", code)
    }

    #[cold]
    pub(crate) fn invalid(call: impl Display, problem: impl Display) -> Error {
        Error::InvalidInput(format!("{call}: {problem}"))
    }

    #[cold]
    pub(crate) fn reply(call: impl Display, problem: impl Display) -> Error {
        Error::InvalidReply(format!("{call}: the driver's reply is unusable: {problem}"))
    }

    #[cold]
    pub(crate) fn unsupported(what: impl Display, needs: impl Display) -> Error {
        Error::Unsupported(format!("{what} needs {needs}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::String(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Error {
        Error::String(message.to_owned())
    }
}

impl From<Error> for String {
    fn from(error: Error) -> String {
        error.to_string()
    }
}

/// A status other than success, and the call that returned it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct ApiError {
    call: &'static str,
    code: cl_int,
    detail: Option<Box<str>>,
}

impl ApiError {
    /// The status code.
    pub fn code(&self) -> i32 {
        self.code
    }

    /// The status, if the tables know its code.
    pub fn status(&self) -> Option<Status> {
        Status::from_code(self.code)
    }
}

impl Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(detail) = &self.detail {
            write!(f, "{detail}: ")?;
        }
        match self.status() {
            Some(status) => write!(f, "{} failed with {status:?} ({})", self.call, self.code),
            None => write!(f, "{} failed with unknown status {}", self.call, self.code),
        }
    }
}

#[inline]
pub(crate) fn check(call: &'static str, code: cl_int) -> Result<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(Error::api(call, code)) }
}

#[inline]
pub(crate) fn check_created(
    call: &'static str,
    code: cl_int,
    created: *mut c_void,
) -> Result<*mut c_void> {
    check(call, code)?;
    if created.is_null() {
        Err(Error::reply(call, "success, but a null pointer"))
    } else {
        Ok(created)
    }
}

/// Explains a driver's error. The words are worked out only after the failure.
pub(crate) trait Detail {
    fn detail(self, words: impl FnOnce() -> String) -> Self;
}

impl<T> Detail for Result<T> {
    #[inline]
    fn detail(mut self, words: impl FnOnce() -> String) -> Self {
        if let Err(Error::Api(error)) = &mut self {
            error.detail = Some(words().into());
        }
        self
    }
}

/// Returns [`Error::InvalidInput`] for `$call` unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $call:expr, $($problem:tt)+) => {
        if !$holds {
            return Err($crate::Error::invalid($call, format_args!($($problem)+)));
        }
    };
}
pub(crate) use ensure;
