//! Compiler options.

use std::ffi::CString;
use std::fs::File;

use super::macros::{fits_in_option, is_plain};
use super::steps::Step;
use crate::error::{Error, Result};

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
    /// Raw options, as for [`cmplr_opt`](super::ProgramBuilder::cmplr_opt).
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
    /// Such source with a name, as for [`src_named`](super::ProgramBuilder::src_named).
    NamedSource {
        /// What the compiler's messages call it.
        name: String,
        /// The source.
        text: String,
    },
}

impl BuildOpt {
    /// A [`CmplrDefine`](Self::CmplrDefine) of a number.
    pub fn cmplr_def<S: Into<String>>(ident: S, val: i32) -> BuildOpt {
        BuildOpt::CmplrDefine { ident: ident.into(), val: super::literal::literal(&val) }
    }

    /// An [`IncludeDefine`](Self::IncludeDefine).
    pub fn include_def<S: Into<String>>(ident: S, val: String) -> BuildOpt {
        BuildOpt::IncludeDefine { ident: ident.into(), val }
    }
}

/// The options of one build.
pub(super) struct Options {
    pub text: CString,
    /// Open directories that `text` names by their descriptors.
    _held: Vec<File>,
}

impl Options {
    /// `spare_dirs` are searched last, if the driver can be told their names.
    pub fn new(steps: &[Step<'_>], spare_dirs: &[String], can_quote: bool) -> Result<Options> {
        let (mut words, mut held) = (Vec::new(), Vec::new());
        for step in steps {
            match step {
                Step::Define { ident, val } if fits_in_option(ident, val) => {
                    words.push(format!("-D {ident}={val}"));
                }
                Step::Directory(path) => words.push(include_option(path, can_quote, &mut held)?),
                Step::RawDefine { text, .. } | Step::Raw(text) => words.push(text.clone()),
                _ => {}
            }
        }
        words.extend(spare_dirs.iter().flat_map(|dir| include_option(dir, can_quote, &mut held)));
        Ok(Options { text: CString::new(words.join(" "))?, _held: held })
    }
}

fn include_option(dir: &str, can_quote: bool, held: &mut Vec<File>) -> Result<String> {
    let path = if cfg!(windows) { with_slashes(dir) } else { dir.to_owned() };
    let is_quotable = !path.contains(|c: char| matches!(c, '"' | '\\') || c.is_control());
    Ok(match path {
        // The parent of a bare file name.
        _ if path.is_empty() => "-I.".to_owned(),
        _ if path.starts_with('-') => return include_option(&format!("./{path}"), can_quote, held),
        _ if is_plain(&path, "/.-+:~") => format!("-I {path}"),
        _ if is_quotable && can_quote => format!("-I \"{path}\""),
        _ if is_quotable && !path.contains(' ') => format!("-I {path}"),
        _ => format!("-I {}", plain_alias(dir, held)?),
    })
}

/// A Windows path without backslashes, which some drivers take for escapes.
pub(super) fn with_slashes(path: &str) -> String {
    // `canonicalize` adds these prefixes, and behind them a slash is no separator.
    match path.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!("//{share}"),
        None => path.strip_prefix(r"\\?\").unwrap_or(path).to_owned(),
    }
    .replace('\\', "/")
}

/// Another name for a directory, valid while `held` is, that needs no quotes.
#[cfg(target_os = "linux")]
fn plain_alias(path: &str, held: &mut Vec<File>) -> Result<String> {
    use std::os::fd::AsRawFd;
    let directory = File::open(path)
        .map_err(|error| Error::invalid(format_args!("include directory `{path}`"), error))?;
    let alias = format!("/proc/self/fd/{}", directory.as_raw_fd());
    held.push(directory);
    Ok(alias)
}

#[cfg(not(target_os = "linux"))]
fn plain_alias(path: &str, _: &mut Vec<File>) -> Result<String> {
    Err(Error::invalid(
        format_args!("include directory `{path}`"),
        "this driver's options can't express that name",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_lose_their_backslashes() {
        assert_eq!(with_slashes(r"C:\My Kernels\"), "C:/My Kernels/");
        assert_eq!(with_slashes(r"\\?\C:\k"), "C:/k");
        assert_eq!([r"\\?\UNC\host\k", r"\\host\k"].map(with_slashes), ["//host/k"; 2]);
    }
}
