//! Version numbers, as drivers report them in text and in packed form.

use crate::error::{Error, Result};
use crate::tables::constants::{
    CL_VERSION_MAJOR_BITS as MAJOR_BITS, CL_VERSION_MINOR_BITS as MINOR_BITS,
    CL_VERSION_PATCH_BITS as PATCH_BITS,
};
use std::fmt;

/// A version of OpenCL, of OpenCL C or of an extension. Versions compare as numbers.
///
/// ```
/// use ocl_core::OpenclVersion;
///
/// let version = OpenclVersion::from_info_str("OpenCL 3.0 CUDA")?;
/// assert!(version >= OpenclVersion::new(1, 2));
/// assert_eq!(version.to_string(), "3.0");
/// assert_eq!(OpenclVersion::from_packed(0x9005).to_string(), "0.9.5");
/// # Ok::<(), ocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpenclVersion {
    major: u16,
    minor: u16,
    patch: u16,
}

impl OpenclVersion {
    /// The version `major.minor`.
    pub const fn new(major: u16, minor: u16) -> OpenclVersion {
        OpenclVersion { major, minor, patch: 0 }
    }

    /// This version with another patch number.
    #[must_use]
    pub const fn with_patch(self, patch: u16) -> OpenclVersion {
        OpenclVersion { patch, ..self }
    }

    /// The first number.
    pub const fn major(self) -> u16 {
        self.major
    }

    /// The second number.
    pub const fn minor(self) -> u16 {
        self.minor
    }

    /// The third number, which only numeric queries report.
    pub const fn patch(self) -> u16 {
        self.patch
    }

    /// The greatest version that this type holds.
    pub const fn max(&self) -> OpenclVersion {
        OpenclVersion::new(u16::MAX, u16::MAX).with_patch(u16::MAX)
    }

    /// The major and minor numbers.
    pub const fn to_raw(&self) -> (u16, u16) {
        (self.major, self.minor)
    }

    /// Unpacks a `cl_version`.
    pub const fn from_packed(packed: u32) -> OpenclVersion {
        OpenclVersion {
            major: (packed >> (MINOR_BITS + PATCH_BITS)) as u16,
            minor: ((packed >> PATCH_BITS) % (1 << MINOR_BITS)) as u16,
            patch: (packed % (1 << PATCH_BITS)) as u16,
        }
    }

    /// Packs this into a `cl_version`. A number too large for its field becomes the field's maximum.
    pub fn to_packed(self) -> u32 {
        let field = |number: u16, bits: u32| u32::from(number).min((1 << bits) - 1);
        (field(self.major, MAJOR_BITS) << (MINOR_BITS + PATCH_BITS))
            | (field(self.minor, MINOR_BITS) << PATCH_BITS)
            | field(self.patch, PATCH_BITS)
    }

    /// Reads text of the form `OpenCL 3.0 ...` or `OpenCL C 1.2 ...`.
    ///
    /// # Errors
    ///
    /// If the text has another form.
    pub fn from_info_str(ver: &str) -> Result<OpenclVersion> {
        let parse = || {
            let mut words =
                ver.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case("OpenCL"));
            words.next()?;
            let mut numbers = words.find(|word| *word != "C")?.split(|c: char| !c.is_ascii_digit());
            Some(OpenclVersion::new(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
        };
        parse().ok_or_else(|| {
            Error::reply("version query", format_args!("{ver:?} is not of the form \"OpenCL 3.0\""))
        })
    }
}

impl From<[u16; 2]> for OpenclVersion {
    fn from([major, minor]: [u16; 2]) -> OpenclVersion {
        OpenclVersion::new(major, minor)
    }
}

impl fmt::Display for OpenclVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let OpenclVersion { major, minor, patch } = self;
        match patch {
            0 => f.pad(&format!("{major}.{minor}")),
            _ => f.pad(&format!("{major}.{minor}.{patch}")),
        }
    }
}

/// An extension, language, feature or built-in kernel, with its version. See [an example](crate#queries).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NameVersion {
    /// For example `cl_khr_fp64`.
    pub name: String,
    /// The revision that the driver implements.
    pub version: OpenclVersion,
}

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} {}", self.name, self.version))
    }
}
