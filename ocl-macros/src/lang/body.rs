//! A function's description, and the state of the pass that writes it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Block, Expr, Ident, Item, Lifetime, Pat, Result, Signature, Stmt, Type};

use super::patterns::fixed_check;
use super::refuse;
use super::rivals::foreign_bound;
use super::signature::{Parameter, Role};

/// A piece of the body, in both its forms.
pub struct Both {
    /// A constant of `ocl`'s syntax.
    pub node: TokenStream,
    pub copy: TokenStream,
}

impl Both {
    pub fn unzip(all: Vec<Both>) -> (Vec<TokenStream>, Vec<TokenStream>) {
        all.into_iter().map(|both| (both.node, both.copy)).unzip()
    }

    /// The node as an `Option<&Node>`, and the copy.
    pub fn optional(both: Option<Both>) -> (TokenStream, Option<TokenStream>) {
        match both {
            Some(Both { node, copy }) => (quote!(__ocl::Some(&#node)), Some(copy)),
            None => (quote!(__ocl::None), None),
        }
    }
}

/// A loop or a labelled block.
pub struct Target {
    pub name: Option<Lifetime>,
    pub is_loop: bool,
    pub label: usize,
}

#[derive(Default)]
pub struct Body {
    /// The function's own name, and whether it is in an `impl`.
    pub name: String,
    pub is_associated: bool,
    /// Every binding.
    pub locals: Vec<Ident>,
    /// The bindings that are in scope, the latest last.
    pub visible: Vec<usize>,
    pub targets: Vec<Target>,
    pub labels: usize,
    /// The bindings that are a `Group`, and those that are its shared memory.
    pub groups: Vec<usize>,
    pub shared: Vec<usize>,
    /// In a phase, its label and its first binding.
    pub phase: Option<(usize, usize)>,
    witnesses: Vec<Ident>,
    facts: Vec<TokenStream>,
    /// Blocks that compile only if rustc resolves a name as this pass has.
    resolutions: Vec<TokenStream>,
    /// The methods that are called, and whether each is called through its type.
    pub methods: BTreeSet<(String, bool)>,
    /// The methods that are called on a value, with the number of their arguments.
    pub decoyed: BTreeSet<(Ident, usize)>,
    /// For each macro, a statement that compiles only if it is the standard one.
    pub macros: BTreeMap<String, TokenStream>,
    pub foreign_bound: Option<Ident>,
}

/// The line of the user's code.
pub fn line(at: Span) -> TokenStream {
    quote_spanned!(at=> ::core::line!())
}

/// Passes the copy through a function that demands a bound, which rustc then reports at the code.
pub fn demand(check: &str, at: Span, copy: impl ToTokens) -> TokenStream {
    let check = Ident::new(check, at);
    // The error is at the argument's first and last token. Names keep their spans, for hygiene.
    let copy = copy.into_token_stream().into_iter().map(|mut token| {
        let is_keyword =
            |word: &Ident| ["if", "match", "loop"].iter().any(|keyword| word == keyword);
        if matches!(&token, TokenTree::Group(_))
            || matches!(&token, TokenTree::Ident(word) if is_keyword(word))
        {
            token.set_span(at);
        }
        token
    });
    quote_spanned!(at=> __ocl::#check(#(#copy)*))
}

/// A closure can't have a parameter `self`.
pub fn in_copy(name: &Ident) -> Ident {
    if name == "self" { Ident::new("__ocl_self", name.span()) } else { name.clone() }
}

fn refuse_cfg(tokens: TokenStream) -> Result<()> {
    let mut is_attribute = false;
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            if is_attribute && group.stream().to_string().starts_with("cfg") {
                return refuse(
                    group,
                    "put `cfg` on the whole function, or test a `const` with `if`",
                );
            }
            refuse_cfg(group.stream())?;
        }
        is_attribute = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '#');
    }
    Ok(())
}

/// The body of a function that returns the `Description`.
pub fn describe(
    Signature { ident: name, generics, .. }: &Signature,
    is_associated: bool,
    parameters: &[Parameter],
    result: &Type,
    block: &Block,
) -> Result<TokenStream> {
    refuse_cfg(block.to_token_stream())?;
    let foreign_bound = foreign_bound(generics);
    let mut body = Body { name: name.to_string(), is_associated, foreign_bound, ..Body::default() };
    let (mut patterns, mut inputs) = (Vec::new(), Vec::new());
    for parameter @ Parameter { role, pattern, ty, .. } in parameters {
        if parameter.is_group() && matches!(pattern, Pat::Ident(_)) {
            body.groups.push(body.locals.len());
        }
        let (Both { node, copy }, role) = (
            body.pattern(pattern, false)?,
            match role {
                Role::Plain => quote!(Plain),
                Role::Each => quote!(Each),
                Role::Index => quote!(Index),
            },
        );
        patterns.push(quote!((__ocl::Role::#role, #node)));
        inputs.push(quote!(#copy: #ty));
    }
    // The facts are gathered outside the copy, and may name these.
    let is_item =
        |statement: &&Stmt| matches!(statement, Stmt::Item(Item::Const(_) | Item::Use(_)));
    let (items, statements): (Vec<_>, Vec<_>) = block.stmts.iter().partition(is_item);
    let Both { node, copy } = body.statements(&statements)?;

    let decoys = body.declare_decoys();
    let Body { locals, witnesses, facts, resolutions, methods, macros, .. } = body;
    let macros = macros.values();
    let (name, file) = (name.unraw().to_string(), quote_spanned!(name.span()=> ::core::file!()));
    let locals = locals.iter().map(|local| local.unraw().to_string());
    let forms = parameters.iter().map(Parameter::form);
    let is_data = quote_spanned!(result.span()=> __ocl::data::<#result>);
    let fallbacks = methods.iter().map(|(name, is_through_type)| {
        let (probe, receiver) =
            (probe(name, *is_through_type), (!is_through_type).then(|| quote!(&self)));
        quote! {
            fn #probe(#receiver) -> __ocl::Method<{ __ocl::class(#name) }, Self> {
                __ocl::Method(::core::marker::PhantomData)
            }
        }
    });
    Ok(quote! {
        use ::ocl::__private::lang::{self as __ocl, Node as __N, Op as __O, Pattern as __P};
        use ::ocl::__private::lang::{Gives as _, Overloaded as _};
        // A marked `impl` has methods of these names, which come first.
        trait __BuiltIn { #(#fallbacks)* }
        impl<T: __ocl::Target + ?::core::marker::Sized> __BuiltIn for T {}
        #decoys
        static __SYNTAX: __ocl::Syntax = __ocl::Syntax {
            name: #name,
            file: #file,
            locals: &[#(#locals),*],
            parameters: &[#(#patterns),*],
            body: #node,
        };
        let __ocl_parameters = ::std::vec![#(#forms),*];
        #(#resolutions)*
        #(let #witnesses = __ocl::Witness::NEW;)*
        {
            #(#items)*
            #(#macros)*
            // rustc checks the types of unreachable code, but not its moves and borrows.
            let _ = (#is_data, |#(#inputs),*| -> #result { loop {} #copy });
            let facts = ::std::vec![#(#facts),*];
            __ocl::Description { syntax: &__SYNTAX, parameters: __ocl_parameters, facts }
        }
    })
}

/// The method whose result tells what a call of `name` is.
pub fn probe(name: &str, is_through_type: bool) -> Ident {
    format_ident!("__ocl_{}_{name}", if is_through_type { "function" } else { "method" })
}

impl Body {
    pub fn fact(&mut self, fact: TokenStream) -> usize {
        self.facts.push(fact);
        self.facts.len() - 1
    }

    /// A new witness, and the fact that `ask` gets from it.
    pub fn witness(&mut self, at: Span, ask: TokenStream) -> (Ident, usize) {
        let name = format_ident!("__ocl_{}", self.witnesses.len(), span = at);
        self.witnesses.push(name.clone());
        let fact = self.fact(quote_spanned!(at=> #name.#ask));
        (name, fact)
    }

    pub fn local(&self, name: &Ident) -> Option<usize> {
        self.visible.iter().rev().copied().find(|&local| self.locals[local].unraw() == name.unraw())
    }

    /// As [`Body::local`]. A macro's hygiene can keep two variables of one name apart, which can't be
    /// seen here, so then the function must not compile.
    pub fn use_local(&mut self, name: &Ident) -> Option<usize> {
        let local = self.local(name)?;
        let binding = &self.locals[local];
        if self.visible.iter().filter(|&&other| self.locals[other] == *binding).count() > 1 {
            self.resolutions
                .push(quote!({ let #binding = __ocl::Unmarked; let _: __ocl::Unmarked = #name; }));
        }
        Some(local)
    }

    /// The bindings that `inside` makes end with it.
    pub fn scoped<R>(&mut self, inside: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let visible = self.visible.len();
        let result = inside(self);
        self.visible.truncate(visible);
        result
    }

    pub fn all<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Both>> {
        all.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn block(&mut self, block: &Block) -> Result<Both> {
        self.statements(&Vec::from_iter(&block.stmts))
    }

    fn statements(&mut self, statements: &[&Stmt]) -> Result<Both> {
        let all = self.scoped(|this| statements.iter().map(|one| this.statement(one)).collect())?;
        let (mut nodes, mut copies) = Both::unzip(all);
        let has_value = match statements.last() {
            Some(Stmt::Expr(_, semicolon)) => semicolon.is_none(),
            Some(Stmt::Macro(call)) => call.semi_token.is_none(),
            _ => false,
        };
        let value = has_value.then(|| nodes.pop().zip(copies.pop())).flatten();
        let (value, last) = Both::optional(value.map(|(node, copy)| Both { node, copy }));
        let node = quote!(__N::Block(&[#(#nodes),*], #value));
        Ok(Both { node, copy: quote!({ #(#copies;)* #last }) })
    }

    fn statement(&mut self, statement: &Stmt) -> Result<Both> {
        let local = match statement {
            Stmt::Local(local) => local,
            Stmt::Expr(expr, _) => return self.expr(expr),
            Stmt::Macro(call) => return self.macro_call(&call.mac),
            Stmt::Item(item) => return refuse(item, "move this item out of the function"),
        };
        if let Some(call) =
            local.init.as_ref().and_then(|init| self.call_on_group(&init.expr, "shared"))
        {
            return self.share(&local.pat, call);
        }
        let Some(init) = &local.init else { return self.declaration(&local.pat) };
        let Both { node: value_node, copy: value } = self.expr(&init.expr)?;
        let otherwise = init.diverge.as_ref().map(|(_, block)| self.expr(block)).transpose()?;
        let (may_fail, first) = (otherwise.is_some(), self.locals.len());
        let Both { node, copy } = self.pattern(&local.pat, may_fail)?;
        let (otherwise, leaves) = Both::optional(otherwise);
        let copy = match leaves {
            None => quote!(let #copy = #value),
            Some(leaves) => {
                let (is_fixed, names) = (fixed_check([&local.pat], &value), &self.locals[first..]);
                // As in an arm of a `match`, this refuses a name that is a constant after all.
                quote!(#is_fixed let #copy = (#value) else { let () = #leaves; loop {} }; #(let #names @ _ = #names;)*)
            }
        };
        Ok(Both { node: quote!(__N::Let(#node, &#value_node, #otherwise)), copy })
    }

    /// `let pattern;`. rustc has seen that each name is assigned before it is read.
    fn declaration(&mut self, pattern: &Pat) -> Result<Both> {
        fn make_mutable(pattern: &mut Pat) -> Result<()> {
            match pattern {
                Pat::Ident(name) => name.mutability = Some(Default::default()),
                Pat::Type(typed) => make_mutable(&mut typed.pat)?,
                Pat::Tuple(tuple) => tuple.elems.iter_mut().try_for_each(make_mutable)?,
                _ => return refuse(pattern, "declare each variable by its name"),
            }
            Ok(())
        }
        let (mut pattern, at) = (pattern.clone(), pattern.span());
        make_mutable(&mut pattern)?;
        let (Both { node, copy }, (witness, fact)) =
            (self.pattern(&pattern, false)?, self.witness(at, quote_spanned!(at=> ty())));
        Ok(Both {
            node: quote!(__N::Let(#node, &__N::Zero(#fact), __ocl::None)),
            copy: quote!(let #copy = #witness.is(__ocl::anything())),
        })
    }
}
