//! `table_index!`: the constants, enums and flags of all tables, each kind in one module.

use super::module_of;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Path, Result, Token, punctuated::Punctuated};

pub struct Index(Vec<Path>);

impl Parse for Index {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Index(Punctuated::<Path, Token![,]>::parse_terminated(input)?.into_iter().collect()))
    }
}

pub fn generate(Index(tables): Index) -> Result<TokenStream> {
    let mut modules = tables.clone();
    for last in modules.iter_mut().filter_map(|path| path.segments.last_mut()) {
        last.ident = module_of(&last.ident);
    }
    Ok(quote! {
        /// Every table.
        pub const TABLES: &[crate::tables::Table] = &[#(crate::#tables::TABLE),*];

        /// The C constants that cl-sys lacks.
        #[allow(unused_imports)]
        pub mod constants { #(pub use crate::#modules::constants::*;)* }

        /// Every enumeration, query and result.
        #[allow(unused_imports)]
        pub mod enums { #(pub use crate::#modules::enums::*;)* }

        /// Every bit field, and each flag as a free constant.
        #[allow(unused_imports)]
        pub mod flags { #(pub use crate::#modules::flags::*;)* }
    })
}
