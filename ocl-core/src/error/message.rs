//! The messages in a compiler's log.
//!
//! The compilers are all Clang, which writes `file:line:column: error: text`. PoCL rearranges that to
//! `error: file:line:column: text`.

use std::collections::HashSet;

/// How serious a [`BuildMessage`] is. See [an example](crate::ProgramBuildError).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It fails the build.
    Error,
    /// It doesn't fail the build.
    Warning,
    /// It explains the message before it.
    Note,
}

/// What the compiler said about one line of source. See [an example](crate::ProgramBuildError).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildMessage {
    /// The file's path, or the name that was given to a text. Unnamed texts are `<source>`, or if there are
    /// several, `<source 1>` and so on. Declared structs are in `<prelude>`, and a macro's value in `<define NAME>`.
    pub file: String,
    /// The line in that file, counted from 1.
    pub line: u32,
    /// How serious it is.
    pub severity: Severity,
    /// The message itself, such as "use of undeclared identifier 'x'".
    pub text: String,
}

const LABELS: [(&str, Severity); 4] = [
    ("error:", Severity::Error),
    ("fatal error:", Severity::Error),
    ("warning:", Severity::Warning),
    ("note:", Severity::Note),
];

#[inline]
pub(super) fn messages(log: &str) -> Vec<BuildMessage> {
    let (mut messages, mut seen) = (Vec::new(), HashSet::new());
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        // Quoted source could look like anything.
        let is_quoted = lines.peek().is_some_and(|next| is_caret_line(next));
        if let Some(message) = parse(line).filter(|_| !is_quoted) {
            // PoCL repeats itself, and so do the logs of several devices.
            if seen.insert(line.to_owned()) || message.severity == Severity::Note {
                messages.push(message);
            }
        }
    }
    messages
}

#[inline]
fn is_caret_line(line: &str) -> bool {
    line.contains('^') && line.bytes().all(|byte| b" \t|~^".contains(&byte))
}

#[inline]
fn labelled(text: &str) -> Option<(Severity, &str)> {
    LABELS.iter().find_map(|(label, severity)| Some((*severity, text.strip_prefix(label)?.trim())))
}

#[inline]
fn parse(log_line: &str) -> Option<BuildMessage> {
    let first = labelled(log_line);
    let located = first.map_or(log_line, |(_, rest)| rest);
    // A path may have colons too, as after a drive letter.
    for (at, _) in located.match_indices(':') {
        let Some((line, rest)) = number(&located[at..]) else { continue };
        let rest = number(rest).map_or(rest, |(_column, rest)| rest);
        // Inside a macro, PoCL adds where that was defined.
        let rest = match rest.strip_prefix(" <Spelling=") {
            Some(spelling) => Some(spelling.split_once(">: ")?.1),
            None => rest.strip_prefix(": "),
        };
        let said =
            rest.and_then(|rest| first.map(|(severity, _)| (severity, rest)).or(labelled(rest)));
        if let Some((severity, text)) = said {
            let (file, text) = (located[..at].to_owned(), text.trim().to_owned());
            return (line > 0).then_some(BuildMessage { file, line, severity, text });
        }
    }
    None
}

/// The number after a leading colon, and what follows it.
#[inline]
fn number(text: &str) -> Option<(u32, &str)> {
    let text = text.strip_prefix(':')?;
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(log: &str) -> Vec<String> {
        let show =
            |it: BuildMessage| format!("{}|{}|{:?}|{}", it.file, it.line, it.severity, it.text);
        messages(log).into_iter().map(show).collect()
    }

    #[test]
    fn clangs_format_is_read() {
        let log = "Compilation started\nIn file included from <source>:1:\n\
            ./a b.h:2:3: warning: one: two\n    2 | // x.cl:1:1: error: quoted\n      |   ^~\n\
            <source 2>:7:10: fatal error: 'n.h' file not found\r\n\
            x.cl:9:9: error: quoted\n   ^\n\
            k.cl:4: note: here\nremark: <unknown>:0:0: 16 instructions\n\
            ptxas application ptx input, line 9; error   : Call has wrong number of parameters\n\
            (file=input,line=0,column=0,index=0): Unresolved external reference to \"f\".";
        let expected = [
            "./a b.h|2|Warning|one: two",
            "<source 2>|7|Error|'n.h' file not found",
            "k.cl|4|Note|here",
        ];
        assert_eq!(summary(log), expected);
    }

    #[test]
    fn pocls_format_is_read_once() {
        let log = "warning: a.cl:1:2: error: odd\n\
            error: <source>:3:5 <Spelling=<define V>:2:11>: use of 'x'\n\
            warning: a.cl:1:2: error: odd\nerror: no place\nDevice cpu failed to build the program";
        assert_eq!(summary(log), ["a.cl|1|Warning|error: odd", "<source>|3|Error|use of 'x'"]);
    }

    #[test]
    fn paths_may_have_colons() {
        let log = "C:\\My Kernels (2)\\k.cl:12:1: error: a.cl:1:1: b\nerror: D:/12:30/k.cl:5:6: c";
        let expected = ["C:\\My Kernels (2)\\k.cl|12|Error|a.cl:1:1: b", "D:/12:30/k.cl|5|Error|c"];
        assert_eq!(summary(log), expected);
    }
}
