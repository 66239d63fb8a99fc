//! From a driver's status code to an error.

use std::ffi::c_void;
use std::fmt::{self, Display};

use super::{Error, Result};
use crate::sys::{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_SUCCESS, cl_int};
use crate::tables::Status;

/// A status other than success, and the call that returned it. See [an example](crate::error::ErrorKind).
#[derive(Clone, Debug)]
pub struct ApiError {
    pub(super) call: &'static str,
    pub(super) code: cl_int,
    pub(super) detail: Option<Box<str>>,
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
        if matches!(self.code, CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY) {
            f.write_str("out of memory: ")?;
        }
        match self.status() {
            Some(status) => write!(f, "{} failed with {status:?} ({})", self.call, self.code),
            None => write!(f, "{} failed with unknown status {}", self.call, self.code),
        }
    }
}

impl std::error::Error for ApiError {}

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
