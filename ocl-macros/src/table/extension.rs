//! All that an extension declares. `ocl-core`'s `ext/index.rs` has the syntax, and says how the rows
//! reach their tables.

use super::File;
use super::row::{Attributes, Gate};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Ident, LitStr, Result, Token};

pub(super) fn expand(input: ParseStream) -> Result<TokenStream> {
    let extension: LitStr = input.parse()?;
    input.parse::<Token![;]>()?;
    let mut file = File::default();
    let [mut added, mut numbers, mut functions] = [(); 3].map(|()| TokenStream::new());
    while !input.is_empty() {
        let mut attrs: Attributes = input.parse()?;
        if input.peek(Token![pub]) {
            attrs.gate.get_or_insert_with(|| Gate::extension(&extension));
            file.table(attrs, input)?;
        } else if input.parse::<Option<Token![impl]>>()?.is_some() {
            let (table, rows): (Ident, Group) = (input.parse()?, input.parse()?);
            added.extend(quote!(#table #extension #rows));
            // Rows for a misspelt table would otherwise vanish.
            let check = quote_spanned!(table.span()=> const _: crate::tables::Table = crate::#table::TABLE;);
            file.items.extend(check);
        } else if input.peek(Token![const]) {
            numbers.extend(number(&mut file, attrs, input)?);
        } else {
            functions.extend([input.parse::<TokenTree>()?]);
        }
    }
    let items = file.finish();
    Ok(quote! {
        #items

        crate::api::extension_functions! { #functions }

        pub(super) const NUMBERS: &[(&str, i64)] = &[#numbers];

        macro_rules! add_rows {
            ([$next:ident $($rest:ident)*] $($rows:tt)*) => {
                crate::ext::$next::add_rows! { [$($rest)*] $($rows)* #added }
            };
        }
        pub(super) use add_rows;
    })
}

/// Takes `const NAME: Type = number;`, and returns its entry for the audit.
fn number(file: &mut File, attrs: Attributes, input: ParseStream) -> Result<TokenStream> {
    attrs.require_docs(input)?;
    input.parse::<Token![const]>()?;
    let name: Ident = input.parse()?;
    input.parse::<Token![:]>()?;
    let ty: Ident = input.parse()?;
    input.parse::<Token![=]>()?;
    let mut value = TokenStream::new();
    while input.parse::<Option<Token![;]>>()?.is_none() {
        value.extend([input.parse::<TokenTree>()?]);
    }
    let (docs, text) = (attrs.docs, name.to_string());
    file.constants.extend(quote!(#[doc = #docs] pub const #name: #ty = #value;));
    Ok(quote!((#text, contents::constants::#name as i64),))
}
