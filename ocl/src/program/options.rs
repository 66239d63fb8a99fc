//! Compiler options.
//!
//! OpenCL has no rule for quoting them, and drivers crash on quotes that they don't expect. So only
//! plain words go there: other defines go into the source.

use std::ffi::CString;
use std::fs::File;

use crate::{Error, Result};

/// An option or a piece of source for a [`ProgramBuilder`](super::ProgramBuilder).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildOpt {
    /// A macro. Its value reaches the kernel as written.
    CmplrDefine {
        /// The macro's name.
        ident: String,
        /// Its value.
        val: String,
    },
    /// A directory to search for included files.
    CmplrInclDir {
        /// The directory.
        path: String,
    },
    /// Options that reach the compiler as they are.
    CmplrOther(String),
    /// A macro, defined before the source.
    IncludeDefine {
        /// The macro's name, with any parameters.
        ident: String,
        /// Its value.
        val: String,
    },
    /// Source that comes before the files.
    IncludeRaw(String),
    /// Source that comes after the files.
    IncludeRawEof(String),
}

impl BuildOpt {
    /// A [`CmplrDefine`](Self::CmplrDefine) of a number.
    pub fn cmplr_def<S: Into<String>>(ident: S, val: i32) -> BuildOpt {
        BuildOpt::CmplrDefine { ident: ident.into(), val: val.to_string() }
    }

    /// An [`IncludeDefine`](Self::IncludeDefine).
    pub fn include_def<S: Into<String>>(ident: S, val: String) -> BuildOpt {
        BuildOpt::IncludeDefine { ident: ident.into(), val }
    }
}

fn is_plain(text: &str, also: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || also.contains(c))
}

pub(super) fn is_identifier(text: &str) -> bool {
    is_plain(text, "") && !text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a define can be an option on every driver.
pub(super) fn fits_in_option(ident: &str, val: &str) -> bool {
    is_identifier(ident) && is_plain(val.strip_prefix('-').unwrap_or(val), ".")
}

/// The options of one build.
pub(super) struct Options {
    pub text: CString,
    /// Open directories that `text` names by their descriptors.
    _held: Vec<File>,
}

impl Options {
    /// `understands_quotes` is asked only if a directory needs them.
    pub fn new(
        options: &[BuildOpt],
        understands_quotes: impl Fn() -> Result<bool>,
    ) -> Result<Options> {
        let (mut words, mut held) = (Vec::new(), Vec::new());
        for option in options {
            match option {
                BuildOpt::CmplrDefine { ident, val } if fits_in_option(ident, val) => {
                    words.push(format!("-D{ident}={val}"));
                }
                // The parent of a bare file name.
                BuildOpt::CmplrInclDir { path } if path.is_empty() => words.push("-I.".to_owned()),
                BuildOpt::CmplrInclDir { path } if is_plain(path, "/.-+:") => {
                    words.push(format!("-I{path}"))
                }
                BuildOpt::CmplrInclDir { path } => {
                    let quotable = !path.contains(|c: char| c == '"' || c.is_control())
                        && (cfg!(windows) || !path.contains('\\'));
                    words.push(match quotable && understands_quotes()? {
                        true => format!("-I \"{}\"", path.replace('\\', "/")),
                        false => format!("-I{}", plain_alias(path, &mut held)?),
                    });
                }
                BuildOpt::CmplrOther(text) => words.push(text.clone()),
                _ => {}
            }
        }
        Ok(Options { text: CString::new(words.join(" "))?, _held: held })
    }
}

/// Another name for a directory, valid while `held` is, that needs no quotes.
#[cfg(target_os = "linux")]
fn plain_alias(path: &str, held: &mut Vec<File>) -> Result<String> {
    use std::os::fd::AsRawFd;
    let directory = File::open(path)
        .map_err(|error| Error::invalid(format_args!("include directory `{path}`"), error))?;
    Ok(format!("/proc/self/fd/{}", held.push_mut(directory).as_raw_fd()))
}

#[cfg(not(target_os = "linux"))]
fn plain_alias(path: &str, _: &mut Vec<File>) -> Result<String> {
    Err(Error::invalid(
        format_args!("include directory `{path}`"),
        "this driver's options can't express that name",
    ))
}
