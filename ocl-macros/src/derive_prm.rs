//! `#[derive(OclPrm)]`.

use crate::c_name::c_name;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Data, DeriveInput, Error, Fields, Ident, Meta, Result, Token, Type};
use syn::{punctuated::Punctuated, spanned::Spanned};

pub fn generate(input: DeriveInput) -> Result<TokenStream> {
    let (name, fields) = (&input.ident, fields(&input)?);
    let struct_name = c_name(name)?;
    let field_names = fields.iter().map(|(field, _)| c_name(field)).collect::<Result<Vec<_>>>()?;

    // `Layout::of` is what demands that each field be `OclPrm`.
    let layouts = fields
        .iter()
        .map(|(_, ty)| quote_spanned!(ty.span()=> ::ocl::typed::private::Layout::of::<#ty>()));
    let padding_checks = fields.iter().enumerate().map(|(index, (field, ty))| {
        let next = match fields.get(index + 1) {
            Some((next, _)) => quote!(::core::mem::offset_of!(#name, #next)),
            None => quote!(::core::mem::size_of::<#name>()),
        };
        let field_name = &field_names[index];
        quote_spanned! {field.span()=>
            const _: () = ::ocl::typed::private::refuse_padding(
                #struct_name,
                #field_name,
                #next - ::core::mem::offset_of!(#name, #field) - ::core::mem::size_of::<#ty>(),
            );
        }
    });

    Ok(quote! {
        #(#padding_checks)*

        #[automatically_derived]
        unsafe impl ::ocl::OclPrm for #name {
            const OCL_SHAPE: ::ocl::typed::private::Shape =
                ::ocl::typed::private::Shape::Struct(#struct_name, &[#((#field_names, #layouts)),*]);
        }

        #[automatically_derived]
        impl ::ocl::typed::private::Derived for #name {}
    })
}

fn fields(input: &DeriveInput) -> Result<Vec<(&Ident, &Type)>> {
    let refuse = |span, problem| Err(Error::new(span, format!("`derive(OclPrm)` needs {problem}")));
    let Data::Struct(data) = &input.data else {
        return refuse(input.ident.span(), "a struct: a device may write any bits");
    };
    if !input.generics.params.is_empty() {
        return refuse(input.generics.span(), "a struct without generics, as OpenCL C has none");
    }
    if !is_repr_c(input)? {
        return refuse(input.ident.span(), "`#[repr(C)]`, so that the fields stay in order");
    }
    if !matches!(data.fields, Fields::Named(_)) || data.fields.is_empty() {
        return refuse(input.ident.span(), "at least one field, and a name for each");
    }
    Ok(data.fields.iter().filter_map(|field| Some((field.ident.as_ref()?, &field.ty))).collect())
}

fn is_repr_c(input: &DeriveInput) -> Result<bool> {
    for attr in input.attrs.iter().filter(|attr| attr.path().is_ident("repr")) {
        let hints = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
        if hints.iter().any(|hint| hint.path().is_ident("C")) {
            return Ok(true);
        }
    }
    Ok(false)
}
