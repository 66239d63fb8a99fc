//! `cl_APPLE_ContextLoggingFunctions`: the driver's own ways to log a context's errors.

use crate::api::ContextProperties;
use crate::sys::*;

super::extension! {
    "cl_APPLE_ContextLoggingFunctions";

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

/// Where the driver logs a context's errors. See [an example](crate::ContextProperties).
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

impl ContextProperties {
    /// Has the driver log the context's errors, whether or not they also go to a callback. It needs
    /// `cl_APPLE_ContextLoggingFunctions`.
    pub fn set_error_log(&mut self, log: ErrorLog) {
        self.error_log = Some(match log {
            ErrorLog::System => &clLogMessagesToSystemLogAPPLE,
            ErrorLog::Stdout => &clLogMessagesToStdoutAPPLE,
            ErrorLog::Stderr => &clLogMessagesToStderrAPPLE,
        });
    }
}
