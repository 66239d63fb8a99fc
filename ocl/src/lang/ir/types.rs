//! The types of the intermediate form.

use std::sync::Arc;

use crate::internal::Scalar;

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    /// A `Half` or a `Bfloat` can only be moved and cast.
    Number(Scalar),
    Array(Arc<Type>, usize),
    Struct(Arc<Struct>),
    /// A value that differs between the items of a group. Only a phase can look inside.
    Own(Arc<Type>),
    Pointer(Pointer),
    View(View),
}

/// A struct or a tuple.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: &'static str,
    pub fields: Vec<(&'static str, Type)>,
    /// The rows and the columns, if it describes a work-group.
    pub group_size: Option<[usize; 2]>,
}

/// A reference to one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub target: Arc<Type>,
    pub space: Space,
    pub access: Access,
}

/// A reference to elements in global memory, with a length and a stride for each axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub element: Arc<Type>,
    pub axes: usize,
    pub access: Access,
}

/// One of OpenCL's address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Private,
    Constant,
    Global,
    Local,
}

impl Space {
    pub fn c_name(self) -> &'static str {
        match self {
            Space::Private => "private",
            Space::Constant => "constant",
            Space::Global => "global",
            Space::Local => "local",
        }
    }
}

/// What may be done with a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    /// Reading too.
    Write,
    /// Nothing but atomic operations.
    Atomic,
}

impl Type {
    pub const U32: Type = Type::Number(Scalar::Uint);
    /// The host's, so that arithmetic on it has the same results on every device.
    pub const USIZE: Type =
        Type::Number(if usize::BITS == 64 { Scalar::Ulong } else { Scalar::Uint });

    pub fn tuple(parts: impl IntoIterator<Item = Type>) -> Type {
        Type::structure("Tuple", parts.into_iter().map(|ty| ("part", ty)))
    }

    pub fn structure(
        name: &'static str,
        fields: impl IntoIterator<Item = (&'static str, Type)>,
    ) -> Type {
        Type::Struct(Arc::new(Struct {
            name,
            fields: fields.into_iter().collect(),
            group_size: None,
        }))
    }

    /// That of a `Group` with so many rows and columns.
    pub fn group(size: [usize; 2]) -> Type {
        let fields =
            ["origin", "shape"].map(|name| (name, Type::Array(Type::USIZE.into(), 2))).into();
        Type::Struct(Arc::new(Struct { name: "Group", fields, group_size: Some(size) }))
    }

    pub fn group_size(&self) -> Option<[usize; 2]> {
        if let Type::Struct(of) = self { of.group_size } else { None }
    }

    /// That of an `Item`.
    pub fn item() -> Type {
        let pair = Type::Array(Type::USIZE.into(), 2);
        Type::structure(
            "Item",
            [("local", pair.clone()), ("index", pair), ("is_inside", Type::Bool)],
        )
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Type::Struct(of) if of.fields.is_empty())
    }

    /// The bytes of its numbers and truth values. A reference has none of its own.
    pub fn size_bytes(&self) -> usize {
        match self {
            Type::Bool => 1,
            Type::Number(scalar) => scalar.size_bytes(),
            Type::Own(inner) => inner.size_bytes(),
            Type::Array(element, len) => element.size_bytes().saturating_mul(*len),
            Type::Struct(of) => {
                of.fields.iter().map(|(_, ty)| ty.size_bytes()).fold(0, usize::saturating_add)
            }
            Type::Pointer(_) | Type::View(_) => 0,
        }
    }

    /// The room that data takes in C, with its padding. There even an empty struct has a byte.
    pub fn c_size_bytes(&self) -> usize {
        self.c_size_and_alignment().0
    }

    fn c_size_and_alignment(&self) -> (usize, usize) {
        let padded = |end: usize, to| end.checked_next_multiple_of(to).unwrap_or(usize::MAX);
        match self {
            Type::Own(inner) => inner.c_size_and_alignment(),
            Type::Array(element, len) => {
                let (size, alignment) = element.c_size_and_alignment();
                (size.saturating_mul(*len), alignment)
            }
            Type::Struct(of) => {
                let (mut end, mut widest) = (0, 1);
                for (_, field) in &of.fields {
                    let (size, alignment) = field.c_size_and_alignment();
                    end = padded(end, alignment).saturating_add(size);
                    widest = widest.max(alignment);
                }
                (padded(end.max(1), widest), widest)
            }
            _ => (self.size_bytes(), self.size_bytes().max(1)),
        }
    }

    /// Whether it is made of numbers that C lays out with no gap, so that it takes just
    /// [`size_bytes`](Self::size_bytes), in an array too.
    pub fn is_packed(&self) -> bool {
        self.packed_alignment().is_some()
    }

    fn packed_alignment(&self) -> Option<usize> {
        match self {
            Type::Number(scalar) => Some(scalar.size_bytes()),
            Type::Array(element, _) => element.packed_alignment(),
            Type::Struct(of) => {
                let (mut widest, mut end) = (None, 0);
                for (_, field) in &of.fields {
                    widest =
                        widest.max(Some(field.packed_alignment().filter(|own| end % own == 0)?));
                    end += field.size_bytes();
                }
                widest.filter(|widest| end % widest == 0)
            }
            _ => None,
        }
    }

    /// Calls `visit` with the type of each number that it has or refers to.
    pub fn each_scalar(&self, visit: &mut impl FnMut(Scalar)) {
        match self {
            Type::Bool => {}
            Type::Number(scalar) => visit(*scalar),
            Type::Struct(of) => of.fields.iter().for_each(|(_, ty)| ty.each_scalar(visit)),
            Type::Array(inner, _)
            | Type::Own(inner)
            | Type::Pointer(Pointer { target: inner, .. })
            | Type::View(View { element: inner, .. }) => inner.each_scalar(visit),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Type::Number(scalar) = self { Some(*scalar) } else { None }
    }

    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    pub fn is_signed(&self) -> bool {
        use Scalar::{Char, Int, Long, Short};
        matches!(self, Type::Number(Char | Short | Int | Long))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Type::Number(Scalar::Float | Scalar::Double))
    }

    /// Whether it has no reference in it.
    pub fn is_data(&self) -> bool {
        match self {
            Type::Bool | Type::Number(_) => true,
            Type::Own(inner) => inner.is_data(),
            Type::Array(element, len) => *len > 0 && element.is_data(),
            Type::Struct(of) => of.fields.iter().all(|(_, field)| field.is_data()),
            Type::Pointer(_) | Type::View(_) => false,
        }
    }

    /// The width of a number.
    pub fn bits(&self) -> u32 {
        self.scalar().map_or(1, |scalar| 8 * scalar.size_bytes() as u32)
    }

    /// The unsigned integer that is as wide as this number.
    pub fn unsigned(&self) -> Type {
        Type::Number(match self.bits() {
            8 => Scalar::Uchar,
            16 => Scalar::Ushort,
            32 => Scalar::Uint,
            _ => Scalar::Ulong,
        })
    }

    /// The least and the greatest value of an integer.
    pub fn range(&self) -> [i128; 2] {
        let count = 1i128 << self.bits();
        if self.is_signed() { [-count / 2, count / 2 - 1] } else { [0, count - 1] }
    }

    /// The integer that the low bits of `bits` stand for in this type.
    pub fn integer(&self, bits: u64) -> i128 {
        let ([least, _], count) = (self.range(), 1i128 << self.bits());
        (i128::from(bits) - least).rem_euclid(count) + least
    }
}
