//! Calls of functions and methods.

use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Ident, PathArguments, Result};

use super::body::{Body, Both, line, probe};
use super::expressions::bare;
use super::refuse;

pub const NO_HEAP: &str =
    "a kernel can't allocate memory; use an array of a fixed length, such as `[0.0; 16]`";
const RECURSIVE: &str = "a kernel can't be recursive, since a device has no stack; write a loop";

fn is_type(name: &Ident) -> bool {
    let name = name.to_string();
    let is_number = name
        .strip_prefix(['i', 'u', 'f'])
        .is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok());
    is_number || name.starts_with(char::is_uppercase)
}

impl Body {
    pub fn call(&mut self, call: &ExprCall) -> Result<Both> {
        let Expr::Path(path @ ExprPath { qself: None, .. }) = bare(&call.func) else {
            return refuse(&call.func, "call the function by its name, or as `Type::name`");
        };
        let mut segments = path.path.segments.iter().rev();
        let (Some(last), owner) = (segments.next(), segments.next().map(|owner| &owner.ident))
        else {
            return refuse(path, "the function has no name");
        };
        let (at, name) = (last.ident.span(), last.ident.unraw().to_string());
        if name.starts_with(char::is_uppercase) {
            return refuse(
                path,
                "a kernel has no enums or tuple structs; use a tuple, or a struct with named fields",
            );
        }
        if owner.is_some_and(|owner| ["Vec", "Box", "String"].iter().any(|heap| owner == heap)) {
            return refuse(path, NO_HEAP);
        }
        let is_own = if self.is_associated {
            owner.is_some_and(|owner| owner == "Self")
        } else {
            owner.is_none()
        };
        if is_own && last.ident == self.name {
            return refuse(path, RECURSIVE);
        }

        // `from` is built in only between numbers.
        let is_conversion = name == "from" && owner.is_some();
        let argument = |expr| if is_conversion { self.operand(expr) } else { self.expr(expr) };
        let (nodes, copies) = Both::unzip(call.args.iter().map(argument).collect::<Result<_>>()?);
        let (witness, fact) = self.witness(at, quote_spanned!(at=> callee()));
        let (mut other, generics) = (path.path.clone(), &last.arguments);
        let copy = match (other.segments.last_mut(), owner.is_some_and(is_type)) {
            (Some(last), true) => {
                self.check_bounds(&last.ident)?;
                (last.ident, last.arguments) = (probe(&name, true), PathArguments::None);
                last.ident.set_span(at);
                self.methods.insert((name.clone(), true));
                quote!(#witness.is(#other()).__ocl_gives(#path(#(#copies),*)))
            }
            (last, _) => {
                last.into_iter().for_each(|last| last.arguments = PathArguments::None);
                // A marked function has a struct of its name, which the inner `use` brings along.
                let link = quote! {{
                    use __ocl::Unmarked as __Callee;
                    { use #other as __Callee; __Callee #generics::__ocl_link(&#witness, #path) }
                }};
                quote!((#link)(#(#copies),*))
            }
        };
        let line = line(at);
        Ok(Both { node: quote!(__N::Call(#name, #fact, &[#(#nodes),*], #line)), copy })
    }

    pub fn method_call(&mut self, call: &ExprMethodCall) -> Result<Both> {
        let (method, generics) = (&call.method, &call.turbofish);
        let (at, name) = (method.span(), method.unraw().to_string());
        if *method == self.name
            && matches!(bare(&call.receiver), Expr::Path(path) if path.path.is_ident("self"))
        {
            return refuse(method, RECURSIVE);
        }
        if let "iter" | "iter_mut" | "into_iter" = &*name {
            return refuse(
                method,
                "a kernel can have an iterator only in the head of a `for` loop; write that loop",
            );
        }
        self.check_bounds(method)?;
        let no_rival = self.exclude_traits(method, call.args.len());
        let Both { node, copy } = self.expr(&call.receiver)?;
        let (nodes, copies) = Both::unzip(self.all(&call.args)?);
        let ((witness, fact), mut probe) =
            (self.witness(at, quote_spanned!(at=> callee())), probe(&name, false));
        probe.set_span(at);
        self.methods.insert((name.clone(), false));
        let line = line(at);
        Ok(Both {
            node: quote!(__N::Call(#name, #fact, &[#node, #(#nodes),*], #line)),
            copy: quote! {({
                let __ocl_receiver = #copy;
                #witness.is(__ocl_receiver.#probe());
                #no_rival
                __ocl_receiver.#method #generics(#(#copies),*)
            })},
        })
    }
}
