//! `for` loops.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Expr, ExprForLoop, Pat, RangeLimits, Result};

use super::body::{Body, Both, demand, line};
use super::expressions::bare;
use super::refuse;

/// What a loop goes over, as constants of `ocl`'s syntax.
#[derive(Default)]
struct Head {
    sources: Vec<TokenStream>,
    /// Each with its name.
    adapters: Vec<(String, TokenStream)>,
    has_range: bool,
}

/// The receiver and the arguments, if the expression calls one of these methods.
fn call_of<'e>(expr: &'e Expr, names: &[&str]) -> Option<&'e syn::ExprMethodCall> {
    let Expr::MethodCall(call) = bare(expr) else { return None };
    names.iter().any(|name| call.method == name).then_some(call)
}

/// The two halves of what `enumerate` or `zip` yields.
fn halves(pattern: &Pat) -> Result<[&Pat; 2]> {
    match pattern {
        Pat::Tuple(pair) if pair.elems.len() == 2 => Ok([&pair.elems[0], &pair.elems[1]]),
        other => refuse(other, "take the pair apart here, as in `(a, b)`"),
    }
}

impl Body {
    pub fn for_loop(&mut self, each: &ExprForLoop) -> Result<(TokenStream, TokenStream)> {
        let enumerated = call_of(&each.expr, &["enumerate"]).map(|call| &*call.receiver);
        let mut head = Head::default();
        let iterator = self.iterator(enumerated.unwrap_or(&each.expr), &mut head)?;
        let (name, line, pattern) = (&each.label, line(each.for_token.span), &each.pat);
        let (sources, adapters) = (&head.sources, head.adapters.iter().map(|(_, node)| node));
        self.scoped(|this| {
            let (mut counter, mut first, mut items) = (quote!(__ocl::None), &**pattern, Vec::new());
            if enumerated.is_some() {
                let [count, item] = halves(first)?;
                let node = this.pattern(count, false)?.node;
                (counter, first) = (quote!(__ocl::Some(#node)), item);
            }
            for _ in 1..sources.len() {
                let [earlier, last] = halves(first)?;
                items.insert(0, this.pattern(last, false)?.node);
                first = earlier;
            }
            items.insert(0, this.pattern(first, false)?.node);
            let (label, Both { node, copy }) = this.body(name, true, &each.body)?;
            let iteration = quote! {
                __ocl::Iteration {
                    items: &[#(#items),*], counter: #counter, sources: &[#(#sources),*], adapters: &[#(#adapters),*], line: #line
                }
            };
            let counted = enumerated.map(|_| quote!(.enumerate()));
            Ok((quote!(__N::For(#label, &#iteration, &#node)), quote!(#name for #pattern in #iterator #counted #copy)))
        })
    }

    /// Adds to the head, and returns the copy.
    fn iterator(&mut self, expr: &Expr, head: &mut Head) -> Result<TokenStream> {
        if let Some(call) = call_of(expr, &["zip"]).filter(|call| call.args.len() == 1) {
            let first = self.iterator(&call.receiver, head)?;
            let (count, second) = (head.sources.len(), self.iterator(&call.args[0], head)?);
            if head.has_range || !head.adapters.is_empty() || head.sources.len() > count + 1 {
                let problem = "a kernel can `zip` only whole arrays and slices, one after another; \
                               put `rev`, `step_by` or `enumerate` at the end";
                return refuse(&call.method, problem);
            }
            return Ok(quote!(#first.zip(#second)));
        }
        if let Some(call) = call_of(expr, &["rev", "step_by"]) {
            let (copy, method) = (self.iterator(&call.receiver, head)?, &call.method);
            if head.adapters.iter().any(|(known, _)| method == known) {
                return refuse(method, "a kernel's loop can have this only once");
            }
            let (size, sizes) = Both::unzip(self.all(&call.args)?);
            let adapter = if method == "rev" { quote!(Rev) } else { quote!(StepBy(#(#size)*)) };
            head.adapters.push((method.to_string(), quote!(__ocl::Adapter::#adapter)));
            return Ok(quote!(#copy.#method(#(#sizes),*)));
        }
        if let Expr::Range(range) = bare(expr) {
            let (Some(start), Some(end), limits) = (&range.start, &range.end, range.limits) else {
                return refuse(range, "give the range both its ends, or use `loop`");
            };
            let (Both { node: a, copy: start }, Both { node: b, copy: end }) =
                (self.operand(start)?, self.operand(end)?);
            let is_inclusive = matches!(limits, RangeLimits::Closed(_));
            head.sources.push(quote!(__ocl::Source::Range(#a, #b, #is_inclusive)));
            head.has_range = true;
            return Ok(quote!((#start #limits #end)));
        }
        let others = ["map", "filter", "skip", "take", "chain", "chunks", "windows", "enumerate"];
        if let Some(call) = call_of(expr, &others) {
            let problem = "a kernel's loop can have `iter`, `iter_mut`, `copied`, `zip`, `rev`, `step_by`, and \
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
        head.sources.push(quote!(__ocl::Source::Elements(#node, __ocl::Yield::#kind)));
        Ok(quote!(({ #check; let __ocl_receiver = #copy; #no_rival __ocl_receiver #calls })))
    }
}
