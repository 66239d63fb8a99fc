//! The error of a failed build.

use std::fmt::{self, Display};

use super::message::{BuildMessage, messages};
use crate::sys::{self, cl_int};

/// A program that didn't compile or link, with what the compiler said.
///
/// ```
/// use ocl_core::{self as core, Error, error::Severity};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// let source = c"kernel void k() {\n oops = 1; }";
/// let built = core::create_build_program(&context, &[source.into()], None::<&[()]>, &c"".into());
/// let Err(Error::ProgramBuild(error)) = built else { panic!() };
/// assert!(error.messages().iter().any(|it| it.severity == Severity::Error && it.line == 2));
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone)]
pub struct ProgramBuildError {
    pub(crate) code: cl_int,
    /// The names of the devices that it failed for.
    pub(crate) devices: Box<str>,
    pub(crate) raw_log: Box<[u8]>,
    pub(crate) log: Box<str>,
}

impl ProgramBuildError {
    /// The driver's status code.
    pub fn code(&self) -> i32 {
        self.code
    }

    /// The whole log, with bytes that aren't UTF-8 replaced, and with lines numbered by the source's
    /// `#line` directives on every driver.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// The errors, warnings and notes that name a line of source, in order. What has no line, such
    /// as a linker's error, is only in the [log](Self::log).
    #[inline]
    pub fn messages(&self) -> Vec<BuildMessage> {
        messages(&self.log)
    }

    /// The whole log, as the compiler wrote it.
    pub fn log_bytes(&self) -> &[u8] {
        &self.raw_log
    }
}

impl Display for ProgramBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = if self.code == sys::CL_LINK_PROGRAM_FAILURE { "link" } else { "compile" };
        write!(f, "the program doesn't {step} for `{}`:\n{}", self.devices, self.log().trim_end())
    }
}

impl fmt::Debug for ProgramBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for ProgramBuildError {}
