//! The check before every optional call.
//!
//! A symbol in the OpenCL library proves nothing: the loader jumps through null slots, and some
//! drivers exit on a call they lack. So every optional call passes a [`Gate`] first.

use super::{Abilities, PlatformId, Quirks};
use crate::error::{Error, Result};
use crate::sys::MapToVec;
use crate::tables::{Capability, Need, Row};

/// An object whose platform or devices decide which calls may be made on it.
pub(crate) trait Gate {
    /// Runs `with` on the object's devices (at least one), or on its platform.
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R>;

    /// Whether any of the object's devices meets any of the needs. No needs are always met.
    #[inline]
    fn meets(&self, any_of: &[Need]) -> Result<bool> {
        if any_of.is_empty() {
            return Ok(true);
        }
        self.abilities(|abilities| {
            for one in abilities {
                for &need in any_of {
                    if one.meets(need)? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    /// As [`meets`](Gate::meets), with an error that says what `what` needs.
    #[inline]
    fn require(&self, what: &'static str, any_of: &[Need]) -> Result<()> {
        if self.meets(any_of)? {
            return Ok(());
        }
        self.abilities(|abilities| Err(lacking(what, any_of, abilities[0])))
    }

    fn require_capability(&self, what: &'static str, capability: Capability) -> Result<()> {
        self.require(what, &[Need::Capability(capability)])
    }

    #[inline]
    fn platform_id(&self) -> Result<PlatformId> {
        self.abilities(|abilities| Ok(abilities[0].platform))
    }

    fn quirks(&self) -> Result<Quirks> {
        self.abilities(|abilities| Ok(abilities[0].quirks))
    }

    /// A driver takes another driver's object for one of its own, and follows its pointers.
    #[inline]
    fn ensure_same_platform(&self, call: &'static str, other: &impl Gate) -> Result<()> {
        let (ours, theirs) = (self.platform_id()?, other.platform_id()?);
        if ours == theirs { Ok(()) } else { Err(mixed_platforms(call, [ours, theirs])) }
    }
}

#[cold]
fn mixed_platforms(call: &str, platforms: [PlatformId; 2]) -> Error {
    let [ours, theirs] = platforms.map(|platform| platform.label());
    Error::invalid(
        call,
        format_args!("objects of the platforms `{ours}` and `{theirs}` can't be mixed"),
    )
}

#[cold]
fn lacking(what: &str, any_of: &[Need], one: &Abilities) -> Error {
    let needs = any_of.map_to_vec(Need::to_string);
    Error::unsupported(what, format_args!("{}, which {one} doesn't have", needs.join(" or ")))
}

impl Row {
    /// Fails, naming what is needed, unless `object` has it.
    pub(crate) fn require(&self, object: &impl Gate) -> Result<()> {
        if self.needs.is_empty() || self.unchecked {
            return Ok(());
        }
        object.require(self.c_name, self.needs)
    }
}
