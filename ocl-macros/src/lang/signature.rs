//! A function's parameters.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, GenericArgument, Pat, PathArguments, Result, Signature, Type, parse_quote};

use super::refuse;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    Each,
    Index,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Shared,
    Unique,
}

pub struct Parameter {
    pub role: Role,
    pub pattern: Pat,
    pub ty: Type,
    pub passing: Passing,
    /// The type without its `&` or `&mut`.
    pub target: Type,
}

/// Without the brackets that a macro or a user has put around it.
pub fn plain(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => plain(&inner.elem),
        Type::Paren(inner) => plain(&inner.elem),
        ty => ty,
    }
}

/// The `T` of a `Name<T, ..>`.
pub fn argument_of<'t>(name: &str, ty: &'t Type) -> Option<&'t Type> {
    let Type::Path(path) = plain(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == name)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    arguments.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// Takes the attributes `each` and `index` off the parameters.
pub fn parameters(signature: &mut Signature) -> Result<Vec<Parameter>> {
    let parameters = Vec::from_iter(signature.inputs.iter_mut().map(Parameter::new));
    if signature.asyncness.is_some() || signature.unsafety.is_some() || signature.abi.is_some() {
        return refuse(signature.fn_token, "a kernel can't be `async`, `unsafe` or `extern`");
    }
    match signature.generics.lifetimes().next() {
        Some(lifetime) => refuse(lifetime, "leave the lifetime out: a kernel returns no reference"),
        None => Ok(parameters),
    }
}

impl Parameter {
    fn new(input: &mut FnArg) -> Parameter {
        let mut role = Role::Plain;
        let (pattern, ty): (Pat, &Type) = match input {
            FnArg::Receiver(receiver) => {
                let mutability = receiver.mutability.filter(|_| receiver.reference.is_none());
                let (attrs, ident) = (Vec::new(), receiver.self_token.into());
                let name = syn::PatIdent { attrs, by_ref: None, mutability, ident, subpat: None };
                (name.into(), &receiver.ty)
            }
            FnArg::Typed(typed) => {
                for (name, named) in [("each", Role::Each), ("index", Role::Index)] {
                    if let Some(at) = typed.attrs.iter().position(|attr| attr.path().is_ident(name))
                    {
                        role = named;
                        typed.attrs.remove(at);
                    }
                }
                ((*typed.pat).clone(), &typed.ty)
            }
        };
        let (passing, target) = match plain(ty) {
            Type::Reference(to) if to.mutability.is_some() => (Passing::Unique, &*to.elem),
            Type::Reference(to) => (Passing::Shared, &*to.elem),
            ty => (Passing::Value, ty),
        };
        Parameter { role, pattern, ty: ty.clone(), passing, target: plain(target).clone() }
    }

    pub fn is_group(&self) -> bool {
        matches!(plain(&self.ty), Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Group" && !last.arguments.is_none()))
    }

    /// An entry of `Description::parameters`.
    pub fn form(&self) -> TokenStream {
        let (target, passing) = (
            &self.target,
            match self.passing {
                Passing::Value => quote!(Value),
                Passing::Shared => quote!(Shared),
                Passing::Unique => quote!(Unique),
            },
        );
        quote_spanned!(target.span()=> (__ocl::Passing::#passing, <#target as __ocl::Target>::form()))
    }

    /// Its name in the generated `launch` and `map`.
    pub fn name(&self, at: usize) -> syn::Ident {
        match &self.pattern {
            Pat::Ident(name) => name.ident.clone(),
            _ => quote::format_ident!("argument_{at}"),
        }
    }
}

pub fn result_of(signature: &Signature) -> Type {
    match &signature.output {
        syn::ReturnType::Type(_, ty) => (**ty).clone(),
        syn::ReturnType::Default => parse_quote!(()),
    }
}
