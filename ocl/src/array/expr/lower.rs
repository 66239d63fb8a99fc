//! Brings a formula into the intermediate form.

use std::collections::HashMap;

use super::formula::{Formula, Kind, Term};
use crate::lang::Valid;
use crate::lang::ir::*;
use crate::lang::lower::Lowering;
use crate::lang::needs::Needs;
use crate::lang::translation::Translation;

/// A function for each result of a formula. Each takes the element's index, its value in each
/// buffer, its places, the tables, and the scalars.
pub(super) struct Lowered {
    pub module: Valid,
    pub value: FunctionId,
    pub kept: Option<FunctionId>,
}

/// How a function takes a table of such elements.
pub(super) fn table_of(element: &Type) -> Type {
    Type::View(View { element: element.clone().into(), axes: 1, access: Access::Read })
}

impl Formula {
    pub fn lower(&self) -> Lowered {
        let mut lowering = Lowering::default();
        let mut add = |name, root, mask| {
            let function = Evaluation::new(self, &mut lowering, name).of(root, mask);
            lowering.module.add_function(function)
        };
        let value = add("value", self.value, None);
        let mask = (self.is_filter && self.can_fail()).then_some(self.value);
        let kept = self.kept.map(|kept| add("kept", kept, mask));
        let module =
            Valid::new(lowering.module).expect("the types of `Expr` allow only valid formulas");
        // The functions have described themselves again, and safety mustn't rest on their answers being the same.
        let fits = |root| {
            Needs::of(&module, root)
                .is_ok_and(|needs| needs.private_bytes <= self.max_private_bytes())
        };
        assert!([value].into_iter().chain(kept).all(fits), "a function's description has changed");
        Lowered { module, value, kept }
    }

    /// The parameter that stands for all the scalars, if they are in memory.
    pub fn spilled(&self) -> Option<Pointer> {
        let fields = self.scalars.iter().map(|&ty| ("s", Type::Number(ty)));
        self.has_spilled().then(|| Pointer {
            target: Type::structure("Scalars", fields).into(),
            space: Space::Constant,
            access: Access::Read,
        })
    }

    /// For each term, whether one of the roots is computed from it.
    fn needed_for(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut needed = vec![false; self.terms.len()];
        roots.into_iter().for_each(|root| needed[root] = true);
        for (at, term) in self.terms.iter().enumerate().rev() {
            if needed[at] {
                term.operands().for_each(|operand| needed[operand] = true);
            }
        }
        needed
    }
}

/// Writes one function. It computes all the terms, with no branch. Only then does it look for
/// failures, since it takes all the masks to know which terms matter.
struct Evaluation<'a> {
    formula: &'a Formula,
    lowering: &'a mut Lowering,
    function: Function,
    /// For each term, if it is needed.
    values: Vec<Option<Expr>>,
    /// The result of each term that is a call which can fail.
    deferred: HashMap<usize, Var>,
}

/// The leaves of a formula, as its function has them.
struct Parameters {
    index: Expr,
    /// A table's is the view.
    buffers: Vec<Option<Expr>>,
    places: Vec<Expr>,
    scalars: Vec<Expr>,
}

/// Where a term's value is part of the result.
#[derive(Clone)]
enum Matters {
    Never,
    Always,
    If(Expr),
}

impl<'a> Evaluation<'a> {
    fn new(formula: &'a Formula, lowering: &'a mut Lowering, name: &'static str) -> Self {
        let function = Function { name, ..Function::default() };
        Evaluation { formula, lowering, function, values: Vec::new(), deferred: HashMap::new() }
    }

    /// Where the term `mask` is 0, nothing fails.
    fn of(mut self, root: usize, mask: Option<usize>) -> Function {
        let (formula, Parameters { index, buffers, places, scalars }) =
            (self.formula, self.parameters());
        let needed = formula.needed_for([root].into_iter().chain(mask));
        for (term, is_needed) in formula.terms.iter().zip(needed) {
            let ty = &term.ty;
            let value = match term.kind {
                _ if !is_needed => None,
                Kind::Buffer(slot) => buffers[slot as usize].clone(),
                Kind::Place(slot) => Some(places[slot as usize].clone()),
                Kind::Require(_) => Some(self.value(term.first())),
                Kind::Load => Some(self.load(term)),
                Kind::Part(at) => {
                    let step = match formula.terms[term.first()].ty {
                        Type::Array(..) => Step::Item(Index::Fixed(at)),
                        _ => Step::Field(at),
                    };
                    Some(Expr::load(self.place(term.first()).then(step), ty.clone()))
                }
                Kind::Compose => {
                    let parts = self.all_operands(term).into_iter().map(|at| self.value(at));
                    let kind = ExprKind::Compose(parts.collect());
                    Some(self.named("v", Expr { ty: ty.clone(), kind }))
                }
                Kind::Apply(Op::Select) if ty.scalar().is_none() => Some(self.choice(term)),
                Kind::Scalar(slot) => Some(scalars[slot as usize].clone()),
                Kind::More => None,
                Kind::Call(function) => Some(self.call(function, term)),
                Kind::Index => Some(index.clone().cast(ty)),
                Kind::IsZero => Some(self.named("v", self.is_set(term.first()).negated().cast(ty))),
                Kind::Apply(op) | Kind::Checked(op) => {
                    let mut operands = Vec::from_iter(term.operands().map(|at| self.value(at)));
                    if op == Op::Select {
                        operands[0] = self.is_set(term.first());
                    }
                    Some(self.named("v", Expr::apply(op, operands).cast(ty)))
                }
            };
            self.values.push(value);
        }
        let whole = mask.map_or(Matters::Always, |mask| Matters::If(self.is_set(mask)));
        for (at, matters) in self.what_matters(root, whole).into_iter().enumerate() {
            self.check(at, matters);
        }
        let value = self.value(root);
        self.function.result = Some(value.ty.clone());
        self.function.body.push(Statement::Return(Some(value)));
        self.function
    }

    /// In the order of value.cl's `OPERANDS`.
    fn parameters(&mut self) -> Parameters {
        let (formula, function) = (self.formula, &mut self.function);
        let mut parameter =
            |name, ty: Type| Expr::load(function.add_parameter(name, ty.clone()).into(), ty);
        let index = parameter("index", if formula.is_long { Type::USIZE } else { Type::U32 });
        let mut buffers = vec![None; formula.buffers.len()];
        formula.slots(false).for_each(|(at, ty)| buffers[at] = Some(parameter("b", ty.clone())));
        let places = formula.places.iter().map(|&ty| parameter("p", Type::Number(ty))).collect();
        formula.slots(true).for_each(|(at, ty)| buffers[at] = Some(parameter("t", table_of(ty))));
        let types = formula.scalars.iter().copied().map(Type::Number);
        let scalars = match formula.spilled() {
            None => types.map(|ty| parameter("s", ty)).collect(),
            Some(all) => {
                let all = Place::from(function.add_parameter("scalars", Type::Pointer(all)));
                let field = |at| all.clone().then(Step::Target).then(Step::Field(at));
                types.enumerate().map(|(at, ty)| Expr::load(field(at), ty)).collect()
            }
        };
        Parameters { index, buffers, places, scalars }
    }

    /// Where the value of a struct or a table is.
    fn place(&self, term: usize) -> Place {
        let ExprKind::Load(place) = self.value(term).kind else {
            unreachable!("only a number is ever without a variable");
        };
        place
    }

    fn load(&mut self, term: &Term) -> Expr {
        let index = self.value(term.operands().last().unwrap_or_default());
        let var = self.function.add_variable("place", index.ty.clone(), false);
        self.function.body.push(Statement::Let(var, index));
        let element = self.place(term.first()).then(Step::Clamped(var));
        self.named("v", Expr::load(element, term.ty.clone()))
    }

    /// `Select`, of structs.
    fn choice(&mut self, term: &Term) -> Expr {
        let mut values = Vec::from_iter(term.operands().map(|at| self.value(at)));
        if values[1] == values[2] {
            return values.remove(1);
        }
        let var = self.function.add_variable("v", term.ty.clone(), true);
        let (first, then) = (values.remove(2), Statement::Assign(var.into(), values.remove(1)));
        let choice = Statement::If(self.is_set(term.first()), vec![then], Vec::new());
        self.function.body.extend([Statement::Let(var, first), choice]);
        self.function.load(var)
    }

    fn value(&self, term: usize) -> Expr {
        self.values[term].clone().expect("the operands of a term that is needed are needed")
    }

    fn is_set(&self, term: usize) -> Expr {
        self.value(term).with_number(Op::Ne, 0)
    }

    fn named(&mut self, name: &'static str, value: Expr) -> Expr {
        let var = self.function.add_variable(name, value.ty.clone(), false);
        self.function.body.push(Statement::Let(var, value));
        self.function.load(var)
    }

    /// With those that a `More` holds.
    fn all_operands(&self, term: &Term) -> Vec<usize> {
        let mut operands = Vec::from_iter(term.operands());
        while let Some(more) = operands
            .last()
            .map(|&last| &self.formula.terms[last])
            .filter(|last| last.kind == Kind::More)
        {
            operands.pop();
            operands.extend(more.operands());
        }
        operands
    }

    fn call(&mut self, callee: &Translation, term: &Term) -> Expr {
        let operands = self.all_operands(term);
        let types = Vec::from_iter(callee.parameters.iter().map(|parameter| parameter.ty.clone()));
        let argument = |(at, ty): (usize, &Type)| {
            if *ty == Type::Bool { self.is_set(at) } else { self.value(at) }
        };
        let arguments = operands.into_iter().zip(&types).map(argument).collect();
        let function =
            self.lowering.add(callee.callee, &types).expect("it has been lowered before").id;
        let ty = callee.result().cloned().unwrap_or(Type::Bool);
        let result = self.function.add_variable(callee.name, ty, false);
        let call =
            Call { function, arguments, result: Some(result), defers_failure: callee.can_fail() };
        self.function.body.push(Statement::Call(call));
        self.deferred.extend(callee.can_fail().then_some((self.values.len(), result)));
        self.function.load(result).cast(&term.ty)
    }

    /// It says `Never` for a term with no check in it.
    fn what_matters(&mut self, root: usize, whole: Matters) -> Vec<Matters> {
        let (terms, mut has_check) = (&self.formula.terms, Vec::<bool>::new());
        for term in terms {
            has_check.push(term.can_fail() || term.operands().any(|operand| has_check[operand]));
        }
        let mut all = vec![Matters::Never; terms.len()];
        all[root] = whole;
        for (at, term) in terms.iter().enumerate().rev() {
            for (place, operand) in term.operands().enumerate().filter(|&(_, at)| has_check[at]) {
                let is_chosen = |this: &Self| match place {
                    1 => this.is_set(term.first()),
                    _ => this.is_set(term.first()).negated(),
                };
                let here =
                    match (all[at].clone(), term.kind == Kind::Apply(Op::Select) && place > 0) {
                        (Matters::Always, true) => Matters::If(is_chosen(self)),
                        (Matters::If(outer), true) => {
                            Matters::If(outer.with(Op::And, is_chosen(self)))
                        }
                        (matters, _) => matters,
                    };
                all[operand] = match (all[operand].clone(), here) {
                    (Matters::Always, _) | (_, Matters::Always) => Matters::Always,
                    (before, Matters::Never) => before,
                    (Matters::Never, Matters::If(here)) => Matters::If(self.named("matters", here)),
                    (Matters::If(before), Matters::If(here)) => {
                        Matters::If(self.named("matters", before.with(Op::Or, here)))
                    }
                };
            }
        }
        all
    }

    fn check(&mut self, at: usize, matters: Matters) {
        let term = &self.formula.terms[at];
        let failure = match (&term.kind, &matters) {
            (_, Matters::Never) => return,
            (Kind::Checked(op), _) => self.failure(*op, term, at),
            (Kind::Require(text), _) => {
                let shown = term.operands().skip(1).map(|operand| self.value(operand)).collect();
                self.fail_if(self.is_set(term.first()).negated(), text, shown)
            }
            _ if term.can_fail() => Statement::Raise(self.deferred[&at]),
            _ => return,
        };
        self.function.body.push(match matters {
            Matters::If(condition) => Statement::If(condition, vec![failure], Vec::new()),
            _ => failure,
        });
    }

    fn failure(&mut self, op: Op, term: &Term, at: usize) -> Statement {
        let mut values = Vec::from_iter(term.operands().map(|operand| self.value(operand)));
        let (has_failed, text) = if op == Op::Mul {
            // The high half of a product that fits only repeats the sign of the low half.
            let low = self.value(at);
            let sign = match low.ty.is_signed() {
                true => low.clone().with_number(Op::Shr, (low.ty.bits() - 1).into()),
                false => Expr::number(&low.ty, 0),
            };
            let high = Expr::apply(Op::MulHigh, values.clone());
            (high.with(Op::Ne, sign), &["the product ", " * ", " overflows"][..])
        } else {
            (values.remove(1).with_number(Op::Eq, 0), Check::division_by_zero(op))
        };
        self.fail_if(has_failed, text, values)
    }

    fn fail_if(
        &mut self,
        has_failed: Expr,
        text: &'static [&'static str],
        values: Vec<Expr>,
    ) -> Statement {
        let types = values.iter().map(|value| value.ty.clone()).collect();
        let check = self.lowering.module.add_check(Check { text, values: types, at: None });
        Statement::If(has_failed, vec![Statement::Fail(check, values)], Vec::new())
    }
}
