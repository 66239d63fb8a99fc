//! What is added beside a function or an `impl`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{ImplItem, ImplItemFn, ItemFn, ItemImpl, Result, Type, parse_quote};

use super::body::{describe, probe};
use super::expressions::OPERATORS;
use super::signature::{Parameter, Role, argument_of, parameters, result_of};
use super::{Kind, launch, refuse};

/// The copy has what the original has been warned of, and more.
fn quiet() -> TokenStream {
    quote!(#[allow(warnings, unused, nonstandard_style, private_interfaces, clippy::all, clippy::pedantic, clippy::nursery)])
}

/// The function may be launched and never called, and can't have the iterators and methods that clippy suggests.
fn allowances() -> syn::Attribute {
    parse_quote!(#[allow(dead_code, clippy::needless_range_loop, clippy::manual_swap, clippy::manual_memcpy)])
}

fn refuse_roles(parameters: &[Parameter]) -> Result<()> {
    match parameters.iter().find(|parameter| parameter.role != Role::Plain) {
        Some(parameter) => {
            refuse(&parameter.pattern, "only a `#[kernel]` has `#[each]` and `#[index]`")
        }
        None => Ok(()),
    }
}

/// A struct of the function's name. Types have their own namespace, so both can have it.
pub fn function(kind: Kind, function: &mut ItemFn) -> Result<TokenStream> {
    function.attrs.push(allowances());
    let parameters = parameters(&mut function.sig)?;
    let (visibility, name, result) = (&function.vis, &function.sig.ident, result_of(&function.sig));
    let methods = match kind {
        Kind::Kernel => launch::launch(&function.sig, &parameters)?,
        Kind::Function => {
            refuse_roles(&parameters).map(|()| launch::map(&function.sig, &parameters))?
        }
    };
    let operator = launch::operator(&function.sig, &parameters);
    let operator = (!operator.is_empty()).then(|| TokenStream::from_iter([quiet(), operator]));
    let description = describe(&function.sig, false, &parameters, &result, &function.block)?;

    let generics = &function.sig.generics;
    let (declared, arguments, bounds) = generics.split_for_impl();
    let type_names = generics.type_params().map(|parameter| &parameter.ident);
    let types = parameters.iter().map(|parameter| &parameter.ty);
    let (pointer, quiet) = (quote!(fn(#(#types),*) -> #result), quiet());
    let doc =
        format!("The function [`{}()`] on a device. See [an example](::ocl::lang).", name.unraw());
    Ok(quote! {
        #[doc = #doc]
        #quiet
        #visibility struct #name #generics #bounds {
            generics: ::core::marker::PhantomData<fn(#(#type_names),*)>,
        }

        #quiet
        impl #declared #name #arguments #bounds {
            #methods

            /// The OpenCL C of the function, and of all that it calls. It fails if no device could run that.
            pub fn source() -> ::ocl::Result<::std::string::String> {
                ::ocl::__private::lang::source(<Self as ::ocl::lang::Function>::callee())
            }

            #[doc(hidden)]
            pub fn __ocl_link(_: &::ocl::__private::lang::Witness<Self>, function: #pointer) -> #pointer {
                function
            }
        }

        #operator

        #quiet
        impl #declared ::ocl::lang::Function for #name #arguments #bounds {
            fn callee() -> ::ocl::__private::lang::Callee {
                ::ocl::__private::lang::Callee::new::<Self>(|| { #description })
            }
        }
    })
}

pub fn implementation(block: &mut ItemImpl) -> Result<TokenStream> {
    if !block.generics.params.is_empty() {
        return refuse(
            &block.generics,
            "a kernel's `impl` can't be generic; write a generic `fn` outside it",
        );
    }
    let output = block.items.iter().find_map(|item| match item {
        ImplItem::Type(output) => Some(output.ty.clone()),
        _ => None,
    });
    let mut added = TokenStream::new();
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let parameters = parameters(&mut method.sig)?;
        refuse_roles(&parameters)?;
        if !method.sig.generics.params.is_empty() {
            return refuse(
                &method.sig.generics,
                "a kernel's method can't be generic; write a generic `fn` outside the `impl`",
            );
        }
        method.attrs.push(allowances());
        let result = result_of(&method.sig);
        let is_output = result.to_token_stream().to_string().ends_with("Output");
        let result = output.clone().filter(|_| is_output).unwrap_or(result);
        let description = describe(&method.sig, true, &parameters, &result, &method.block)?;
        added.extend(
            method
                .attrs
                .iter()
                .filter(|attr| attr.path().is_ident("cfg"))
                .map(ToTokens::to_token_stream),
        );
        added.extend(quiet());
        added.extend(match &block.trait_ {
            None => inherent(&block.self_ty, method, description),
            Some((_, path, _)) => operator(&block.self_ty, path, description)?,
        });
    }
    Ok(added)
}

fn inherent(owner: &Type, method: &ImplItemFn, description: TokenStream) -> TokenStream {
    let (visibility, name) = (&method.vis, method.sig.ident.unraw().to_string());
    let (function, method_probe) = (probe(&name, true), probe(&name, false));
    let (describe, lang) = (format_ident!("__ocl_describe_{name}"), quote!(::ocl::__private::lang));
    quote! {
        impl #owner {
            fn #describe() -> #lang::Description { #description }

            #[doc(hidden)]
            #visibility fn #function() -> impl #lang::Callable + use<> {
                struct __Method;
                impl ::ocl::lang::Function for __Method {
                    fn callee() -> #lang::Callee {
                        #lang::Callee::new::<Self>(<#owner>::#describe)
                    }
                }
                __Method
            }

            #[doc(hidden)]
            #visibility fn #method_probe(&self) -> impl #lang::Callable + use<> {
                Self::#function()
            }
        }
    }
}

fn operator(owner: &Type, path: &syn::Path, description: TokenStream) -> Result<TokenStream> {
    let is_named = |name: &&str| path.segments.last().is_some_and(|last| last.ident == name);
    let Some(number) = OPERATORS.iter().position(is_named) else {
        let problem = "of traits, a kernel has only `+`, `-`, `*`, `/` and `%`; put the method in an `impl` without one";
        return refuse(path, problem);
    };
    let (name, number, path): (_, _, Type) = (OPERATORS[number], number as u8, parse_quote!(#path));
    let right = if name == "Neg" {
        quote!(bool)
    } else {
        argument_of(name, &path).unwrap_or(owner).to_token_stream()
    };
    let lang = quote!(::ocl::__private::lang);
    Ok(quote! {
        impl #lang::Operate<#number, #right> for #owner {
            fn fact() -> #lang::Fact {
                struct __Operator;
                #lang::Fact::Function(#lang::Callee::new::<__Operator>(|| { #description }))
            }
        }
    })
}
