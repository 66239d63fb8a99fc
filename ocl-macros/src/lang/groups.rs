//! The methods of a `Group`: phases, and its variables.

use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, Pat, Result};

use super::body::{Body, Both, Target};
use super::expressions::bare;
use super::refuse;

impl Body {
    /// The call, if the expression calls this method of a parameter that is a `Group`.
    pub fn call_on_group<'e>(&self, expr: &'e Expr, method: &str) -> Option<&'e ExprMethodCall> {
        let Expr::MethodCall(call) = bare(expr) else { return None };
        let Expr::Path(receiver) = bare(&call.receiver) else { return None };
        let local = self.local(receiver.path.get_ident()?)?;
        (call.method == method && self.groups.contains(&local)).then_some(call)
    }

    /// The group that a call is on.
    fn outside_phases(&mut self, call: &ExprMethodCall) -> Result<Both> {
        match self.phase {
            Some(_) => {
                refuse(&call.method, "the whole group does this together, so move it out of `each`")
            }
            None => self.expr(&call.receiver),
        }
    }

    pub fn group_call(&mut self, expr: &Expr) -> Option<Result<Both>> {
        if let Some(call) = self.call_on_group(expr, "shared") {
            return Some(refuse(call, "bind this at once: `let mut name: T = group.shared();`"));
        }
        if let Some(call) = self.call_on_group(expr, "own") {
            return Some(self.outside_phases(call).and_then(|group| {
                let ((nodes, copies), group) = (Both::unzip(self.all(&call.args)?), group.copy);
                Ok(Both {
                    node: quote!(__N::Own(#(&#nodes),*)),
                    copy: quote!(#group.own(#(#copies),*)),
                })
            }));
        }
        self.call_on_group(expr, "each").map(|call| self.each(call))
    }

    fn each(&mut self, call: &ExprMethodCall) -> Result<Both> {
        let Both { node: group, copy: receiver } = self.outside_phases(call)?;
        let Some((Expr::Closure(closure), 1)) =
            call.args.first().map(|first| (bare(first), call.args.len()))
        else {
            return refuse(call, "write the phase here, as `group.each(|item| ..)`");
        };
        let (Some(item), None) = (closure.inputs.first(), closure.capture) else {
            return refuse(closure, "write the phase as `|item| ..`, without `move`");
        };
        // A `return` leaves the phase, as if that were a labelled block.
        let label = self.labels;
        self.labels += 1;
        self.targets.push(Target { name: None, is_loop: false, label });
        self.phase = Some((label, self.locals.len()));
        let parts = self.scoped(|this| Ok((this.pattern(item, false)?, this.expr(&closure.body)?)));
        self.phase = None;
        self.targets.pop();
        let (Both { node: item, copy: pattern }, Both { node, copy }) = parts?;
        Ok(Both {
            node: quote!(__N::Phase(&#group, #item, &__N::Labelled(#label, &#node))),
            copy: quote!(({ let #pattern = __ocl::item(&#receiver); #copy; })),
        })
    }

    /// `let pattern = group.shared();`. Its variable is a pointer, which each use follows.
    pub fn share(&mut self, pattern: &Pat, call: &ExprMethodCall) -> Result<Both> {
        let group = self.outside_phases(call)?.node;
        let name = if let Pat::Type(typed) = pattern { &typed.pat } else { pattern };
        if !matches!(name, Pat::Ident(name) if name.subpat.is_none()) {
            return refuse(name, "give the shared memory one name");
        }
        let (local, pattern) = (self.locals.len(), self.pattern(pattern, false)?.copy);
        self.shared.push(local);
        let (witness, fact) = self.witness(call.span(), quote_spanned!(call.span()=> form()));
        Ok(Both {
            node: quote!(__N::Shared(&#group, #local, #fact)),
            copy: quote!(let #pattern = #witness.is(#call)),
        })
    }

    /// Refuses the plainest way to break a group's rules. A launch refuses the others.
    pub fn check_written(&self, target: &Expr) -> Result<()> {
        let (mut root, mut is_indexed) = (bare(target), false);
        loop {
            root = bare(match root {
                Expr::Field(field) => &field.base,
                Expr::Index(index) => {
                    is_indexed = true;
                    &index.expr
                }
                _ => break,
            });
        }
        let Expr::Path(path) = root else { return Ok(()) };
        let Some(local) = path.path.get_ident().and_then(|name| self.local(name)) else {
            return Ok(());
        };
        match (self.phase, self.shared.contains(&local)) {
            (None, true) => {
                refuse(target, "only a phase can write shared memory; put this in `group.each`")
            }
            (Some((_, first)), false) if local < first && !is_indexed => refuse(
                target,
                "all items would write this at once; make it with `group.own` or `group.shared`",
            ),
            _ => Ok(()),
        }
    }
}
