//! Writes structs' declarations in OpenCL C.

use std::fmt::Write;

use crate::internal::Scalar;
use crate::internal::{Layout, Shape};
use ocl_core::prm::OclPrm;

/// A struct with `#[derive(OclPrm)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs `#[derive(ocl::OclPrm)]` to be declared in OpenCL C"
)]
pub trait Derived {}

/// A struct that can be declared in OpenCL C. `#[derive(OclPrm)]` implements it.
///
/// [`ProgramBuilder::declare`](crate::builders::ProgramBuilder::declare) adds the declaration to a
/// program.
///
/// ```
/// use ocl::typed::OclStruct;
///
/// #[derive(Clone, Copy, Debug, Default, PartialEq, ocl::OclPrm)]
/// #[repr(C)]
/// struct Edge {
///     ends: [u32; 2],
///     weight: f32,
/// }
///
/// let expected = "typedef struct Edge {\n    uint ends[2];\n    float weight;\n} Edge;\n";
/// assert_eq!(Edge::c_declaration(), expected);
/// ```
///
/// A field can be a scalar, a vector, an array or another such struct. `repr(packed)` and `repr(align)` carry over to
/// the declaration. A type with a hand-written `impl OclPrm` has an unknown layout, and is declared as bytes.
pub trait OclStruct: OclPrm + Derived {
    /// The `typedef`s of the structs inside this one, and then its own.
    fn c_declaration() -> String {
        declarations::<Self>().concat()
    }
}

impl<T: OclPrm + Derived> OclStruct for T {}

/// The pragmas and typedefs that `T` needs, each once, inner structs first.
pub(crate) fn declarations<T: OclPrm>() -> Vec<String> {
    let mut typedefs = Vec::new();
    collect(&Layout::of::<T>(), &mut typedefs);
    typedefs
}

#[inline]
fn collect(layout: &Layout, typedefs: &mut Vec<String>) {
    let text = match layout.shape {
        Shape::Array(element, _) => return collect(element, typedefs),
        Shape::Struct(name, fields) => {
            fields.iter().for_each(|(_, field)| collect(field, typedefs));
            typedef(name, fields, layout.align_bytes)
        }
        Shape::BuiltIn(ty) if ty.scalar == Scalar::Half => pragma("cl_khr_fp16"),
        Shape::BuiltIn(ty) if ty.scalar == Scalar::Double => pragma("cl_khr_fp64"),
        Shape::BuiltIn(_) | Shape::Opaque => return,
    };
    if !typedefs.contains(&text) {
        typedefs.push(text);
    }
}

fn pragma(extension: &str) -> String {
    format!("#pragma OPENCL EXTENSION {extension} : enable\n")
}

#[inline]
fn typedef(name: &str, fields: &[(&str, Layout)], align: usize) -> String {
    let (mut body, mut offset, mut natural_align, mut packed) = (String::new(), 0, 1, false);
    for (field, layout) in fields {
        let field_align = device_align(layout);
        packed |= offset % field_align != 0 || field_align > align;
        natural_align = natural_align.max(field_align);
        offset += layout.size_bytes;
        let _ = writeln!(body, "    {};", declarator(field, layout));
    }
    let attributes = match (packed, natural_align == align) {
        (true, _) => format!("__attribute__((packed, aligned({align}))) "),
        (false, false) => format!("__attribute__((aligned({align}))) "),
        (false, true) => String::new(),
    };
    format!("typedef struct {attributes}{name} {{\n{body}}} {name};\n")
}

/// The alignment of what [`declarator`] writes.
fn device_align(layout: &Layout) -> usize {
    match layout.shape {
        Shape::Opaque => 1,
        // A 32-bit host may align a 64-bit scalar less than a device does.
        Shape::BuiltIn(_) => layout.size_bytes,
        Shape::Array(element, _) => device_align(element),
        Shape::Struct(..) => layout.align_bytes,
    }
}

fn declarator(name: &str, layout: &Layout) -> String {
    match layout.shape {
        Shape::Opaque => format!("uchar {name}[{}]", layout.size_bytes),
        Shape::BuiltIn(ty) => format!("{ty} {name}"),
        Shape::Array(element, len) => declarator(&format!("{name}[{len}]"), element),
        Shape::Struct(ty, _) => format!("{ty} {name}"),
    }
}
