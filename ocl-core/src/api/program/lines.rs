//! Applies a source's `#line` directives to the log of a compiler that ignores or misreads them.

/// A `#line` directive: the line after it is `first` of `file`.
struct Directive {
    own_line: usize,
    first: usize,
    file: String,
    /// The file as the directive spells it, with escapes.
    spelling: String,
}

/// `whole_source` is what the log calls the source.
pub(super) fn apply_directives(log: &str, source: &str, whole_source: &str) -> String {
    let directives = directives(source, whole_source);
    let located = |after_name: &str| {
        let (line, rest) = after_name.strip_prefix(':')?.split_once(':')?;
        let line = line.parse::<usize>().ok()?;
        let last = directives[..directives.partition_point(|it| it.own_line < line)].last()?;
        let line = last.first.checked_add(line - last.own_line - 1)?;
        Some(format!("{}:{line}:{rest}", last.file))
    };
    let mut pieces = log.split(whole_source);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // Otherwise it is the end of some header's path.
        let starts_word = text.is_empty() || text.ends_with(['\n', ' ']);
        match located(piece).filter(|_| starts_word) {
            Some(located) => text += &located,
            None => text.extend([whole_source, piece]),
        }
    }
    text
}

/// For a compiler whose messages have the names as the directives spell them.
pub(super) fn unescape_names(log: &str, source: &str) -> String {
    let mut escaped = directives(source, "");
    escaped.retain(|directive| directive.spelling.contains('\\'));
    let mut text = String::new();
    for line in log.split_inclusive('\n') {
        match escaped.iter().find(|it| line.contains(&format!("{}:", it.spelling))) {
            Some(directive) => text += &line.replace(&directive.spelling, &directive.file),
            None => text += line,
        }
    }
    text
}

fn directives(source: &str, whole_source: &str) -> Vec<Directive> {
    let mut directives: Vec<Directive> = Vec::new();
    // To the compiler, a lone carriage return ends a line too.
    for (own_line, text) in (1..).zip(source.replace("\r\n", "\n").split(['\n', '\r'])) {
        let Some(operands) = text.trim().strip_prefix("#line ") else { continue };
        let (first, name) = operands.split_once(' ').unwrap_or((operands, ""));
        let Ok(first) = first.parse() else { continue };
        let spelling = name.strip_prefix('"').and_then(|name| Some(name.rsplit_once('"')?.0));
        let file = match spelling {
            Some(name) => unescaped(name),
            None => directives.last().map_or(whole_source, |last| &last.file).to_owned(),
        };
        let spelling = spelling.unwrap_or_default().to_owned();
        directives.push(Directive { own_line, first, file, spelling });
    }
    directives
}

fn unescaped(name: &str) -> String {
    let (mut chars, mut plain) = (name.chars(), String::new());
    while let Some(c) = chars.next() {
        if let Some(rest) = chars.as_str().strip_prefix("042").filter(|_| c == '\\') {
            plain.push('"');
            chars = rest.chars();
        } else {
            plain.push(if c == '\\' { chars.next().unwrap_or(c) } else { c });
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_count_from_the_last_directive() {
        let source =
            "first\n#line 1 \"a.cl\"\rone\r\n#line 7 \"c:\\\\\\\"b\\\".cl\"\n7\n8\n#line 20\n20";
        let log = "<kernel>:1:1: x\n<kernel>:3:2: y\nfrom <kernel>:6:\n<kernel>:odd\n<kernel>:8:";
        let expected =
            "<kernel>:1:1: x\na.cl:1:2: y\nfrom c:\\\"b\".cl:8:\n<kernel>:odd\nc:\\\"b\".cl:20:";
        assert_eq!(apply_directives(log, source, "<kernel>"), expected);
        assert_eq!(apply_directives("k/input.cl:3:", source, "input.cl"), "k/input.cl:3:");
    }
}
