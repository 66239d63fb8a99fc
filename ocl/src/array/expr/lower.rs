//! Brings a formula into the intermediate form.

use std::sync::Arc;

use super::formula::{Formula, Kind, Term};
use crate::lang::Valid;
use crate::lang::ir::*;

/// A function for each result of a formula. Each takes the element's index, its value in each
/// buffer, and the scalars or their table.
pub(super) struct Lowered {
    pub module: Valid,
    pub value: FunctionId,
    pub kept: Option<FunctionId>,
}

impl Formula {
    pub fn lower(&self) -> Lowered {
        let mut module = Module::default();
        let value = module.add_function(self.function("value", self.value));
        let kept = self.kept.map(|kept| module.add_function(self.function("kept", kept)));
        let module = Valid::new(module).expect("the types of `Expr` allow only valid formulas");
        Lowered { module, value, kept }
    }

    /// The parameter that stands for all the scalars, if they are in memory.
    pub fn table(&self) -> Option<Pointer> {
        let fields = self.scalars.iter().map(|&ty| ("s", Type::Number(ty)));
        self.has_table().then(|| Pointer {
            target: Type::Struct(Arc::new(Struct { name: "Scalars", fields: fields.collect() }))
                .into(),
            space: Space::Constant,
            access: Access::Read,
        })
    }

    fn function(&self, name: &'static str, root: usize) -> Function {
        let result = Some(Type::Number(self.terms[root].ty));
        let mut function = Function { name, result, ..Function::default() };
        let index_type = if self.is_long { Type::USIZE } else { Type::U32 };
        let mut parameter =
            |name, ty: Type| Expr::load(function.add_parameter(name, ty.clone()).into(), ty);
        let index = parameter("index", index_type);
        let buffers =
            Vec::from_iter(self.buffers.iter().map(|&ty| parameter("b", Type::Number(ty))));
        let types = self.scalars.iter().copied().map(Type::Number);
        let scalars: Vec<Expr> = match self.table() {
            None => types.map(|ty| parameter("s", ty)).collect(),
            Some(table) => {
                let table = Place::from(function.add_parameter("table", Type::Pointer(table)));
                let field = |at| table.clone().then(Step::Target).then(Step::Field(at));
                types.enumerate().map(|(at, ty)| Expr::load(field(at), ty)).collect()
            }
        };

        let mut values = Vec::<Option<Expr>>::new();
        for (term, is_needed) in self.terms.iter().zip(self.needed_for(root)) {
            let value = match term.kind {
                Kind::Buffer(slot) => Some(buffers[slot as usize].clone()),
                Kind::Scalar(slot) => Some(scalars[slot as usize].clone()),
                _ if !is_needed => None,
                _ => {
                    let operands = term.operands().filter_map(|at| values[at].clone());
                    let value = compute(term, operands.collect(), &index);
                    let var = function.add_variable("v", value.ty.clone(), false);
                    function.body.push(Statement::Let(var, value));
                    Some(function.load(var))
                }
            };
            values.push(value);
        }
        function.body.push(Statement::Return(values.swap_remove(root)));
        function
    }

    /// For each term, whether `root` is computed from it.
    fn needed_for(&self, root: usize) -> Vec<bool> {
        let mut needed = vec![false; self.terms.len()];
        needed[root] = true;
        for (at, term) in self.terms.iter().enumerate().rev() {
            if needed[at] {
                term.operands().for_each(|operand| needed[operand] = true);
            }
        }
        needed
    }
}

fn compute(term: &Term, mut operands: Vec<Expr>, index: &Expr) -> Expr {
    let value = match term.kind {
        Kind::Apply(op) => {
            if op == Op::Select {
                operands[0] = operands[0].clone().with_number(Op::Ne, 0);
            }
            Expr::apply(op, operands)
        }
        Kind::IsZero => operands.remove(0).with_number(Op::Eq, 0),
        _ => index.clone(),
    };
    value.cast(&Type::Number(term.ty))
}
