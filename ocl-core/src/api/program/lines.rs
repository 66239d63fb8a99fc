//! Applies a source's `#line` directives to the log of a compiler that ignores them, as NVIDIA's
//! does. It calls the whole source `<kernel>`.

const WHOLE_SOURCE: &str = "<kernel>:";

pub(super) fn apply_directives(log: &str, source: &str) -> String {
    let located = |piece: &str| {
        let (line, rest) = piece.split_once(':')?;
        let (file, line) = locate(source, line.parse().ok()?)?;
        Some(format!("{file}:{line}:{rest}"))
    };
    let mut pieces = log.split(WHOLE_SOURCE);
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |text, piece| {
        text + &located(piece).unwrap_or_else(|| format!("{WHOLE_SOURCE}{piece}"))
    })
}

/// The file and line that the last directive before `line` gives it.
fn locate(source: &str, line: usize) -> Option<(String, usize)> {
    let directive = |(text, own_line): (&str, usize)| {
        let (number, name) = text.strip_prefix("#line ")?.split_once(' ')?;
        let name = name.strip_prefix('"')?.strip_suffix('"')?;
        let name: Vec<_> = name.split("\\\\").map(|part| part.replace('\\', "")).collect();
        Some((name.join("\\"), number.parse::<usize>().ok()?.checked_add(line - own_line - 1)?))
    };
    source.lines().zip(1..line).filter_map(directive).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_count_from_the_last_directive() {
        let source = "first\n#line 1 \"a.cl\"\none\r\n#line 7 \"c:\\\\\\\"b\\\".cl\"\nseven\neight";
        let log = "<kernel>:1:1: x\n<kernel>:3:2: y\nfrom <kernel>:6:\n<kernel>:odd";
        let expected = "<kernel>:1:1: x\na.cl:1:2: y\nfrom c:\\\"b\".cl:8:\n<kernel>:odd";
        assert_eq!(apply_directives(log, source), expected);
    }
}
