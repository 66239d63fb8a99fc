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
        self.position(value).map(|index| &self.rows[index])
    }

    pub(crate) fn c_name(&self, value: i64) -> Option<&'static str> {
        self.find(value).map(|row| row.c_name)
    }

    /// The variant that has this value, given all variants in the order of the rows.
    pub(crate) fn variant<E: Copy>(&self, all: &[E], value: i64) -> Option<E> {
        Some(all[self.position(value)?])
    }

    pub(crate) fn try_variant<E: Copy>(&self, all: &[E], value: i64) -> Result<E, &'static str> {
        self.variant(all, value).ok_or("Unknown variant")
    }

    fn position(&self, value: i64) -> Option<usize> {
        self.rows.iter().position(|row| row.value == value)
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
pub(crate) fn show_flags(flags: &impl Bits, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&flags.names_or("NONE"))
}

/// Writes `Name(A | B | 0x100)`, or `Name(0x0)`, as the structs of `bitflags!` do.
pub(crate) fn debug_flags(
    name: &str,
    flags: &impl Bits,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    f.debug_tuple(name).field(&format_args!("{}", flags.names_or("0x0"))).finish()
}

pub(crate) trait Bits: bitflags::Flags<Bits: bitflags::parser::WriteHex> {
    fn names_or(&self, none: &str) -> String {
        let mut text = String::new();
        // Writing to a string can't fail.
        let _ = bitflags::parser::to_writer(self, &mut text);
        if text.is_empty() { none.to_owned() } else { text }
    }
}

impl<F: bitflags::Flags<Bits: bitflags::parser::WriteHex>> Bits for F {}

/// Gathers, by kind, what the tables of the named sibling modules define.
macro_rules! gather {
    ($($file:ident),*) => {
        use super::{$($file),*};

        pub const TABLES: &[&[$crate::tables::Table]] = &[$($file::contents::TABLES),*];

        $crate::tables::gather!(@constants $($file)*);
        $crate::tables::gather!(@enums $($file)*);
        $crate::tables::gather!(@flags $($file)*);
    };
    (@$kind:ident $($file:ident)*) => {
        #[allow(unused_imports, reason = "a file need not have items of each kind")]
        pub mod $kind {
            $(pub use super::$file::contents::$kind::*;)*
        }
    };
}

pub(crate) use gather;
