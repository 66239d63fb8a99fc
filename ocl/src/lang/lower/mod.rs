//! Brings users' functions into the intermediate form.
//!
//! rustc has checked them, so the type of every value follows from those of its parts. A function is
//! lowered once for each list of argument types, since a pointer's type has its address space.

mod builder;
mod calls;
mod flow;
mod groups;
mod loops;
mod methods;
mod patterns;
mod places;
mod values;

use builder::Builder;

use super::describe::syntax::Pattern;
use super::describe::{Callee, Description};
use super::ir::{FunctionId, Module, Statement, Type};

/// Why there is no value.
enum Stop {
    /// The code has jumped away, so what follows never runs.
    Jumped,
    /// It can't be translated.
    Refused(String),
}

type Lowered<T> = Result<T, Stop>;

fn refused<T>(problem: impl Into<String>) -> Lowered<T> {
    Err(Stop::Refused(problem.into()))
}

/// A module, and which of users' functions it has.
#[derive(Default)]
pub struct Lowering {
    pub module: Module,
    done: Vec<(Callee, Vec<Type>, Instance)>,
    /// The functions that are being lowered, each called by the one before.
    open: Vec<Callee>,
}

/// A function, for some types of arguments.
#[derive(Clone, Copy)]
pub struct Instance {
    pub id: FunctionId,
    /// It may always fail, or never end.
    returns: bool,
}

impl Lowering {
    /// Adds the function and all that it calls, unless they are there.
    pub fn add(&mut self, callee: Callee, arguments: &[Type]) -> Result<Instance, String> {
        let is_it = |(known, types, _): &&(_, Vec<_>, _)| *known == callee && types == arguments;
        if let Some((.., instance)) = self.done.iter().find(is_it) {
            return Ok(*instance);
        }
        let description = (callee.describe)();
        if self.open.contains(&callee) {
            let name = description.syntax.name;
            return Err(format!("`{name}` is recursive, but a device has no stack; write a loop"));
        }
        self.open.push(callee);
        let instance = self.lower(&description, arguments)?;
        self.open.pop();
        self.done.push((callee, arguments.to_vec(), instance));
        Ok(instance)
    }

    fn lower(&mut self, description: &Description, arguments: &[Type]) -> Result<Instance, String> {
        let mut builder = Builder::new(self, description);
        if let Err(Stop::Refused(problem)) = builder.body(arguments) {
            return Err(format!("{problem}, in `{}`", description.syntax.name));
        }
        let (function, returns) = builder.finish();
        Ok(Instance { id: self.module.add_function(function), returns })
    }
}

impl Builder<'_> {
    fn body(&mut self, arguments: &[Type]) -> Lowered<()> {
        let syntax = self.description.syntax;
        let mut parameters = Vec::new();
        for ((_, pattern), ty) in syntax.parameters.iter().zip(arguments) {
            let name =
                if let Pattern::Bind(local, ..) = pattern { syntax.locals[*local] } else { "p" };
            parameters.push((pattern, self.function.add_parameter(name, ty.clone())));
        }
        for (pattern, var) in parameters {
            match pattern {
                Pattern::Bind(local, false, Pattern::Any) => self.locals[*local] = Some(var),
                _ => self.bind(pattern, self.variable(var), None)?,
            }
        }
        let value = self.value(&syntax.body)?;
        self.leave(value)
    }

    fn leave<T>(&mut self, value: super::ir::Expr) -> Lowered<T> {
        self.returns = true;
        let value = (!value.ty.is_unit()).then_some(value);
        self.function.result = value.as_ref().map(|value| value.ty.clone());
        self.jump(Statement::Return(value))
    }
}
