//! Branches, loops other than `for`, and the expressions that a kernel can't have.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{
    Block, Expr, ExprIf, ExprLet, ExprMatch, ExprWhile, Label, Lifetime, Result,
    parse_quote_spanned,
};

use super::body::{Body, Both, Target, demand};
use super::patterns::fixed_check;
use super::refuse;

fn advice(expr: &Expr) -> &'static str {
    match expr {
        Expr::Closure(_) => {
            "a kernel can't have a closure; write a `fn` with `#[ocl::function]`, or a loop"
        }
        Expr::Let(_) => "a kernel can't chain `let` with `&&`; put one `if` inside the other",
        Expr::Range(_) => {
            "a kernel can have a range only in the head of a `for` loop; use two numbers"
        }
        Expr::Lit(_) => {
            "a kernel has no strings or `char`s; use bytes, such as `b'a'` or `[b'o', b'k']`"
        }
        Expr::Try(_) => {
            "a kernel has no `Option` or `Result`; use `assert!`, or return a `bool` too"
        }
        Expr::Unsafe(_) => "a kernel is safe Rust; for anything else, write OpenCL C",
        Expr::Const(_) => "declare a `const` at the top of the function instead",
        Expr::Array(_) => "an array in a kernel needs at least one element",
        _ => "a kernel can't have this kind of expression; `ocl::lang` lists what it can have",
    }
}

/// `if let` or `while let`, as a `match`.
fn without_let(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::If(ExprIf { cond, then_branch, else_branch, .. }) => {
            let Expr::Let(ExprLet { pat, expr: subject, .. }) = &**cond else { return None };
            let no = else_branch.iter().map(|(_, no)| no);
            Some(
                parse_quote_spanned!(expr.span()=> match (#subject) { #pat => #then_branch, _ => { #(#no)* } }),
            )
        }
        Expr::While(ExprWhile { label, cond, body, .. }) if matches!(**cond, Expr::Let(_)) => {
            Some(parse_quote_spanned!(expr.span()=> #label loop { if #cond #body else { break } }))
        }
        _ => None,
    }
}

impl Body {
    pub fn flow(&mut self, expr: &Expr) -> Result<Both> {
        if let Some(plain) = without_let(expr) {
            return self.flow(&plain);
        }
        let (node, copy) = match expr {
            Expr::Block(block) if block.label.is_none() => {
                let Both { node, copy } = self.block(&block.block)?;
                (node, copy)
            }
            Expr::Block(block) => {
                let (name, (label, body)) =
                    (&block.label, self.body(&block.label, false, &block.block)?);
                let Both { node, copy } = body;
                (quote!(__N::Labelled(#label, &#node)), quote!(#name #copy))
            }
            Expr::If(branch) => {
                let (Both { node: test, copy: condition }, yes) =
                    (self.expr(&branch.cond)?, self.block(&branch.then_branch)?);
                let no = branch.else_branch.as_ref().map(|(_, no)| self.expr(no)).transpose()?;
                let (Both { node, copy }, (no, otherwise)) = (yes, Both::optional(no));
                let otherwise = otherwise.map(|otherwise| quote!(else { #otherwise }));
                (quote!(__N::If(&#test, &#node, #no)), quote!(if #condition #copy #otherwise))
            }
            Expr::Match(arms) => self.arms(arms)?,
            Expr::Loop(endless) => {
                let (name, (label, body)) =
                    (&endless.label, self.body(&endless.label, true, &endless.body)?);
                let Both { node, copy } = body;
                (quote!(__N::Loop(#label, &#node)), quote!(#name loop #copy))
            }
            Expr::While(repeat) => {
                let (name, parts) = (&repeat.label, |this: &mut Self| {
                    Ok((this.expr(&repeat.cond)?, this.block(&repeat.body)?))
                });
                let (label, (Both { node: test, copy: condition }, Both { node, copy })) =
                    self.inside(name, true, parts)?;
                let leave = quote!(__ocl::Some(&__N::Break(#label, __ocl::None)));
                (
                    quote!(__N::Loop(#label, &__N::If(&#test, &#node, #leave))),
                    quote!(#name while #condition #copy),
                )
            }
            Expr::ForLoop(each) => self.for_loop(each)?,
            Expr::Break(leave) => {
                let (name, label) = (&leave.label, self.label(&leave.label, expr)?);
                let (value, copy) =
                    Both::optional(leave.expr.as_ref().map(|value| self.expr(value)).transpose()?);
                return Ok(Both {
                    node: quote!(__N::Break(#label, #value)),
                    copy: quote!((break #name #copy)),
                });
            }
            Expr::Continue(next) => {
                let label = self.label(&next.label, expr)?;
                return Ok(Both { node: quote!(__N::Continue(#label)), copy: quote!((#next)) });
            }
            Expr::Return(leave) if self.phase.is_some() => {
                let (value, copy) =
                    Both::optional(leave.expr.as_ref().map(|value| self.expr(value)).transpose()?);
                let label = self.phase.iter().map(|(label, _)| label);
                return Ok(Both {
                    node: quote!(__N::Break(#(#label)*, #value)),
                    copy: quote!(({ #copy; loop {} })),
                });
            }
            Expr::Return(leave) => {
                let (value, copy) =
                    Both::optional(leave.expr.as_ref().map(|value| self.expr(value)).transpose()?);
                return Ok(Both {
                    node: quote!(__N::Return(#value)),
                    copy: quote!((return #copy)),
                });
            }
            _ => return refuse(expr, advice(expr)),
        };
        // A reference can't come out of a block, where its target may end.
        let at =
            expr.to_token_stream().into_iter().next().map_or(expr.span(), |first| first.span());
        Ok(Both { node, copy: demand("data", at, copy) })
    }

    fn inside<R>(
        &mut self,
        name: &Option<Label>,
        is_loop: bool,
        inside: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<(usize, R)> {
        let (label, name) = (self.labels, name.as_ref().map(|label| label.name.clone()));
        self.labels += 1;
        self.targets.push(Target { name, is_loop, label });
        let result = inside(self)?;
        self.targets.pop();
        Ok((label, result))
    }

    pub fn body(
        &mut self,
        name: &Option<Label>,
        is_loop: bool,
        block: &Block,
    ) -> Result<(usize, Both)> {
        self.inside(name, is_loop, |this| this.block(block))
    }

    fn label(&self, name: &Option<Lifetime>, jump: &Expr) -> Result<usize> {
        let is_meant =
            |target: &&Target| if name.is_some() { target.name == *name } else { target.is_loop };
        match self.targets.iter().rev().find(is_meant) {
            Some(target) => Ok(target.label),
            None => refuse(jump, "there is no such loop"),
        }
    }

    fn arms(
        &mut self,
        ExprMatch { expr, arms, .. }: &ExprMatch,
    ) -> Result<(TokenStream, TokenStream)> {
        let subject = self.expr(expr)?;
        let arm = |arm: &syn::Arm| {
            self.scoped(|this| {
                let first = this.locals.len();
                let Both { node: pattern, copy: written } = this.pattern(&arm.pat, true)?;
                let names = this.locals[first..].to_vec();
                let guard = arm.guard.as_ref().map(|(_, guard)| this.expr(guard)).transpose()?;
                let (guard, condition) = match guard {
                    Some(Both { node, copy }) => (quote!(__ocl::Some(#node)), quote!(if #copy)),
                    None => (quote!(__ocl::None), quote!()),
                };
                let Both { node, copy } = this.expr(&arm.body)?;
                Ok(Both {
                    node: quote!(__ocl::Arm { pattern: #pattern, guard: #guard, value: #node }),
                    // rustc refuses the `let` if a name that was taken for a binding is a constant.
                    copy: quote!(#written #condition => { #(let #names @ _ = #names;)* #copy }),
                })
            })
        };
        let ((nodes, copies), Both { node, copy }) =
            (Both::unzip(arms.iter().map(arm).collect::<Result<_>>()?), subject);
        let is_fixed = fixed_check(arms.iter().map(|arm| &arm.pat), &copy);
        let copy = quote!(match #copy { #(#copies)* });
        let copy = is_fixed.map_or(copy.clone(), |check| quote!({ #check #copy }));
        Ok((quote!(__N::Match(&#node, &[#(#nodes),*])), copy))
    }
}
