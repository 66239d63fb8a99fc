//! Code that compiles only if a name means to rustc what it means on the device.
//!
//! rustc tries a method's receiver in several forms, such as `T`, `&T` and `&mut T`, and takes the
//! first method that fits. So a trait's method can come before the type's own. Here the call is
//! repeated with a decoy trait for each form. A type's own method beats the decoy, but another trait's
//! is ambiguous with it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Generics, Ident, Path, Result, TypeParamBound, WherePredicate};

use super::body::Body;
use super::refuse;

/// The bounds whose methods are the built-in ones, or have no such name.
const KNOWN_BOUNDS: &str = "Number Integer Float Data AtomicNumber Shared Element OclPrm Copy Clone \
    Default Debug Display Send Sync Sized PartialEq Eq PartialOrd Ord From Into Neg Not Add Sub Mul Div \
    Rem BitAnd BitOr BitXor Shl Shr";

/// The first other bound. Its methods beat a decoy too.
pub fn foreign_bound(generics: &Generics) -> Option<Ident> {
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = clauses.filter_map(|clause| match clause {
        WherePredicate::Type(clause) => Some(&clause.bounds),
        _ => None,
    });
    let bounds = generics.type_params().map(|parameter| &parameter.bounds).chain(later).flatten();
    let mut names = bounds.filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => bound.path.segments.last().map(|last| last.ident.clone()),
        _ => None,
    });
    names.find(|name| {
        let name = name.to_string();
        !KNOWN_BOUNDS.split(' ').any(|known| known == name.trim_end_matches("Assign"))
    })
}

/// For each form of a receiver: the decoy's name, the type that has it, and its `self`.
fn decoys(method: &Ident, arguments: usize) -> impl Iterator<Item = (Ident, [TokenStream; 2])> {
    let forms = [
        [quote!(T), quote!(self)],
        [quote!(&T), quote!(self)],
        [quote!(&mut T), quote!(self)],
        [quote!(&T), quote!(&self)],
        [quote!(&mut T), quote!(&self)],
    ];
    let name = move |at| format_ident!("AKernelCantCallATraitsMethod_{method}_{arguments}_{at}");
    forms.into_iter().enumerate().map(move |(at, form)| (name(at), form))
}

impl Body {
    /// Fails if the method could be that of a bound.
    pub fn check_bounds(&self, method: &Ident) -> Result<()> {
        let is_of_arrays = ["len", "is_empty", "shape"].iter().any(|name| method == name);
        match &self.foreign_bound {
            Some(bound) if !is_of_arrays => refuse(
                method,
                &format!(
                    "a kernel can't call a trait's method, and this could be one of `{bound}`; call it in a function without that bound"
                ),
            ),
            _ => Ok(()),
        }
    }

    /// Statements that don't compile if `__ocl_receiver.method(..)` is a trait's method.
    pub fn exclude_traits(&mut self, method: &Ident, arguments: usize) -> TokenStream {
        self.decoyed.insert((method.clone(), arguments));
        let anything = vec![quote!(__ocl::anything()); arguments];
        let check = |(decoy, _)| quote!({ use __ocl_decoys::#decoy as _; __ocl_receiver.#method(#(#anything),*); });
        decoys(method, arguments).map(check).collect()
    }

    pub fn declare_decoys(&self) -> TokenStream {
        let traits = self.decoyed.iter().flat_map(|(method, arguments)| {
            // An integer has these from `Ord`, with which a rival is ambiguous already.
            let bound = match &*method.unraw().to_string() {
                "min" | "max" | "clamp" => quote!(NotInteger),
                _ => quote!(Target),
            };
            let ignored = vec![quote!(_: ()); *arguments];
            decoys(method, *arguments).enumerate().map(move |(at, (decoy, [ty, receiver]))| {
                let size = (at > 0).then(|| quote!(+ ?::core::marker::Sized));
                quote! {
                    pub trait #decoy: ::core::marker::Sized { fn #method(#receiver, #(#ignored),*) {} }
                    impl<T: ::ocl::__private::lang::#bound #size> #decoy for #ty {}
                }
            })
        });
        quote!(mod __ocl_decoys { #(#traits)* })
    }

    /// Makes sure that the macro is the standard one, which takes these arguments.
    pub fn exclude_macros(&mut self, path: &Path, arguments: TokenStream) -> Result<()> {
        let is_standard = |root: &Ident| root == "std" || root == "core";
        match path.get_ident() {
            // A macro from a glob is ambiguous with another of its name further out.
            Some(name) => {
                let check = quote!(let _ = || { use ::std::*; let _ = #name!(#arguments); };);
                self.macros.entry(name.to_string()).or_insert(check);
                Ok(())
            }
            None if path.segments.len() == 2 && is_standard(&path.segments[0].ident) => Ok(()),
            None => refuse(path, "a kernel can have only the macro of this name that is in `std`"),
        }
    }
}
