//! Patterns.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit, Pat, RangeLimits, Result, UnOp};

use super::body::{Body, Both, demand, in_copy};
use super::expressions::{bare, member_name};
use super::refuse;

fn integer(expr: &Expr) -> Result<i128> {
    match bare(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            integer(&unary.expr).map(|value| -value)
        }
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(value) => value.base10_parse(),
            Lit::Byte(value) => Ok(value.value().into()),
            Lit::Bool(value) => Ok(value.value.into()),
            _ => refuse(
                expr,
                "a kernel matches only integers and `bool`s; compare a float with `if`",
            ),
        },
        _ => refuse(expr, "use a literal or the name of a constant here"),
    }
}

/// A statement that refuses a slice as the subject, if one of the patterns is a `[..]`.
pub fn fixed_check<'p>(
    patterns: impl IntoIterator<Item = &'p Pat>,
    subject: &TokenStream,
) -> Option<TokenStream> {
    fn brackets(pattern: &Pat) -> Option<&Pat> {
        match pattern {
            Pat::Slice(_) => Some(pattern),
            Pat::Ident(name) => brackets(&name.subpat.as_ref()?.1),
            Pat::Or(or) => or.cases.iter().find_map(brackets),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. })
            | Pat::Type(syn::PatType { pat, .. }) => brackets(pat),
            _ => None,
        }
    }
    let check =
        demand("fixed", patterns.into_iter().find_map(brackets)?.span(), quote!(&(#subject)));
    Some(quote!(#check;))
}

impl Body {
    /// Brings the pattern's bindings into scope. Where it may fail to match, a name that starts with
    /// a capital is a constant.
    pub fn pattern(&mut self, pattern: &Pat, may_fail: bool) -> Result<Both> {
        let mut copy = pattern.to_token_stream();
        let node = match pattern {
            Pat::Wild(_) => quote!(__P::Any),
            Pat::Paren(inner) => self.pattern(&inner.pat, may_fail)?.node,
            Pat::Type(typed) => self.pattern(&typed.pat, may_fail)?.node,
            Pat::Reference(reference) => {
                let inner = self.pattern(&reference.pat, may_fail)?.node;
                quote!(__P::Deref(&#inner))
            }
            Pat::Ident(name) if name.by_ref.is_some() => {
                return refuse(name.by_ref, "a kernel has no `ref`; match on a reference instead");
            }
            Pat::Ident(name)
                if may_fail && name.ident.to_string().starts_with(char::is_uppercase) =>
            {
                self.comparison(quote!(Eq), &syn::parse2(copy.clone())?)?
            }
            Pat::Ident(name) => {
                let inner = match &name.subpat {
                    Some((_, inner)) => self.pattern(inner, may_fail)?.node,
                    None => quote!(__P::Any),
                };
                if name.ident == "self" {
                    copy = in_copy(&name.ident).into_token_stream();
                }
                let (local, is_mutable) = (self.locals.len(), name.mutability.is_some());
                self.locals.push(name.ident.clone());
                self.visible.push(local);
                quote!(__P::Bind(#local, #is_mutable, &#inner))
            }
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let mut parts = elems.iter();
                let before = parts.by_ref().take_while(|part| !matches!(part, Pat::Rest(_)));
                let (first, last) =
                    (self.patterns(before, may_fail)?, self.patterns(parts, may_fail)?);
                quote!(__P::Parts(&[#(#first),*], &[#(#last),*]))
            }
            Pat::Struct(of) => {
                let parts = self.patterns(of.fields.iter().map(|field| &*field.pat), may_fail)?;
                let names = of.fields.iter().map(|field| member_name(&field.member));
                quote!(__P::Fields(&[#((#names, #parts)),*]))
            }
            Pat::Lit(_) | Pat::Path(_) => {
                self.comparison(quote!(Eq), &syn::parse2(copy.clone())?)?
            }
            Pat::Range(range) => {
                let below = if matches!(range.limits, RangeLimits::Closed(_)) {
                    quote!(Le)
                } else {
                    quote!(Lt)
                };
                let mut end = |op, end: &Option<Box<Expr>>| {
                    end.as_ref().map_or(Ok(quote!(__P::Any)), |end| self.comparison(op, end))
                };
                let (start, end) = (end(quote!(Ge), &range.start)?, end(below, &range.end)?);
                quote!(__P::Both(&#start, &#end))
            }
            Pat::Or(or) => {
                let (locals, cases) = (self.locals.len(), self.patterns(&or.cases, may_fail)?);
                if let Some(name) = self.locals.get(locals) {
                    return refuse(
                        name,
                        "a kernel can't bind a name inside `|`; write an arm for each case",
                    );
                }
                quote!(__P::Either(&[#(#cases),*]))
            }
            Pat::Rest(_) => {
                return refuse(
                    pattern,
                    "a kernel can't give `..` a name; name each part, or index the whole",
                );
            }
            _ => {
                return refuse(
                    pattern,
                    "a kernel has no enums; match on integers, tuples or structs",
                );
            }
        };
        Ok(Both { node, copy })
    }

    fn patterns<'p>(
        &mut self,
        all: impl IntoIterator<Item = &'p Pat>,
        may_fail: bool,
    ) -> Result<Vec<TokenStream>> {
        all.into_iter().map(|pattern| Ok(self.pattern(pattern, may_fail)?.node)).collect()
    }

    fn comparison(&mut self, op: TokenStream, with: &Expr) -> Result<TokenStream> {
        let comparand = match bare(with) {
            Expr::Path(path) => {
                let fact = self.fact(quote_spanned!(path.span()=> __ocl::Fact::number(&#path)));
                quote!(Constant(#fact))
            }
            literal => {
                let value = integer(literal)?;
                quote!(Literal(#value))
            }
        };
        Ok(quote!(__P::Compare(__O::#op, __ocl::Comparand::#comparand)))
    }
}
