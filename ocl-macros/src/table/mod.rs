//! Turns the tables of one file into `ocl-core`'s constants, enums, bit fields and getters.
//!
//! Generated code names its support through `crate::`, so it serves that crate only. There is a lot
//! of it, and every user's build pays for it. So a function's body is short, and is `#[inline]`,
//! which leaves generating its machine code to the programs that call it.

mod enumeration;
mod extension;
mod flags;
mod info;
mod row;

use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use row::{Attributes, Gate, Row};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Result, Token};

/// Takes `"cl_name"; items` from an extension's file, and `[added rows] tables` from any other.
pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let mut tokens = input.clone().into_iter();
    let Some(TokenTree::Group(added)) = tokens.next() else {
        return extension::expand.parse2(input);
    };
    let mut file = File::default();
    // Each file is given the rows for all files, so they are parsed only once they are wanted.
    let mut added = added.stream().into_iter();
    while let (
        Some(TokenTree::Ident(table)),
        Some(TokenTree::Literal(extension)),
        Some(TokenTree::Group(rows)),
    ) = (added.next(), added.next(), added.next())
    {
        file.added.push((table, extension, rows));
    }
    let tables = |input: ParseStream| {
        while !input.is_empty() {
            file.table(input.parse()?, input)?;
        }
        Ok(file.finish())
    };
    tables.parse2(tokens.collect())
}

/// What the tables of a file have yielded so far.
#[derive(Default)]
struct File {
    /// The rows that extensions add: to which table, from which extension.
    added: Vec<(Ident, Literal, Group)>,
    items: TokenStream,
    tables: Vec<Ident>,
    /// The C constants that cl-sys lacks.
    constants: TokenStream,
    enums: Vec<Ident>,
    flags: Vec<Ident>,
}

struct Table {
    attrs: Attributes,
    name: Ident,
    /// The C type of the constants.
    repr: Ident,
    rows: Vec<Row>,
}

impl File {
    /// Takes `pub enum Name: repr` or `pub struct Name: repr`, and the rest of that table.
    fn table(&mut self, attrs: Attributes, input: ParseStream) -> Result<()> {
        attrs.require_docs(input)?;
        input.parse::<Token![pub]>()?;
        let is_flags = input.parse::<Option<Token![struct]>>()?.is_some();
        if !is_flags {
            input.parse::<Token![enum]>()?;
        }
        let name = input.parse()?;
        let repr = match input.parse::<Option<Token![:]>>()? {
            Some(_) => input.parse()?,
            None => format_ident!("{}", if is_flags { "u64" } else { "u32" }),
        };
        let table = Table { attrs, name, repr, rows: Vec::new() };
        if is_flags {
            flags::expand(self, table, input)
        } else if input.peek(Token![->]) {
            info::expand(self, table, input)
        } else {
            enumeration::expand(self, table, input)
        }
    }

    /// Takes the table's `{ rows }`, appends those of extensions, and describes them all.
    fn rows(&mut self, table: &mut Table, input: ParseStream) -> Result<()> {
        table.push_rows(&input.parse()?, table.attrs.gate.clone())?;
        for (name, extension, rows) in &self.added {
            if *name == table.name {
                let extension = syn::parse2(quote!(#extension))?;
                table.push_rows(rows, Some(Gate::extension(&extension)))?;
            }
        }
        let Table { name, repr, rows, .. } = table;
        let mut descriptions = TokenStream::new();
        for row in rows {
            self.constants.extend(row.constants(repr));
            descriptions.extend(row.description());
        }
        let text = name.to_string();
        self.items.extend(quote! {
            #[allow(clippy::unnecessary_cast)]
            impl #name {
                pub(crate) const TABLE: crate::tables::Table =
                    crate::tables::Table { name: #text, rows: &[#descriptions] };
            }
        });
        self.tables.push(name.clone());
        Ok(())
    }

    /// The items, and a module `contents` that sorts them by kind for the index.
    fn finish(self) -> TokenStream {
        let File { items, tables, constants, enums, flags, .. } = self;
        quote! {
            #items

            #[allow(non_upper_case_globals, unused_imports, clippy::unnecessary_cast)]
            pub(super) mod contents {
                pub const TABLES: &[crate::tables::Table] = &[#(super::#tables::TABLE),*];
                pub mod constants { #constants }
                pub mod enums { #(pub use super::super::#enums;)* }
                pub mod flags { #(pub use super::super::#flags;)* }
            }
        }
    }
}

impl Table {
    fn push_rows(&mut self, group: &Group, default_gate: Option<Gate>) -> Result<()> {
        let rows = |input: ParseStream| {
            while !input.is_empty() {
                let mut row: Row = input.parse()?;
                if let Some(earlier) = self.rows.iter().find(|other| other.c_text == row.c_text) {
                    let problem = format!("`{}` already has a row, `{}`", row.c_name, earlier.name);
                    return Err(Error::new(row.c_name.span(), problem));
                }
                row.attrs.gate = row.attrs.gate.or_else(|| default_gate.clone());
                row.attrs.unregistered |= self.attrs.unregistered;
                self.rows.push(row);
            }
            Ok(())
        };
        rows.parse2(group.stream())
    }
}
