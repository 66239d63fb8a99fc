//! Warns of memory whose elements can't be those that the parameter's type names.
//!
//! Such an argument is accepted, since a program may mean it. But most often a kernel then reads
//! the wrong bytes, and past the end.

use super::Kernel;
use super::arg::ArgVal;
use super::param::{Kind, stored_bytes};
use crate::sys::{Level, Topic};

/// The integers that are as wide as a device's addresses.
const ADDRESS_TYPES: [&str; 4] = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"];

impl Kernel {
    #[cold]
    pub(super) fn warn_if_suspect(&self, index: u32, arg: &ArgVal<'_>) {
        if !Topic::Args.wants(Level::Warn) {
            return;
        }
        let param = self.params().ok().flatten().and_then(|params| params.get(index as usize));
        let (Some(param), Some(element)) = (param, arg.element) else { return };
        if !matches!(param.kind(), Kind::Pointer(_) | Kind::Local) {
            return;
        }
        let name = param.type_name.trim().trim_end_matches('*').trim_end();
        let given = element.size_bytes;
        // An array or vector of the parameter's type is as good as that type.
        let lane = element.cl_type.map_or(given, |its| its.scalar.size_bytes());
        let (wanted, is_suspect) = match (name, param.built_in_type().map(stored_bytes)) {
            // Either may be a whole number of the other, as with `float` and `float4`.
            (_, Some(wanted)) => (wanted, given % wanted != 0 && wanted % given != 0),
            ("bool", _) => (1, element.cl_type.is_some() && lane != 1),
            _ if ADDRESS_TYPES.contains(&name) && element.cl_type.is_some() && lane != 1 => {
                let devices = self.devices().unwrap_or_default();
                let bits = devices.first().and_then(|device| device.address_bits().ok());
                let wanted = bits.map_or(lane, |bits| bits as usize / 8);
                (wanted, lane != wanted)
            }
            _ => return,
        };
        if is_suspect {
            let place = self.describe(index);
            let sizes = format!("whose elements have {given} bytes, but a `{name}` has {wanted}");
            Topic::Args.log_once(Level::Warn, format_args!("{place} was given {arg}, {sizes}"));
        }
    }
}
