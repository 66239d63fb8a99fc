//! Whether a kernel would read an argument as what it is in Rust.
//!
//! A driver checks little more than a value's size, and nothing of a buffer's elements. The manual's
//! page on builders lists the rules of this file.

use super::Kernel;
use super::arg::Element;
use super::param::{KernelParam, Kind};
use crate::api::program::types::meaning_of;
use crate::error::Result;
use crate::handle::Meaning;
use crate::prm::{PrmType, Scalar};

/// The integers that are as wide as a device's addresses.
const ADDRESS_TYPES: [&str; 4] = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"];

impl KernelParam {
    /// The name of the type that it is or points to, without the `atomic_` of a built-in one.
    pub(super) fn element_name(&self) -> &str {
        let name = self.type_name.trim();
        let name = name.strip_suffix('*').unwrap_or(name).trim_end();
        match name.strip_prefix("atomic_") {
            Some("flag") => "int",
            Some(plain) if parse_type(plain).is_some() || ADDRESS_TYPES.contains(&plain) => plain,
            _ => name,
        }
    }

    /// The scalar or vector that it is or points to, if its type names one.
    pub(super) fn built_in_type(&self) -> Option<PrmType> {
        parse_type(self.element_name())
    }

    /// How to spell the type that it is or points to, if only the compiler knows what that is.
    pub(crate) fn name_for_compiler(&self) -> Option<String> {
        let name = self.element_name();
        let is_named = self.built_in_type().is_none()
            && !["bool", "void"].contains(&name)
            && !ADDRESS_TYPES.contains(&name)
            && name.chars().all(|c| c.is_alphanumeric() || "_$ ".contains(c));
        match self.kind() {
            _ if !is_named => None,
            // A pointer without a star is a typedef of one.
            Kind::Pointer | Kind::Local if !self.type_name.contains('*') => {
                Some(format!("__typeof__(*({name})0)"))
            }
            Kind::Value | Kind::Pointer | Kind::Local | Kind::Pipe => Some(name.to_owned()),
            _ => None,
        }
    }
}

/// A built-in scalar or vector type, by its whole name.
fn parse_type(name: &str) -> Option<PrmType> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lanes = match &name[stem.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    let scalar = *Scalar::ALL.iter().find(|scalar| scalar.c_name() == stem)?;
    Some(PrmType { scalar, lanes })
}

impl Kernel {
    /// What a parameter is or points to. This may run the compiler.
    #[cold]
    pub(super) fn meaning(&self, index: u32) -> Result<Meaning> {
        let Some(param) = self.params()?.and_then(|params| params.get(index as usize)) else {
            return Ok(Meaning::Unknown);
        };
        if let Some(name) = param.name_for_compiler() {
            return meaning_of(&self.signature()?.program, self, &name);
        }
        Ok(match param.element_name() {
            "bool" => Meaning::Integer { size_bytes: 1 },
            name if ADDRESS_TYPES.contains(&name) => match self.devices()?.first() {
                Some(device) => {
                    Meaning::Integer { size_bytes: device.address_bits()? as usize / 8 }
                }
                None => Meaning::Unknown,
            },
            _ => param.built_in_type().map_or(Meaning::Unknown, Meaning::BuiltIn),
        })
    }

    /// What to add to the description of an argument that doesn't [fit](Element::fits).
    #[cold]
    pub(super) fn why_not(&self, index: u32, given: &Element, wanted: Meaning) -> String {
        let param = self.params().ok().flatten().and_then(|params| params.get(index as usize));
        let Some((param, size)) = param.zip(wanted.size_bytes()) else { return String::new() };
        let (name, kind) = (param.element_name(), param.kind());
        let is_pointer_typedef = param.name_for_compiler().is_some_and(|it| it != name);
        let subject = match is_pointer_typedef {
            true => format!("what a `{name}` points to"),
            false => format!("a `{name}`"),
        };
        let which = if kind == Kind::Value { "which has" } else { "whose elements have" };
        let mut why = match wanted {
            Meaning::BuiltIn(wanted) if param.built_in_type().is_none() => {
                format!(", since {subject} is a `{wanted}`")
            }
            _ if size == given.size_bytes => String::new(),
            _ => format!(", {which} {} bytes, but {subject} has {size}", given.size_bytes),
        };
        if kind == Kind::Pointer {
            why += ". If the kernel is meant to read those bytes so, pass a buffer's `view_as`";
        }
        why
    }
}

impl Element {
    /// Whether a parameter of this kind can take a value of the type, or memory of it.
    #[inline]
    pub fn fits(&self, kind: Kind, wanted: Meaning) -> bool {
        let Some(size) = wanted.size_bytes() else { return true };
        match (kind, self.cl_type, wanted) {
            (Kind::Pointer | Kind::Local, ..) => self.feeds(kind, wanted, size),
            // PoCL takes 12 bytes for a `float3`, of which the kernel reads 16.
            _ if self.size_bytes != size => false,
            (_, Some(given), Meaning::BuiltIn(wanted)) => same_scalar(given.scalar, wanted.scalar),
            _ => true,
        }
    }

    fn feeds(&self, kind: Kind, wanted: Meaning, size: usize) -> bool {
        use Scalar::{Char, Uchar, Uint, Ulong, Ushort};
        // Bytes can be anything, and anything can be bytes.
        let is_byte = |it| matches!(it, PrmType { scalar: Char | Uchar, lanes: 1 });
        if self.cl_type.is_some_and(is_byte)
            || matches!(wanted, Meaning::BuiltIn(it) if is_byte(it))
        {
            return true;
        }
        // Either may be a whole number of the other, as with `float` and `float4`.
        let tiles = self.size_bytes % size == 0 || size % self.size_bytes.max(1) == 0;
        let Some(PrmType { scalar: given, lanes }) = self.cl_type else {
            return match wanted {
                Meaning::Other { .. } => {
                    self.size_bytes == size || self.unit_bytes == size && tiles
                }
                _ => tiles,
            };
        };
        let width = given.size_bytes();
        let has_gap = lanes == 3 && self.size_bytes == 4 * width;
        tiles
            && match wanted {
                _ if width == 1 => true,
                // A vector of three ends in a gap, where other numbers go on.
                Meaning::BuiltIn(wanted)
                    if has_gap != (wanted.lanes == 3) && self.size_bytes != size =>
                {
                    false
                }
                // Local memory has no contents that could be misread.
                Meaning::BuiltIn(wanted) if kind == Kind::Local => {
                    width == wanted.scalar.size_bytes()
                }
                Meaning::BuiltIn(wanted) => {
                    let is_taken_apart = matches!(
                        (given, wanted.scalar),
                        (Ulong, Uint) | (Ulong | Uint, Ushort) | (Ulong | Uint | Ushort, Uchar)
                    );
                    same_scalar(given, wanted.scalar) || is_taken_apart && !self.is_address_wide
                }
                Meaning::Integer { .. } => given.is_integer() && width == size,
                _ => size % width == 0,
            }
    }
}

/// The type that a kernel declares for it.
#[inline]
fn in_c(given: Scalar) -> Scalar {
    if given == Scalar::Bfloat { Scalar::Ushort } else { given }
}

/// Integers of one width pass for each other, and a `half` is commonly held in 16-bit ones.
#[inline]
fn same_scalar(given: Scalar, wanted: Scalar) -> bool {
    in_c(given) == wanted
        || (given.is_integer() && (wanted.is_integer() || wanted == Scalar::Half))
            && given.size_bytes() == wanted.size_bytes()
}

/// If one of the two is a signed integer and the other unsigned, how many lanes the kernel reads.
/// Otherwise 0.
#[inline]
pub(super) fn lanes_of_other_sign(given: Option<PrmType>, wanted: Meaning) -> usize {
    match (given, wanted) {
        (Some(given), Meaning::BuiltIn(wanted))
            if wanted.scalar.is_integer() && in_c(given.scalar) != wanted.scalar =>
        {
            wanted.lanes
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_type_names_are_resolved() {
        assert_eq!(parse_type("uint8"), Some(PrmType { scalar: Scalar::Uint, lanes: 8 }));
        assert_eq!(parse_type("double"), Some(PrmType { scalar: Scalar::Double, lanes: 1 }));
        for name in ["uint8_t", "uint32", "Point", "float1", "myfloat", "struct int", "int*", ""] {
            assert_eq!(parse_type(name), None, "{name}");
        }
    }
}
