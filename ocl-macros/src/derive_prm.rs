//! `#[derive(OclPrm)]`.

use crate::c_name::c_name;
use crate::type_tokens::type_tokens;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Generics, Ident, Meta, Result, Token, Visibility, WhereClause};
use syn::{braced, spanned::Spanned, token};

pub struct Struct {
    name: Ident,
    fields: Vec<(Ident, TokenStream)>,
}

impl Parse for Struct {
    fn parse(input: ParseStream) -> Result<Self> {
        let refuse =
            |span, problem| Err(Error::new(span, format!("`derive(OclPrm)` needs {problem}")));
        let attrs = input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        let is_struct = input.peek(Token![struct]);
        input.parse::<TokenTree>()?;
        let name: Ident = input.parse()?;
        if !is_struct {
            return refuse(name.span(), "a struct: a device may write any bits");
        }
        let generics: Generics = input.parse()?;
        if !generics.params.is_empty() {
            return refuse(generics.span(), "a struct without generics, as OpenCL C has none");
        }
        if !attrs.iter().any(is_repr_c) {
            return refuse(name.span(), "`#[repr(C)]`, so that the fields stay in order");
        }
        input.parse::<Option<WhereClause>>()?;
        let mut fields = Vec::new();
        if input.peek(token::Brace) {
            let body;
            braced!(body in input);
            while !body.is_empty() {
                body.call(Attribute::parse_outer)?;
                body.parse::<Visibility>()?;
                let field = body.parse()?;
                body.parse::<Token![:]>()?;
                fields.push((field, type_tokens(&body)?));
                body.parse::<Option<Token![,]>>()?;
            }
        }
        if fields.is_empty() {
            return refuse(name.span(), "at least one field, and a name for each");
        }
        Ok(Struct { name, fields })
    }
}

fn is_repr_c(attr: &Attribute) -> bool {
    fn has_c(hints: TokenStream) -> bool {
        hints.into_iter().any(|hint| match hint {
            TokenTree::Ident(name) => name == "C",
            // A macro wraps what it passes on.
            TokenTree::Group(group) => has_c(group.stream()),
            _ => false,
        })
    }
    matches!(&attr.meta, Meta::List(list) if list.path.is_ident("repr") && has_c(list.tokens.clone()))
}

/// A crate may give the name `ocl` to anything. So the impl is sound whatever `::ocl::__private`
/// holds: its own bounds demand plain fields, and an array's length demands no padding.
pub fn generate(Struct { name, fields }: Struct) -> Result<TokenStream> {
    let struct_name = c_name(&name)?;
    let [mut bounds, mut layouts, mut padding_checks] = [(); 3].map(|()| TokenStream::new());
    for (index, (field, ty)) in fields.iter().enumerate() {
        let field_name = c_name(field)?;
        bounds.extend(quote_spanned!(ty.span()=> #ty: ::ocl::OclPrm,));
        layouts.extend(quote!((#field_name, ::ocl::__private::Layout::of::<#ty>()),));
        let next = match fields.get(index + 1) {
            Some((next, _)) => quote!(::core::mem::offset_of!(#name, #next)),
            None => quote!(::core::mem::size_of::<#name>()),
        };
        let gap =
            quote!(#next - ::core::mem::offset_of!(#name, #field) - ::core::mem::size_of::<#ty>());
        padding_checks.extend(quote_spanned! {field.span()=>
            const _: [(); 0] = [(); {
                ::ocl::__private::refuse_padding(#struct_name, #field_name, #gap);
                #gap
            }];
        });
    }

    Ok(quote! {
        #padding_checks

        #[automatically_derived]
        unsafe impl ::ocl::OclPrm for #name where #bounds {
            const OCL_SHAPE: ::ocl::__private::Shape =
                ::ocl::__private::Shape::Struct(#struct_name, &[#layouts]);
        }

        #[automatically_derived]
        impl ::ocl::__private::Derived for #name {}
    })
}
