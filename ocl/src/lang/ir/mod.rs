//! The intermediate form: typed functions, made of statements.
//!
//! An [`Expr`] has no effect and can't fail, so it may be evaluated at any time. Whatever writes
//! memory, branches or fails is a [`Statement`].

mod check;
mod expr;
mod op;
mod types;

pub use check::{Check, CheckId};
pub use expr::{Expr, ExprKind, Index, Place, Root, Step};
pub use op::{AtomicOp, Math, Op};
pub use types::{Access, Pointer, Space, Type, View};

/// Functions, and what they share.
#[derive(Debug, Default)]
pub struct Module {
    /// Each calls only those before it.
    pub functions: Vec<Function>,
    /// Constants that have an address, each with its name.
    pub tables: Vec<(&'static str, Expr)>,
    pub checks: Vec<Check>,
    /// The variables in a work-group's local memory.
    pub shared: Vec<Type>,
}

impl Module {
    pub fn add_check(&mut self, check: Check) -> CheckId {
        self.checks.push(check);
        CheckId(self.checks.len() - 1)
    }

    /// Whether any statement of any function passes the test.
    pub fn has(&self, test: impl Fn(&Statement) -> bool) -> bool {
        self.functions.iter().any(|function| function.has(&test))
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() - 1)
    }
}

/// A place in [`Module::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub usize);

#[derive(Debug, Default)]
pub struct Function {
    pub name: &'static str,
    pub variables: Vec<Variable>,
    /// So many of the first variables are the parameters.
    pub parameters: usize,
    /// The parameters that are a launch's `#[index]`, and so have no number above `isize::MAX`. No
    /// other function may call one that has any.
    pub indices: Vec<Var>,
    pub result: Option<Type>,
    pub body: Block,
    /// The loops that end after a few turns, whatever values their bodies see.
    pub short_loops: Vec<Label>,
}

impl Function {
    pub fn add_variable(&mut self, name: &'static str, ty: Type, is_mutable: bool) -> Var {
        self.variables.push(Variable { name, ty, is_mutable });
        Var(self.variables.len() - 1)
    }

    /// The parameters are added before any other variable.
    pub fn add_parameter(&mut self, name: &'static str, ty: Type) -> Var {
        self.parameters += 1;
        self.add_variable(name, ty, false)
    }

    /// Whether any of its statements passes the test.
    pub fn has(&self, test: impl Fn(&Statement) -> bool) -> bool {
        let mut has = false;
        walk(&self.body, &mut |statement| has |= test(statement));
        has
    }

    pub fn load(&self, var: Var) -> Expr {
        Expr::load(var.into(), self.variables[var.0].ty.clone())
    }
}

/// A place in [`Function::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub usize);

#[derive(Debug)]
pub struct Variable {
    /// Only for those who read the C. Several variables may have one name.
    pub name: &'static str,
    pub ty: Type,
    pub is_mutable: bool,
}

/// Tells the loops and scopes of a function apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub enum Statement {
    /// Declares a variable, until the end of the block. So none is without a value.
    Let(Var, Expr),
    Assign(Place, Expr),
    If(Expr, Block, Block),
    /// Runs until a `Break`.
    Loop(Label, Block),
    /// Runs once, or until a `Break`.
    Scope(Label, Block),
    /// What each item of a group does alone, before a barrier. Everything outside the phases has the
    /// same values for all items, so all of them reach the same phases.
    Phase(Block),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
    Call(Call),
    /// It takes a pointer and its operands, and declares the variable with the old value.
    Atomic(AtomicOp, Expr, Vec<Expr>, Var),
    /// Fails unless the index is below the limit. Only after this can it be an [`Index`].
    Bound(Var, Limit, CheckId),
    /// Ends the function, and its callers, with the values that the check describes.
    Fail(CheckId, Vec<Expr>),
    /// Fails if the call that declared this variable did. See [`Call::defers_failure`].
    Raise(Var),
}

#[derive(Debug)]
pub struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Expr>,
    /// The call declares it.
    pub result: Option<Var>,
    /// If so, a failure gives the result 0, and has no other effect until a `Raise`.
    pub defers_failure: bool,
}

/// What an index must be below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Fixed(usize),
    /// The length of an axis of a view.
    Axis(Var, usize),
}

impl Limit {
    pub fn to_expr(self) -> Expr {
        match self {
            Limit::Fixed(len) => Expr::number(&Type::USIZE, len as i128),
            Limit::Axis(view, axis) => Expr::extent(view, axis),
        }
    }
}

/// Visits each statement, and those inside it.
pub fn walk(block: &[Statement], visit: &mut impl FnMut(&Statement)) {
    for statement in block {
        visit(statement);
        match statement {
            Statement::If(_, yes, no) => [yes, no].into_iter().for_each(|block| walk(block, visit)),
            Statement::Loop(_, body) | Statement::Scope(_, body) | Statement::Phase(body) => {
                walk(body, visit)
            }
            _ => {}
        }
    }
}

impl Statement {
    /// Its own values, and not those of the statements inside it.
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        let (first, others) = match self {
            Statement::Let(_, value) | Statement::Assign(_, value) | Statement::If(value, ..) => {
                (Some(value), &[][..])
            }
            Statement::Return(value) => (value.as_ref(), &[][..]),
            Statement::Call(Call { arguments: values, .. }) | Statement::Fail(_, values) => {
                (None, &values[..])
            }
            Statement::Atomic(_, pointer, operands, _) => (Some(pointer), &operands[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(others)
    }

    /// Visits each of its own values, and their parts.
    pub fn each_value(&self, visit: &mut impl FnMut(&Expr)) {
        self.values().for_each(|value| value.each_part(visit));
    }
}
