//! The operations, with Rust's meaning. None is undefined in C, whatever its operands.

use super::values::{bare, literal};
use super::{Writer, scalar_name};
use crate::internal::Scalar;
use crate::lang::ir::{Expr, ExprKind, Op, Type};

fn name(ty: &Type) -> &'static str {
    ty.scalar().map_or("bool", scalar_name)
}

/// An unsigned type that C doesn't promote, so that overflow is defined in it.
fn wide(ty: &Type) -> &'static str {
    if ty.bits() == 64 { "ulong" } else { "uint" }
}

fn call(function: &str, arguments: &[String]) -> String {
    format!("{function}({})", Vec::from_iter(arguments.iter().map(|text| bare(text))).join(", "))
}

/// `text` is in brackets, and has the type that C promotes `ty` to.
fn demoted(ty: &Type, text: String) -> String {
    if ty.bits() < 32 && *ty != Type::Bool { format!("({}){text}", name(ty)) } else { text }
}

/// `before`, the operand and `after`, computed without overflow.
fn wrapping(ty: &Type, before: &str, a: &str, after: &str) -> String {
    match name(ty) == wide(ty) || ty.is_float() {
        true => format!("({before}{a}{after})"),
        false => cut(ty, &format!("{before}({}){a}{after}", wide(ty))),
    }
}

/// The low bits of a wider result. A compiler can make a negation of much other arithmetic, and NVIDIA's
/// negates wrongly in 16 bits.
fn cut(ty: &Type, text: &str) -> String {
    format!("({}){}({text})", name(ty), if ty.bits() == 16 { "IN_32_BITS" } else { "" })
}

fn is_narrow_and_signed(ty: &Type) -> bool {
    ty.is_signed() && ty.bits() < 32
}

impl Writer<'_> {
    /// `texts` has the C of the operands, and each appears once in the result.
    pub(super) fn operator(
        &mut self,
        op: Op,
        operands: &[Expr],
        texts: &[String],
        result: &Type,
    ) -> String {
        let (ty, a, b) = (&operands[0].ty, &texts[0], &texts[texts.len() - 1]);
        let t = name(ty);
        let infix = |sign: &str| format!("({a} {sign} {b})");
        match op {
            // C converts `b` to the type of `a`.
            Op::Add => wrapping(ty, "", a, &format!(" + {b}")),
            Op::Sub => wrapping(ty, "", a, &format!(" - {b}")),
            Op::Mul => wrapping(ty, "", a, &format!(" * {b}")),
            Op::MulHigh => call("mul_hi", texts),
            Op::SaturatingAdd | Op::SaturatingSub => self.saturating(op, ty, texts),
            Op::RotateLeft => call("rotate", texts),
            Op::CountOnes => call("popcount", texts),
            Op::LeadingZeros => call("clz", texts),
            Op::Reinterpret(to) => call(&format!("as_{}", scalar_name(to)), texts),
            Op::Neg => wrapping(ty, "-", a, ""),
            Op::Div if ty.is_float() => infix("/"),
            Op::Rem if ty.is_float() => call("fmod", texts),
            Op::Div | Op::Rem => self.division(op, &operands[1], texts),
            Op::Abs if ty.is_float() => call("fabs", texts),
            Op::Abs if ty.is_signed() => {
                let body = format!("return max(a, {});", wrapping(ty, "-", "a", ""));
                call(&self.helper(format!("abs_{t}"), t, &format!("{t} a"), &body), texts)
            }
            Op::Abs => a.clone(),
            Op::Min => call(if ty.is_float() { "fmin" } else { "min" }, texts),
            Op::Max => call(if ty.is_float() { "fmax" } else { "max" }, texts),
            Op::Not if *ty == Type::Bool => format!("(!{a})"),
            Op::Not => demoted(ty, format!("(~{a})")),
            Op::And => demoted(ty, infix("&")),
            Op::Or => demoted(ty, infix("|")),
            Op::Xor => demoted(ty, infix("^")),
            Op::Shl | Op::Shr => {
                let mask = u64::from(ty.bits() - 1);
                let count = match operands[1].kind {
                    ExprKind::Bits(count) => (count & mask).to_string(),
                    _ => format!("((uint){b} & {mask})"),
                };
                match op {
                    Op::Shl => wrapping(ty, "", a, &format!(" << {count}")),
                    _ => demoted(ty, format!("({a} >> {count})")),
                }
            }
            Op::Lt => infix("<"),
            Op::Le => infix("<="),
            Op::Gt => infix(">"),
            Op::Ge => infix(">="),
            Op::Eq => infix("=="),
            Op::Ne => infix("!="),
            // C would widen both, which `widened` explains.
            Op::Select if is_narrow_and_signed(result) => {
                let bits = name(&result.unsigned());
                demoted(result, format!("({a} ? ({bits}){} : ({bits}){b})", texts[1]))
            }
            Op::Select => demoted(result, format!("({a} ? {} : {b})", texts[1])),
            Op::Cast(to) => self.cast(ty, to, texts),
            Op::Math(function) => call(function.c_name(), texts),
            Op::IsNan => call("isnan", texts),
            Op::IsInfinite => call("isinf", texts),
            Op::IsFinite => call("isfinite", texts),
        }
    }

    /// Mesa's `add_sat` and `sub_sat` are right only for `uint` and `ulong`.
    fn saturating(&mut self, op: Op, ty: &Type, texts: &[String]) -> String {
        let (t, [least, greatest]) = (name(ty), ty.range());
        let (verb, sign, agreement) = match op {
            Op::SaturatingAdd => ("add", '+', "~(a ^ b)"),
            _ => ("sub", '-', "(a ^ b)"),
        };
        let body = if ty.bits() < 32 {
            let [a, b] = ["a", "b"].map(|operand| self.cast(ty, Scalar::Int, &[operand.into()]));
            format!("return min(max({a} {sign} {b}, {least}), {greatest});")
        } else if ty.is_signed() {
            let (bits, last) = (wide(ty), ty.bits() - 1);
            format!(
                "const {t} wrapped = ({bits})a {sign} b;\n\
                 return ({agreement} & (a ^ wrapped)) < 0 ? (a >> {last}) ^ {greatest} : wrapped;"
            )
        } else {
            return call(&format!("{verb}_sat"), texts);
        };
        call(
            &self.helper(format!("saturating_{verb}_{t}"), t, &format!("{t} a, {t} b"), &body),
            texts,
        )
    }

    /// A signed integer as a wider one. Mesa's CPU driver crashes on a choice between a constant and a
    /// plainly widened `char` or `short`, and version 22 compares a widened `int` with a constant
    /// wrongly. Other compilers turn this into the plain conversion.
    fn widened(&mut self, from: &Type, to: &str, texts: &[String]) -> String {
        let (t, bits, sign) = (name(from), name(&from.unsigned()), 1u32 << (from.bits() - 1));
        let body = format!("return (({to})({bits})a ^ {sign}) - {sign};");
        call(&self.helper(format!("{t}_to_{to}"), to, &format!("const {t} a"), &body), texts)
    }

    /// Dividing by 0, or the lowest integer by -1, traps on a CPU, so neither reaches the divider.
    fn division(&mut self, op: Op, divisor: &Expr, texts: &[String]) -> String {
        let (ty, t) = (&divisor.ty, name(&divisor.ty));
        let (verb, sign) = if op == Op::Div { ("div", "/") } else { ("rem", "%") };
        if matches!(divisor.kind, ExprKind::Bits(bits) if ty.integer(bits) > 0) {
            return demoted(ty, format!("({} {sign} {})", texts[0], texts[1]));
        }
        let traps = if ty.is_signed() { "b == 0 || b == -1" } else { "b == 0" };
        let mut value = format!("a {sign} ({traps} ? ({t})1 : b)");
        if ty.bits() < 32 {
            // C divides these as `int`s, where every quotient fits. Mesa crashes on the choice above.
            value = cut(ty, &format!("a {sign} (b | (b == 0))"));
        } else if op == Op::Div && ty.is_signed() {
            value = format!("b == -1 ? {} : {value}", wrapping(ty, "-", "a", ""));
        }
        let (parameters, body) = (format!("{t} a, {t} b"), format!("return {value};"));
        call(&self.helper(format!("{verb}_{t}"), t, &parameters, &body), texts)
    }

    fn cast(&mut self, from: &Type, to: Scalar, texts: &[String]) -> String {
        let (f, t) = (name(from), scalar_name(to));
        // These two conversions of a `half` need no extension.
        let body = match to {
            _ if *from == Type::Number(Scalar::Half) => {
                "return vload_half(0, (const half *)&a);".into()
            }
            _ if *from == Type::Number(Scalar::Bfloat) => "return as_float((uint)a << 16);".into(),
            Scalar::Half | Scalar::Bfloat => {
                // Some drivers narrow a double to a float first, which would round twice. A float
                // that is rounded to an odd last bit keeps what the second rounding needs.
                let narrow = match from.bits() {
                    64 => {
                        "const float near = (float)a;\n\
                         const uint cut = as_uint(near) - (fabs((double)near) > fabs(a));\n\
                         const float single = as_float(cut | ((double)near != a));\n"
                    }
                    _ => "const float single = a;\n",
                };
                let round = match to {
                    Scalar::Half => {
                        "ushort bits;\nvstore_half_rte(single, 0, (half *)&bits);\nreturn bits;"
                    }
                    // To the nearest, and a tie to the even one. The carry would make some NaNs infinite.
                    _ => {
                        "const uint bits = as_uint(single), is_nan = (bits << 1) > 0xff000000u;\n\
                         return (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;"
                    }
                };
                format!("{narrow}{round}")
            }
            _ if from.is_float() && to.is_integer() => saturation(from, &Type::Number(to)),
            Scalar::Long | Scalar::Ulong if from.is_signed() && from.bits() < 64 => {
                return format!("({t}){}", self.widened(from, "long", texts));
            }
            _ if is_narrow_and_signed(from) && 8 * to.size_bytes() > from.bits() as usize => {
                return format!("({t}){}", self.widened(from, "int", texts));
            }
            _ => return format!("({t}){}", texts[0]),
        };
        let word = |ty: Scalar| if ty == Scalar::Bfloat { "bfloat" } else { ty.c_name() };
        let helper = format!("{}_to_{}", from.scalar().map_or(f, word), word(to));
        call(&self.helper(helper, t, &format!("const {f} a"), &body), texts)
    }
}

/// The body of a function that casts the float `a` to an integer.
fn saturation(from: &Type, to: &Type) -> String {
    let constant = |ty: &Type, value: i128| match Expr::number(ty, value).kind {
        ExprKind::Bits(bits) => literal(ty, bits),
        _ => unreachable!("a number is its bits"),
    };
    let (t, [least, greatest]) = (name(to), to.range());
    let [low, high] = [least, greatest].map(|end| constant(from, end));
    if to.bits() < 32 {
        // llvmpipe crashes on a float that goes straight to a narrow integer.
        return format!("return ({t})(int)(a != a ? 0 : fmin(fmax(a, {low}), {high}));");
    }
    let [least, greatest] = [least, greatest].map(|end| constant(to, end));
    format!("return a != a ? 0 : a >= {high} ? {greatest} : a <= {low} ? {least} : ({t})a;")
}
