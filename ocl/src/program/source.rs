//! Putting a program's source together.
//!
//! Each part starts with a `#line` directive, so that the compiler's messages name the user's own
//! file and line.

use std::ffi::CString;
use std::fs;
use std::path::PathBuf;

use super::options::{BuildOpt, fits_in_option, is_identifier};
use crate::error::ensure;
use crate::{Error, Result};

/// The defines and leading strings, then the files, then the other strings.
pub(super) fn assemble(options: &[BuildOpt], files: &[PathBuf]) -> Result<Vec<CString>> {
    let (mut parts, mut strings) = (Vec::new(), Vec::new());
    // As options would, these come before everything else.
    for option in options {
        if let BuildOpt::CmplrDefine { ident, val } = option
            && !fits_in_option(ident, val)
        {
            parts.push(define(ident, val)?);
        }
    }
    for option in options {
        match option {
            BuildOpt::IncludeDefine { ident, val } => parts.push(define(ident, val)?),
            BuildOpt::IncludeRaw(text) => parts.push(part("<prelude>", text.as_bytes())?),
            BuildOpt::IncludeRawEof(text) => strings.push(text),
            _ => {}
        }
    }
    for (i, path) in files.iter().enumerate() {
        if !files[..i].contains(path) {
            let name = path.to_string_lossy();
            let unreadable = |error: std::io::Error| {
                std::io::Error::new(error.kind(), format!("source file `{name}`: {error}"))
            };
            parts.push(part(&name, &fs::read(path).map_err(unreadable)?)?);
        }
    }
    for (number, text) in (1..).zip(&strings) {
        let name =
            if strings.len() == 1 { "<source>".to_owned() } else { format!("<source {number}>") };
        parts.push(part(&name, text.as_bytes())?);
    }
    Ok(parts)
}

/// The bytes go to the compiler as they are, so a comment may be in any 8-bit encoding.
pub(super) fn part(name: &str, text: &[u8]) -> Result<CString> {
    // The compiler skips a byte order mark only at the very start.
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let directive = format!("#line 1 \"{}\"\n", escaped(name));
    // The second newline ends a last line that has a backslash.
    CString::new([directive.as_bytes(), text, b"\n\n"].concat()).map_err(|_| {
        let problem = "it has NUL bytes, as UTF-16 text does; save it as UTF-8";
        Error::invalid(format_args!("source `{name}`"), problem)
    })
}

/// The inside of a C string literal. `?` could start a trigraph.
fn escaped(name: &str) -> String {
    let name = name.replace(char::is_control, "\u{fffd}");
    name.replace('\\', "\\\\").replace('"', "\\\"").replace("??", "?\\?")
}

fn define(ident: &str, val: &str) -> Result<CString> {
    let (name, parameters) = ident.trim().split_once('(').unwrap_or((ident.trim(), ")"));
    let is_parameter = |word: &str| word.is_empty() || word == "..." || is_identifier(word);
    let parameters = parameters.strip_suffix(')').map(|list| list.split(',').map(str::trim));
    ensure!(
        is_identifier(name) && parameters.is_some_and(|mut list| list.all(is_parameter)),
        "a define",
        "{ident:?} is not the name of a macro"
    );
    // Every line is continued, so that the whole value stays inside the macro.
    let lines: Vec<_> = val.lines().flat_map(|line| line.split('\r')).collect();
    let mut text = format!("#define {} ", ident.trim());
    for (i, line) in lines.iter().enumerate() {
        text += line;
        if i + 1 < lines.len() {
            text += if line.ends_with('\\') { "\n" } else { " \\\n" };
        }
    }
    part(&format!("<define {name}>"), text.as_bytes())
}
