//! Bit fields: `pub struct Name = DEFAULT { rows }`.

use super::{File, Table, row::Row};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Error, Ident, Result, Token};

/// The name of a flag's free constant: its C name without `CL_`.
fn free_name(row: &Row) -> Result<Ident> {
    match row.c_text.strip_prefix("CL_") {
        Some(rest) if rest.starts_with(char::is_alphabetic) => {
            Ok(Ident::new(rest, row.c_name.span()))
        }
        _ => Err(Error::new(row.c_name.span(), "expected a C name that starts with `CL_`")),
    }
}

pub(super) fn expand(file: &mut File, mut table: Table, input: ParseStream) -> Result<()> {
    let mut default = quote!(empty());
    if input.parse::<Option<Token![=]>>()?.is_some() {
        let flag: Ident = input.parse()?;
        default = quote!(#flag);
    }
    file.rows(&mut table, input)?;
    let Table { name, repr, rows, attrs } = &table;

    let (mut flags, mut builders) = (TokenStream::new(), TokenStream::new());
    for row in rows {
        row.refuse(row.answer.is_some(), "a flag has no type")?;
        let (docs, flag, value) = (row.docs(), &row.name, row.value_as(repr));
        flags.extend(quote_spanned!(flag.span()=> #docs const #flag = #value;));
        let (docs, free_name) = (row.searchable_docs(), free_name(row)?);
        file.items.extend(quote! {
            #docs
            #[allow(non_upper_case_globals)]
            pub const #free_name: #name = #name::#flag;
        });
        file.flags.push(free_name);
        if let Some(method) = &row.method {
            let doc = format!(" Adds [`{flag}`](Self::{flag}).");
            builders.extend(quote! {
                #[doc = #doc]
                #[must_use]
                #[inline]
                pub const fn #method(self) -> Self { self.union(Self::#flag) }
            });
        }
    }

    let (docs, text) =
        (format!("{}\n See [an example](crate#constants).", attrs.docs), name.to_string());
    file.flags.push(name.clone());
    file.items.extend(quote! {
        #[doc = #docs]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct #name(#repr);

        // Were it to define the struct too, it would write everything twice.
        ::bitflags::bitflags! {
            impl #name: #repr { #flags }
        }

        impl #name {
            /// No flags.
            #[inline]
            pub const fn new() -> Self { Self::empty() }

            /// The name in C, if this is exactly one known constant.
            #[inline]
            pub fn c_name(self) -> Option<&'static str> { Self::TABLE.c_name(self.0 as i64) }

            #builders
        }

        impl Default for #name {
            #[inline]
            fn default() -> Self { Self::#default }
        }

        impl ::std::fmt::Debug for #name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                crate::tables::debug_flags(#text, self, f)
            }
        }

        impl ::std::fmt::Display for #name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                crate::tables::show_flags(self, f)
            }
        }

        impl crate::tables::Encoded for #name {
            const ENCODING: crate::tables::Encoding = crate::tables::Encoding::Bits;

            #[inline]
            fn from_value(value: i64) -> Option<Self> { Some(Self(value as #repr)) }
        }
    });
    Ok(())
}
