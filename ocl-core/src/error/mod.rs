//! What can go wrong.

mod build;
mod finding;
pub(crate) mod input;
mod kind;
mod message;
mod status;

use std::ffi::{IntoStringError, NulError};
use std::fmt::{self, Display};
use std::io;
use std::string::FromUtf8Error;

use crate::sys::cl_int;
use crate::tables::Status;

pub use build::ProgramBuildError;
pub use finding::Finding;
pub(crate) use input::ensure;
use input::invalid_input;
pub use kind::ErrorKind;
pub use message::{BuildMessage, Severity};
pub use status::ApiError;
pub(crate) use status::{Detail, check, check_created};

/// The result of a core call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Stands for the call in the error of a command that was accepted, and failed later.
const FAILED_COMMAND: &str = "the event's command";

/// An error of the core layer. `Debug` prints the same sentence as `Display`, so that `unwrap` and
/// `?` in `main` are readable. See [an example](ErrorKind).
#[non_exhaustive]
pub enum Error {
    /// There is no OpenCL library, or no device that fits.
    NoDriver(String),
    /// The driver refused a call, or a command failed.
    Api(ApiError),
    /// A program didn't compile or link.
    ProgramBuild(ProgramBuildError),
    /// The platform or device lacks a version, capability or extension.
    Unsupported(String),
    /// An argument was refused before it reached the driver.
    InvalidInput(String),
    /// The driver's reply makes no sense.
    InvalidReply(String),
    /// A message made by the user's code.
    String(String),
    /// Text for the driver contains a NUL byte.
    FfiNul(NulError),
    /// An operating system call failed.
    Io(io::Error),
    /// Bytes are not UTF-8.
    FromUtf8(FromUtf8Error),
    /// A C string is not UTF-8.
    IntoString(IntoStringError),
    /// `OCL_CHECK` has found a fault in the program.
    Finding(Finding),
    /// The data comes from a kernel that failed, such as by an index out of range.
    KernelFailed(String),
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

    /// Whether it says that a command has ended badly, rather than that a call was refused.
    pub(crate) fn is_of_ended_command(&self) -> bool {
        matches!(self, Error::Api(error) if error.call == FAILED_COMMAND)
            || self.kind() == ErrorKind::CommandFailed
    }

    #[cold]
    pub(crate) fn api(call: &'static str, code: cl_int) -> Error {
        ApiError { call, code, detail: None }.into()
    }

    #[cold]
    pub(crate) fn command_failed(code: cl_int) -> Error {
        Error::api(FAILED_COMMAND, code)
    }

    #[cold]
    pub(crate) fn invalid(call: impl Display, problem: impl Display) -> Error {
        invalid_input(&call, &problem)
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

/// Implements `From`, `Display` and `Error`. A variant that wraps another error stands for it.
macro_rules! variants {
    (text: $($text:ident),*; wrapping: $($variant:ident($source:ty)),*) => {
        $(impl From<$source> for Error {
            fn from(source: $source) -> Error {
                Error::$variant(source)
            }
        })*

        impl Display for Error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Error::$text(text))|* => f.write_str(text),
                    $(Error::$variant(source) => Display::fmt(source, f),)*
                }
            }
        }

        impl std::error::Error for Error {
            fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
                match self {
                    $(Error::$text(_))|* => None,
                    $(Error::$variant(source) => source.source(),)*
                }
            }
        }
    };
}
variants! {
    text: NoDriver, Unsupported, InvalidInput, InvalidReply, String, KernelFailed;
    wrapping: Api(ApiError), ProgramBuild(ProgramBuildError), FfiNul(NulError), Io(io::Error),
        FromUtf8(FromUtf8Error), IntoString(IntoStringError), Finding(Finding)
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
