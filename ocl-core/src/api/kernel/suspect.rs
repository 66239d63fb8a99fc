//! Tells whether an argument can be what its parameter's type says.
//!
//! One that can't is accepted with a warning, since a program may mean it. But most often a kernel
//! then reads the wrong bytes, and past the end. So under `OCL_CHECK` it is an error.

use super::Kernel;
use super::arg::{ArgVal, Element};
use super::param::{KernelParam, Kind, may_feed, same_value, stored_bytes};
use crate::prm::PrmType;
use crate::sys::{Level, Topic};

/// The integers that are as wide as a device's addresses.
const ADDRESS_TYPES: [&str; 4] = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"];

/// What a type's name stands for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    BuiltIn(PrmType),
    /// An integer whose size is the device's choice.
    Integer {
        size_bytes: usize,
    },
    /// A struct, as a rule.
    Other {
        size_bytes: usize,
    },
}

impl KernelParam {
    /// The name of the type that it is or points to.
    pub(super) fn element_name(&self) -> &str {
        self.type_name.trim().trim_end_matches('*').trim_end()
    }

    /// Whether only the compiler knows what that name means.
    pub(super) fn needs_compiler(&self) -> bool {
        let (name, stars) = (self.element_name(), self.type_name.matches('*').count());
        // A pointer without a star is a typedef of one.
        stars == usize::from(self.kind() != Kind::Value(None))
            && self.built_in_type().is_none()
            && !["bool", "void"].contains(&name)
            && !ADDRESS_TYPES.contains(&name)
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_ ".contains(&byte))
    }

    /// How a value of `given`, or memory of it, differs from a type of this meaning.
    pub(super) fn misfit(&self, given: &Element, meaning: Meaning) -> Option<String> {
        let (size, is_value) = (given.size_bytes, matches!(self.kind(), Kind::Value(_)));
        let lane = given.cl_type.map(|its| its.scalar.size_bytes());
        let wanted = match meaning {
            Meaning::BuiltIn(wanted) => stored_bytes(wanted),
            Meaning::Integer { size_bytes } | Meaning::Other { size_bytes } => size_bytes,
        };
        if size == 0 || wanted == 0 {
            return None;
        }
        // Either may be a whole number of the other, as with `float` and `float4`.
        let tiles = size % wanted == 0 || wanted % size == 0;
        let has_the_size = match meaning {
            _ if is_value => size == wanted,
            Meaning::BuiltIn(_) => tiles,
            Meaning::Integer { .. } => lane.is_none_or(|lane| lane == 1 || lane == wanted),
            Meaning::Other { .. } => match lane {
                Some(lane) => tiles && wanted % lane == 0,
                None => size == wanted || tiles && (given.rust_name)().starts_with('['),
            },
        };
        let name = self.element_name();
        if !has_the_size {
            let which = if is_value { "which has" } else { "whose elements have" };
            return Some(format!("{which} {size} bytes, but a `{name}` has {wanted}"));
        }
        let (Some(given), Meaning::BuiltIn(wanted)) = (given.cl_type, meaning) else { return None };
        let is_same =
            if is_value { same_value(given, wanted) } else { may_feed(Some(given), Some(wanted)) };
        // Local memory has no contents that could be misread.
        (!is_same && self.kind() != Kind::Local).then(|| format!("but a `{name}` is a `{wanted}`"))
    }
}

impl Kernel {
    /// What a parameter's type is, if its name tells.
    pub(crate) fn meaning_by_name(&self, index: u32) -> Option<Meaning> {
        let param = self.params().ok()??.get(index as usize)?;
        match param.element_name() {
            "bool" => Some(Meaning::Integer { size_bytes: 1 }),
            name if ADDRESS_TYPES.contains(&name) => {
                let bits = self.devices().ok()?.first()?.address_bits().ok()?;
                Some(Meaning::Integer { size_bytes: bits as usize / 8 })
            }
            _ => param.built_in_type().map(Meaning::BuiltIn),
        }
    }

    #[cold]
    pub(super) fn warn_if_suspect(&self, index: u32, arg: &ArgVal<'_>) {
        let misfit = || {
            let param = self.params().ok()??.get(index as usize)?;
            param.misfit(arg.element?, self.meaning_by_name(index)?)
        };
        if let Some(misfit) = Topic::Args.wants(Level::Warn).then(misfit).flatten() {
            let place = self.describe(index);
            Topic::Args.log_once(Level::Warn, format_args!("{place} was given {arg}, {misfit}"));
        }
    }
}
