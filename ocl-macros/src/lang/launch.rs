//! The methods `launch` and `map`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Result, ReturnType, Signature, Type};

use super::refuse;
use super::signature::{Parameter, Passing, Role, argument_of, plain, result_of};

/// The type of a parameter of `launch`, and the function that makes an `Argument` of it.
fn argument(
    Parameter { role, passing, target, ty, .. }: &Parameter,
) -> Result<(TokenStream, TokenStream)> {
    let elements = |element: &Type| {
        let element = argument_of("Atomic", element).unwrap_or(element);
        (quote!(impl ::ocl::array::Elements<#element>), quote!(::ocl::array::Elements::argument))
    };
    let (viewed, is_atomic) =
        (argument_of("View", target), |ty| argument_of("Atomic", ty).is_some());
    let owned = argument_of("Own", target);
    let element = match target {
        Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => elem,
        _ => target,
    };
    Ok(match (role, passing, target) {
        (Role::Each, ..) if viewed.is_some() || is_atomic(element) => {
            return refuse(ty, "all items share this, so leave `#[each]` out");
        }
        (Role::Each, ..) if owned.is_some() => elements(owned.unwrap_or(target)),
        (Role::Each, Passing::Value, Type::Path(_)) => {
            (quote!(impl ::ocl::array::Values<#target>), quote!(::ocl::array::Values::argument))
        }
        (Role::Each, ..) => elements(element),
        (_, Passing::Unique, _) => {
            let problem = "all items would write this at once; mark it `#[each]` to give each its own part, or use `&[Atomic<T>]`";
            return refuse(ty, problem);
        }
        (.., Type::Slice(_)) => elements(element),
        _ if viewed.is_some() => elements(viewed.unwrap_or(target)),
        (_, Passing::Shared, _) if is_atomic(target) => elements(target),
        (.., Type::Tuple(_)) => {
            return refuse(
                ty,
                "a kernel can't be launched with a tuple; pass its parts, or a struct",
            );
        }
        (.., Type::Path(path)) if path.path.is_ident("bool") => {
            (quote!(#ty), quote!(::ocl::__private::lang::Argument::truth))
        }
        _ => (
            quote!(#ty),
            quote_spanned!(ty.span()=> ::ocl::__private::lang::Argument::value::<#target>),
        ),
    })
}

fn is_output(Parameter { passing, target, .. }: &Parameter) -> bool {
    let element = match target {
        Type::Slice(slice) => &slice.elem,
        _ => argument_of("View", target).unwrap_or(target),
    };
    *passing == Passing::Unique || argument_of("Atomic", element).is_some()
}

pub fn launch(signature: &Signature, parameters: &[Parameter]) -> Result<TokenStream> {
    if let ReturnType::Type(_, ty) = &signature.output {
        return refuse(
            ty,
            "a kernel returns nothing; write to an `#[each] out: &mut T`, or use `#[function]` and `map`",
        );
    }
    if !parameters.iter().any(|parameter| parameter.role == Role::Each) {
        return refuse(
            &signature.ident,
            "a kernel needs an `#[each]` parameter, whose shape says how many items run",
        );
    }
    let (mut inputs, mut arguments, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for (at, parameter) in parameters.iter().enumerate() {
        let (name, ty) = (parameter.name(at), &parameter.ty);
        let is_own =
            parameter.passing != Passing::Value && argument_of("Own", &parameter.target).is_some();
        match (parameters.iter().any(Parameter::is_group), parameter.role) {
            _ if parameter.is_group() => continue,
            (true, Role::Index) => {
                return refuse(ty, "a group has many items; use `item.index` in a phase");
            }
            (true, Role::Each) if !is_own => {
                return refuse(
                    ty,
                    "a group has many items; take `&Own<T>` or `&mut Own<T>`, and index it by `item`",
                );
            }
            (false, _) if is_own => {
                return refuse(ty, "an `Own` needs a `Group` parameter beside it");
            }
            _ => {}
        }
        if parameter.role == Role::Index {
            checks
                .push(quote_spanned!(ty.span()=> let _ = ::ocl::__private::lang::position::<#ty>;));
            continue;
        }
        let (ty, convert) = argument(parameter)?;
        inputs.push(quote!(#name: #ty));
        arguments.push(quote!(#convert(&#name)));
    }
    if !parameters.iter().any(is_output) {
        return refuse(
            &signature.ident,
            "a kernel needs an output, since its failures show where that is read; add an `#[each] out: &mut T`, or a `&Atomic<T>`",
        );
    }
    let call = format!("{}::launch", signature.ident.unraw());
    Ok(quote! {
        /// Runs the kernel once for each element of its `#[each]` arguments, and doesn't wait for it.
        /// `ocl::lang` tells when that fails.
        #[track_caller]
        pub fn launch(#(#inputs),*) -> ::ocl::Result<()> {
            #(#checks)*
            ::ocl::__private::lang::launch(#call, <Self as ::ocl::lang::Function>::callee(), &[#(#arguments),*])
        }
    })
}

/// There is none unless the function could be one of numbers and structs.
pub fn map(signature: &Signature, parameters: &[Parameter]) -> TokenStream {
    let result = result_of(signature);
    let types = Vec::from_iter(parameters.iter().map(|parameter| &parameter.ty));
    let could_be_number =
        |ty: &Type| matches!(plain(ty), Type::Path(_)) && argument_of("View", ty).is_none();
    if types.is_empty() || !types.iter().copied().chain([&result]).all(could_be_number) {
        return TokenStream::new();
    }
    let names =
        Vec::from_iter(parameters.iter().enumerate().map(|(at, parameter)| parameter.name(at)));
    quote! {
        /// The function of each element of buffers, arrays, expressions or scalars. It is lazy, and
        /// is compiled into the kernel that reads it.
        pub fn map(
            #(#names: impl ::ocl::array::IntoExpr<#types>),*
        ) -> ::ocl::array::Expr<#result>
        // With the `for`, another type here is an error only if `map` is called.
        where #(for<'__b> #types: ::ocl::array::Storable,)* for<'__b> #result: ::ocl::array::Storable
        {
            let arguments = [#(::ocl::__private::lang::Mapped::new::<#types>(#names.into_expr())),*];
            ::ocl::__private::lang::map(<Self as ::ocl::lang::Function>::callee(), arguments)
        }
    }
}

/// Lets arrays be reduced with a function of two values and a result that all have one type.
pub fn operator(signature: &Signature, parameters: &[Parameter]) -> TokenStream {
    let (result, name) = (result_of(signature), &signature.ident);
    let is_like_result = |parameter: &Parameter| {
        parameter.ty.to_token_stream().to_string() == result.to_token_stream().to_string()
    };
    if parameters.len() != 2 || !parameters.iter().all(is_like_result) {
        return TokenStream::new();
    }
    let (declared, arguments, bounds) = signature.generics.split_for_impl();
    let chosen = arguments.as_turbofish();
    quote! {
        impl #declared ::ocl::array::Operator<#result> for #name #arguments #bounds {
            fn combine(__earlier: #result, __later: #result) -> #result {
                #name #chosen(__earlier, __later)
            }
        }
    }
}
