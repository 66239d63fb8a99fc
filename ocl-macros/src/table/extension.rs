//! `extension_rows!`: rows that join tables defined in other files.
//!
//! It defines `table_rows!`, one link of a chain. A table's definition passes through the link of
//! every extension as `Table [extensions still to visit] macro { definition }`, and each link
//! appends its rows for that table. Tokens keep their spans, so an error points at its row.

use proc_macro2::{Group, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};

pub struct ExtensionRows {
    extension: LitStr,
    tables: Vec<(Ident, Group)>,
}

impl Parse for ExtensionRows {
    fn parse(input: ParseStream) -> Result<Self> {
        let extension = input.parse()?;
        input.parse::<Token![;]>()?;
        let mut tables: Vec<(Ident, Group)> = Vec::new();
        while !input.is_empty() {
            let table: Ident = input.parse()?;
            if tables.iter().any(|(earlier, _)| *earlier == table) {
                return Err(Error::new(
                    table.span(),
                    format!("put all rows of `{table}` in one group"),
                ));
            }
            tables.push((table, input.parse()?));
        }
        Ok(ExtensionRows { extension, tables })
    }
}

pub fn generate(ExtensionRows { extension, tables }: ExtensionRows) -> Result<TokenStream> {
    let link: Ident = extension.parse()?;
    // Rows for a misspelt table would otherwise vanish.
    let checks = tables.iter().map(|(table, _)| {
        quote_spanned!(table.span()=> const _: crate::tables::Table = crate::#table::TABLE;)
    });
    let (names, rows): (Vec<_>, Vec<_>) = tables.iter().map(|(name, rows)| (name, rows)).unzip();
    Ok(quote! {
        #(#checks)*

        macro_rules! #link {
            #((#names [$next:ident $($rest:ident)*] $($table:tt)*) => {
                crate::ext::$next::table_rows! { #names [$($rest)*] $($table)* #extension #rows }
            };)*
            ($name:ident [$next:ident $($rest:ident)*] $($table:tt)*) => {
                crate::ext::$next::table_rows! { $name [$($rest)*] $($table)* }
            };
        }
        pub(crate) use #link as table_rows;
    })
}
