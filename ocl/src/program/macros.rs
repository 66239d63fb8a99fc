//! Macros: which can be options, and the directives for the rest.

use super::includes::Spliced;
use crate::Result;
use crate::error::ensure;

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether the text has only letters, digits, `_` and the characters of `also`.
pub(super) fn is_plain(text: &str, also: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_word_char(c) || also.contains(c))
}

pub(super) fn is_identifier(text: &str) -> bool {
    is_plain(text, "") && !text.starts_with(|c: char| c.is_ascii_digit())
}

/// The name that a definition starts with, without parameters or a value.
pub(super) fn name_of(definition: &str) -> &str {
    definition.split(['(', '=']).next().unwrap_or_default().trim()
}

/// Whether a define can be an option on every driver. OpenCL has no rule for quoting options, and
/// drivers crash on quotes that they don't expect.
pub(super) fn fits_in_option(ident: &str, val: &str) -> bool {
    is_identifier(ident) && is_plain(val.strip_prefix('-').unwrap_or(val), ".")
}

/// Source that gives the macro this value, whatever it had before.
pub(super) fn directives(ident: &str, val: &str) -> Result<Vec<u8>> {
    let (name, parameters) = ident.trim().split_once('(').unwrap_or((ident.trim(), ")"));
    let is_parameter = |word: &str| word.is_empty() || word == "..." || is_identifier(word);
    let parameters = parameters.strip_suffix(')').map(|list| list.split(',').map(str::trim));
    ensure!(
        is_identifier(name) && parameters.is_some_and(|mut list| list.all(is_parameter)),
        "a define",
        "{ident:?} is not the name of a macro"
    );
    let head = format!("#undef {name}\n#define {} ", ident.trim().replace(['\r', '\n'], " "));
    Ok([head.into_bytes(), one_line(name, val)?].concat())
}

/// The value's tokens on one line, so that all of them stay inside the macro, and nothing in them
/// reaches the source that follows.
fn one_line(name: &str, val: &str) -> Result<Vec<u8>> {
    let (text, what) = (Spliced::new(val.as_bytes()).text, format!("the value of `{name}`"));
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut rest, mut line, mut quote) = (text.trim_ascii_end(), Vec::new(), None);
    while let [byte, after @ ..] = rest {
        let mut len = 1;
        match (quote, byte, after.first()) {
            (None, b'/', Some(b'*')) => {
                let end = after[1..].windows(2).position(|pair| pair == b"*/");
                ensure!(end.is_some(), what, "it opens a comment with `/*` and doesn't close it");
                len = end.unwrap_or_default() + 4;
                line.push(b' ');
            }
            (None, b'/', Some(b'/')) => len = rest.iter().position(is_break).unwrap_or(rest.len()),
            (None, b'\n' | b'\r', _) => line.push(b' '),
            (Some(_), b'\\', Some(escaped)) if !is_break(escaped) => {
                len = 2;
                line.extend([byte, escaped]);
            }
            _ => {
                ensure!(!is_break(byte), what, "it has a line break inside quotes; write `\\n`");
                if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                    quote = quote.xor(Some(byte));
                }
                line.push(*byte);
            }
        }
        rest = &rest[len..];
    }
    ensure!(!line.trim_ascii_end().ends_with(b"\\"), what, "it ends in a backslash");
    Ok(line)
}
