//! Finds the `#include`s of a source without preprocessing it. Finding too many does no harm, so
//! conditions are ignored, and so is whether a line is inside a comment.

use std::mem;

/// These name a file in a way that only a preprocessor can follow.
const HIDDEN_USES: [&str; 3] = ["__has_include", "__has_embed", ".incbin"];

/// With these, the same files give another program. The second stands for `__TIMESTAMP__` too.
const CLOCKS: [&str; 2] = ["__DATE__", "__TIME"];

const DIRECTIVES: [&str; 4] = ["include", "include_next", "import", "embed"];

/// A file that a directive names.
pub(super) struct Include {
    pub name: String,
    /// Where the name starts in the source, if a compiler looks for it beside the source first.
    pub beside_at: Option<usize>,
}

#[derive(Default)]
pub(super) struct Includes {
    pub named: Vec<Include>,
    /// Whether there may be more, as with an `#include` of a macro.
    pub are_incomplete: bool,
    reads_clock: bool,
}

impl Includes {
    /// The work is linear: no scan passes the place where the next one starts.
    pub fn of(source: &[u8]) -> Includes {
        let spliced = Spliced::new(source);
        let lossy = String::from_utf8_lossy(&spliced.text);
        let has_any = |words: &[&str]| words.iter().any(|word| lossy.contains(word));
        let mut includes = Includes {
            named: Vec::new(),
            are_incomplete: has_any(&HIDDEN_USES),
            reads_clock: has_any(&CLOCKS),
        };
        if !has_any(&DIRECTIVES) {
            return includes;
        }
        let (next_token, mut is_seen) =
            (spliced.next_tokens(), vec![false; spliced.text.len() + 1]);
        let mut may_start_line = true;
        for at in 0..spliced.text.len() {
            let sign = || ["#", "%:", "??="].iter().find_map(|sign| spliced.after(at, sign));
            let word = may_start_line.then(sign).flatten().map(|end| next_token[end]);
            if let Some((directive, end)) = word.and_then(|word| spliced.directive(word)) {
                let operand = next_token[end];
                if !mem::replace(&mut is_seen[operand], true) {
                    let include = spliced.include(directive, operand);
                    includes.are_incomplete |= include.is_none();
                    includes.named.extend(include);
                }
            }
            may_start_line = match spliced.byte(at) {
                Some(b'\n' | b'\r') => true,
                Some(b'/') => at > 0 && spliced.byte(at - 1) == Some(b'*'),
                byte => may_start_line && byte.is_some_and(is_blank),
            };
        }
        includes
    }

    /// The files' names, unless the program depends on anything else.
    pub fn all_names(self) -> Option<Vec<String>> {
        let names = self.named.into_iter().map(|include| include.name);
        (!self.are_incomplete && !self.reads_clock).then(|| names.collect())
    }
}

/// Clang also skips NUL, a byte order mark and Unicode's spaces.
fn is_blank(byte: u8) -> bool {
    !byte.is_ascii_graphic()
}

/// Source in which each line that ends in a backslash is joined to the next.
pub(super) struct Spliced {
    pub text: Vec<u8>,
    /// For each place where bytes were dropped, the next offset in `text` and in the source.
    joints: Vec<(usize, usize)>,
}

impl Spliced {
    pub fn new(source: &[u8]) -> Spliced {
        let (mut text, mut joints, mut rest) = (Vec::new(), Vec::new(), source);
        while let [byte, after @ ..] = rest {
            // `??/` is the trigraph for a backslash.
            let (byte, after) = rest.strip_prefix(b"??/").map_or((*byte, after), |it| (b'\\', it));
            rest = after;
            if byte != b'\\' {
                text.push(byte);
                continue;
            }
            let spaces = after.iter().take_while(|byte| b" \t\x0b\x0c".contains(byte)).count();
            match &after[spaces..] {
                [b'\r', b'\n', next @ ..] | [b'\n', b'\r', next @ ..] => rest = next,
                [b'\r' | b'\n', next @ ..] => rest = next,
                _ => text.push(byte),
            }
            joints.push((text.len(), source.len() - rest.len()));
        }
        Spliced { text, joints }
    }

    fn offset_in_source(&self, at: usize) -> usize {
        let before = &self.joints[..self.joints.partition_point(|joint| joint.0 <= at)];
        before.last().map_or(at, |(here, there)| at - here + there)
    }

    fn byte(&self, at: usize) -> Option<u8> {
        #[cfg(test)]
        tests::WORK.set(tests::WORK.get() + 1);
        self.text.get(at).copied()
    }

    /// Where `word` ends, if it is at `at`.
    fn after(&self, at: usize, word: &str) -> Option<usize> {
        word.bytes().try_fold(at, |at, byte| (self.byte(at) == Some(byte)).then_some(at + 1))
    }

    /// For each offset, the first from there on that is past blanks and comments.
    fn next_tokens(&self) -> Vec<usize> {
        let mut next: Vec<_> = (0..=self.text.len()).collect();
        let mut comment_end = None;
        for at in (0..self.text.len()).rev() {
            comment_end = self.after(at + 2, "*/").or(comment_end);
            if self.byte(at).is_some_and(is_blank) {
                next[at] = next[at + 1];
            } else if let Some(end) = self.after(at, "/*").and(comment_end) {
                next[at] = next[end];
            }
        }
        next
    }

    /// The directive whose name is at `at`, and where that ends.
    fn directive(&self, at: usize) -> Option<(&'static str, usize)> {
        let goes_on = |end| self.byte(end).is_some_and(|b| b.is_ascii_alphanumeric() || b == b'_');
        let whole = |word| Some((word, self.after(at, word).filter(|&end| !goes_on(end))?));
        DIRECTIVES.into_iter().find_map(whole)
    }

    fn include(&self, directive: &str, operand: usize) -> Option<Include> {
        let open = self.byte(operand).filter(|byte| b"\"<".contains(byte))?;
        let close = if open == b'<' { b'>' } else { open };
        let stops = |byte| [open, close, b'\n', b'\r'].contains(&byte);
        let end = (operand + 1..).find(|&at| self.byte(at).is_none_or(stops))?;
        let name = std::str::from_utf8(&self.text[operand + 1..end]).ok()?;
        let is_odd = name.contains('?') || (name.contains('\\') && !cfg!(windows));
        let looks_beside = open == b'"' && directive != "include_next";
        (self.byte(end) == Some(close) && !is_odd).then(|| Include {
            name: name.to_owned(),
            beside_at: looks_beside.then(|| self.offset_in_source(operand + 1)),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        /// How many bytes the scanner has looked at.
        pub static WORK: Cell<usize> = const { Cell::new(0) };
    }

    fn names_in_source(source: &[u8]) -> Option<Vec<String>> {
        Includes::of(source).all_names()
    }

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
    fn a_quoted_name_is_located_in_the_unspliced_source() {
        let source = "a \\\r\n??/ b\n#inc\\\nlude \"x.h\"\n#include <y.h>";
        let places: Vec<_> =
            Includes::of(source.as_bytes()).named.iter().map(|i| i.beside_at).collect();
        assert_eq!(places, [source.find("x.h"), None]);
    }

    #[test]
    fn ten_times_the_source_is_ten_times_the_work() {
        for piece in
            ["// # /* x\n", "# /* x\n", "#\n", "*/#include <", "*/#/*", "#include /*\n", " "]
        {
            let [small, large] = [1_000, 10_000].map(|n| {
                let tail = ["*/", &"/**/ ".repeat(n), "include \"", &"x".repeat(n)].concat();
                WORK.set(0);
                Includes::of((piece.repeat(n) + &tail).as_bytes());
                WORK.get()
            });
            assert!(small > 1_000 && large < 11 * small, "{piece:?}: {small}, then {large}");
        }
    }
}
