//! A row: `attributes Name = C_NAME(number) | ALIAS => method: Type as Decoder;`.

use crate::type_tokens::type_tokens;
use proc_macro2::{Group, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, Lit, LitChar, LitStr, Path, Result, Token};
use syn::{bracketed, parenthesized, token};

/// A version or extensions, any one of which provides a row.
#[derive(Clone, Default)]
pub struct Gate {
    version: Option<(u16, u16)>,
    extensions: Vec<String>,
}

impl Gate {
    pub fn extension(name: &LitStr) -> Gate {
        Gate { version: None, extensions: vec![name.value()] }
    }

    fn doc(&self) -> String {
        let mut needs = Vec::new();
        if let Some((major, minor)) = self.version {
            needs.push(format!("OpenCL {major}.{minor}"));
        }
        for name in &self.extensions {
            needs.push(format!("`{name}`"));
        }
        format!(" Needs {}.", needs.join(" or "))
    }

    fn needs(&self) -> TokenStream {
        let version = self
            .version
            .map(|(major, minor)| quote!(crate::tables::Need::Version(#major, #minor),));
        let extensions = &self.extensions;
        quote!(#version #(crate::tables::Need::Extension(#extensions),)*)
    }
}

impl Parse for Gate {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut gate = Gate::default();
        loop {
            let need: Lit = input.parse()?;
            match (version_of(&need), need) {
                (Some(version), _) if gate.version.is_none() => gate.version = Some(version),
                (_, Lit::Str(name)) if name.value().starts_with("cl_") => {
                    gate.extensions.push(name.value())
                }
                (_, other) => {
                    let problem =
                        "expected one version or extensions, as in `2.1 | \"cl_khr_il_program\"`";
                    return Err(Error::new(other.span(), problem));
                }
            }
            if input.parse::<Option<Token![|]>>()?.is_none() {
                return Ok(gate);
            }
        }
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
    /// All lines in one text, since `bitflags!` takes a step for each attribute.
    pub docs: String,
    pub gate: Option<Gate>,
    /// The gate is documented but not checked.
    pub unchecked: bool,
    /// Khronos's registry lacks the constant.
    pub unregistered: bool,
    /// A getter for the items of a text reply, and their separator.
    pub list: Option<(Ident, LitChar)>,
    /// What derives an enum's conversions from and to numbers.
    pub derive: Option<Path>,
}

impl Attributes {
    pub fn require_docs(&self, input: ParseStream) -> Result<()> {
        if self.docs.is_empty() {
            return Err(input.error("describe this in a doc comment"));
        }
        Ok(())
    }

    fn parse_one(&mut self, input: ParseStream) -> Result<()> {
        let name: Ident = input.parse()?;
        let arguments;
        match name.to_string().as_str() {
            "doc" => {
                input.parse::<Token![=]>()?;
                self.docs += &input.parse::<LitStr>()?.value();
                self.docs += "\n";
            }
            "requires" => {
                parenthesized!(arguments in input);
                self.gate = Some(arguments.parse()?);
            }
            "unchecked" => self.unchecked = true,
            "unregistered" => self.unregistered = true,
            "list" => {
                parenthesized!(arguments in input);
                let getter = arguments.parse()?;
                arguments.parse::<Token![,]>()?;
                self.list = Some((getter, arguments.parse()?));
            }
            "derive" => {
                parenthesized!(arguments in input);
                self.derive = Some(arguments.parse()?);
            }
            _ => {
                let problem =
                    "expected `requires`, `unchecked`, `unregistered`, `list` or `derive`";
                return Err(Error::new(name.span(), problem));
            }
        }
        Ok(())
    }
}

impl Parse for Attributes {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut attrs = Attributes::default();
        while input.parse::<Option<Token![#]>>()?.is_some() {
            let attribute;
            bracketed!(attribute in input);
            attrs.parse_one(&attribute)?;
        }
        Ok(attrs)
    }
}

pub struct Row {
    pub attrs: Attributes,
    pub name: Ident,
    pub c_name: Ident,
    pub c_text: String,
    /// Given only where cl-sys lacks the constant.
    number: Option<TokenStream>,
    /// Further C names that cl-sys lacks.
    aliases: Vec<Ident>,
    /// A query's getter, or a flag's builder method.
    pub method: Option<Ident>,
    /// The type of a query's answer, and the type that decodes it.
    pub answer: Option<(TokenStream, TokenStream)>,
}

impl Parse for Row {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs: Attributes = input.parse()?;
        attrs.require_docs(input)?;
        let name: Ident = input.parse()?;
        let mut c_name = name.clone();
        if !input.peek(Token![=>]) && input.parse::<Option<Token![=]>>()?.is_some() {
            c_name = input.parse()?;
        }
        let (mut number, mut aliases, mut method, mut answer) = (None, Vec::new(), None, None);
        if input.peek(token::Paren) {
            number = Some(input.parse::<Group>()?.stream());
        }
        while input.parse::<Option<Token![|]>>()?.is_some() {
            aliases.push(input.parse()?);
        }
        if input.parse::<Option<Token![=>]>>()?.is_some() {
            method = Some(input.parse()?);
        }
        if input.parse::<Option<Token![:]>>()?.is_some() {
            let ty = type_tokens(input)?;
            let named = input.parse::<Option<Token![as]>>()?.is_some();
            let decoder = if named { type_tokens(input)? } else { ty.clone() };
            answer = Some((ty, decoder));
        }
        if input.parse::<Token![;]>().is_err() {
            return Err(Error::new(name.span(), "expected this row to end with `;`"));
        }
        let c_text = c_name.to_string();
        Ok(Row { attrs, name, c_name, c_text, number, aliases, method, answer })
    }
}

impl Row {
    /// The row's own words, then its C name and gate.
    pub fn docs(&self) -> TokenStream {
        let gate = self.attrs.gate.as_ref().map(Gate::doc).unwrap_or_default();
        let text = format!("{}\n `{}`.{gate}", self.attrs.docs, self.c_text);
        quote!(#[doc = #text])
    }

    /// Docs that a search for the C name finds.
    pub fn searchable_docs(&self) -> TokenStream {
        let mut docs = self.docs();
        for c_name in std::iter::once(&self.c_name).chain(&self.aliases) {
            if *c_name != self.name {
                let alias = c_name.to_string();
                docs.extend(quote!(#[doc(alias = #alias)]));
            }
        }
        docs
    }

    /// The path of the row's constant.
    pub fn value(&self) -> TokenStream {
        let c_name = &self.c_name;
        match self.number {
            Some(_) => quote_spanned!(c_name.span()=> crate::tables::constants::#c_name),
            None => quote_spanned!(c_name.span()=> crate::sys::#c_name),
        }
    }

    /// The row's constant in its table's C type, which one from cl-sys may not have.
    pub fn value_as(&self, repr: &Ident) -> TokenStream {
        let value = self.value();
        if self.number.is_some() { value } else { quote!(#value as #repr) }
    }

    /// The constants that the row adds to `ffi`.
    pub fn constants(&self, repr: &Ident) -> TokenStream {
        let Row { c_name, attrs: Attributes { docs, .. }, .. } = self;
        let mut constants = TokenStream::new();
        if let Some(number) = &self.number {
            constants.extend(quote!(#[doc = #docs] pub const #c_name: #repr = #number;));
        }
        for alias in &self.aliases {
            let (same, value) = (format!(" Another name for `{c_name}`."), self.value_as(repr));
            constants.extend(quote!(#[doc = #same] pub const #alias: #repr = #value;));
        }
        constants
    }

    /// The row as an element of `[crate::tables::Row]`. `i64` holds every C type here.
    pub fn description(&self) -> TokenStream {
        let Row { c_text, attrs: Attributes { gate, unchecked, unregistered, .. }, .. } = self;
        let aliases = self.aliases.iter().map(Ident::to_string);
        let (value, needs) = (self.value(), gate.as_ref().map(Gate::needs));
        quote! {
            crate::tables::Row {
                c_name: #c_text,
                aliases: &[#(#aliases),*],
                value: #value as i64,
                needs: &[#needs],
                unchecked: #unchecked,
                unregistered: #unregistered,
            },
        }
    }

    /// Refuses what only another kind of table takes.
    pub fn refuse(&self, found: bool, problem: &str) -> Result<()> {
        if found { Err(Error::new(self.name.span(), problem)) } else { Ok(()) }
    }
}
