//! `assert!`, `panic!` and the other macros that a kernel can have.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit, LitStr, Macro, Pat, Result, Token, parse_quote};

use super::body::{Body, Both, line};
use super::calls::NO_HEAP;
use super::expressions::bare;
use super::refuse;

/// A failure carries no more.
const MAX_VALUES: usize = 3;

/// Pieces of text. A value follows each, while there are any.
struct Message {
    pieces: Vec<String>,
    values: Vec<Expr>,
}

impl Message {
    /// From the arguments of `panic!`, if there are any.
    fn new(arguments: &[Expr], default: String) -> Result<Message> {
        match arguments.split_first().map(|(format, values)| (bare(format), values)) {
            None => Ok(Message { pieces: vec![default], values: Vec::new() }),
            Some((Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. }), values)) => {
                Message::parse(format, values)
            }
            Some((other, _)) => refuse(other, "a kernel's message must be a string literal"),
        }
    }

    fn parse(format: &LitStr, given: &[Expr]) -> Result<Message> {
        let (text, mut given) = (format.value(), given.iter());
        let (mut letters, mut piece) = (text.chars().peekable(), String::new());
        let (mut pieces, mut values) = (Vec::new(), Vec::new());
        while let Some(letter) = letters.next() {
            if !matches!(letter, '{' | '}') || letters.next_if_eq(&letter).is_some() {
                piece.push(letter);
                continue;
            }
            let inside = String::from_iter(letters.by_ref().take_while(|&letter| letter != '}'));
            let value = match inside.strip_suffix(":?").unwrap_or(&inside) {
                "" => given.next().cloned(),
                name => syn::parse_str(name).ok().map(|mut name: Ident| {
                    name.set_span(format.span());
                    parse_quote!(#name)
                }),
            };
            let Some(value) = value else {
                return refuse(format, "a kernel's message can have only `{}` and `{name}`");
            };
            pieces.push(std::mem::take(&mut piece));
            values.push(value);
        }
        match given.next() {
            Some(unused) => refuse(unused, "write `{}` in the message for this value"),
            None if values.len() > MAX_VALUES => {
                refuse(format, "a kernel's message can show at most three values")
            }
            None => Ok(Message { pieces: [pieces, vec![piece]].concat(), values }),
        }
    }
}

impl Body {
    pub fn macro_call(&mut self, call: &Macro) -> Result<Both> {
        let name = call.path.segments.last().map_or(String::new(), |last| last.ident.to_string());
        let arguments = || {
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
                .map(Vec::from_iter)
        };
        let line = line(call.path.span());
        let sample = match name.trim_start_matches("debug_") {
            "panic" | "unreachable" | "todo" | "unimplemented" => Some(quote!()),
            "assert" => Some(quote!(true)),
            "assert_eq" | "assert_ne" | "matches" => Some(quote!(0, 0)),
            _ => None,
        };
        sample.map(|sample| self.exclude_macros(&call.path, sample)).transpose()?;
        match &*name {
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                self.panic(Message::new(&arguments()?, format!("`{name}!` was reached"))?, &line)
            }
            "assert" => match &arguments()?[..] {
                [condition, message @ ..] => {
                    let default = format!("assertion failed: {}", condition.to_token_stream());
                    self.assertion(condition, Message::new(message, default)?, &line)
                }
                [] => refuse(call, "`assert!` needs a condition"),
            },
            "assert_eq" | "assert_ne" => match &arguments()?[..] {
                [left, right, message @ ..] => {
                    self.comparison_of([left, right], name == "assert_eq", message, &line)
                }
                _ => refuse(call, "this needs two values"),
            },
            // A kernel is a release build.
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => self.expr(&parse_quote!(())),
            "matches" => {
                let (value, pattern, guard) = call.parse_body_with(|input: ParseStream| {
                    let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
                    let pattern = Pat::parse_multi_with_leading_vert(input)?;
                    let guard = input
                        .parse::<Option<Token![if]>>()?
                        .map(|_| input.parse::<Expr>())
                        .transpose()?;
                    input.parse::<Option<Token![,]>>().map(|_| (value, pattern, guard.into_iter()))
                })?;
                self.expr(
                    &parse_quote!(match (#value) { #pattern #(if #guard)* => true, _ => false }),
                )
            }
            "vec" | "format" => refuse(call, NO_HEAP),
            "print" | "println" | "eprintln" | "dbg" => refuse(
                call,
                "a kernel can't print; call it on the host, or show values with `assert!`",
            ),
            _ => refuse(
                call,
                "a kernel can't see into a macro; write a `fn` with `#[ocl::function]`",
            ),
        }
    }

    fn panic(&mut self, Message { pieces, values }: Message, line: &TokenStream) -> Result<Both> {
        let (nodes, copies) =
            Both::unzip(values.iter().map(|value| self.operand(value)).collect::<Result<_>>()?);
        let node = quote!(__N::Panic(&[#(#pieces),*], &[#(#nodes),*], #line));
        Ok(Both { node, copy: quote!(({ #(#copies;)* loop {} })) })
    }

    fn assertion(
        &mut self,
        condition: &Expr,
        message: Message,
        line: &TokenStream,
    ) -> Result<Both> {
        let (Both { node: holds, copy: condition }, Both { node, copy }) =
            (self.expr(condition)?, self.panic(message, line)?);
        let node = quote!(__N::If(&__N::Operator(__O::Not, &[#holds], #line), &#node, __ocl::None));
        Ok(Both { node, copy: quote!((if !#condition { #copy })) })
    }

    fn comparison_of(
        &mut self,
        values: [&Expr; 2],
        are_equal: bool,
        message: &[Expr],
        line: &TokenStream,
    ) -> Result<Both> {
        let (op, sign) = if are_equal { (quote!(==), "==") } else { (quote!(!=), "!=") };
        let (left, right): (Expr, Expr) = (parse_quote!(__ocl_left), parse_quote!(__ocl_right));
        let message = match message {
            [] => Message {
                pieces: vec!["assertion failed: ".into(), format!(" {sign} ")],
                values: vec![left.clone(), right.clone()],
            },
            message => Message::new(message, String::new())?,
        };
        self.scoped(|this| {
            let [a, b] = values;
            let Both { node: values, copy: given } = this.expr(&parse_quote!((#a, #b)))?;
            let Both { node: names, copy: pattern } =
                this.pattern(&parse_quote!((#left, #right)), false)?;
            let Both { node, copy } =
                this.assertion(&parse_quote!(#left #op #right), message, line)?;
            Ok(Both {
                node: quote!(__N::Block(&[__N::Let(#names, &#values, __ocl::None), #node], __ocl::None)),
                copy: quote!(({ let #pattern = #given; #copy })),
            })
        })
    }
}
