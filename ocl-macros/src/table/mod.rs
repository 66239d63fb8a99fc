//! The macros that turn rows into `ocl-core`'s constants, enums, bit fields and getters.
//!
//! Generated code names its support through `crate::`, so these macros serve that crate only.

pub mod enumeration;
pub mod extension;
pub mod flags;
pub mod index;
pub mod info;
mod row;

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use row::{Attributes, Gate, Row};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Result, Token, braced};

/// What every kind of table has. `T` is the part of a row that is particular to the kind.
struct Table<T> {
    attrs: Attributes,
    name: Ident,
    /// The C type of the constants.
    repr: Ident,
    rows: Vec<Row<T>>,
}

impl<T: Parse> Table<T> {
    /// Parses `pub KEYWORD Name: repr`, where `repr` is optional.
    fn parse_header<Keyword: Parse>(input: ParseStream, default_repr: &str) -> Result<Self> {
        let attrs = input.parse()?;
        input.parse::<Token![pub]>()?;
        input.parse::<Keyword>()?;
        let name = input.parse()?;
        let repr = match input.parse::<Option<Token![:]>>()? {
            Some(_) => input.parse()?,
            None => format_ident!("{default_repr}"),
        };
        Ok(Table { attrs, name, repr, rows: Vec::new() })
    }

    /// Parses the table's own rows, and the `"extension" { rows }` groups appended to them.
    fn parse_rows(&mut self, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            if input.peek(LitStr) {
                let gate = Gate::extension(input.parse()?);
                let group;
                braced!(group in input);
                while !group.is_empty() {
                    self.push(group.parse()?, Some(&gate))?;
                }
            } else {
                self.push(input.parse()?, self.attrs.gate.clone().as_ref())?;
            }
        }
        Ok(())
    }

    fn push(&mut self, mut row: Row<T>, default_gate: Option<&Gate>) -> Result<()> {
        if let Some(earlier) = self.rows.iter().find(|earlier| earlier.c_name == row.c_name) {
            let problem = format!("`{}` already has a row, `{}`", row.c_name, earlier.name);
            return Err(syn::Error::new(row.c_name.span(), problem));
        }
        row.attrs.gate = row.attrs.gate.or_else(|| default_gate.cloned());
        row.attrs.unregistered |= self.attrs.unregistered;
        self.rows.push(row);
        Ok(())
    }
}

impl<T> Table<T> {
    /// The table's module, which holds each row's value and what `table_index!` gathers, and
    /// the description of the table that the library and its audit read.
    fn common(&self, enums: &[&Ident], flags: &[&Ident]) -> TokenStream {
        let Table { name, repr, rows, .. } = self;
        let (module, text) = (module_of(name), name.to_string());
        let constants = rows.iter().map(|row| row.constants(repr));
        // `i64` holds every C type here, so that no conversion from a number truncates.
        let values = rows.iter().map(|Row { name, c_name, .. }| {
            quote_spanned!(c_name.span()=> pub const #name: i64 = crate::ffi::#c_name as i64;)
        });
        let descriptions = rows.iter().map(|row| row.description(&module));
        quote! {
            #[allow(non_upper_case_globals, unused_imports, clippy::unnecessary_cast)]
            pub(crate) mod #module {
                #(#values)*
                pub mod constants { #(#constants)* }
                pub mod enums { #(pub use super::super::#enums;)* }
                pub mod flags { #(pub use super::super::#flags;)* }
            }

            impl #name {
                pub(crate) const TABLE: crate::tables::Table =
                    crate::tables::Table { name: #text, rows: &[#(#descriptions),*] };
            }
        }
    }
}

fn module_of(table: &Ident) -> Ident {
    format_ident!("{}_table", table.to_string().to_snake_case(), span = table.span())
}
