//! Lets the equal scalars of a large expression be one argument.
//!
//! Which scalars are equal is then part of the program. So that a loop over changing values doesn't
//! build one program after another, two scalars that have ever differed stay apart.

use std::collections::HashMap;
use std::sync::Mutex;

use super::formula::{Formula, Kind, Term};
use crate::exec::Value;
use crate::internal::{Scalar, lock};

/// So many scalars fit among a kernel's arguments on any device, beside a few buffers.
pub(super) const MAX_ARGUMENTS: usize = 108;
/// How many large expressions are remembered.
const MAX_KNOWN: usize = 256;

/// The terms of large expressions, each with the argument that its scalars were last given. The one
/// that was used last comes last.
static KNOWN: Mutex<Vec<(Vec<Term>, Vec<u32>)>> = Mutex::new(Vec::new());

/// Takes a formula that has an argument for each of the values, and returns its new arguments.
pub(super) fn merge(formula: &mut Formula, values: &[Value]) -> Vec<Value> {
    let mut known = lock(&KNOWN);
    let (terms, mut slots) = match known.iter().rposition(|(terms, _)| *terms == formula.terms) {
        Some(at) => known.remove(at),
        None => (formula.terms.clone(), vec![0; values.len()]),
    };
    let (mut arguments, mut new_slots) = (Vec::new(), HashMap::new());
    let types = std::mem::take(&mut formula.scalars);
    for term in &mut formula.terms {
        let Kind::Scalar(at) = &mut term.kind else { continue };
        let (slot, value, ty) =
            (&mut slots[*at as usize], values[*at as usize], types[*at as usize]);
        *slot = *new_slots.entry((*slot, ty, bits(value))).or_insert_with(|| {
            arguments.push(value);
            formula.scalars.push(ty);
            arguments.len() as u32 - 1
        });
        *at = *slot;
    }
    known.push((terms, slots));
    if known.len() > MAX_KNOWN {
        known.remove(0);
    }
    arguments
}

/// The value in the low bits. Those above are copies of its sign, or 0.
pub(super) fn bits(value: Value) -> u64 {
    match value {
        Value::Char(value) => value as u64,
        Value::Uchar(value) => value.into(),
        Value::Short(value) => value as u64,
        Value::Ushort(value) => value.into(),
        Value::Int(value) => value as u64,
        Value::Uint(value) => value.into(),
        Value::Long(value) => value as u64,
        Value::Ulong(value) => value,
        Value::Float(value) => value.to_bits().into(),
        Value::Double(value) => value.to_bits(),
    }
}

/// The inverse of [`bits`].
pub(super) fn with_bits(ty: Scalar, bits: u64) -> Value {
    match ty {
        Scalar::Char => Value::Char(bits as i8),
        Scalar::Uchar => Value::Uchar(bits as u8),
        Scalar::Short => Value::Short(bits as i16),
        Scalar::Ushort | Scalar::Half | Scalar::Bfloat => Value::Ushort(bits as u16),
        Scalar::Int => Value::Int(bits as i32),
        Scalar::Uint => Value::Uint(bits as u32),
        Scalar::Long => Value::Long(bits as i64),
        Scalar::Ulong => Value::Ulong(bits),
        Scalar::Float => Value::Float(f32::from_bits(bits as u32)),
        Scalar::Double => Value::Double(f64::from_bits(bits)),
    }
}

/// The values as the fields of a struct.
pub(super) fn to_bytes(formula: &Formula, values: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (ty, &value) in formula.scalars.iter().zip(values) {
        let (size, all) = (ty.size_bytes(), bits(value).to_ne_bytes());
        bytes.resize(bytes.len().next_multiple_of(size), 0);
        bytes.extend(if cfg!(target_endian = "big") { &all[8 - size..] } else { &all[..size] });
    }
    bytes
}
