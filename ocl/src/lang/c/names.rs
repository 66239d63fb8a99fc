//! The names of things in C, and the declarations of types.
//!
//! Each name ends in a number, so none is a keyword, a macro or another's name.

use std::fmt::Write;

use super::Writer;
use crate::internal::Scalar;
use crate::lang::ir::{Access, FunctionId, Pointer, Space, Type, View};

/// What C can take of a name in Rust.
pub fn stem(name: &str) -> String {
    let kept = name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '_');
    let stem = String::from_iter(kept.skip_while(|letter| !letter.is_ascii_alphabetic()));
    if stem.is_empty() { "v".into() } else { stem }
}

/// The name of a variable or a field.
pub(super) fn numbered(name: &str, number: usize) -> String {
    format!("{}_{number}", stem(name).to_ascii_lowercase())
}

/// Without `cl_khr_fp16` there are no values of `half`, only its bits.
pub fn scalar_name(ty: Scalar) -> &'static str {
    if ty == Scalar::Half { "ushort" } else { ty.c_name() }
}

/// For a place of this type that may lie in a struct: see prelude.cl.
fn qualifier(ty: &Type) -> &'static str {
    if matches!(ty, Type::Bool | Type::Number(_)) { "FIELD " } else { "" }
}

impl Writer<'_> {
    pub fn function_name(&self, id: FunctionId) -> String {
        format!("{}_f{}", stem(self.valid.module().functions[id.0].name), id.0)
    }

    pub(super) fn table_name(&self, table: usize) -> String {
        format!("{}_c{table}", stem(self.valid.module().tables[table].0))
    }

    /// An array is a struct with the field `at`, so that it can be copied.
    pub fn type_name(&mut self, ty: &Type) -> String {
        if let Some(name) = self.types.get(ty) {
            return name.clone();
        }
        let (name, fields) = match ty {
            Type::Own(inner) => return self.type_name(inner),
            Type::Bool => return "bool".into(),
            Type::Number(scalar) => return scalar_name(*scalar).into(),
            Type::Pointer(Pointer { target, space, access }) => {
                let qualifier = if *access == Access::Write { qualifier(target) } else { "" };
                return format!("{qualifier}{}", self.pointer_name(target, *space, *access));
            }
            Type::Array(element, len) => {
                ("Array", format!("{}{} at[{len}];", qualifier(element), self.type_name(element)))
            }
            Type::Struct(of) if of.fields.is_empty() => (of.name, "char none;".into()),
            Type::Struct(of) => {
                let declare = |(number, (name, ty)): (usize, &(&str, Type))| {
                    format!("{}{} {};", qualifier(ty), self.type_name(ty), numbered(name, number))
                };
                (of.name, Vec::from_iter(of.fields.iter().enumerate().map(declare)).join(" "))
            }
            Type::View(View { element, axes, access, .. }) => {
                let first = self.pointer_name(element, Space::Global, *access);
                ("View", format!("{first}first; Extent shape[{axes}]; Offset strides[{axes}];"))
            }
        };
        let name = format!("{}_t{}", stem(name), self.types.len());
        // Writing to a `String` can't fail.
        let _ = writeln!(self.declarations, "typedef struct {{ {fields} }} {name};");
        self.types.insert(ty.clone(), name.clone());
        name
    }

    /// C leaves the size of a `bool` open, so in a buffer it is a `uchar`.
    pub fn pointer_name(&mut self, target: &Type, space: Space, access: Access) -> String {
        let is_stored_bool = space == Space::Global && *target == Type::Bool;
        let target = if is_stored_bool { &Type::Number(Scalar::Uchar) } else { target };
        let space =
            if space == Space::Private { String::new() } else { format!("{} ", space.c_name()) };
        let access = if access == Access::Read { "const " } else { "" };
        format!("{space}{access}{} *", self.type_name(target))
    }
}
