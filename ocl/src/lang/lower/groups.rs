//! Phases, and the variables of a work-group.

use super::places::Located;
use super::{Builder, Lowered, refused};
use crate::lang::describe::Form;
use crate::lang::describe::syntax::{Local, Node, Pattern};
use crate::lang::ir::*;

fn count(value: usize) -> Expr {
    Expr::number(&Type::USIZE, value as i128)
}

fn lane() -> Expr {
    Expr { ty: Type::U32, kind: ExprKind::Lane }
}

impl Builder<'_> {
    /// Where a group is, and its rows and columns.
    fn group(&mut self, group: &Node) -> Lowered<(Located, [usize; 2])> {
        let group = self.place(group)?.peeled();
        group
            .ty
            .group_size()
            .map_or_else(|| refused("this is no `Group`"), |size| Ok((group, size)))
    }

    pub fn phase(&mut self, group: &Node, item: &Pattern, body: &Node) -> Lowered<Expr> {
        let (group, size) = self.group(group)?;
        let [rows, columns] = size.map(|len| len as i128);
        let body = self.block(|this| {
            // With the remainders, both are plainly in range.
            let local = [(lane().with_number(Op::Div, columns), rows), (lane(), columns)]
                .map(|(place, len)| place.with_number(Op::Rem, len).cast(&Type::USIZE));
            let (mut index, mut is_inside) = (Vec::new(), Expr::truth(true));
            for (axis, local) in local.iter().enumerate() {
                let of_group = |name| Ok(group.clone().field(name)?.nth(axis)?.load());
                index.push(this.settle(of_group("origin")?.with(Op::Add, local.clone())));
                is_inside =
                    is_inside.with(Op::And, index[axis].clone().with(Op::Lt, of_group("shape")?));
            }
            let parts = vec![Expr::array(local.into()), Expr::array(index), is_inside];
            this.bind_value(item, Expr { ty: Type::item(), kind: ExprKind::Compose(parts) })?;
            this.value(body).map(drop)
        })?;
        self.push(Statement::Phase(body));
        Ok(Expr::unit())
    }

    /// Binds a pointer to new shared memory, and has the items clear that together.
    pub fn share(&mut self, group: &Node, local: Local, form: &Form) -> Lowered<Expr> {
        let ty = &form.element;
        let (_, [rows, columns]) = self.group(group)?;
        let (mut lens, mut element) = (Vec::new(), ty);
        while let Type::Array(inner, len) = element {
            lens.push(*len);
            element = inner;
        }
        let (total, items) = (lens.iter().product::<usize>(), rows * columns);

        let shared = &mut self.lowering.module.shared;
        shared.push(ty.clone());
        let (name, kind) =
            (self.description.syntax.locals[local], ExprKind::Shared(shared.len() - 1));
        let mut pointer = |access| {
            let to = Pointer { target: ty.clone().into(), space: Space::Local, access };
            self.declare(name, Expr { ty: Type::Pointer(to), kind: kind.clone() }, false)
        };
        let var = pointer(Access::Write);
        self.locals[local] = Some(if form.is_atomic { pointer(Access::Atomic) } else { var });

        let clear = |this: &mut Self, turn: Expr| {
            let at = turn.with(Op::Mul, count(items)).with(Op::Add, lane().cast(&Type::USIZE));
            let at = this.settle(at);
            let clear_one = this.block(|this| {
                let (mut place, mut inner) = (this.variable(var).peeled(), total);
                for &len in &lens {
                    inner /= len;
                    let index = at.clone().with(Op::Div, count(inner)).with(Op::Rem, count(len));
                    place = this.element(place, vec![index], 0)?;
                }
                this.push(Statement::Assign(place.place, Expr::zero(place.ty)));
                Ok(())
            })?;
            this.push(Statement::If(at.with(Op::Lt, count(total)), clear_one, Vec::new()));
            Ok(())
        };
        let body = self.block(|this| {
            let label = this.new_label();
            let turns = this.count_up(label, [count(0), count(total.div_ceil(items))], clear)?;
            this.push(turns);
            Ok(())
        })?;
        self.push(Statement::Phase(body));
        Ok(Expr::unit())
    }
}
