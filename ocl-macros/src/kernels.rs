//! `kernels!`: a struct with a typed method for each kernel of a program.

use crate::c_name::c_name;
use crate::type_tokens::type_tokens;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, Result, Token, Visibility};
use syn::{braced, ext::IdentExt, parenthesized, punctuated::Punctuated, spanned::Spanned};

pub struct Kernels {
    attrs: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    kernels: Vec<Signature>,
}

struct Signature {
    docs: Vec<Attribute>,
    name: Ident,
    parameters: Punctuated<(Ident, TokenStream), Token![,]>,
}

impl Parse for Kernels {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attrs, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![struct]>()?;
        let name = input.parse()?;
        let body;
        braced!(body in input);
        let mut kernels = Vec::<Signature>::new();
        while !body.is_empty() {
            let kernel: Signature = body.parse()?;
            if kernels.iter().any(|earlier| earlier.name == kernel.name) {
                return Err(Error::new(kernel.name.span(), "this kernel is declared twice"));
            }
            kernels.push(kernel);
        }
        Ok(Kernels { attrs, visibility, name, kernels })
    }
}

impl Parse for Signature {
    fn parse(input: ParseStream) -> Result<Self> {
        let docs = input.call(Attribute::parse_outer)?;
        if let Some(other) = docs.iter().find(|attr| !attr.path().is_ident("doc")) {
            return Err(Error::new(other.span(), "a kernel takes doc comments, but no attributes"));
        }
        input.parse::<Token![fn]>()?;
        let name: Ident = input.parse()?;
        if name == "new" {
            return Err(Error::new(name.span(), "`new` is the constructor; rename the kernel"));
        }
        let list;
        parenthesized!(list in input);
        let parameters = list.parse_terminated(parse_parameter, Token![,])?;
        if input.peek(Token![->]) {
            return Err(input.error("a kernel returns nothing; pass it a buffer to write to"));
        }
        input.parse::<Token![;]>()?;
        Ok(Signature { docs, name, parameters })
    }
}

fn parse_parameter(input: ParseStream) -> Result<(Ident, TokenStream)> {
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok((name, type_tokens(input)?))
}

pub fn generate(Kernels { attrs, visibility, name, kernels }: Kernels) -> Result<TokenStream> {
    let fields: Vec<_> = kernels.iter().map(|kernel| &kernel.name).collect();
    let abouts = fields.iter().map(|field| format!(" The kernel `{}`.", field.unraw()));
    let creations = kernels.iter().map(creation).collect::<Result<Vec<_>>>()?;
    let methods = kernels.iter().map(|kernel| method(kernel, &visibility));
    let attrs = attrs.iter().filter(|attr| !attr.path().is_ident("non_exhaustive"));
    Ok(quote! {
        #(#attrs)*
        #[derive(Debug)]
        #[non_exhaustive]
        // Fields and methods don't share names, so unlike a getter a field can't clash with a kernel.
        #visibility struct #name { #(#[doc = #abouts] #visibility #fields: ::ocl::Kernel,)* }

        impl #name {
            /// Creates the kernels, to be launched on `queue` unless a launch names another.
            ///
            /// # Errors
            ///
            /// If the program lacks a kernel, or its parameters aren't the declared ones.
            #visibility fn new(program: &::ocl::Program, queue: &::ocl::Queue) -> ::ocl::Result<Self> {
                ::core::result::Result::Ok(Self { #(#fields: #creations,)* })
            }

            #(#methods)*
        }
    })
}

fn creation(kernel: &Signature) -> Result<TokenStream> {
    let name = c_name(&kernel.name)?;
    let declared = kernel.parameters.iter().map(|(parameter, ty)| {
        let parameter = parameter.unraw().to_string();
        quote_spanned!(ty.span()=> <#ty as ::ocl::__private::KernelArg<_>>::declared(#parameter))
    });
    Ok(quote!(::ocl::__private::create_declared(program, queue, #name, &[#(#declared),*])?))
}

fn method(
    Signature { docs, name, parameters }: &Signature,
    visibility: &Visibility,
) -> TokenStream {
    let about = format!(
        " Sets the arguments of `{}`, and returns the command that launches it.",
        name.unraw()
    );
    let (names, types): (Vec<_>, Vec<_>) = parameters.iter().map(|(name, ty)| (name, ty)).unzip();
    // Out of reach of a parameter of the same name.
    let kernel = Ident::new("kernel", Span::mixed_site());
    let settings = (0_u32..).zip(parameters).map(|(index, (name, ty))| {
        quote_spanned!(ty.span()=> <#ty as ::ocl::__private::KernelArg<_>>::set(#name, #kernel, #index)?;)
    });
    quote! {
        #(#docs)*
        #[doc = ""]
        #[doc = #about]
        #[inline]
        #[allow(clippy::too_many_arguments)]
        #visibility fn #name(&mut self, #(#names: #types),*) -> ::ocl::Result<::ocl::builders::KernelCmd<'_>> {
            let #kernel = &self.#name;
            #(#settings)*
            ::core::result::Result::Ok(#kernel.cmd())
        }
    }
}
