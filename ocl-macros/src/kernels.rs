//! `kernels!`: a struct with a typed method for each kernel of a program.

use crate::type_tokens::type_tokens;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, LitStr, Meta, Result, Token, Visibility};
use syn::{braced, ext::IdentExt, parenthesized, punctuated::Punctuated, spanned::Spanned};

/// The attributes that apply to all that is generated for an item.
const CONDITIONS_AND_LINTS: [&str; 5] = ["cfg", "allow", "warn", "deny", "forbid"];

pub struct Kernels {
    attrs: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    kernels: Vec<Signature>,
}

struct Signature {
    attrs: Vec<Attribute>,
    name: Ident,
    /// The name in OpenCL C.
    link_name: String,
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
            let is_twin = |earlier: &Signature| earlier.name == kernel.name;
            if kernel.conditions().is_empty() && kernels.iter().any(is_twin) {
                return Err(Error::new(kernel.name.span(), "this kernel is declared twice"));
            }
            kernels.push(kernel);
        }
        Ok(Kernels { attrs, visibility, name, kernels })
    }
}

impl Parse for Signature {
    fn parse(input: ParseStream) -> Result<Self> {
        let (mut attrs, mut link_name) = (Vec::new(), None);
        for attr in input.call(Attribute::parse_outer)? {
            match &attr.meta {
                Meta::NameValue(pair) if pair.path.is_ident("link_name") => {
                    let value = &pair.value;
                    link_name = Some(syn::parse2::<LitStr>(quote!(#value))?.value());
                }
                _ => attrs.push(attr),
            }
        }
        input.parse::<Token![fn]>()?;
        let name: Ident = input.parse()?;
        let link_name = link_name.unwrap_or_else(|| name.unraw().to_string());
        let list;
        parenthesized!(list in input);
        let parameters = list.parse_terminated(parse_parameter, Token![,])?;
        if input.peek(Token![->]) {
            return Err(input.error("a kernel returns nothing; pass it a buffer to write to"));
        }
        input.parse::<Token![;]>()?;
        Ok(Signature { attrs, name, link_name, parameters })
    }
}

impl Signature {
    fn conditions(&self) -> Vec<&Attribute> {
        named(&self.attrs, &["cfg"])
    }
}

fn named<'a>(attrs: &'a [Attribute], names: &[&str]) -> Vec<&'a Attribute> {
    attrs.iter().filter(|attr| names.iter().any(|name| attr.path().is_ident(name))).collect()
}

fn parse_parameter(input: ParseStream) -> Result<(Ident, TokenStream)> {
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok((name, type_tokens(input)?))
}

pub fn generate(Kernels { attrs, visibility, name, kernels }: Kernels) -> Result<TokenStream> {
    let shared = named(&attrs, &CONDITIONS_AND_LINTS);
    let (news, others): (Vec<_>, Vec<_>) = kernels.iter().partition(|it| it.name.unraw() == "new");
    let [mut fields, mut creations, methods] = members(&others, &visibility);
    let mut beside = TokenStream::new();
    // The constructor has that name. So such a kernel gets a struct of its own, to which this derefs.
    if !news.is_empty() {
        let inner = format_ident!("{}New", name);
        let [its_fields, its_creations, its_methods] = members(&news, &visibility);
        fields.extend(quote!(__new: #inner,));
        creations.extend(quote!(__new: #inner { #its_creations },));
        let about = format!(" The kernel `new` of [`{name}`].");
        beside = quote! {
            #(#shared)*
            #[doc = #about]
            #[derive(Debug)]
            #[non_exhaustive]
            #visibility struct #inner { #its_fields }

            #(#shared)*
            #[allow(clippy::new_ret_no_self, clippy::wrong_self_convention)]
            impl #inner { #its_methods }

            #(#shared)*
            impl ::core::ops::Deref for #name {
                type Target = #inner;

                fn deref(&self) -> &#inner {
                    &self.__new
                }
            }

            #(#shared)*
            impl ::core::ops::DerefMut for #name {
                fn deref_mut(&mut self) -> &mut #inner {
                    &mut self.__new
                }
            }
        };
    }
    let attrs = attrs.iter().filter(|attr| !attr.path().is_ident("non_exhaustive"));
    Ok(quote! {
        #(#attrs)*
        #[derive(Debug)]
        #[non_exhaustive]
        // The names are C's.
        #[allow(non_snake_case)]
        // Fields and methods don't share names, so unlike a getter a field can't clash with a kernel.
        #visibility struct #name { #fields }

        #(#shared)*
        impl #name {
            /// Creates the kernels, to be launched on `queue` unless a launch names another.
            ///
            /// # Errors
            ///
            /// If the program lacks a kernel, or its parameters aren't the declared ones.
            #visibility fn new(program: &::ocl::Program, queue: &::ocl::Queue) -> ::ocl::Result<Self> {
                // Conditions may have left no kernel.
                let _ = (program, queue);
                ::core::result::Result::Ok(Self { #creations })
            }

            #methods
        }

        #beside
    })
}

/// The kernels' fields, the expressions that fill those, and the methods.
fn members(kernels: &[&Signature], visibility: &Visibility) -> [TokenStream; 3] {
    let [mut fields, mut creations, mut methods] = [(); 3].map(|()| TokenStream::new());
    for kernel in kernels {
        let Signature { attrs, name, link_name, parameters } = kernel;
        let (shared, about) =
            (named(attrs, &CONDITIONS_AND_LINTS), format!(" The kernel `{link_name}`."));
        fields.extend(quote!(#(#shared)* #[doc = #about] #visibility #name: ::ocl::Kernel,));
        let declared = parameters.iter().map(|(parameter, ty)| {
            let parameter = parameter.unraw().to_string();
            quote_spanned!(ty.span()=> <#ty as ::ocl::__private::KernelArg<_>>::declared(#parameter))
        });
        creations.extend(quote! {
            #(#shared)*
            #name: ::ocl::__private::create_declared(program, queue, #link_name, &[#(#declared),*])?,
        });
        methods.extend(method(kernel, visibility));
    }
    [fields, creations, methods]
}

fn method(
    Signature { attrs, name, link_name, parameters }: &Signature,
    visibility: &Visibility,
) -> TokenStream {
    let about =
        format!(" Sets the arguments of `{link_name}`, and returns the command that launches it.");
    let (names, types): (Vec<_>, Vec<_>) = parameters.iter().map(|(name, ty)| (name, ty)).unzip();
    // Out of reach of a parameter of the same name.
    let kernel = Ident::new("kernel", Span::mixed_site());
    let settings = (0_u32..).zip(parameters).map(|(index, (name, ty))| {
        quote_spanned!(ty.span()=> <#ty as ::ocl::__private::KernelArg<_>>::set(#name, #kernel, #index)?;)
    });
    let inline = named(attrs, &["inline"]).is_empty().then(|| quote!(#[inline]));
    quote! {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        #(#attrs)*
        #[doc = ""]
        #[doc = #about]
        #inline
        #visibility fn #name(&mut self, #(#names: #types),*) -> ::ocl::Result<::ocl::builders::KernelCmd<'_>> {
            let #kernel = &self.#name;
            #(#settings)*
            ::core::result::Result::Ok(#kernel.cmd())
        }
    }
}
