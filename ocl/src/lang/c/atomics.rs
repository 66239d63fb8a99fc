//! Atomic operations.

use super::Writer;
use crate::internal::Scalar;
use crate::lang::ir::{AtomicOp, Space, Type};

const LONG_ATOMICS: &str = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";

impl Writer<'_> {
    /// The function that takes a pointer and the operands, and returns the old value.
    pub(super) fn atomic(&mut self, op: AtomicOp, ty: &Type, space: Space) -> String {
        let (t, bits, is_long) =
            (self.type_name(ty), self.type_name(&ty.unsigned()), ty.bits() == 64);
        let (prefix, space) = (if is_long { "atom" } else { "atomic" }, space.c_name());
        if is_long && !self.declarations.contains(LONG_ATOMICS) {
            self.declarations += LONG_ATOMICS;
        }
        let as_bits = format!("(volatile {space} {bits} *)p");
        let until_unchanged = |new: &str| {
            format!(
                "{bits} old = *{as_bits};\n\
                 for (;;) {{\n    \
                     const {t} a = as_{t}(old);\n    \
                     const {bits} seen = {prefix}_cmpxchg({as_bits}, old, as_{bits}({new}));\n    \
                     if (seen == old) return a;\n    \
                     old = seen;\n\
                 }}"
            )
        };
        let (verb, new) = match op {
            AtomicOp::Load => ("load", ""),
            AtomicOp::Swap => ("xchg", ""),
            AtomicOp::CompareAndSwap => return format!("{prefix}_cmpxchg"),
            AtomicOp::Add => ("add", "a + b"),
            AtomicOp::Min => ("min", "min(a, b)"),
            AtomicOp::Max => ("max", "max(a, b)"),
            AtomicOp::And => ("and", "a & b"),
            AtomicOp::Or => ("or", "a | b"),
            AtomicOp::Xor => ("xor", "a ^ b"),
        };
        let body = match op {
            // OpenCL 1.2 has no atomic load. No device splits an aligned word.
            AtomicOp::Load if !is_long => "return *p;".into(),
            AtomicOp::Load => format!("return as_{t}(atom_add({as_bits}, 0UL));"),
            AtomicOp::Swap => format!("return as_{t}({prefix}_xchg({as_bits}, as_{bits}(b)));"),
            AtomicOp::Add if ty.is_float() => native_addition(ty, space) + &until_unchanged(new),
            // The other operations on 64 bits would need a second extension.
            _ if is_long && op != AtomicOp::Add => until_unchanged(new),
            _ => return format!("{prefix}_{verb}"),
        };
        let operand = if op == AtomicOp::Load { String::new() } else { format!(", const {t} b") };
        let parameters = format!("volatile {space} {t} *p{operand}");
        self.helper(format!("{verb}_{space}_{t}"), &t, &parameters, &body)
    }
}

/// NVIDIA's own instruction, for a program that defines `PTX`. It flushes subnormal `float`s to
/// zero, which can't matter beside a larger term.
fn native_addition(ty: &Type, space: &str) -> String {
    let (t, suffix, register, condition) = match ty.scalar() {
        _ if space != "global" => return String::new(),
        Some(Scalar::Float) => ("float", "f32", 'f', "fabs(b) >= 0x1p-100f"),
        _ => ("double", "f64", 'd', "true"),
    };
    format!(
        "#ifdef PTX\n\
         if ({condition}) {{\n    \
             {t} a;\n    \
             __asm__ volatile(\"atom.global.add.{suffix} %0, [%1], %2;\" : \"={register}\"(a) : \"l\"(p), \"{register}\"(b) : \"memory\");\n    \
             return a;\n\
         }}\n\
         #endif\n"
    )
}
