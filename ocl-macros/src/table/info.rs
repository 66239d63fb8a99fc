//! The queries of a `clGet*Info` function, their results and their getters:
//! `pub enum Query -> QueryResult for Object(parameter: Type) { rows } else { other results }`.

use super::row::{Attributes, Row};
use super::{File, Table, enumeration};
use crate::type_tokens::type_tokens;
use proc_macro2::{Group, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Error, Ident, LitStr, Result, Token};
use syn::{braced, parenthesized, spanned::Spanned, token};

/// The type that gets the getters, and what each takes besides it.
struct Object {
    name: Ident,
    parameter: TokenStream,
    argument: Option<Ident>,
}

/// The variants of a result, and the arms that decode and show them.
#[derive(Default)]
struct Variants {
    declared: TokenStream,
    decoded: TokenStream,
    shown: TokenStream,
}

pub(super) fn expand(file: &mut File, mut table: Table, input: ParseStream) -> Result<()> {
    input.parse::<Token![->]>()?;
    let result: Ident = input.parse()?;
    let object = object(input)?;
    file.rows(&mut table, input)?;
    enumeration::define(file, &table);

    let query = &table.name;
    let (mut variants, mut getters) = (Variants::default(), TokenStream::new());
    for row in &table.rows {
        let Row { name, attrs: Attributes { docs, .. }, .. } = row;
        let Some((ty, decoder)) = &row.answer else {
            return Err(Error::new(name.span(), "expected `=> getter: Type`"));
        };
        let decoder = quote_spanned!(ty.span()=> <#decoder as crate::api::info::Decode<#ty>>);
        variants.declared.extend(quote!(#[doc = #docs] #name(#ty),));
        variants.decoded.extend(quote!(#query::#name => Self::#name(#decoder::decode(reply)?),));
        variants.shown.extend(quote!(Self::#name(value) => #decoder::show(value, f),));
        if let (Some(object), Some(method)) = (&object, &row.method) {
            let (docs, Object { parameter, argument, .. }) = (row.searchable_docs(), object);
            getters.extend(quote! {
                #docs
                #[inline]
                pub fn #method(&self, #parameter) -> crate::error::Result<#ty> {
                    #query::#name.answer(#decoder::decode, self, #argument)
                }
            });
            getters.extend(list_getter(row, method, object));
        }
    }
    other_results(&mut variants, input)?;
    file.items.extend(results(query, &result, variants));
    file.enums.push(result);

    if let Some(Object { name, parameter, argument }) = object {
        file.items.extend(quote! {
            impl #query {
                /// `ask` is written by hand.
                #[inline]
                fn answer<T>(
                    self,
                    decode: fn(&crate::driver::Reply<'_>) -> crate::driver::Decoded<T>,
                    object: &#name,
                    #parameter
                ) -> crate::error::Result<T> {
                    crate::driver::Reply::new(self.row(), &self.ask(object, #argument)?).known(decode)
                }
            }

            impl #name { #getters }
        });
    }
    Ok(())
}

/// Takes `for Object(parameter: Type)`. Both it and its parameter are optional.
fn object(input: ParseStream) -> Result<Option<Object>> {
    if input.parse::<Option<Token![for]>>()?.is_none() {
        return Ok(None);
    }
    let mut object = Object { name: input.parse()?, parameter: TokenStream::new(), argument: None };
    if input.peek(token::Paren) {
        let parameter;
        parenthesized!(parameter in input);
        let argument: Ident = parameter.parse()?;
        parameter.parse::<Token![:]>()?;
        let ty = type_tokens(&parameter)?;
        (object.parameter, object.argument) = (quote!(#argument: #ty), Some(argument));
    }
    Ok(Some(object))
}

/// Takes `else { Variant(Type) => "text"; }`: results that belong to no query.
fn other_results(variants: &mut Variants, input: ParseStream) -> Result<()> {
    if input.parse::<Option<Token![else]>>()?.is_none() {
        return Ok(());
    }
    let list;
    braced!(list in input);
    while !list.is_empty() {
        let (Attributes { docs, .. }, name): (_, Ident) = (list.parse()?, list.parse()?);
        let fields: Option<Group> =
            if list.peek(token::Paren) { Some(list.parse()?) } else { None };
        list.parse::<Token![=>]>()?;
        let text: LitStr = list.parse()?;
        list.parse::<Token![;]>()?;
        variants.declared.extend(quote!(#[doc = #docs] #name #fields,));
        variants.shown.extend(quote!(Self::#name { .. } => f.pad(#text),));
    }
    Ok(())
}

fn list_getter(row: &Row, getter: &Ident, object: &Object) -> Option<TokenStream> {
    let ((list, separator), Object { parameter, argument, .. }) =
        (row.attrs.list.as_ref()?, object);
    let doc = format!(" The items of [`{getter}`](Self::{getter}).");
    Some(quote! {
        #[doc = #doc]
        #[inline]
        pub fn #list(&self, #parameter) -> crate::error::Result<Vec<String>> {
            Ok(crate::api::info::split(&self.#getter(#argument)?, #separator))
        }
    })
}

fn results(query: &Ident, result: &Ident, variants: Variants) -> TokenStream {
    let doc = format!(
        " The answer to a [`{query}`] query. `Display` shows the bare value. See [an example](crate#queries)."
    );
    let Variants { declared, decoded, shown } = variants;
    quote! {
        #[doc = #doc]
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum #result {
            #declared
            /// An answer with an enumeration value that this library has no name for.
            Unknown {
                /// What was asked.
                query: #query,
                /// The number in the answer, or all of them if it is a list.
                values: Vec<i64>,
            },
        }

        impl #result {
            /// Decodes the bytes of a driver's reply.
            ///
            /// # Errors
            ///
            /// If the size is wrong, or if the answer holds handles, which bytes can't vouch for.
            #[inline]
            pub fn from_bytes(request: #query, result: Vec<u8>) -> crate::error::Result<Self> {
                Self::decode(request, &crate::driver::Reply::from_bytes(request.row(), &result))
            }

            #[inline]
            pub(crate) fn decode(query: #query, reply: &crate::driver::Reply<'_>) -> crate::error::Result<Self> {
                let decode = || -> crate::driver::Decoded<Self> { Ok(match query { #decoded }) };
                match decode() {
                    Ok(result) => Ok(result),
                    Err(why) => Ok(Self::Unknown { query, values: why.into_unknown()? }),
                }
            }
        }

        impl ::std::fmt::Display for #result {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                match self {
                    #shown
                    Self::Unknown { values, .. } => f.pad(&crate::driver::unknown_text(values)),
                }
            }
        }

        impl From<#result> for String {
            #[inline]
            fn from(result: #result) -> String {
                result.to_string()
            }
        }
    }
}
