//! Macros: which can be options, and the directives for the rest.

use super::includes::Spliced;
use crate::error::Result;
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
    is_identifier(ident)
        && !is_standard(ident)
        && is_plain(val.strip_prefix('-').unwrap_or(val), ".")
}

/// Whether OpenCL C's own header defines the macro. That is read after the options, and would win.
fn is_standard(name: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    match name.split_once('_') {
        Some(("FLT" | "DBL" | "HALF", limit)) => {
            is_in("DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON", limit)
        }
        Some(("M", constant)) => is_in(
            "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2",
            constant.trim_end_matches("_F").trim_end_matches("_H"),
        ),
        Some((integer, "MAX" | "MIN")) => {
            is_in("CHAR SCHAR UCHAR SHRT USHRT INT UINT LONG ULONG", integer)
        }
        _ => is_in(
            "MAXFLOAT HUGE_VAL HUGE_VALF INFINITY NAN CHAR_BIT NULL FP_ILOGB0 FP_ILOGBNAN",
            name,
        ),
    }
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
            (_, b'\n' | b'\r', _) => line.push(b' '),
            (Some(_), b'\\', Some(escaped)) if !is_break(escaped) => {
                len = 2;
                line.extend([byte, escaped]);
            }
            _ => {
                if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                    quote = quote.xor(Some(byte));
                }
                line.push(*byte);
            }
        }
        rest = &rest[len..];
    }
    // It would join the next line to the macro.
    while line.last().is_some_and(|&last| last == b'\\' || last.is_ascii_whitespace()) {
        line.pop();
    }
    Ok(line)
}
