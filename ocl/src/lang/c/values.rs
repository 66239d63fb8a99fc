//! Values and places.

use super::Writer;
use super::names::numbered;
use crate::internal::Scalar;
use crate::lang::ir::{Expr, ExprKind, Function, Index, Place, Root, Space, Step, Type, Var};

pub(super) fn var_name(function: &Function, var: Var) -> String {
    numbered(function.variables[var.0].name, var.0)
}

/// Whether the place is in local memory.
pub(super) fn is_shared(function: &Function, place: &Place) -> bool {
    let Root::Var(var) = place.root else { return false };
    matches!(&function.variables[var.0].ty, Type::Pointer(to) if to.space == Space::Local && !place.steps.is_empty())
}

/// A constant, exactly.
pub(super) fn literal(ty: &Type, bits: u64) -> String {
    let Some(scalar) = ty.scalar() else { return (bits != 0).to_string() };
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    let signed = |text: String| if text.starts_with('-') { format!("({text})") } else { text };
    let value = ty.integer(bits);
    match scalar {
        // Rust prints as many digits as tell the value from its neighbours.
        Scalar::Float if single.is_finite() => signed(format!("{single:?}f")),
        Scalar::Double if double.is_finite() => signed(format!("{double:?}")),
        // The bits of `NAN` differ between drivers.
        Scalar::Float if single.is_nan() => format!("as_float({:#x}u)", bits as u32),
        Scalar::Double if double.is_nan() => format!("as_double({bits:#x}UL)"),
        Scalar::Float | Scalar::Double => {
            let value = if scalar == Scalar::Float { single.into() } else { double };
            let sign = if value.is_sign_negative() { "-" } else { "" };
            format!("({sign}({})INFINITY)", scalar.c_name())
        }
        // C reads a minus sign as an operator, and the lowest number has no opposite.
        Scalar::Int if value == ty.range()[0] => "INT_MIN".into(),
        Scalar::Long if value == ty.range()[0] => "LONG_MIN".into(),
        Scalar::Int => signed(value.to_string()),
        Scalar::Long => signed(format!("{value}L")),
        Scalar::Uint => format!("{value}u"),
        Scalar::Ulong => format!("{value}UL"),
        _ => format!("({}){value}", super::scalar_name(scalar)),
    }
}

/// A NaN for a table, where `as_float` doesn't count as a constant.
fn table_nan(value: &Expr) -> Option<String> {
    let ExprKind::Bits(bits) = value.kind else { return None };
    let (quiet, suffix) = match value.ty.scalar()? {
        Scalar::Float if f32::from_bits(bits as u32).is_nan() => (1 << 22, "f"),
        Scalar::Double if f64::from_bits(bits).is_nan() => (1 << 51, ""),
        _ => return None,
    };
    let sign = if bits >> (value.ty.bits() - 1) & 1 == 1 { "-" } else { "" };
    let kind = if bits & quiet == 0 { "nans" } else { "nan" };
    Some(format!("{sign}__builtin_{kind}{suffix}(\"{:#x}\")", bits & (quiet - 1)))
}

/// Without the brackets around the whole, if it has them.
pub(super) fn bare(text: &str) -> &str {
    let mut depth = 0;
    let first_closed = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    match first_closed {
        Some(end) if end > 0 && end == text.len() - 1 => &text[1..end],
        _ => text,
    }
}

impl Writer<'_> {
    pub(super) fn write_table(&mut self, table: usize) {
        let (_, value) = &self.valid.module().tables[table];
        let (ty, value) =
            (self.type_name(&value.ty), self.braced(&Function::default(), value, true));
        self.declarations += &format!("constant {ty} {} = {value};\n", self.table_name(table));
    }

    /// What may follow the `=` of a declaration.
    pub(super) fn initial(&mut self, function: &Function, value: &Expr) -> String {
        self.braced(function, value, false)
    }

    fn braced(&mut self, function: &Function, value: &Expr, is_table: bool) -> String {
        if let Some(nan) = table_nan(value).filter(|_| is_table) {
            return nan;
        }
        match (&value.kind, &value.ty) {
            (ExprKind::Compose(parts), Type::Own(_)) => self.initial(function, &parts[0]),
            (ExprKind::Zero, Type::Array(..) | Type::Struct(_) | Type::Own(_)) => "{0}".into(),
            (ExprKind::Compose(parts), _) if parts.is_empty() => "{0}".into(),
            (ExprKind::Compose(values), ty) => {
                let mut parts =
                    Vec::from_iter(values.iter().map(|part| self.braced(function, part, is_table)));
                // clang would copy a constant from constant memory, and Mesa 22 crashes on many such
                // copies. With a call in it, it is made in place.
                let number =
                    values.iter().position(|part| matches!(part.ty, Type::Bool | Type::Number(_)));
                if let Some(at) = number.filter(|_| !is_table && value.is_constant()) {
                    let t = self.type_name(&values[at].ty);
                    let same =
                        self.helper(format!("same_{t}"), &t, &format!("const {t} a"), "return a;");
                    parts[at] = format!("{same}({})", parts[at]);
                }
                match ty {
                    Type::Array(..) => format!("{{{{{}}}}}", parts.join(", ")),
                    _ => format!("{{{}}}", parts.join(", ")),
                }
            }
            _ => bare(&self.expr(function, value)).into(),
        }
    }

    /// It can be the operand of a cast or of any operator, and has the value's very type.
    pub(super) fn expr(&mut self, function: &Function, value: &Expr) -> String {
        match (&value.kind, &value.ty) {
            (ExprKind::Bits(bits), ty) => literal(ty, *bits),
            (ExprKind::Zero, ty @ (Type::Bool | Type::Number(_))) => literal(ty, 0),
            (ExprKind::Lane, _) => "LANE".into(),
            (ExprKind::Shared(at), _) => format!("(&shared->at{at})"),
            (ExprKind::Compose(parts), Type::Own(_)) => self.expr(function, &parts[0]),
            // Where items may race, a compiler must not load an index again after its check.
            (ExprKind::Load(place), ty) if !self.is_quiet && is_shared(function, place) => {
                format!(
                    "(*(volatile local const {} *)&{})",
                    self.type_name(ty),
                    self.place(function, place)
                )
            }
            // Mesa 22 crashes on a long literal of zeros, but not on such a variable.
            (ExprKind::Zero, ty) => {
                let t = self.type_name(ty);
                let body = format!("{t} zeros = {{0}};\nreturn zeros;");
                self.helper(format!("zero_{t}"), &t, "void", &body) + "()"
            }
            (ExprKind::Compose(_), ty) => {
                format!("({}){}", self.type_name(ty), self.initial(function, value))
            }
            // In a buffer it is a byte, of any value.
            (ExprKind::Load(place), Type::Bool) if !place.steps.is_empty() => {
                format!("(bool){}", self.place(function, place))
            }
            (ExprKind::Load(place), _) => self.place(function, place),
            (ExprKind::Address(place), _) => match (place.root, &place.steps[..]) {
                (Root::Var(pointer), [Step::Target]) => var_name(function, pointer),
                _ => format!("(&{})", self.place(function, place)),
            },
            (ExprKind::Extent(view, axis), ty) => {
                format!("({}){}.shape[{axis}]", self.type_name(ty), var_name(function, *view))
            }
            (ExprKind::Apply(op, operands), ty) => {
                let texts = Vec::from_iter(operands.iter().map(|value| self.expr(function, value)));
                self.operator(*op, operands, &texts, ty)
            }
        }
    }

    pub(super) fn place(&mut self, function: &Function, Place { root, steps }: &Place) -> String {
        let (mut text, mut ty) = match *root {
            Root::Var(var) => (var_name(function, var), &function.variables[var.0].ty),
            Root::Table(table) => (self.table_name(table), &self.valid.module().tables[table].1.ty),
        };
        for step in steps {
            (text, ty) = match (step, ty) {
                (Step::Target, Type::Pointer(pointer)) => (format!("(*{text})"), &*pointer.target),
                (Step::Own, Type::Own(inner)) => (text, &**inner),
                (Step::Field(field), Type::Struct(of)) => {
                    let (name, ty) = &of.fields[*field];
                    (format!("{text}.{}", numbered(name, *field)), ty)
                }
                (Step::Item(Index::Fixed(index)), Type::Array(element, _)) => {
                    (format!("{text}.at[{index}]"), &**element)
                }
                (Step::Item(Index::Var(index)), Type::Array(element, _)) => {
                    (format!("{text}.at[{}]", var_name(function, *index)), &**element)
                }
                (Step::Element(indices), Type::View(view)) => {
                    let term = |(axis, &index)| {
                        format!("(Offset){} * {text}.strides[{axis}]", var_name(function, index))
                    };
                    let terms = Vec::from_iter(indices.iter().enumerate().map(term));
                    (format!("{text}.first[{}]", terms.join(" + ")), &*view.element)
                }
                (Step::Clamped(index), Type::View(view)) => {
                    let index = var_name(function, *index);
                    let place = format!("(Offset)({index} < {text}.shape[0] ? {index} : 0)");
                    (format!("{text}.first[{place} * {text}.strides[0]]"), &*view.element)
                }
                _ => unreachable!("the module is valid"),
            };
        }
        text
    }
}
