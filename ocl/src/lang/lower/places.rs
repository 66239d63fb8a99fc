//! Places, references and assignments.

use super::{Builder, Lowered, refused};
use crate::lang::describe::Fact;
use crate::lang::describe::syntax::{Line, Node};
use crate::lang::ir::*;

const OUT_OF_RANGE: &[&str] = &["index ", " is out of range for a length of "];

/// A place, and what is there.
#[derive(Clone)]
pub(super) struct Located {
    pub place: Place,
    pub ty: Type,
    pub space: Space,
    pub access: Access,
}

impl Located {
    pub fn load(self) -> Expr {
        // Mesa 22 crashes on copying bytes from constant memory, so they are loaded one by one.
        let part = |step, ty| self.clone().part(step, ty).load();
        let parts = match (&self.ty, self.space) {
            (Type::Array(element, len), Space::Constant) => {
                (0..*len).map(|at| part(Step::Item(Index::Fixed(at)), element)).collect()
            }
            (Type::Struct(of), Space::Constant) => of
                .fields
                .iter()
                .enumerate()
                .map(|(at, (_, ty))| part(Step::Field(at), ty))
                .collect(),
            _ => return Expr::load(self.place, self.ty),
        };
        Expr { ty: self.ty, kind: ExprKind::Compose(parts) }
    }

    pub fn part(self, step: Step, ty: &Type) -> Located {
        Located { place: self.place.then(step), ty: ty.clone(), ..self }
    }

    /// What it points to, or itself. A view stands for its slice too.
    pub fn peeled(self) -> Located {
        let Type::Pointer(Pointer { target, space, access }) = self.ty.clone() else { return self };
        Located { space, access, ..self.part(Step::Target, &target) }
    }

    pub fn borrow(self, is_unique: bool) -> Expr {
        let access = match self.access {
            _ if !self.ty.is_data() => return self.load(),
            Access::Write if !is_unique => Access::Read,
            access => access,
        };
        let ty = Type::Pointer(Pointer { target: self.ty.into(), space: self.space, access });
        Expr { ty, kind: ExprKind::Address(self.place) }
    }

    pub fn field(self, name: &str) -> Lowered<Located> {
        if let Type::Struct(of) = self.ty.clone() {
            let named = of.fields.iter().position(|(known, _)| *known == name);
            let at = named.or(name.parse().ok()).filter(|&at| at < of.fields.len());
            if let Some(at) = at {
                return Ok(self.part(Step::Field(at), &of.fields[at].1));
            }
        }
        refused(format!(
            "a kernel can't reach `{name}` through `Deref`; name each field on the way"
        ))
    }

    /// A part of a tuple or an array.
    pub fn nth(self, at: usize) -> Lowered<Located> {
        match self.ty.clone() {
            Type::Array(element, _) => Ok(self.part(Step::Item(Index::Fixed(at)), &element)),
            _ => self.field(&at.to_string()),
        }
    }

    /// The variable of a view, and its type.
    pub fn as_view(&self) -> Option<(Var, &View)> {
        match (&self.ty, self.place.root) {
            (Type::View(view), Root::Var(var)) => Some((var, view)),
            _ => None,
        }
    }

    /// The length of each axis of an array or a view.
    pub fn shape(&self) -> Lowered<Vec<Expr>> {
        match (&self.ty, self.as_view()) {
            (Type::Array(_, len), _) => Ok(vec![Expr::number(&Type::USIZE, *len as i128)]),
            (_, Some((var, view))) => {
                Ok((0..view.axes).map(|axis| Expr::extent(var, axis)).collect())
            }
            _ => refused("only arrays, slices and views have a length"),
        }
    }
}

impl Builder<'_> {
    pub fn variable(&self, var: Var) -> Located {
        let Variable { ty, is_mutable, .. } = &self.function.variables[var.0];
        let access = if *is_mutable { Access::Write } else { Access::Read };
        Located { place: var.into(), ty: ty.clone(), space: Space::Private, access }
    }

    pub fn temporary(&mut self, value: Expr) -> Located {
        let var = self.declare("t", value, true);
        self.variable(var)
    }

    /// The place that a node names, or one that has its value.
    pub fn place(&mut self, node: &Node) -> Lowered<Located> {
        match node {
            Node::Local(local) => match self.locals[*local] {
                Some(var) => Ok(self.variable(var)),
                None => refused("a variable has no value"),
            },
            Node::Deref(pointer) => Ok(self.place(pointer)?.peeled()),
            Node::Field(base, name) => self.place(base)?.peeled().field(name),
            Node::Index(base, index, line) => {
                let base = self.readable(base)?.peeled();
                let indices = match index {
                    Node::Array(indices) => self.values(*indices)?,
                    index => {
                        let index = self.value(index)?;
                        self.parts(index)?
                    }
                };
                self.element(base, indices, *line)
            }
            _ => {
                let value = self.value(node)?;
                Ok(self.temporary(value))
            }
        }
    }

    /// As [`Builder::place`], but a constant array is its table.
    pub fn readable(&mut self, node: &Node) -> Lowered<Located> {
        self.table(node).map_or_else(|| self.place(node), Ok)
    }

    /// A constant array lies in memory once, rather than in each item's registers.
    pub fn table(&mut self, node: &Node) -> Option<Located> {
        let Node::Constant(fact) = node else { return None };
        let Fact::Constant(value @ Expr { ty: Type::Array(..), .. }) = self.fact(*fact) else {
            return None;
        };
        let tables = &mut self.lowering.module.tables;
        let at = tables.iter().position(|(_, known)| known == value).unwrap_or_else(|| {
            tables.push(("table", value.clone()));
            tables.len() - 1
        });
        let place = Place { root: Root::Table(at), steps: Vec::new() };
        Some(Located { place, ty: value.ty.clone(), space: Space::Constant, access: Access::Read })
    }

    /// The elements of an array, or the one value that is none.
    fn parts(&mut self, value: Expr) -> Lowered<Vec<Expr>> {
        let Type::Array(_, len) = value.ty else { return Ok(vec![value]) };
        let whole = self.hold(value);
        (0..len).map(|at| Ok(self.variable(whole).nth(at)?.load())).collect()
    }

    /// Checks the indices.
    pub fn element(&mut self, base: Located, indices: Vec<Expr>, line: Line) -> Lowered<Located> {
        let bound = |this: &mut Self, index: Expr, limit: Limit| {
            let (var, check) =
                (this.hold(index), this.check(OUT_OF_RANGE, vec![Type::USIZE; 2], line));
            this.push(Statement::Bound(var, limit, check));
            var
        };
        if let Type::Own(inner) = base.ty.clone() {
            return Ok(base.part(Step::Own, &inner));
        }
        if let Some((var, view)) = base.as_view() {
            let (element, access) = (view.element.clone(), view.access);
            let checked = |(axis, index)| bound(self, index, Limit::Axis(var, axis));
            let step = Step::Element(indices.into_iter().enumerate().map(checked).collect());
            return Ok(Located { space: Space::Global, access, ..base.part(step, &element) });
        }
        let (Type::Array(element, len), Ok([index])) =
            (base.ty.clone(), <[Expr; 1]>::try_from(indices))
        else {
            return refused("only arrays, slices and views can be indexed");
        };
        let index = match index.kind {
            ExprKind::Bits(at) if at < len as u64 => Index::Fixed(at as usize),
            _ => Index::Var(bound(self, index, Limit::Fixed(len))),
        };
        Ok(base.part(Step::Item(index), &element))
    }

    /// As in Rust, the value has been computed before the target is.
    pub fn assign(&mut self, target: &Node, value: Expr) -> Lowered<()> {
        match target {
            Node::Nowhere => Ok(()),
            Node::Tuple(targets) | Node::Array(targets) => {
                let whole = self.declare("t", value, false);
                targets.iter().enumerate().try_for_each(|(at, target)| {
                    self.assign(target, self.variable(whole).nth(at)?.load())
                })
            }
            _ => {
                let (target, value) = self.target_after(value, target)?;
                self.push(Statement::Assign(target.place, value));
                Ok(())
            }
        }
    }

    /// The place of an assignment, and the value from before that was looked for.
    pub fn target_after(&mut self, value: Expr, target: &Node) -> Lowered<(Located, Expr)> {
        let (mut value, mut found) = (Some(value), None);
        let mut values = self.in_order([target; 2], |this, _, target| match value.take() {
            Some(value) => Ok(value),
            None => {
                found = Some(this.place(target)?);
                Ok(Expr::truth(true))
            }
        })?;
        found.map_or_else(|| refused("there is no target"), |found| Ok((found, values.remove(0))))
    }
}
