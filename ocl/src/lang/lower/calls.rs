//! Calls of users' functions.

use super::{Builder, Lowered, Stop, refused};
use crate::lang::describe::syntax::Node;
use crate::lang::describe::{Callee, Form, Passing};
use crate::lang::ir::*;

/// Whether an argument is what the parameter says, and not something that derefs to it.
fn suits(argument: &Type, form: &Form) -> bool {
    match (argument, form.axes) {
        (Type::View(view), axes) => axes == Some(view.axes) && *view.element == form.element,
        (Type::Pointer(pointer), Some(_)) => {
            matches!(&*pointer.target, Type::Array(element, _) if **element == form.element)
        }
        (Type::Pointer(pointer), None) => *pointer.target == form.element,
        (ty, _) => *ty == form.element,
    }
}

impl Builder<'_> {
    pub fn call<'n>(
        &mut self,
        callee: Callee,
        arguments: impl IntoIterator<Item = &'n Node>,
    ) -> Lowered<Expr> {
        let description = (callee.describe)();
        // A method's receiver is borrowed or copied as the method asks. Other arguments already fit.
        let arguments = self.in_order(arguments, |this, at, node| {
            let (passing, form) = &description.parameters[at];
            let argument = match (passing, node) {
                (Passing::Value, _) if form.axes.is_none() => this.number(node)?,
                (Passing::Value, _) | (_, Node::Borrow(..)) => this.value(node)?,
                _ => this.place(node)?.peeled().borrow(*passing == Passing::Unique),
            };
            if suits(&argument.ty, form) {
                return Ok(argument);
            }
            let name = description.syntax.name;
            refused(format!("a kernel can't call `{name}` through `Deref`; name the field instead"))
        })?;
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty.clone()));
        let instance = self.lowering.add(callee, &types).map_err(Stop::Refused)?;
        let ty = self.lowering.module.functions[instance.id.0].result.clone();
        let result = ty.map(|ty| self.function.add_variable(description.syntax.name, ty, false));
        let call = Call { function: instance.id, arguments, result, defers_failure: false };
        self.push(Statement::Call(call));
        match result {
            _ if !instance.returns => Err(Stop::Jumped),
            Some(result) => Ok(self.function.load(result)),
            None => Ok(Expr::unit()),
        }
    }
}
