//! Writes an expression as OpenCL C: the definitions that value.cl expects.
//!
//! The text has no length and no scalar's value, and its names go by position. So expressions that
//! differ only in their data have one text, and share a program.

use std::fmt::{self, Display, Formatter};

use super::Input;
use super::graph::{Node, Operation, Step};
use crate::array::element::{c_name, family, wide};
use crate::exec::{ClFile, Generated, cl_file};

/// The macros that the steps of an expression are written in.
static OPERATORS_CL: ClFile = cl_file!("operators.cl");
static WALK_CL: ClFile = cl_file!("walk.cl");
/// The functions through which a kernel reads its expression.
pub(in crate::array) static VALUE_CL: ClFile = cl_file!("value.cl", OPERATORS_CL, WALK_CL);

/// An expression's definitions, as a part of a program.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Definitions(pub String);

impl Generated for Definitions {
    fn write(&self, text: &mut String) {
        text.push_str(&self.0);
    }
}

/// The name of a node's value.
struct Name(char, usize);

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

impl Display for Input<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "#define T {}\n#define BUFFERS(X)", c_name(self.ty()))?;
        for (slot, buffer) in self.buffers.iter().enumerate() {
            write!(f, " X({}, {})", c_name(buffer.ty), Name('b', slot))?;
        }
        f.write_str("\n#define SCALARS(X)")?;
        for node in self.nodes.iter().filter(|node| matches!(node.step, Step::Scalar(_))) {
            write!(f, " X({}, {})", c_name(node.ty), self.name(node))?;
        }
        f.write_str("\n#define STEPS")?;
        self.nodes.iter().try_for_each(|node| self.write_step(f, node))?;
        writeln!(f, "\n#define VALUE {}", self.name(self.value))?;
        if let Some(kept) = self.kept {
            writeln!(f, "#define OUT {}\n#define KEPT {}", c_name(kept.ty), self.name(kept))?;
        }
        self.walk().map_or(Ok(()), |walk| walk.fmt(f))
    }
}

impl<'a> Input<'a> {
    #[inline]
    fn name(&self, node: &'a Node) -> Name {
        match node.as_buffer() {
            Some(buffer) => Name('b', self.slot(&buffer)),
            None => Name('v', self.nodes.partition_point(|earlier| earlier.id < node.id)),
        }
    }

    #[inline]
    fn write_step(&self, f: &mut Formatter, node: &'a Node) -> fmt::Result {
        let (t, u) = (c_name(node.ty), wide(node.ty));
        let operation = match node.step {
            // A parameter already has its name.
            Step::Buffer { .. } | Step::Scalar(_) => return Ok(()),
            Step::Index => return write!(f, " const {t} {} = i;", self.name(node)),
            Step::Apply(operation) => operation,
        };
        write!(f, " const {t} {} = ", self.name(node))?;
        match operation {
            Operation::Macro(name) => write!(f, "{name}({t}, {u}, "),
            Operation::Arithmetic(name) => write!(f, "{}_{name}({t}, {u}, ", family(node.ty)),
            Operation::Function(name) => write!(f, "{name}("),
        }?;
        for (k, operand) in node.operands().enumerate() {
            write!(f, "{}{}", if k > 0 { ", " } else { "" }, self.name(operand))?;
        }
        f.write_str(");")
    }
}
