//! Every kind of expression, and the operators.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprStruct, Ident, Lit, Member, Result, UnOp};

use super::body::{Body, Both, demand, in_copy, line};
use super::refuse;

/// The traits of the operators that a struct may have. An operator's number is its place here.
pub const OPERATORS: [&str; 11] = [
    "Add", "Sub", "Mul", "Div", "Rem", "Neg", "AddAssign", "SubAssign", "MulAssign", "DivAssign",
    "RemAssign",
];

/// Without the brackets that a macro or a user has put around it.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(inner) => bare(&inner.expr),
        Expr::Paren(inner) => bare(&inner.expr),
        expr => expr,
    }
}

/// What follows any `-` and `!`. A cast lends its type to a literal there.
fn unsigned(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => unsigned(&unary.expr),
        expr => expr,
    }
}

fn is_number(expr: &Expr) -> bool {
    let Expr::Lit(literal) = unsigned(expr) else { return false };
    matches!(literal.lit, Lit::Int(_) | Lit::Float(_) | Lit::Bool(_) | Lit::Byte(_))
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The name of the `Op`, and whether the operator assigns.
fn operation(op: &BinOp) -> Option<(&'static str, bool)> {
    macro_rules! table {
        ($($plain:ident $(/ $assign:ident)? => $name:literal),*) => {
            match op {
                $(BinOp::$plain(_) => Some(($name, false)), $(BinOp::$assign(_) => Some(($name, true)),)?)*
                _ => None,
            }
        };
    }
    table! {
        Add / AddAssign => "Add", Sub / SubAssign => "Sub", Mul / MulAssign => "Mul",
        Div / DivAssign => "Div", Rem / RemAssign => "Rem", BitAnd / BitAndAssign => "And",
        BitOr / BitOrAssign => "Or", BitXor / BitXorAssign => "Xor", Shl / ShlAssign => "Shl",
        Shr / ShrAssign => "Shr", Lt => "Lt", Le => "Le", Gt => "Gt", Ge => "Ge", Eq => "Eq", Ne => "Ne"
    }
}

impl Body {
    /// The copy can be the operand of any operator.
    pub fn expr(&mut self, expr: &Expr) -> Result<Both> {
        let expr = bare(expr);
        if let Some(call) = self.group_call(expr) {
            return call;
        }
        let (node, copy) = match expr {
            _ if is_number(expr) => return Ok(self.constant(expr)),
            Expr::Cast(cast) if is_number(&cast.expr) => return Ok(self.constant(expr)),
            Expr::Cast(cast) if matches!(unsigned(&cast.expr), Expr::Block(_)) => {
                return refuse(&cast.expr, "bind the block's value with `let`, and cast that");
            }
            Expr::Cast(cast) => {
                let (Both { node, copy }, ty) = (self.operand(&cast.expr)?, &cast.ty);
                let (witness, fact) = self.witness(ty.span(), quote_spanned!(ty.span()=> ty()));
                (quote!(__N::Cast(&#node, #fact)), quote!(#witness.is(#copy as #ty)))
            }
            Expr::Path(path) => match path.path.get_ident().and_then(|name| self.use_local(name)) {
                Some(local) if self.shared.contains(&local) => {
                    (quote!(__N::Deref(&__N::Local(#local))), quote!(#path))
                }
                Some(local) => (
                    quote!(__N::Local(#local)),
                    in_copy(&path.path.segments[0].ident).into_token_stream(),
                ),
                None => return Ok(self.constant(expr)),
            },
            Expr::Unary(unary) => return self.unary(unary.op, &unary.expr),
            Expr::Binary(binary) => return self.binary(binary),
            Expr::Assign(assign) => {
                let (Both { node, copy }, target) =
                    (self.data(&assign.right)?, self.target(&assign.left)?);
                let (target_node, target) = (target.node, target.copy);
                (quote!(__N::Assign(&#target_node, &#node)), quote!((#target = #copy)))
            }
            Expr::Field(field) => {
                let (Both { node, copy }, member) = (self.expr(&field.base)?, &field.member);
                let name = member_name(member);
                (quote!(__N::Field(&#node, #name)), quote!((#copy.#member)))
            }
            Expr::Index(index) => {
                let (Both { node, copy }, at) = (self.expr(&index.expr)?, self.expr(&index.index)?);
                let base = demand("indexable", index.expr.span(), quote!(&#copy));
                let (at, position) = (at.node, demand("position", index.index.span(), at.copy));
                let line = line(index.bracket_token.span.open());
                (quote!(__N::Index(&#node, &#at, #line)), quote!((#base[#position])))
            }
            Expr::Reference(reference) => {
                let (Both { node, copy }, mutability) =
                    (self.expr(&reference.expr)?, reference.mutability);
                let is_unique = mutability.is_some();
                (
                    quote!(__N::Borrow(#is_unique, &#node)),
                    demand("target", expr.span(), quote!(&#mutability #copy)),
                )
            }
            Expr::Tuple(tuple) => {
                let (nodes, copies) = Both::unzip(self.all(&tuple.elems)?);
                (
                    quote!(__N::Tuple(&[#(#nodes),*])),
                    demand("data", expr.span(), quote!((#(#copies,)*))),
                )
            }
            Expr::Array(array) if !array.elems.is_empty() => {
                let (nodes, copies) = Both::unzip(self.all(&array.elems)?);
                (
                    quote!(__N::Array(&[#(#nodes),*])),
                    demand("data", expr.span(), quote!([#(#copies),*])),
                )
            }
            Expr::Repeat(repeat) => {
                let (Both { node, copy }, len) = (self.expr(&repeat.expr)?, &repeat.len);
                let (witness, fact) = self.witness(expr.span(), quote_spanned!(expr.span()=> ty()));
                (quote!(__N::Repeat(&#node, #fact)), quote!(#witness.is([#copy; #len])))
            }
            Expr::Struct(value) => return self.structure(value),
            Expr::Call(call) => return self.call(call),
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Macro(call) => return self.macro_call(&call.mac),
            _ => return self.flow(expr),
        };
        Ok(Both { node, copy })
    }

    fn demanding(&mut self, check: &str, expr: &Expr) -> Result<Both> {
        let Both { node, copy } = self.expr(expr)?;
        Ok(Both { node, copy: demand(check, expr.span(), copy) })
    }

    /// A number or a truth value.
    pub fn operand(&mut self, expr: &Expr) -> Result<Both> {
        self.demanding("operand", expr)
    }

    /// Anything but a reference.
    pub fn data(&mut self, expr: &Expr) -> Result<Both> {
        self.demanding("data", expr)
    }

    /// rustc computes its value.
    fn constant(&mut self, expr: &Expr) -> Both {
        let (witness, fact) =
            self.witness(expr.span(), quote_spanned!(expr.span()=> constant(&(#expr))));
        Both { node: quote!(__N::Constant(#fact)), copy: quote!(#witness.is(#expr)) }
    }

    /// The left of an assignment.
    fn target(&mut self, expr: &Expr) -> Result<Both> {
        let parts = match bare(expr) {
            Expr::Infer(_) => return Ok(Both { node: quote!(__N::Nowhere), copy: quote!(_) }),
            Expr::Struct(_) => return refuse(expr, "assign the fields one by one"),
            Expr::Tuple(tuple) => &tuple.elems,
            Expr::Array(array) => &array.elems,
            _ => return self.check_written(expr).and_then(|()| self.expr(expr)),
        };
        let (nodes, copies) =
            Both::unzip(parts.iter().map(|part| self.target(part)).collect::<Result<_>>()?);
        let is_tuple = matches!(bare(expr), Expr::Tuple(_));
        let copy = if is_tuple { quote!((#(#copies,)*)) } else { quote!([#(#copies),*]) };
        Ok(Both { node: quote!(__N::Tuple(&[#(#nodes),*])), copy })
    }

    /// The witness of an operator's operands, if a struct may have that operator.
    fn overloadable(&mut self, name: &str, at: Span) -> Option<(Ident, usize)> {
        let number = OPERATORS.iter().position(|known| *known == name)? as u8;
        Some(self.witness(at, quote_spanned!(at=> operator::<#number>())))
    }

    fn unary(&mut self, op: UnOp, operand: &Expr) -> Result<Both> {
        let (Both { node, copy }, line) = (self.expr(operand)?, line(op.span()));
        let checked = |check| demand(check, operand.span(), &copy);
        let negation =
            matches!(op, UnOp::Neg(_)).then(|| self.overloadable("Neg", op.span())).flatten();
        let (node, copy) = match (op, negation) {
            (_, Some((witness, fact))) => (
                quote!(__N::Arithmetic(__O::Neg, #fact, &[#node], #line)),
                quote!(#witness.only(#copy)),
            ),
            (UnOp::Deref(_), _) => (quote!(__N::Deref(&#node)), checked("reference")),
            _ => (quote!(__N::Operator(__O::Not, &[#node], #line)), checked("operand")),
        };
        Ok(Both { node, copy: quote!((#op #copy)) })
    }

    fn binary(&mut self, ExprBinary { left, op, right, .. }: &ExprBinary) -> Result<Both> {
        let (Both { node: a, copy: first }, Both { node: b, copy: second }) =
            (self.expr(left)?, self.expr(right)?);
        let Some((name, assigns)) = operation(op) else {
            let variant = if matches!(op, BinOp::And(_)) { quote!(And) } else { quote!(Or) };
            return Ok(Both {
                node: quote!(__N::#variant(&#a, &#b)),
                copy: quote!((#first #op #second)),
            });
        };
        if assigns {
            self.check_written(left)?;
        }
        let (variant, line) = (Ident::new(name, Span::call_site()), line(op.span()));
        let overload =
            self.overloadable(&format!("{name}{}", if assigns { "Assign" } else { "" }), op.span());
        let (checked, second): (TokenStream, TokenStream) = match &overload {
            Some((witness, _)) => (quote!(#witness.left(#first)), quote!(#witness.right(#second))),
            None => {
                (demand("operand", left.span(), &first), demand("operand", right.span(), second))
            }
        };
        let (node, copy) = match (assigns, overload.map(|(_, fact)| fact)) {
            (true, fact) => {
                let fact = fact.map_or(quote!(None), |fact| quote!(Some(#fact)));
                let (types, order) = self.witness(op.span(), quote!(order()));
                (
                    quote!(Update(__O::#variant, __ocl::#fact, #order, &#a, &#b, #line)),
                    quote!(({ #types.left(#checked); #first #op #types.right(#second) })),
                )
            }
            (false, Some(fact)) => (
                quote!(Arithmetic(__O::#variant, #fact, &[#a, #b], #line)),
                quote!((#checked #op #second)),
            ),
            (false, None) => {
                (quote!(Operator(__O::#variant, &[#a, #b], #line)), quote!((#checked #op #second)))
            }
        };
        Ok(Both { node: quote!(__N::#node), copy })
    }

    fn structure(&mut self, ExprStruct { path, fields, rest, .. }: &ExprStruct) -> Result<Both> {
        let (nodes, copies) = Both::unzip(self.all(fields.iter().map(|field| &field.expr))?);
        let (rest, base) = Both::optional(rest.as_ref().map(|rest| self.expr(rest)).transpose()?);
        let (members, base) =
            (fields.iter().map(|field| &field.member), base.map(|base| quote!(..#base)));
        let names = members.clone().map(member_name);
        let (witness, fact) = self.witness(path.span(), quote_spanned!(path.span()=> ty()));
        Ok(Both {
            node: quote!(__N::Struct(#fact, &[#((#names, #nodes)),*], #rest)),
            copy: quote!(#witness.is(#path { #(#members: #copies,)* #base })),
        })
    }
}
