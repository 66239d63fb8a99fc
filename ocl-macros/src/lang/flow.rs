//! Branches and loops, and the expressions that a kernel can't have.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprForLoop, ExprMatch, Label, Lifetime, Pat, RangeLimits, Result};

use super::body::{Body, Both, Target, demand, line};
use super::expressions::bare;
use super::refuse;

fn advice(expr: &Expr) -> &'static str {
    match expr {
        Expr::Closure(_) => {
            "a kernel can't have a closure; write a `fn` with `#[ocl::function]`, or a loop"
        }
        Expr::Let(_) => "a kernel has no `if let` or `while let`; use `match`",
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

/// The receiver and the arguments, if the expression calls one of these methods.
fn call_of<'e>(expr: &'e Expr, names: &[&str]) -> Option<&'e syn::ExprMethodCall> {
    let Expr::MethodCall(call) = bare(expr) else { return None };
    names.iter().any(|name| call.method == name).then_some(call)
}

impl Body {
    pub fn flow(&mut self, expr: &Expr) -> Result<Both> {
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

    fn body(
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
        Ok((quote!(__N::Match(&#node, &[#(#nodes),*])), quote!(match #copy { #(#copies)* })))
    }

    fn for_loop(&mut self, each: &ExprForLoop) -> Result<(TokenStream, TokenStream)> {
        let enumerated = call_of(&each.expr, &["enumerate"]).map(|call| &*call.receiver);
        let mut adapters = Vec::new();
        let Both { node: source, copy: iterator } =
            self.iterator(enumerated.unwrap_or(&each.expr), &mut adapters)?;
        let (name, line, adapters) =
            (&each.label, line(each.for_token.span), adapters.iter().map(|(_, node)| node));
        self.scoped(|this| {
            let (counter, item, head) = match (enumerated, &*each.pat) {
                (None, item) => {
                    let Both { node, copy } = this.pattern(item, false)?;
                    (quote!(__ocl::None), node, quote!(#copy in #iterator))
                }
                (Some(_), Pat::Tuple(pair)) if pair.elems.len() == 2 => {
                    let Both { node: counter, copy: count } = this.pattern(&pair.elems[0], false)?;
                    let Both { node, copy } = this.pattern(&pair.elems[1], false)?;
                    (quote!(__ocl::Some(#counter)), node, quote!((#count, #copy) in #iterator.enumerate()))
                }
                (Some(_), other) => return refuse(other, "take the pair apart here, as in `(i, x)`"),
            };
            let (label, Both { node, copy }) = this.body(name, true, &each.body)?;
            let iteration = quote! {
                __ocl::Iteration { item: #item, counter: #counter, source: #source, adapters: &[#(#adapters),*], line: #line }
            };
            Ok((quote!(__N::For(#label, &#iteration, &#node)), quote!(#name for #head #copy)))
        })
    }

    /// Returns the `Source`, and adds each `Adapter` with its name.
    fn iterator(&mut self, expr: &Expr, adapters: &mut Vec<(String, TokenStream)>) -> Result<Both> {
        if let Some(call) = call_of(expr, &["rev", "step_by"]) {
            let (Both { node, copy }, method) =
                (self.iterator(&call.receiver, adapters)?, &call.method);
            if adapters.iter().any(|(known, _)| method == known) {
                return refuse(method, "a kernel's loop can have this only once");
            }
            let (size, sizes) = Both::unzip(self.all(&call.args)?);
            let adapter = if method == "rev" { quote!(Rev) } else { quote!(StepBy(#(#size)*)) };
            adapters.push((method.to_string(), quote!(__ocl::Adapter::#adapter)));
            return Ok(Both { node, copy: quote!(#copy.#method(#(#sizes),*)) });
        }
        if let Expr::Range(range) = bare(expr) {
            let (Some(start), Some(end), limits) = (&range.start, &range.end, range.limits) else {
                return refuse(range, "give the range both its ends, or use `loop`");
            };
            let (Both { node: a, copy: start }, Both { node: b, copy: end }) =
                (self.operand(start)?, self.operand(end)?);
            let is_inclusive = matches!(limits, RangeLimits::Closed(_));
            let node = quote!(__ocl::Source::Range(#a, #b, #is_inclusive));
            return Ok(Both { node, copy: quote!((#start #limits #end)) });
        }
        let others =
            ["zip", "map", "filter", "skip", "take", "chain", "chunks", "windows", "enumerate"];
        if let Some(call) = call_of(expr, &others) {
            let problem = "a kernel's loop can have `iter`, `iter_mut`, `copied`, `rev`, `step_by`, and \
                           at the end `enumerate`; loop over a range of indices instead";
            return refuse(&call.method, problem);
        }
        let copied = call_of(expr, &["copied"]).and_then(|call| call_of(&call.receiver, &["iter"]));
        let direct = call_of(expr, &["iter", "iter_mut"]);
        let no_rival = copied.or(direct).map(|call| self.exclude_traits(&call.method, 0));
        let (source, kind, calls) = match (copied, direct) {
            (Some(call), _) => (&*call.receiver, quote!(Copies), quote!(.iter().copied())),
            (_, Some(call)) if call.method == "iter" => {
                (&*call.receiver, quote!(Shared), quote!(.iter()))
            }
            (_, Some(call)) => (&*call.receiver, quote!(Unique), quote!(.iter_mut())),
            _ => (expr, quote!(AsSource), quote!()),
        };
        let Both { node, copy } = self.expr(source)?;
        let check = demand("indexable", source.span(), quote!(&#copy));
        let node = quote!(__ocl::Source::Elements(#node, __ocl::Yield::#kind));
        Ok(Both {
            node,
            copy: quote!(({ #check; let __ocl_receiver = #copy; #no_rival __ocl_receiver #calls })),
        })
    }
}
