//! Putting a program's source together.
//!
//! Each part starts with a `#line` directive, so that the compiler's messages name the user's own
//! file and line.

use std::collections::{HashMap, HashSet};
use std::ffi::CString;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use super::includes::Includes;
use super::macros::{directives, fits_in_option, name_of};
use super::options::with_slashes;
use super::steps::Step;
use crate::error::{Error, Result};
use crate::internal::MapToVec;

#[derive(Default)]
pub(super) struct Source {
    /// Each starts with a line that names it.
    pub parts: Vec<CString>,
    /// The name of the last file or string, which stands for the program in the log.
    pub name: String,
    /// The directories of files whose includes couldn't all be [pointed](Self::add_file) there.
    pub spare_dirs: Vec<String>,
}

impl Source {
    /// The defines and leading strings, then the files, then the other strings.
    pub fn new(
        steps: &[Step<'_>],
        files: &[PathBuf],
        headers: &[(String, String)],
    ) -> Result<Source> {
        let define =
            |ident, val| part(&format!("<define {}>", name_of(ident)), &directives(ident, val)?);
        let (mut source, mut leading, mut strings) = (Source::default(), Vec::new(), Vec::new());
        for step in steps {
            match *step {
                // As options would, these two come before everything else.
                Step::Define { ident, val } if !fits_in_option(ident, val) => {
                    source.parts.push(define(ident, val)?);
                }
                Step::Undefine(name) => {
                    source.parts.push(part("<options>", format!("#undef {name}").as_bytes())?);
                }
                Step::SourceDefine { ident, val } => leading.push(define(ident, val)?),
                Step::Prelude(text) => leading.push(part("<prelude>", text.as_bytes())?),
                Step::Source { name, text } => strings.push((name, text)),
                _ => {}
            }
        }
        source.parts.append(&mut leading);
        let headers = headers.iter().map(|(name, _)| name.as_str()).collect();
        let mut seen = HashMap::new();
        for (index, path) in files.iter().enumerate() {
            if *seen.entry(path.clone()).or_insert(index) == index {
                source.add_file(path, &headers)?;
            }
        }
        let (unnamed, mut number) = (strings.iter().filter(|(name, _)| name.is_none()).count(), 0);
        for (name, text) in strings {
            number += usize::from(name.is_none());
            source.name = match name {
                Some(name) => name.to_owned(),
                None if unnamed == 1 => "<source>".to_owned(),
                None => format!("<source {number}>"),
            };
            source.parts.push(part(&source.name, text.as_bytes())?);
        }
        Ok(source)
    }

    /// The driver gets text, and can't know what lies beside the file. So an `#include "name"` of
    /// such a file gets its full path; `-I` would mix up the neighbours of different files.
    fn add_file(&mut self, path: &Path, headers: &HashSet<&str>) -> Result<()> {
        let name = path.to_string_lossy();
        let unreadable = |error: io::Error| {
            io::Error::new(error.kind(), format!("source file `{name}`: {error}"))
        };
        let text = fs::read(path).map_err(unreadable)?;
        let mut dir = path::absolute(path).map_err(unreadable)?;
        dir.pop();
        let (includes, prefix) = (Includes::of(&text), include_prefix(&dir));
        let (mut pointed, mut copied, mut needs_dir) = (Vec::new(), 0, includes.are_incomplete);
        for include in &includes.named {
            let is_beside = Path::new(&include.name).is_relative()
                && !headers.contains(include.name.as_str())
                && dir.join(&include.name).is_file();
            match (include.beside_at.filter(|&at| is_beside && at > copied), &prefix) {
                (Some(at), Some(prefix)) => {
                    pointed.extend_from_slice(&text[copied..at]);
                    pointed.extend_from_slice(prefix);
                    copied = at;
                }
                (at, _) => needs_dir |= at.is_some(),
            }
        }
        pointed.extend_from_slice(&text[copied..]);
        self.parts.push(part(&name, &pointed)?);
        self.name = name.into_owned();
        let dir = dir.to_string_lossy().into_owned();
        if needs_dir && !self.spare_dirs.contains(&dir) {
            self.spare_dirs.push(dir);
        }
        Ok(())
    }

    /// Lays the source out for a driver that shows line `n` of a file by cutting the whole source at
    /// its line feeds. To the compiler a carriage return ends a line as well, so with those between
    /// all earlier lines, the last part's lines are where that driver looks for them.
    pub fn align_last_part(&mut self) -> Result<()> {
        let Some(last) = self.parts.last() else { return Ok(()) };
        let mut lines = last.as_bytes().splitn(2, |&byte| byte == b'\n');
        let own_text = lines.nth(1).unwrap_or_default();
        let all = self.parts.map_to_vec(|part| part.as_bytes()).concat();
        let earlier = all[..all.len() - own_text.len()].split(|&byte| byte == b'\n');
        let earlier: Vec<_> =
            earlier.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        // Without it, an empty first line would turn the last return into a CRLF.
        let gap = if own_text.starts_with(b"\n") { " " } else { "" };
        self.parts =
            vec![CString::new([&earlier.join(&b'\r'), gap.as_bytes(), own_text].concat())?];
        Ok(())
    }
}

/// The directory as the start of a quoted file name, unless C can't spell it: there are no escapes.
fn include_prefix(dir: &Path) -> Option<Vec<u8>> {
    let mut prefix = match cfg!(windows) {
        true => with_slashes(dir.to_str()?).into_bytes(),
        false => dir.as_os_str().as_encoded_bytes().to_vec(),
    };
    prefix.push(b'/');
    // The directive may be inside a comment, which `*/` would end. `??` starts a trigraph.
    let is_odd = prefix.iter().any(|byte| b"\"\\\r\n".contains(byte))
        || prefix.windows(2).any(|pair| pair == b"*/" || pair == b"??");
    (!is_odd).then_some(prefix)
}

/// Text that the compiler's messages call `name`.
pub(super) fn part(name: &str, text: &[u8]) -> Result<CString> {
    part_after(&format!("#line 1 \"{}\"\n", escaped(name)), name, text)
}

/// The bytes go to the compiler as they are, so a comment may be in any 8-bit encoding.
pub(super) fn part_after(directive: &str, name: &str, text: &[u8]) -> Result<CString> {
    // The compiler skips a byte order mark only at the very start.
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // Text that was saved as a C string has its terminator.
    let end = text.iter().position(|&byte| byte == 0).unwrap_or(text.len());
    let is_terminator = text[end..].iter().all(|byte| *byte == 0 || byte.is_ascii_whitespace());
    let text = if is_terminator { &text[..end] } else { text };
    // NVIDIA's would take the directive's line feed and a lone carriage return for one line end.
    let gap: &[u8] = if text.starts_with(b"\r") { b" " } else { b"" };
    // The second newline ends a last line that has a backslash.
    CString::new([directive.as_bytes(), gap, text, b"\n\n"].concat()).map_err(|_| {
        let problem = "it has NUL bytes before its end, as UTF-16 text does; save it as UTF-8";
        Error::invalid(format_args!("source `{name}`"), problem)
    })
}

/// The inside of a C string literal. `?` could start a trigraph, and Intel's compiler ends a name at
/// any quote.
fn escaped(name: &str) -> String {
    let name = name.replace(char::is_control, "\u{fffd}");
    name.replace('\\', "\\\\").replace('"', "\\042").replace('?', "\\?")
}
