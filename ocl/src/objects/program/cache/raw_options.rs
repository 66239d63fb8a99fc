//! Which files raw options may bring into a build.

use std::path::PathBuf;

use crate::objects::program::includes::Includes;
use crate::objects::program::steps::words;

/// Options that name no file.
const HARMLESS_PREFIXES: [&str; 5] = ["-D", "-U", "-O", "-cl-", "-nv-"];
const HARMLESS_OPTIONS: [&str; 3] = ["-w", "-Werror", "-g"];

/// The `-I` directories of raw options, or `None` if an option may bring in anything else.
pub(super) fn directories_in_options(options: &str) -> Option<Vec<PathBuf>> {
    // Drivers disagree on what these quote.
    if options.contains('\'') || (options.contains('\\') && !cfg!(windows)) {
        return None;
    }
    Includes::of(options.as_bytes()).all_names()?;
    let mut words = words(options).map(|word| word.replace('"', ""));
    let mut dirs = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-I" => dirs.push(words.next()?.into()),
            "-D" | "-U" => drop(words.next()?),
            _ if word.starts_with("-I") => dirs.push(word[2..].into()),
            _ if HARMLESS_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) => {}
            _ if HARMLESS_OPTIONS.contains(&word.as_str()) => {}
            _ => return None,
        }
    }
    Some(dirs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_give_their_directories() {
        let options = r#"-Ia  -I b -D "V=3 + 4" -I"c d" -DW -I "e f" -cl-std=CL1.2 -w"#;
        assert_eq!(
            directories_in_options(options).unwrap(),
            ["a", "b", "c d", "e f"].map(PathBuf::from)
        );
        for options in ["-include a.h", "-isystem a", "@more", "-I 'a b'", "-DD=__DATE__", "-I"] {
            assert_eq!(directories_in_options(options), None, "{options:?}");
        }
    }
}
