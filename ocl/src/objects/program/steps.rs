//! A builder's options as steps, of which only the last that names a macro is kept.
//!
//! Some macros travel as options and others as source, and drivers have no `-U`. With one step left
//! for each macro, the way that it travels can't change the outcome.

use std::collections::HashSet;

use super::BuildOpt;
use super::macros::{is_identifier, name_of};
use crate::error::Result;
use crate::error::ensure;

#[derive(Hash)]
pub(super) enum Step<'o> {
    Define {
        ident: &'o str,
        val: &'o str,
    },
    /// A `-D` among the raw options, and all of its text.
    RawDefine {
        name: &'o str,
        text: String,
    },
    /// A `-U` among the raw options.
    Undefine(&'o str),
    /// A define among the leading source.
    SourceDefine {
        ident: &'o str,
        val: &'o str,
    },
    Directory(&'o str),
    Raw(String),
    Prelude(&'o str),
    Source {
        name: Option<&'o str>,
        text: &'o str,
    },
}

pub(super) fn steps(options: &[BuildOpt]) -> Result<Vec<Step<'_>>> {
    let (mut steps, mut flag) = (Vec::new(), None);
    for option in options {
        steps.push(match option {
            BuildOpt::CmplrDefine { ident, val } => Step::Define { ident, val },
            BuildOpt::CmplrInclDir { path } => Step::Directory(path),
            BuildOpt::IncludeDefine { ident, val } => Step::SourceDefine { ident, val },
            BuildOpt::IncludeRaw(text) => Step::Prelude(text),
            BuildOpt::IncludeRawEof(text) => Step::Source { name: None, text },
            BuildOpt::NamedSource { name, text } => {
                ensure!(
                    !name.trim().is_empty(),
                    "ProgramBuilder",
                    "a source's name can't be blank"
                );
                Step::Source { name: Some(name), text }
            }
            BuildOpt::CmplrOther(text) => {
                for word in words(text) {
                    match flag.take() {
                        Some(flag) => steps.push(raw(flag, word, format!("{flag} {word}"))?),
                        None if matches!(word, "-D" | "-U" | "-I") => flag = Some(word),
                        None => {
                            let (flag, value) = word.split_at_checked(2).unwrap_or_default();
                            steps.push(raw(flag, value, word.to_owned())?);
                        }
                    }
                }
                continue;
            }
        });
    }
    // PoCL crashes on it.
    ensure!(flag.is_none(), "ProgramBuilder", "`{}` lacks its value", flag.unwrap_or_default());

    let mut settled = HashSet::new();
    steps.reverse();
    steps.retain(|step| match *step {
        Step::Define { ident, .. } => settled.insert(name_of(ident)),
        Step::RawDefine { name, .. } | Step::Undefine(name) => settled.insert(name),
        // The source between two of these may use the first.
        Step::SourceDefine { ident, .. } => !settled.contains(name_of(ident)),
        _ => true,
    });
    steps.reverse();
    Ok(steps)
}

/// Replaces the option `-w` with source that has its effect.
pub(super) fn silence_in_source(steps: &mut Vec<Step<'_>>) {
    let count = steps.len();
    steps.retain(|step| !matches!(step, Step::Raw(word) if word == "-w"));
    if steps.len() < count {
        steps.insert(0, Step::Prelude("#pragma clang diagnostic ignored \"-Weverything\""));
    }
}

fn raw<'o>(flag: &str, value: &'o str, text: String) -> Result<Step<'o>> {
    let value = value.trim_matches(['"', '\'']);
    Ok(match flag {
        "-D" => Step::RawDefine { name: name_of(value), text },
        "-U" => {
            ensure!(is_identifier(value), "`-U`", "{value:?} is not the name of a macro");
            Step::Undefine(value)
        }
        _ => Step::Raw(text),
    })
}

/// Splits raw options at the spaces that no driver takes as quoted. The words keep their quotes.
pub(super) fn words(options: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut is_escaped) = (None, false);
    let ends_word = move |c: char| {
        let was_escaped = std::mem::take(&mut is_escaped);
        match c {
            _ if was_escaped => {}
            '\\' => is_escaped = !cfg!(windows),
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => return quote.is_none() && c.is_ascii_whitespace(),
        }
        false
    };
    options.split(ends_word).filter(|word| !word.is_empty())
}
