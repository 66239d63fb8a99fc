//! The part of a row that all tables share: `attributes Name = C_NAME(number) | ALIAS`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Expr, Ident, Lit, LitChar, LitStr, Result, Token};
use syn::{parenthesized, punctuated::Punctuated, token};

/// A version or extensions, any one of which provides a row.
#[derive(Clone, Default)]
pub struct Gate {
    version: Option<(u16, u16)>,
    extensions: Vec<LitStr>,
}

impl Gate {
    pub fn extension(name: LitStr) -> Gate {
        Gate { version: None, extensions: vec![name] }
    }

    fn doc(&self) -> String {
        let version = self.version.map(|(major, minor)| format!("OpenCL {major}.{minor}"));
        let extensions = self.extensions.iter().map(|name| format!("`{}`", name.value()));
        format!(
            " Needs {}.",
            version.into_iter().chain(extensions).collect::<Vec<_>>().join(" or ")
        )
    }

    fn needs(&self) -> TokenStream {
        let (major, minor): (Vec<_>, Vec<_>) = self.version.into_iter().unzip();
        let extensions = &self.extensions;
        quote! {
            #(crate::support::Need::Version(#major, #minor),)*
            #(crate::support::Need::Extension(#extensions),)*
        }
    }
}

impl Parse for Gate {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut gate = Gate::default();
        for need in Punctuated::<Lit, Token![|]>::parse_separated_nonempty(input)? {
            match (version_of(&need), need) {
                (Some(version), _) if gate.version.is_none() => gate.version = Some(version),
                (_, Lit::Str(name)) if name.value().starts_with("cl_") => {
                    gate.extensions.push(name)
                }
                (_, other) => {
                    let problem =
                        "expected one version or extensions, as in `2.1 | \"cl_khr_il_program\"`";
                    return Err(Error::new(other.span(), problem));
                }
            }
        }
        Ok(gate)
    }
}

fn version_of(literal: &Lit) -> Option<(u16, u16)> {
    let Lit::Float(number) = literal else { return None };
    let (major, minor) = number.base10_digits().split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// The attributes of a row or of a whole table.
#[derive(Default)]
pub struct Attributes {
    pub docs: Vec<Attribute>,
    pub gate: Option<Gate>,
    /// The gate is documented but not checked.
    pub unchecked: bool,
    /// Khronos's registry lacks the constant.
    pub unregistered: bool,
    /// A getter for the items of a text reply, and their separator.
    pub list: Option<(Ident, LitChar)>,
}

impl Parse for Attributes {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut attrs = Attributes::default();
        for attr in input.call(Attribute::parse_outer)? {
            let name = attr.path().require_ident()?;
            match name.to_string().as_str() {
                "doc" => attrs.docs.push(attr),
                "requires" => attrs.gate = Some(attr.parse_args()?),
                "unchecked" => attrs.unchecked = true,
                "unregistered" => attrs.unregistered = true,
                "list" => attrs.list = Some(attr.parse_args_with(parse_list)?),
                _ => {
                    let problem = "expected `requires`, `unchecked`, `unregistered` or `list`";
                    return Err(Error::new(name.span(), problem));
                }
            }
        }
        if attrs.docs.is_empty() {
            return Err(input.error("describe this in a doc comment"));
        }
        Ok(attrs)
    }
}

fn parse_list(input: ParseStream) -> Result<(Ident, LitChar)> {
    let getter = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok((getter, input.parse()?))
}

pub struct Row<T> {
    pub attrs: Attributes,
    pub name: Ident,
    pub c_name: Ident,
    /// Given only where cl-sys lacks the constant.
    number: Option<Expr>,
    /// Further C names that cl-sys lacks.
    aliases: Vec<Ident>,
    pub tail: T,
}

impl<T: Parse> Parse for Row<T> {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.parse()?;
        let name: Ident = input.parse()?;
        let renamed = input.peek(Token![=]) && !input.peek(Token![=>]);
        let c_name = if renamed {
            input.parse::<Token![=]>().and_then(|_| input.parse())?
        } else {
            name.clone()
        };
        let mut number = None;
        if input.peek(token::Paren) {
            let inner;
            parenthesized!(inner in input);
            number = Some(inner.parse()?);
        }
        let mut aliases = Vec::new();
        while input.parse::<Option<Token![|]>>()?.is_some() {
            aliases.push(input.parse()?);
        }
        let tail = input.parse()?;
        if input.parse::<Token![;]>().is_err() {
            return Err(Error::new(name.span(), "expected this row to end with `;`"));
        }
        Ok(Row { attrs, name, c_name, number, aliases, tail })
    }
}

impl<T> Row<T> {
    pub fn span(&self) -> Span {
        self.name.span()
    }

    /// The row's own words, then its C name and gate.
    pub fn docs(&self) -> TokenStream {
        let docs = &self.attrs.docs;
        let gate = self.attrs.gate.as_ref().map(Gate::doc).unwrap_or_default();
        let origin = format!(" `{}`.{gate}", self.c_name);
        quote!(#(#docs)* #[doc = ""] #[doc = #origin])
    }

    /// Docs that a search for the C name finds.
    pub fn searchable_docs(&self) -> TokenStream {
        let docs = self.docs();
        let names = std::iter::once(&self.c_name).chain(&self.aliases);
        let aliases = names.filter(|c_name| **c_name != self.name).map(Ident::to_string);
        quote!(#docs #(#[doc(alias = #aliases)])*)
    }

    /// The constants that the row adds to `ffi`.
    pub fn constants(&self, repr: &Ident) -> TokenStream {
        let Row { c_name, aliases, attrs: Attributes { docs, .. }, .. } = self;
        let own =
            self.number.iter().map(|number| quote!(#(#docs)* pub const #c_name: #repr = #number;));
        let same = format!(" Another name for `{c_name}`.");
        quote! {
            #(#own)*
            #(#[doc = #same] pub const #aliases: #repr = crate::ffi::#c_name as #repr;)*
        }
    }

    /// The row as a `crate::tables::Row`.
    pub fn description(&self, module: &Ident) -> TokenStream {
        let Row { name, attrs: Attributes { gate, unchecked, unregistered, .. }, .. } = self;
        let c_name = self.c_name.to_string();
        let aliases = self.aliases.iter().map(Ident::to_string);
        let needs = gate.as_ref().map(Gate::needs);
        quote_spanned! {self.span()=>
            crate::tables::Row {
                c_name: #c_name,
                aliases: &[#(#aliases),*],
                value: #module::#name,
                needs: &[#needs],
                unchecked: #unchecked,
                unregistered: #unregistered,
            }
        }
    }
}
