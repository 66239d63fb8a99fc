//! `#[kernel]` and `#[function]`.
//!
//! Each leaves the function as it is, and adds its description: see `ocl/src/lang/describe`. One pass
//! over the body writes both the syntax, as data, and the copy from which rustc infers the types.

mod assertions;
mod body;
mod calls;
mod expressions;
mod flow;
mod groups;
mod items;
mod launch;
mod loops;
mod patterns;
mod rivals;
mod signature;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Item, Result};

/// Which of the attributes it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Kernel,
    Function,
}

fn refuse<T>(at: impl ToTokens, problem: &str) -> Result<T> {
    Err(Error::new_spanned(at, problem))
}

/// The item stays even if it is refused, so that its uses cause no further errors.
pub fn expand(kind: Kind, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut item: Item = match syn::parse2(item) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let added = match &mut item {
        Item::Fn(function) => items::function(kind, function),
        Item::Impl(block) if kind == Kind::Function => items::implementation(block),
        _ if kind == Kind::Function => refuse(&item, "`#[function]` goes on a `fn` or an `impl`"),
        _ => refuse(&item, "`#[kernel]` goes on a `fn`"),
    };
    let added = match arguments.is_empty() {
        true => added,
        false => refuse(arguments, "this attribute takes no arguments"),
    };
    TokenStream::from_iter([
        item.into_token_stream(),
        added.unwrap_or_else(Error::into_compile_error),
    ])
}
