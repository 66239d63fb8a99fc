//! The methods that are built in.

use std::f64::consts::PI;

use super::values::converted;
use super::{Builder, Lowered, refused};
use crate::internal::Scalar;
use crate::lang::describe::syntax::{Line, Node};
use crate::lang::ir::*;

fn select(condition: Expr, yes: Expr, no: Expr) -> Expr {
    Expr::apply(Op::Select, [condition, yes, no])
}

fn reinterpreted(value: Expr, ty: &Type) -> Expr {
    Expr::apply(Op::Reinterpret(ty.scalar().unwrap_or(Scalar::Uint)), [value])
}

/// The one operation that a method is.
fn as_op(name: &str) -> Option<Op> {
    Some(match name {
        "min" => Op::Min,
        "max" => Op::Max,
        "abs" | "wrapping_abs" => Op::Abs,
        "wrapping_add" => Op::Add,
        "wrapping_sub" => Op::Sub,
        "wrapping_mul" => Op::Mul,
        "wrapping_neg" => Op::Neg,
        "wrapping_shl" => Op::Shl,
        "wrapping_shr" => Op::Shr,
        "saturating_add" => Op::SaturatingAdd,
        "saturating_sub" => Op::SaturatingSub,
        "is_nan" => Op::IsNan,
        "is_infinite" => Op::IsInfinite,
        "is_finite" => Op::IsFinite,
        _ => Op::Math(Math::named(name)?),
    })
}

fn as_atomic_op(name: &str) -> Option<AtomicOp> {
    Some(match name {
        "load" => AtomicOp::Load,
        "store" | "swap" => AtomicOp::Swap,
        "compare_and_swap" => AtomicOp::CompareAndSwap,
        "fetch_add" | "fetch_sub" => AtomicOp::Add,
        "fetch_min" => AtomicOp::Min,
        "fetch_max" => AtomicOp::Max,
        "fetch_and" => AtomicOp::And,
        "fetch_or" => AtomicOp::Or,
        "fetch_xor" => AtomicOp::Xor,
        _ => return None,
    })
}

impl Builder<'_> {
    pub fn method(
        &mut self,
        name: &str,
        owner: &Type,
        arguments: &[Node],
        line: Line,
    ) -> Lowered<Expr> {
        if let Some(op) = as_atomic_op(name) {
            return self.atomic(name, op, arguments);
        }
        if let "len" | "is_empty" | "shape" = name {
            let shape = self.readable(&arguments[0])?.peeled().shape()?;
            let len = shape[1..]
                .iter()
                .fold(shape[0].clone(), |len, axis| len.with(Op::Mul, axis.clone()));
            return Ok(match name {
                "len" => len,
                "is_empty" => len.with_number(Op::Eq, 0),
                _ => Expr::array(shape),
            });
        }
        let operands = self.numbers(arguments)?;
        if let Some(op) = as_op(name) {
            return Ok(Expr::apply(op, operands));
        }
        if let ("from" | "from_number", [value]) = (name, &operands[..]) {
            return Ok(converted(value.clone(), owner));
        }
        let operands = Vec::from_iter(operands.into_iter().map(|operand| self.settle(operand)));
        match (name, &operands[..]) {
            ("clamp", [value, low, high]) => {
                Ok(self.clamp([value, low, high].map(Expr::clone), line))
            }
            _ if owner.is_float() => float_method(name, owner, &operands),
            _ => self.integer_method(name, owner, &operands, line),
        }
    }

    fn atomic(&mut self, name: &str, op: AtomicOp, arguments: &[Node]) -> Lowered<Expr> {
        let place = self.place(&arguments[0])?.peeled();
        let mut operands = self.values(&arguments[1..])?;
        if name == "fetch_sub" {
            operands = vec![Expr::apply(Op::Neg, operands)];
        }
        let old = self.function.add_variable("old", place.ty.clone(), false);
        self.push(Statement::Atomic(op, place.borrow(false), operands, old));
        Ok(if name == "store" { Expr::unit() } else { self.function.load(old) })
    }

    fn clamp(&mut self, [value, low, high]: [Expr; 3], line: Line) -> Expr {
        let is_in_order =
            match (low.as_float(), high.as_float(), low.as_integer(), high.as_integer()) {
                (Some(low), Some(high), ..) => low <= high,
                (.., Some(low), Some(high)) => low <= high,
                _ => false,
            };
        if !is_in_order {
            let is_wrong = low.clone().with(Op::Le, high.clone()).negated();
            let text = &["the limits of `clamp`, ", " and ", ", are not in order"];
            self.fail_if(is_wrong, text, vec![low.clone(), high.clone()], line);
        }
        let capped = select(value.clone().with(Op::Gt, high.clone()), high, value.clone());
        select(value.with(Op::Lt, low.clone()), low, capped)
    }

    /// The operands are settled.
    fn integer_method(
        &mut self,
        name: &str,
        ty: &Type,
        operands: &[Expr],
        line: Line,
    ) -> Lowered<Expr> {
        let (a, b) = (|| operands[0].clone(), || operands[operands.len() - 1].clone());
        let (unsigned, number) = (ty.unsigned(), |value| Expr::number(ty, value));
        let count = |op, of: Expr| Expr::apply(op, [of.cast(&unsigned)]).cast(&Type::U32);
        let rotated =
            |by: Expr| a().cast(&unsigned).with(Op::RotateLeft, by.cast(&unsigned)).cast(ty);
        Ok(match name {
            "signum" => a()
                .with_number(Op::Gt, 0)
                .cast(ty)
                .with(Op::Sub, a().with_number(Op::Lt, 0).cast(ty)),
            "unsigned_abs" => Expr::apply(Op::Abs, [a()]).cast(&unsigned),
            "abs_diff" => {
                a().with(Op::Max, b()).with(Op::Sub, a().with(Op::Min, b())).cast(&unsigned)
            }
            "count_ones" => count(Op::CountOnes, a()),
            "count_zeros" => count(Op::CountOnes, a().negated()),
            "leading_zeros" => count(Op::LeadingZeros, a()),
            "trailing_zeros" => {
                count(Op::CountOnes, a().negated().with(Op::And, a().with_number(Op::Sub, 1)))
            }
            "is_power_of_two" => count(Op::CountOnes, a()).with_number(Op::Eq, 1),
            "rotate_left" => rotated(b()),
            "rotate_right" => rotated(Expr::apply(Op::Neg, [b()])),
            "swap_bytes" => self.reversed(a(), 8),
            "reverse_bits" => self.reversed(a(), 1),
            "wrapping_div" | "wrapping_rem" => {
                let op = if name == "wrapping_div" { Op::Div } else { Op::Rem };
                self.check_divisor(op, operands, line);
                a().with(op, b())
            }
            "div_ceil" => {
                let has_rest = a().with(Op::Rem, b()).with_number(Op::Ne, 0);
                self.operate(Op::Div, operands.to_vec(), line).with(Op::Add, has_rest.cast(ty))
            }
            "rem_euclid" => {
                let rest = self.operate(Op::Rem, operands.to_vec(), line);
                let rest = self.settle(rest);
                let raised = rest.clone().with(Op::Add, Expr::apply(Op::Abs, [b()]));
                select(rest.clone().with_number(Op::Lt, 0), raised, rest)
            }
            "div_euclid" => {
                let is_below = a().with(Op::Rem, b()).with_number(Op::Lt, 0);
                let sign = select(b().with_number(Op::Gt, 0), number(1), number(-1));
                let quotient = self.operate(Op::Div, operands.to_vec(), line);
                quotient.with(Op::Sub, select(is_below, sign, number(0)))
            }
            "pow" | "wrapping_pow" => self.power(a(), b()),
            _ => return refused(format!("a kernel can't call `{name}` here")),
        })
    }

    /// The integer with its pieces of `width` bits in the opposite order.
    fn reversed(&mut self, value: Expr, width: u32) -> Expr {
        let (ty, mut bits) = (value.ty.clone(), value.clone().cast(&value.ty.unsigned()));
        for shift in (width.ilog2()..ty.bits().ilog2()).map(|log| 1 << log) {
            // The low half of each pair of neighbours.
            let (mask, old) = (i128::from(u64::MAX) / ((1 << shift) + 1), self.settle(bits));
            let raised = old.clone().with_number(Op::And, mask).with_number(Op::Shl, shift);
            bits = raised.with(Op::Or, old.with_number(Op::Shr, shift).with_number(Op::And, mask));
        }
        bits.cast(&ty)
    }

    /// By squaring.
    fn power(&mut self, base: Expr, exponent: Expr) -> Expr {
        let one = Expr::number(&base.ty, 1);
        let result = self.declare("power", one.clone(), true);
        let (base, exponent) =
            (self.declare("base", base, true), self.declare("left", exponent, true));
        let (label, load) = (self.new_label(), |var| self.function.load(var));
        let is_odd = load(exponent).with_number(Op::And, 1).with_number(Op::Ne, 0);
        let body = vec![
            Statement::If(
                load(exponent).with_number(Op::Eq, 0),
                vec![Statement::Break(label)],
                Vec::new(),
            ),
            Statement::Assign(
                result.into(),
                load(result).with(Op::Mul, select(is_odd, load(base), one)),
            ),
            Statement::Assign(base.into(), load(base).with(Op::Mul, load(base))),
            Statement::Assign(exponent.into(), load(exponent).with_number(Op::Shr, 1)),
        ];
        self.push(Statement::Loop(label, body));
        self.function.load(result)
    }
}

/// The operands are settled.
fn float_method(name: &str, ty: &Type, operands: &[Expr]) -> Lowered<Expr> {
    let (a, b) = (|| operands[0].clone(), || operands[operands.len() - 1].clone());
    let (one, of_a) = (Expr::number(ty, 1), |function| Expr::apply(Op::Math(function), [a()]));
    let sign_bit =
        || reinterpreted(a(), &ty.unsigned()).with_number(Op::Shr, (ty.bits() - 1).into());
    Ok(match name {
        "recip" => one.with(Op::Div, a()),
        "fract" => a().with(Op::Sub, of_a(Math::Trunc)),
        "signum" => {
            select(Expr::apply(Op::IsNan, [a()]), a(), one.with(Op::Math(Math::CopySign), a()))
        }
        "sin_cos" => Expr::tuple(vec![of_a(Math::Sin), of_a(Math::Cos)]),
        "powi" => match b().as_integer() {
            Some(exponent @ 1..=4) => (1..exponent).fold(a(), |power, _| power.with(Op::Mul, a())),
            // A large exponent loses its last bit as a float, and that decides the sign.
            _ => {
                let size = Expr::apply(Op::Abs, [a()]).with(Op::Math(Math::Pow), b().cast(ty));
                let bits = |value| reinterpreted(value, &ty.unsigned());
                let odd = b().cast(&ty.unsigned()).with_number(Op::Shl, (ty.bits() - 1).into());
                reinterpreted(bits(size).with(Op::Or, bits(a()).with(Op::And, odd)), ty)
            }
        },
        "to_degrees" => a().with(Op::Mul, Expr::real(ty, 180.0 / PI)),
        "to_radians" => a().with(Op::Mul, Expr::real(ty, PI / 180.0)),
        "is_sign_negative" => sign_bit().with_number(Op::Ne, 0),
        "is_sign_positive" => sign_bit().with_number(Op::Eq, 0),
        "to_bits" => reinterpreted(a(), &ty.unsigned()),
        "from_bits" => reinterpreted(a(), ty),
        _ => return refused(format!("a kernel can't call `{name}` here")),
    })
}
