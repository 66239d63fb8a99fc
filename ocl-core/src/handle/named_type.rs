//! What the names of types in a kernel's signature stand for.

use crate::prm::{PrmType, Scalar};

/// The type that a parameter is, or points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// `void`, or nobody can tell.
    Unknown,
    BuiltIn(PrmType),
    /// `bool`, `size_t` and others whose size is the device's choice.
    Integer {
        size_bytes: usize,
    },
    /// A struct, as a rule.
    Other {
        size_bytes: usize,
    },
}

/// A typedef or struct in a kernel's signature, and what the compiler said of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedType {
    /// The kernel's name.
    pub kernel: String,
    /// The type, as source.
    pub name: String,
    /// As probe.cl writes them, or zeros if it is unknown.
    pub words: [u32; 2],
}

impl Meaning {
    pub fn from_words(words: [u32; 2]) -> Meaning {
        let [size_bytes, code] = words.map(|word| word as usize);
        let built_in =
            Scalar::ALL.get(code / 32).map(|&scalar| PrmType { scalar, lanes: code % 32 });
        match built_in {
            _ if size_bytes == 0 => Meaning::Unknown,
            _ if code == 31 => Meaning::Integer { size_bytes },
            Some(built_in) if built_in.stored_bytes() == size_bytes => Meaning::BuiltIn(built_in),
            _ => Meaning::Other { size_bytes },
        }
    }

    /// It is never 0.
    #[inline]
    pub fn size_bytes(self) -> Option<usize> {
        match self {
            Meaning::Unknown => None,
            Meaning::BuiltIn(built_in) => Some(built_in.stored_bytes()),
            Meaning::Integer { size_bytes } | Meaning::Other { size_bytes } => {
                Some(size_bytes).filter(|&size| size > 0)
            }
        }
    }
}
