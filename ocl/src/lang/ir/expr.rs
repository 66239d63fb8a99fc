//! Values, and the places that hold them.

use super::{Op, Type, Var};
use crate::internal::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub ty: Type,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A number or a truth value, in the low bits.
    Bits(u64),
    /// Any data, with all its numbers 0.
    Zero,
    /// An array, a struct or an `Own`, from all its parts.
    Compose(Vec<Expr>),
    Load(Place),
    Address(Place),
    /// The length of an axis of a view.
    Extent(Var, usize),
    Apply(Op, Vec<Expr>),
    /// The item's place in its group.
    Lane,
    /// A pointer to one of [`Module::shared`](super::Module::shared).
    Shared(usize),
}

/// Where a value is.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Var(Var),
    /// A place in [`Module::tables`](super::Module::tables).
    Table(usize),
}

/// The way from a place to another.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// What a pointer points to.
    Target,
    /// This item's value in an `Own`.
    Own,
    Field(usize),
    /// An element of an array.
    Item(Index),
    /// An element of a view, with an index for each axis.
    Element(Vec<Var>),
    /// An element of a view of one axis, or its first if the index is too great. Whoever passes the view
    /// must know that it has one.
    Clamped(Var),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Index {
    Fixed(usize),
    Var(Var),
}

impl From<Var> for Place {
    fn from(var: Var) -> Place {
        Place { root: Root::Var(var), steps: Vec::new() }
    }
}

impl Place {
    pub fn then(mut self, step: Step) -> Place {
        self.steps.push(step);
        self
    }
}

impl Expr {
    pub fn load(place: Place, ty: Type) -> Expr {
        Expr { ty, kind: ExprKind::Load(place) }
    }

    pub fn zero(ty: Type) -> Expr {
        Expr { ty, kind: ExprKind::Zero }
    }

    pub fn unit() -> Expr {
        Expr::tuple(Vec::new())
    }

    pub fn tuple(parts: Vec<Expr>) -> Expr {
        let ty = Type::tuple(parts.iter().map(|part| part.ty.clone()));
        Expr { ty, kind: ExprKind::Compose(parts) }
    }

    pub fn array(parts: Vec<Expr>) -> Expr {
        let element = parts.first().map_or(Type::Bool, |first| first.ty.clone());
        Expr { ty: Type::Array(element.into(), parts.len()), kind: ExprKind::Compose(parts) }
    }

    pub fn extent(view: Var, axis: usize) -> Expr {
        Expr { ty: Type::USIZE, kind: ExprKind::Extent(view, axis) }
    }

    /// A float of either type.
    pub fn real(ty: &Type, value: f64) -> Expr {
        let bits = if ty.bits() == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        Expr { ty: ty.clone(), kind: ExprKind::Bits(bits) }
    }

    /// Whether it reads no variable and no memory.
    pub fn is_constant(&self) -> bool {
        match &self.kind {
            ExprKind::Compose(parts) | ExprKind::Apply(_, parts) => {
                parts.iter().all(Expr::is_constant)
            }
            kind => matches!(kind, ExprKind::Bits(_) | ExprKind::Zero),
        }
    }

    pub fn as_integer(&self) -> Option<i128> {
        let ExprKind::Bits(bits) = self.kind else { return None };
        self.ty.is_integer().then(|| self.ty.integer(bits))
    }

    pub fn as_float(&self) -> Option<f64> {
        match (&self.kind, self.ty.scalar()?) {
            (ExprKind::Bits(bits), Scalar::Float) => Some(f32::from_bits(*bits as u32).into()),
            (ExprKind::Bits(bits), Scalar::Double) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn truth(value: bool) -> Expr {
        Expr { ty: Type::Bool, kind: ExprKind::Bits(value.into()) }
    }

    /// A whole number of any type. An integer wraps.
    pub fn number(ty: &Type, value: i128) -> Expr {
        let bits = match ty {
            Type::Number(Scalar::Float) => (value as f32).to_bits().into(),
            Type::Number(Scalar::Double) => (value as f64).to_bits(),
            _ => value as u64 & (u64::MAX >> (64 - ty.bits())),
        };
        Expr { ty: ty.clone(), kind: ExprKind::Bits(bits) }
    }

    /// If the operands don't suit, the result doesn't pass validation.
    pub fn apply(op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
        let operands = operands.into();
        let ty = op.result(&Vec::from_iter(operands.iter().map(|operand| &operand.ty)));
        Expr { ty: ty.unwrap_or(Type::Bool), kind: ExprKind::Apply(op, operands) }
    }

    /// `self op other`.
    pub fn with(self, op: Op, other: Expr) -> Expr {
        Expr::apply(op, [self, other])
    }

    /// `self op number`.
    pub fn with_number(self, op: Op, number: i128) -> Expr {
        let number = Expr::number(&self.ty, number);
        self.with(op, number)
    }

    /// Visits it, and all that it is computed from.
    pub fn each_part(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        if let ExprKind::Compose(parts) | ExprKind::Apply(_, parts) = &self.kind {
            parts.iter().for_each(|part| part.each_part(visit));
        }
    }

    /// `!self`.
    pub fn negated(self) -> Expr {
        Expr::apply(Op::Not, [self])
    }

    /// `self as ty`.
    pub fn cast(self, ty: &Type) -> Expr {
        match ty.scalar() {
            Some(to) if self.ty != *ty => Expr::apply(Op::Cast(to), [self]),
            _ => self,
        }
    }
}
