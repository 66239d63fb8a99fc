//! The types that a device can hold.

use ocl_core::OclPrm;

use crate::internal::{Layout, Shape};
use crate::lang::ir::{Expr, ExprKind, Type};
use crate::lang::{Atomic, AtomicNumber, View};
use crate::objects::program::Derived;

/// What a variable of a kernel can hold: a number, a `bool`, a struct with `derive(OclPrm)`, or an
/// array or a tuple of those. See [an example](crate::lang::Number).
#[diagnostic::on_unimplemented(
    message = "a kernel can't hold a `{Self}` here",
    note = "use a number, a `bool`, a struct with `#[derive(ocl::OclPrm)]`, or an array or a tuple of those",
    note = "a reference can only be a parameter, or be bound once by `let`"
)]
pub trait Data: Copy + 'static {
    #[doc(hidden)]
    fn device_type() -> Type;

    #[doc(hidden)]
    fn to_constant(&self) -> Expr;
}

/// The bytes of a value.
pub(crate) fn bytes_of<T: OclPrm>(value: &T) -> &[u8] {
    // SAFETY: an `OclPrm` has no padding.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>()) }
}

/// Whether C lays the type out alike, and a kernel can compute with all its parts.
const fn is_plain(layout: &Layout, offset: usize) -> bool {
    match layout.shape {
        Shape::BuiltIn(ty) => {
            ty.lanes == 1 && !ty.scalar.is_short_float() && offset % layout.size_bytes == 0
        }
        Shape::Array(element, len) => {
            len > 0 && is_plain(element, offset) && is_plain(element, offset + element.size_bytes)
        }
        Shape::Struct(_, fields) => {
            let (mut field, mut start) = (0, 0);
            while field < fields.len() {
                let (_, inner) = &fields[field];
                // The second is where it lies in the next element of a buffer.
                if !is_plain(inner, offset + start) || !is_plain(inner, layout.size_bytes + start) {
                    return false;
                }
                (field, start) = (field + 1, start + inner.size_bytes);
            }
            true
        }
        _ => false,
    }
}

fn type_of(layout: &Layout) -> Type {
    match layout.shape {
        Shape::BuiltIn(ty) => Type::Number(ty.scalar),
        Shape::Array(element, len) => Type::Array(type_of(element).into(), len),
        Shape::Struct(name, fields) => {
            Type::structure(name, fields.iter().map(|(name, field)| (*name, type_of(field))))
        }
        _ => unreachable!("the layout is plain"),
    }
}

/// Takes a value from the front of the bytes.
fn decode(ty: &Type, bytes: &mut &[u8]) -> Expr {
    let kind = match ty {
        Type::Array(element, len) => {
            ExprKind::Compose((0..*len).map(|_| decode(element, bytes)).collect())
        }
        Type::Struct(of) => {
            ExprKind::Compose(of.fields.iter().map(|(_, ty)| decode(ty, bytes)).collect())
        }
        _ => {
            let own;
            (own, *bytes) = bytes.split_at(ty.bits() as usize / 8);
            let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            ExprKind::Bits(match cfg!(target_endian = "big") {
                true => own.iter().fold(0, append),
                false => own.iter().rev().fold(0, append),
            })
        }
    };
    Expr { ty: ty.clone(), kind }
}

macro_rules! plain_data {
    ($([$($generics:tt)*] $t:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Data for $t {
            fn device_type() -> Type {
                const {
                    assert!(
                        is_plain(&Layout::of::<Self>(), 0),
                        "the fields of a struct in a kernel must be aligned integers, `f32`s, `f64`s, \
                         or arrays or structs of those; write `[f32; 4]` for a `Float4`"
                    );
                }
                type_of(&Layout::of::<Self>())
            }

            fn to_constant(&self) -> Expr {
                decode(&Self::device_type(), &mut bytes_of(self))
            }
        }
    )*};
}
plain_data!([T: Derived + OclPrm] T, [] f32, [] f64);
plain_data!([] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize);

impl Data for bool {
    fn device_type() -> Type {
        Type::Bool
    }

    fn to_constant(&self) -> Expr {
        Expr::truth(*self)
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    fn device_type() -> Type {
        const { assert!(N > 0, "an array in a kernel needs at least one element") };
        Type::Array(T::device_type().into(), N)
    }

    fn to_constant(&self) -> Expr {
        let parts = self.iter().map(T::to_constant).collect();
        Expr { ty: Self::device_type(), kind: ExprKind::Compose(parts) }
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($part: Data),*> Data for ($($part,)*) {
            fn device_type() -> Type {
                Type::tuple([$($part::device_type()),*])
            }

            fn to_constant(&self) -> Expr {
                Expr::tuple(vec![$(self.$at.to_constant()),*])
            }
        }
    )*};
}
tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

/// What a parameter is, or refers to.
#[derive(Clone, PartialEq)]
pub struct Form {
    pub(crate) element: Type,
    pub(crate) is_atomic: bool,
    /// Of a slice or a view.
    pub(crate) axes: Option<usize>,
}

/// An element of a slice or a view.
pub trait Stored {
    fn stored_form() -> Form;
}

impl<T: Data> Stored for T {
    fn stored_form() -> Form {
        Form { element: T::device_type(), is_atomic: false, axes: None }
    }
}

impl<T: AtomicNumber> Stored for Atomic<T> {
    fn stored_form() -> Form {
        Form { is_atomic: true, ..T::stored_form() }
    }
}

/// What a parameter can be, or refer to.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take or borrow a `{Self}`",
    note = "use a number, a `bool`, a struct with `#[derive(ocl::OclPrm)]`, an array or a tuple of those, a slice or a `View`"
)]
pub trait Target {
    fn form() -> Form;
}

#[diagnostic::do_not_recommend]
impl<T: Stored> Target for T {
    fn form() -> Form {
        T::stored_form()
    }
}

#[diagnostic::do_not_recommend]
impl<T: AtomicNumber, const N: usize> Target for [Atomic<T>; N] {
    fn form() -> Form {
        Form { is_atomic: true, ..<[T; N]>::form() }
    }
}

impl<T: Stored> Target for [T] {
    fn form() -> Form {
        Form { axes: Some(1), ..T::stored_form() }
    }
}

impl<T: Stored, const N: usize> Target for View<'_, T, N> {
    fn form() -> Form {
        const { assert!(N > 0, "a `View` needs at least one axis") };
        Form { axes: Some(N), ..T::stored_form() }
    }
}

#[diagnostic::on_unimplemented(
    message = "a kernel needs a number or a `bool` here, not a `{Self}`",
    note = "work on its parts one by one, or call a method that is marked `#[ocl::function]`"
)]
pub trait Operand {}

#[diagnostic::on_unimplemented(
    message = "a kernel can't index or loop over a `{Self}`",
    note = "use an array, a slice or a `View`; write a range in the head of the `for` loop itself"
)]
pub trait Indexable {}

impl<T, const N: usize> Indexable for [T; N] {}
impl<T> Indexable for [T] {}
impl<T, const N: usize> Indexable for View<'_, T, N> {}
impl<T: Indexable + ?Sized> Indexable for &T {}
impl<T: Indexable + ?Sized> Indexable for &mut T {}

#[diagnostic::on_unimplemented(
    message = "a kernel's index must be a `usize`, or for a `View` an array of them, not a `{Self}`"
)]
pub trait Position {}

impl Position for usize {}
impl<const N: usize> Position for [usize; N] {}
