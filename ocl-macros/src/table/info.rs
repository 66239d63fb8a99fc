//! `info_table!`: the queries of a `clGet*Info` function, their results and their getters.

use super::{Table, enumeration, row::Row};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Ident, LitStr, PatType, Path, Result, Token, Type, Variant};
use syn::{braced, parenthesized, spanned::Spanned, token};

pub struct InfoTable {
    table: Table<Answer>,
    result: Ident,
    /// The type that gets the getters.
    object: Option<Path>,
    /// What each getter takes besides the object.
    parameters: Punctuated<PatType, Token![,]>,
    /// Result variants that belong to no query, with their text.
    others: Vec<(Variant, LitStr)>,
}

/// `=> getter: Type as Decoder`. The getter and the decoder are optional.
struct Answer {
    getter: Option<Ident>,
    ty: Type,
    decoder: Option<Type>,
}

impl Answer {
    fn decoder(&self) -> TokenStream {
        let (ty, decoder) = (&self.ty, self.decoder.as_ref().unwrap_or(&self.ty));
        quote_spanned!(ty.span()=> <#decoder as crate::info::Decode<#ty>>)
    }
}

impl Parse for Answer {
    fn parse(input: ParseStream) -> Result<Self> {
        let getter = input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?;
        input
            .parse::<Token![:]>()
            .map_err(|e| Error::new(e.span(), "expected `=> getter: Type`"))?;
        let ty = input.parse()?;
        let decoder = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Answer { getter, ty, decoder })
    }
}

impl Parse for InfoTable {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut table = Table::parse_header::<Token![enum]>(input, "u32")?;
        input.parse::<Token![->]>()?;
        let result = input.parse()?;
        let object = input.parse::<Option<Token![for]>>()?;
        let object = object.map(|_| input.call(Path::parse_mod_style)).transpose()?;
        let mut parameters = Punctuated::new();
        if input.peek(token::Paren) {
            let list;
            parenthesized!(list in input);
            parameters = Punctuated::parse_terminated(&list)?;
        }
        let mut others = Vec::new();
        if input.parse::<Option<Token![else]>>()?.is_some() {
            let list;
            braced!(list in input);
            while !list.is_empty() {
                let attrs = list.call(syn::Attribute::parse_outer)?;
                let ident = list.parse()?;
                let fields = if list.peek(token::Paren) {
                    syn::Fields::Unnamed(list.parse()?)
                } else {
                    syn::Fields::Unit
                };
                list.parse::<Token![=>]>()?;
                others.push((Variant { attrs, ident, fields, discriminant: None }, list.parse()?));
                list.parse::<Token![;]>()?;
            }
        }
        input.parse::<Token![;]>()?;
        table.parse_rows(input)?;
        Ok(InfoTable { table, result, object, parameters, others })
    }
}

pub fn generate(info: InfoTable) -> Result<TokenStream> {
    let common = info.table.common(&[&info.table.name, &info.result], &[]);
    let (queries, results) = (enumeration::definition(&info.table), results(&info));
    let getters = info.object.as_ref().map(|object| {
        let getters = info.table.rows.iter().map(|row| getters(&info, row));
        quote!(impl #object { #(#getters)* })
    });
    Ok(quote!(#common #queries #results #getters))
}

fn results(InfoTable { table, result, others, .. }: &InfoTable) -> TokenStream {
    let query = &table.name;
    let doc = format!(" The answer to a [`{query}`] query. `Display` shows the bare value.");
    let names: Vec<_> = table.rows.iter().map(|row| &row.name).collect();
    let docs = table.rows.iter().map(|row| &row.attrs.docs);
    let types = table.rows.iter().map(|row| &row.tail.ty);
    let decoders: Vec<_> = table.rows.iter().map(|row| row.tail.decoder()).collect();
    let (others, other_texts): (Vec<_>, Vec<_>) = others.iter().map(|(v, text)| (v, text)).unzip();
    let other_names = others.iter().map(|variant| &variant.ident);
    quote! {
        #[doc = #doc]
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum #result {
            #(#(#docs)* #names(#types),)*
            #(#others,)*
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
            pub fn from_bytes(request: #query, result: Vec<u8>) -> crate::Result<Self> {
                Self::decode(request, &crate::info::Reply::from_bytes(request.row(), &result))
            }

            pub(crate) fn decode(query: #query, reply: &crate::info::Reply<'_>) -> crate::Result<Self> {
                let decode = || -> crate::info::Decoded<Self> {
                    Ok(match query { #(#query::#names => Self::#names(#decoders::decode(reply)?),)* })
                };
                decode().or_else(|e| e.into_unknown().map(|values| Self::Unknown { query, values }))
            }
        }

        impl ::std::fmt::Display for #result {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                match self {
                    #(Self::#names(value) => #decoders::show(value, f),)*
                    #(Self::#other_names { .. } => f.pad(#other_texts),)*
                    Self::Unknown { values, .. } => f.pad(&crate::info::unknown_text(values)),
                }
            }
        }

        impl From<#result> for String {
            fn from(result: #result) -> String {
                result.to_string()
            }
        }
    }
}

/// The getter asks through `Query::ask(self, &object, parameters..)`, which is written by hand.
fn getters(
    InfoTable { table, parameters, .. }: &InfoTable,
    row: &Row<Answer>,
) -> Option<TokenStream> {
    let (query, variant, ty) = (&table.name, &row.name, &row.tail.ty);
    let (getter, docs, decoder) =
        (row.tail.getter.as_ref()?, row.searchable_docs(), row.tail.decoder());
    let arguments: Vec<_> = parameters.iter().map(|parameter| &parameter.pat).collect();
    let list = row.attrs.list.as_ref().map(|(list, separator)| {
        let doc = format!(" The items of [`{getter}`](Self::{getter}).");
        quote_spanned! {list.span()=>
            #[doc = #doc]
            #[inline]
            pub fn #list(&self, #parameters) -> crate::Result<Vec<String>> {
                Ok(crate::info::split(&self.#getter(#(#arguments),*)?, #separator))
            }
        }
    });
    Some(quote! {
        #docs
        // So that only the programs that use it compile it.
        #[inline]
        pub fn #getter(&self, #parameters) -> crate::Result<#ty> {
            let call = #query::#variant.ask(self, #(#arguments),*)?;
            crate::info::Reply::new(#query::#variant.row(), &call).known(#decoder::decode)
        }

        #list
    })
}
