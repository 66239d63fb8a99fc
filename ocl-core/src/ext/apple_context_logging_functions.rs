//! `cl_APPLE_ContextLoggingFunctions`: the driver's own ways to log a context's errors.

use super::table::extension_functions;
use crate::ffi::*;
use crate::{ContextProperties, DeviceId, Result};

extension_functions! {
    ["cl_APPLE_ContextLoggingFunctions"] {
        fn clLogMessagesToSystemLogAPPLE(
            errstr: *const c_char, private_info: *const c_void, cb: usize, user_data: *mut c_void
        );
        fn clLogMessagesToStdoutAPPLE(
            errstr: *const c_char, private_info: *const c_void, cb: usize, user_data: *mut c_void
        );
        fn clLogMessagesToStderrAPPLE(
            errstr: *const c_char, private_info: *const c_void, cb: usize, user_data: *mut c_void
        );
    }
}

/// Where the driver logs a context's errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorLog {
    /// The system's log.
    #[doc(alias = "clLogMessagesToSystemLogAPPLE")]
    System,
    /// Standard output.
    #[doc(alias = "clLogMessagesToStdoutAPPLE")]
    Stdout,
    /// Standard error.
    #[doc(alias = "clLogMessagesToStderrAPPLE")]
    Stderr,
}

impl ErrorLog {
    /// A closure that logs an error's text and private data.
    pub(crate) fn writer(self, device: DeviceId) -> Result<impl Fn(&str, &[u8]) + Send + Sync> {
        let log = match self {
            ErrorLog::System => clLogMessagesToSystemLogAPPLE.of(&device),
            ErrorLog::Stdout => clLogMessagesToStdoutAPPLE.of(&device),
            ErrorLog::Stderr => clLogMessagesToStderrAPPLE.of(&device),
        }?;
        Ok(move |text: &str, data: &[u8]| {
            let (text, no_user_data) = (format!("{text}\0"), std::ptr::null_mut());
            // SAFETY: the text ends in NUL, and the size is the data's.
            unsafe { log(text.as_ptr().cast(), data.as_ptr().cast(), data.len(), no_user_data) }
        })
    }
}

impl ContextProperties {
    /// Has the driver log the context's errors, whether or not they also go to a callback. It needs
    /// `cl_APPLE_ContextLoggingFunctions`.
    pub fn set_error_log(&mut self, log: ErrorLog) {
        self.error_log = Some(log);
    }
}
