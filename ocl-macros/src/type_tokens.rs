//! Types, kept as they were written.
//!
//! The macros only pass types on. To parse an array's length, which may be any expression, they would
//! need the feature `full` of `syn`, which every user would wait for.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Result, Token};

/// Takes a type, which ends at a `,`, `;` or `as` outside its angle brackets.
pub fn type_tokens(input: ParseStream) -> Result<TokenStream> {
    let (mut tokens, mut depth, mut previous) = (TokenStream::new(), 0, ' ');
    let ends = || input.peek(Token![,]) || input.peek(Token![;]) || input.peek(Token![as]);
    while !input.is_empty() && (depth > 0 || !ends()) {
        let token: TokenTree = input.parse()?;
        let symbol = if let TokenTree::Punct(punct) = &token { punct.as_char() } else { ' ' };
        match symbol {
            '<' => depth += 1,
            '>' if previous != '-' => depth -= 1,
            _ => {}
        }
        previous = symbol;
        tokens.extend([token]);
    }
    if tokens.is_empty() { Err(input.error("expected a type")) } else { Ok(tokens) }
}
