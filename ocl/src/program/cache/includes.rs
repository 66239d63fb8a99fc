//! Which files source and options may bring into a build. Finding too many does no harm.

use std::path::PathBuf;

/// With these, the same files can give another program. The second stands for `__TIMESTAMP__` too.
const UNPREDICTABLE: [&str; 5] = ["__DATE__", "__TIME", "__has_include", "__has_embed", ".incbin"];

const DIRECTIVES: [&str; 4] = ["include", "include_next", "import", "embed"];

/// Options that name no file.
const HARMLESS_PREFIXES: [&str; 5] = ["-D", "-U", "-O", "-cl-", "-nv-"];
const HARMLESS_OPTIONS: [&str; 3] = ["-w", "-Werror", "-g"];

/// The names that `source` may include, or `None` if it takes a preprocessor to know.
pub(super) fn names_in_source(source: &[u8]) -> Option<Vec<String>> {
    let text = spliced(&String::from_utf8_lossy(source));
    if UNPREDICTABLE.iter().any(|word| text.contains(word)) {
        return None;
    }
    let mut names = Vec::new();
    for (at, sign) in ["#", "%:", "??="].iter().flat_map(|sign| text.match_indices(*sign)) {
        let before = text[..at].trim_end_matches(|c| is_blank(c) && !matches!(c, '\n' | '\r'));
        let may_start_line =
            before.ends_with("*/") || before.chars().next_back().is_none_or(is_blank);
        let rest = skip_blanks(&text[at + sign.len()..]);
        let operand = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        if may_start_line && DIRECTIVES.contains(&&rest[..rest.len() - operand.len()]) {
            names.push(header_name(skip_blanks(operand))?.to_owned());
        }
    }
    Some(names)
}

/// Joins each line that ends in a backslash to the next.
fn spliced(text: &str) -> String {
    let text = text.replace("??/", "\\");
    let mut pieces = text.split('\\');
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.trim_start_matches([' ', '\t', '\x0b', '\x0c']);
        match ["\r\n", "\n\r", "\n", "\r"].iter().find_map(|newline| end.strip_prefix(newline)) {
            Some(next_line) => joined += next_line,
            None => joined.extend(["\\", piece]),
        }
    }
    joined
}

/// Clang also skips NUL, a byte order mark and Unicode's spaces.
fn is_blank(c: char) -> bool {
    !c.is_ascii_graphic()
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        match text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            Some((_, after)) => text = after,
            None => return text,
        }
    }
}

fn header_name(operand: &str) -> Option<&str> {
    let (name, _) = match operand.strip_prefix('<') {
        Some(rest) => rest.split_once('>')?,
        None => operand.strip_prefix('"')?.split_once('"')?,
    };
    let is_odd = |c| c == char::REPLACEMENT_CHARACTER || c == '?' || (c == '\\' && !cfg!(windows));
    (!name.contains(is_odd)).then_some(name)
}

/// The `-I` directories of raw options, or `None` if an option may bring in anything else.
pub(super) fn directories_in_options(options: &str) -> Option<Vec<PathBuf>> {
    // Drivers disagree on what these quote.
    if options.contains('\'') || (options.contains('\\') && !cfg!(windows)) {
        return None;
    }
    names_in_source(options.as_bytes())?;
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        c.is_ascii_whitespace() && !is_quoted
    };
    let mut words = options.split(ends_word).filter(|w| !w.is_empty()).map(|w| w.replace('"', ""));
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
    fn every_spelling_of_an_include_is_found() {
        for source in [
            "#include \"a b.h\"",
            "#include<a b.h>",
            "int x;\r\t# include_next <a b.h> // why",
            "\u{feff}#import \"a b.h\"",
            "/* one\ntwo */ # /* three\n */ include /**/ \"a b.h\"",
            "#inc\\\r\nlude \\ \n\"a \\\nb.h\"",
            "%:include \"a b.h\"",
            "??=inc??/\nlude \"a b.h\"",
            "#if 0\n#include \"a b.h\"\n#endif",
        ] {
            assert_eq!(names_in_source(source.as_bytes()).unwrap(), ["a b.h"], "{source:?}");
        }
    }

    #[test]
    fn other_text_includes_nothing() {
        let source = b"// #include FOO \xe9\n#define S(include) #include\n#included\n#";
        assert_eq!(names_in_source(source), Some(vec![]));
    }

    #[test]
    fn what_needs_a_preprocessor_is_unknown() {
        for source in ["#include NAME", "#include", "#if __has_include(<a>)", "__TIME\\\nSTAMP__"] {
            assert_eq!(names_in_source(source.as_bytes()), None, "{source:?}");
        }
    }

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
