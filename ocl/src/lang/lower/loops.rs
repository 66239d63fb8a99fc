//! `for` loops.

use super::places::Located;
use super::{Builder, Lowered, refused};
use crate::lang::describe::syntax::{Adapter, Iteration, Line, Node, Source, Yield};
use crate::lang::ir::*;

/// The most turns of one of [`Function::short_loops`]. A tile of shared memory seldom has a longer side.
const SHORT_TURNS: i128 = 1024;

/// The integers from `first` to `last`, so that no end lies beyond the type's range.
struct Steps {
    has_any: Expr,
    first: Expr,
    last: Expr,
    /// A `usize`, if it isn't 1.
    size: Option<Expr>,
    is_falling: bool,
}

/// How far it is up from `low` to `high`, as an unsigned integer that can hold a step.
fn distance(low: Expr, high: Expr) -> Expr {
    let unsigned = low.ty.unsigned();
    let distance = high.cast(&unsigned).with(Op::Sub, low.cast(&unsigned));
    if unsigned.bits() < usize::BITS { distance.cast(&Type::USIZE) } else { distance }
}

/// `at + size` if that is below `end`, and otherwise some number that isn't. `at` is below `end`.
fn step_toward(at: Expr, size: Expr, end: Expr) -> Expr {
    // Toward the greatest number, compilers make this a saturating sum, which Oclgrind lacks.
    if at.ty == size.ty && end.as_integer() != Some(at.ty.range()[1]) {
        // A compiler drops this test where it sees that both are small, as a GPU's lengths are.
        let sum = at.clone().with(Op::Add, size);
        return Expr::apply(Op::Select, [sum.clone().with(Op::Lt, at), end, sum]);
    }
    let left = distance(at.clone(), end);
    let step = size.cast(&left.ty).with(Op::Min, left).cast(&at.ty);
    at.with(Op::Add, step)
}

impl Steps {
    /// The [`distance`] between `at` and the last.
    fn left_after(&self, at: Expr) -> Expr {
        let last = self.last.clone();
        if self.is_falling { distance(last, at) } else { distance(at, last) }
    }

    fn moved(&self, at: Expr, distance: Expr) -> Expr {
        let distance = distance.cast(&at.ty);
        at.with(if self.is_falling { Op::Sub } else { Op::Add }, distance)
    }
}

impl Builder<'_> {
    pub fn iterate(&mut self, label: Label, head: &Iteration, body: &Node) -> Lowered<Expr> {
        let mut elements = Vec::new();
        let (ends, is_inclusive) = match head.sources {
            [Source::Range(start, end, is_inclusive)] => {
                (self.values([start, end])?, *is_inclusive)
            }
            sources => {
                let mut lens = Vec::new();
                for source in sources {
                    let Source::Elements(source, kind) = source else {
                        return refused("a range is zipped");
                    };
                    let (source, kind) = self.elements(source, *kind)?;
                    lens.push(source.shape()?.remove(0));
                    elements.push((source, kind));
                }
                let zero = Expr::number(&Type::USIZE, 0);
                let len = lens.into_iter().reduce(|least, len| least.with(Op::Min, len));
                (vec![zero.clone(), len.unwrap_or(zero)], false)
            }
        };
        let ends = [0, 1].map(|at| self.settle(ends[at].clone()));
        let steps = match (head.adapters, is_inclusive) {
            ([], false) => None,
            _ => Some(self.steps(ends.clone(), is_inclusive, head.adapters, head.line)?),
        };
        let zero = Expr::number(&Type::USIZE, 0);
        let counter =
            head.counter.as_ref().map(|pattern| (pattern, self.declare("count", zero, true)));

        let turn = |this: &mut Self, at: Expr| {
            if let Some((pattern, count)) = counter {
                this.bind_value(pattern, this.function.load(count))?;
                let next = this.function.load(count).with_number(Op::Add, 1);
                this.push(Statement::Assign(count.into(), next));
            }
            let mut elements = elements.into_iter();
            for pattern in head.items {
                let item = match elements.next() {
                    None => at.clone(),
                    Some((source, kind)) => {
                        let element = this.element(source, vec![at.clone()], head.line)?;
                        if kind == Yield::Copies {
                            element.load()
                        } else {
                            element.borrow(kind == Yield::Unique)
                        }
                    }
                };
                this.bind_value(pattern, item)?;
            }
            this.value(body).map(drop)
        };
        let statement = match (steps, head.adapters, is_inclusive) {
            (None, ..) => self.count_up(label, ends, turn)?,
            (Some(steps), [Adapter::StepBy(_)], false) => {
                self.rise(label, ends, steps.size, turn)?
            }
            (Some(steps), ..) => self.step_through(label, steps, turn)?,
        };
        self.push(statement);
        Ok(Expr::unit())
    }

    /// The array or the slice that a loop goes over, and what the loop binds.
    fn elements(&mut self, source: &Node, kind: Yield) -> Lowered<(Located, Yield)> {
        if let Some(table) = self.table(source).filter(|_| kind != Yield::Unique) {
            return Ok((table, if kind == Yield::AsSource { Yield::Copies } else { kind }));
        }
        let source = self.place(source)?;
        Ok(match (kind, &source.ty) {
            // The body may change the array, but not the copy that the loop has.
            (Yield::AsSource, Type::Array(..)) => (self.temporary(source.load()), Yield::Copies),
            // It gets no more access than the source has.
            (Yield::AsSource, _) => (source.peeled(), Yield::Unique),
            _ => (source.peeled(), kind),
        })
    }

    /// A loop over `start..end`, which are settled.
    pub fn count_up(
        &mut self,
        label: Label,
        ends: [Expr; 2],
        turn: impl FnOnce(&mut Self, Expr) -> Lowered<()>,
    ) -> Lowered<Statement> {
        self.rise(label, ends, None, turn)
    }

    /// The same, in steps of any `size` but 0. Each turn compares its number with `end`, so `prune` knows that
    /// it is less.
    fn rise(
        &mut self,
        label: Label,
        [start, end]: [Expr; 2],
        size: Option<Expr>,
        turn: impl FnOnce(&mut Self, Expr) -> Lowered<()>,
    ) -> Lowered<Statement> {
        let turns = start.as_integer().zip(end.as_integer()).map(|(start, end)| end - start);
        self.function
            .short_loops
            .extend(turns.filter(|&turns| turns <= SHORT_TURNS).map(|_| label));
        let next = self.declare("next", start, true);
        let (_, body) = self.breakable(label, |this| {
            let is_over = this.function.load(next).with(Op::Ge, end.clone());
            this.push(Statement::If(is_over, vec![Statement::Break(label)], Vec::new()));
            let at = this.settle(this.function.load(next));
            let after = match size {
                None => at.clone().with_number(Op::Add, 1),
                Some(size) => step_toward(at.clone(), size, end),
            };
            this.push(Statement::Assign(next.into(), after));
            turn(this, at)
        })?;
        Ok(Statement::Loop(label, body))
    }

    fn steps(
        &mut self,
        [first, end]: [Expr; 2],
        is_inclusive: bool,
        adapters: &[Adapter],
        line: Line,
    ) -> Lowered<Steps> {
        let has_any = first.clone().with(if is_inclusive { Op::Le } else { Op::Lt }, end.clone());
        let last = self.settle(if is_inclusive { end } else { end.with_number(Op::Sub, 1) });
        let mut steps = Steps { has_any, first, last, size: None, is_falling: false };
        for adapter in adapters {
            match adapter {
                Adapter::StepBy(size) => {
                    let size = self.value(size)?;
                    let size = self.settle(size);
                    if size.as_integer().is_none_or(|size| size == 0) {
                        let is_zero = size.clone().with_number(Op::Eq, 0);
                        self.fail_if(is_zero, &["`step_by` has a step of 0"], Vec::new(), line);
                    }
                    steps.size = Some(size);
                }
                Adapter::Rev => {
                    let mut first = steps.last.clone();
                    if let Some(size) = steps.size.clone() {
                        let left = steps.left_after(steps.first.clone());
                        let size = size.cast(&left.ty);
                        let whole = left.with(Op::Div, size.clone()).with(Op::Mul, size);
                        first = self.settle(steps.moved(steps.first.clone(), whole));
                    }
                    (steps.first, steps.last) = (first, steps.first);
                    steps.is_falling ^= true;
                }
            }
        }
        Ok(steps)
    }

    fn step_through(
        &mut self,
        label: Label,
        steps: Steps,
        turn: impl FnOnce(&mut Self, Expr) -> Lowered<()>,
    ) -> Lowered<Statement> {
        let has_more = self.declare("has_more", steps.has_any.clone(), true);
        let next = self.declare("next", steps.first.clone(), true);
        let (_, body) = self.breakable(label, |this| {
            let is_over = this.function.load(has_more).negated();
            this.push(Statement::If(is_over, vec![Statement::Break(label)], Vec::new()));
            let at = this.settle(this.function.load(next));
            let (goes_on, size) = match steps.size.clone() {
                None => (at.clone().with(Op::Ne, steps.last.clone()), Expr::number(&at.ty, 1)),
                Some(size) => {
                    let left = steps.left_after(at.clone());
                    (size.clone().cast(&left.ty).with(Op::Le, left), size)
                }
            };
            this.push(Statement::Assign(has_more.into(), goes_on));
            this.push(Statement::Assign(next.into(), steps.moved(at.clone(), size)));
            turn(this, at)
        })?;
        Ok(Statement::Loop(label, body))
    }
}
