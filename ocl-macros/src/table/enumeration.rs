//! `enum_table!`: C enumerations and error codes.

use super::{Table, module_of};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Nothing, Parse, ParseStream};
use syn::{Result, Token};

pub struct EnumTable(Table<Nothing>);

impl Parse for EnumTable {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut table = Table::parse_header::<Token![enum]>(input, "u32")?;
        input.parse::<Token![;]>()?;
        table.parse_rows(input)?;
        Ok(EnumTable(table))
    }
}

pub fn generate(EnumTable(table): EnumTable) -> Result<TokenStream> {
    let Table { name, repr, .. } = &table;
    let (common, definition) = (table.common(&[name], &[]), definition(&table));
    Ok(quote! {
        #common
        #definition

        impl crate::info::Enumeration for #name {
            type Raw = #repr;
        }
    })
}

/// The fieldless enum of a table.
pub(super) fn definition<T>(table: &Table<T>) -> TokenStream {
    let Table { name, repr, rows, attrs } = table;
    let (docs, module) = (&attrs.docs, module_of(name));
    let variants = rows.iter().map(|row| {
        let (docs, variant) = (row.searchable_docs(), &row.name);
        quote_spanned!(row.span()=> #docs #variant = #module::#variant as #repr)
    });
    let names: Vec<_> = rows.iter().map(|row| &row.name).collect();
    let indices = 0..rows.len();
    let declaration = quote_spanned!(name.span()=> pub enum #name { #(#variants),* });
    quote! {
        #(#docs)*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ::enum_primitive_derive::Primitive)]
        #[repr(#repr)]
        #[non_exhaustive]
        #[allow(non_camel_case_types)]
        #declaration

        impl #name {
            /// Every variant, those of extensions included.
            pub const ALL: &'static [Self] = &[#(Self::#names),*];

            /// The name of the constant in C.
            pub const fn c_name(self) -> &'static str {
                self.row().c_name
            }

            #[doc(hidden)]
            pub const fn row(self) -> &'static crate::tables::Row {
                &Self::TABLE.rows[match self { #(Self::#names => #indices),* }]
            }
        }

        impl ::std::fmt::Display for #name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(self, f)
            }
        }
    }
}
