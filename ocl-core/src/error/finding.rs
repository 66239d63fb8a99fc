//! What `OCL_CHECK` reports.

use std::fmt::{self, Display};

use super::Error;

/// A fault that `OCL_CHECK` has found in the program. It displays as a line for each fault.
/// See [an example](crate::error::ErrorKind).
#[derive(Clone, Debug)]
pub struct Finding(String);

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Finding {}

impl Error {
    pub(crate) fn finding(text: String) -> Error {
        Error::Finding(Finding(text))
    }
}
