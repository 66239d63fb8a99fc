//! `flags_table!`: bit fields.

use super::{Table, module_of, row::Row};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, Result, Token};

pub struct FlagsTable {
    table: Table<Builder>,
    default: Option<Ident>,
}

/// `=> method`, for a flag that has a builder method.
struct Builder(Option<Ident>);

impl Parse for Builder {
    fn parse(input: ParseStream) -> Result<Self> {
        input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose().map(Builder)
    }
}

impl Parse for FlagsTable {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut table = Table::parse_header::<Token![struct]>(input, "u64")?;
        let default = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Token![;]>()?;
        table.parse_rows(input)?;
        Ok(FlagsTable { table, default })
    }
}

/// The name of a flag's free constant: its C name without `CL_`.
fn free_name(row: &Row<Builder>) -> Result<Ident> {
    let c_name = row.c_name.to_string();
    let mut name: Ident = (c_name.strip_prefix("CL_").and_then(|rest| syn::parse_str(rest).ok()))
        .ok_or_else(|| {
        Error::new(row.c_name.span(), "expected a C name that starts with `CL_`")
    })?;
    name.set_span(row.c_name.span());
    Ok(name)
}

pub fn generate(FlagsTable { table, default }: FlagsTable) -> Result<TokenStream> {
    let Table { name, repr, rows, attrs } = &table;
    let (docs, module) = (&attrs.docs, module_of(name));
    let free_names = rows.iter().map(free_name).collect::<Result<Vec<_>>>()?;
    let common = table.common(&[], &free_names.iter().chain([name]).collect::<Vec<_>>());
    let default = default.map_or_else(|| quote!(empty()), |flag| quote!(#flag));

    let flags = rows.iter().map(|row| {
        let (docs, flag) = (row.docs(), &row.name);
        quote_spanned!(row.span()=> #docs const #flag = #module::#flag as #repr;)
    });
    let free_constants = rows.iter().zip(&free_names).map(|(row, free_name)| {
        let (docs, flag) = (row.searchable_docs(), &row.name);
        quote!(#docs #[allow(non_upper_case_globals)] pub const #free_name: #name = #name::#flag;)
    });
    let builders = rows.iter().filter_map(|row| {
        let (method, flag) = (row.tail.0.as_ref()?, &row.name);
        let doc = format!(" Adds [`{flag}`](Self::{flag}).");
        Some(quote! {
            #[doc = #doc]
            #[must_use]
            pub const fn #method(self) -> Self { self.union(Self::#flag) }
        })
    });

    Ok(quote! {
        #common
        #(#free_constants)*

        ::bitflags::bitflags! {
            #(#docs)*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[repr(transparent)]
            pub struct #name: #repr { #(#flags)* }
        }

        impl #name {
            /// No flags.
            pub const fn new() -> Self { Self::empty() }

            /// The name in C, if this is exactly one known constant.
            pub fn c_name(self) -> Option<&'static str> {
                Self::TABLE.find(self.bits() as i64).map(|row| row.c_name)
            }

            #(#builders)*
        }

        impl Default for #name {
            fn default() -> Self { Self::#default }
        }

        impl ::std::fmt::Display for #name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                crate::tables::show_flags(self, f)
            }
        }

        impl crate::info::Decode for #name {
            fn decode(reply: &crate::info::Reply<'_>) -> crate::info::Decoded<Self> {
                Ok(Self::from_bits_retain(reply.bits()? as #repr))
            }

            fn show(value: &Self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                crate::tables::show_flags(value, f)
            }
        }
    })
}
