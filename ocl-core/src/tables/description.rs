//! Tables and rows as run-time values.

use super::Need;
use std::fmt;

/// An enumeration, a bit field or a set of queries.
#[derive(Debug)]
pub struct Table {
    /// The name of the Rust type.
    pub name: &'static str,
    /// Its rows, those of extensions last.
    pub rows: &'static [Row],
}

impl Table {
    /// The row that has this value.
    pub fn find(&self, value: i64) -> Option<&'static Row> {
        self.rows.iter().find(|row| row.value == value)
    }
}

/// One constant.
#[derive(Debug)]
pub struct Row {
    /// The name in C.
    pub c_name: &'static str,
    /// Other names in C.
    pub aliases: &'static [&'static str],
    /// The number.
    pub value: i64,
    /// Whether Khronos's registry lacks it.
    pub unregistered: bool,
    /// Any one of these provides it. None means OpenCL 1.0.
    pub(crate) needs: &'static [Need],
    /// Finding out what an object supports takes this query, so it can't wait for the answer.
    pub(crate) unchecked: bool,
}

impl Row {
    /// The version that provides it, unless only extensions do.
    pub fn version(&self) -> Option<(u16, u16)> {
        match self.needs.first() {
            None => Some((1, 0)),
            Some(&Need::Version(major, minor)) => Some((major, minor)),
            Some(_) => None,
        }
    }

    /// The extensions that provide it.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.needs.iter().filter_map(|need| match need {
            Need::Extension(name) => Some(*name),
            _ => None,
        })
    }
}

/// Writes `A | B | 0x100`, or `NONE`.
pub(crate) fn show_flags<F>(flags: &F, f: &mut fmt::Formatter<'_>) -> fmt::Result
where
    F: bitflags::Flags<Bits: bitflags::parser::WriteHex>,
{
    let mut text = String::new();
    bitflags::parser::to_writer(flags, &mut text)?;
    f.pad(if text.is_empty() { "NONE" } else { &text })
}
