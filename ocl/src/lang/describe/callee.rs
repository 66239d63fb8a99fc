//! What a kernel can call.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{Description, Fact, Indexable, Operand, Target, Witness};
use crate::lang::numbers::{Ordered, Signed, Unsigned};
use crate::lang::{Atomic, AtomicNumber, Float, Integer, Number, View};
use crate::objects::program::Derived;

/// A user's function, for one choice of its generics.
#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub(crate) id: TypeId,
    pub(crate) describe: fn() -> Description,
}

impl Callee {
    /// No other function has the type `Id`.
    pub fn new<Id: 'static>(describe: fn() -> Description) -> Callee {
        Callee { id: TypeId::of::<Id>(), describe }
    }
}

impl PartialEq for Callee {
    fn eq(&self, other: &Callee) -> bool {
        self.id == other.id
    }
}

impl Eq for Callee {}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

#[diagnostic::on_unimplemented(
    message = "a kernel can't call this",
    label = "not marked `#[ocl::function]`",
    note = "put `#[ocl::function]` on the function, or on the `impl` that has it; `ocl::lang` lists the methods that are built in"
)]
pub trait Callable {
    fn fact() -> Fact;
}

/// The struct that `#[ocl::function]` or `#[ocl::kernel]` declares beside a function, under its name.
/// See [an example](crate::lang).
pub trait Function: 'static {
    #[doc(hidden)]
    fn callee() -> Callee;
}

#[diagnostic::do_not_recommend]
impl<F: Function> Callable for F {
    fn fact() -> Fact {
        Fact::Function(F::callee())
    }
}

/// Stands in where no struct has a function's name.
pub struct Unmarked;

impl Unmarked {
    pub fn __ocl_link<F>(_: &Witness<Self>, function: F) -> F {
        function
    }
}

/// An operator that a struct may have. The macros number them.
#[diagnostic::on_unimplemented(
    message = "a kernel can't apply this operator to a `{Self}`",
    note = "put `#[ocl::function]` on the operator's `impl`"
)]
pub trait Operate<const OPERATOR: u8, R> {
    fn fact() -> Fact;
}

#[diagnostic::do_not_recommend]
impl<const OPERATOR: u8, L: Operand, R: Operand> Operate<OPERATOR, R> for L {
    fn fact() -> Fact {
        Fact::Primitive
    }
}

/// A type whose `min`, `max` and `clamp` must be its own, not those of `Ord`.
pub trait NotInteger {}

impl<T: Derived> NotInteger for T {}
impl NotInteger for f32 {}
impl NotInteger for f64 {}

/// A method that no marked `impl` has. It is built in if the type is of the name's [`class`].
pub struct Method<const CLASS: usize, T: ?Sized>(pub PhantomData<T>);

macro_rules! classes {
    ($($number:literal: [$($generics:tt)*] $t:ty = $($name:ident)*;)*) => {
        const CLASSES: &[(usize, &[&str])] =
            &[$(($number, &[$(stringify!($name)),*]),)* COMPLEX_CLASSES[0], COMPLEX_CLASSES[1]];
        $(
            #[diagnostic::do_not_recommend]
            impl<$($generics)*> Callable for Method<$number, $t> {
                fn fact() -> Fact {
                    Fact::Method(<$t>::form().element)
                }
            }
        )*
    };
}

classes! {
    1: [T: Ordered] T = min max clamp;
    2: [T: Signed] T = abs signum;
    3: [T: Float] T =
        sqrt cbrt powf powi hypot mul_add copysign recip exp2 exp_m1 ln ln_1p log2 log10
        sin cos sin_cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh to_degrees to_radians
        floor ceil round trunc fract is_infinite is_sign_negative is_sign_positive
        to_bits from_bits;
    4: [T: Integer] T =
        pow abs_diff div_euclid rem_euclid saturating_add saturating_sub
        wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem wrapping_neg wrapping_shl
        wrapping_shr wrapping_pow rotate_left rotate_right swap_bytes reverse_bits
        count_ones count_zeros leading_zeros trailing_zeros;
    5: [T: Integer + Signed] T = wrapping_abs unsigned_abs;
    6: [T: Unsigned] T = div_ceil is_power_of_two;
    7: [T: Target + Indexable + ?Sized] T = len is_empty;
    8: ['a, T: super::Stored, const N: usize] View<'a, T, N> = shape;
    9: [T: AtomicNumber] Atomic<T> = load store fetch_add fetch_sub;
    10: [T: AtomicNumber + Integer] Atomic<T> =
        fetch_min fetch_max fetch_and fetch_or fetch_xor swap compare_and_swap;
    11: [T: Number] T = from from_number;
    // Complex numbers have these too.
    12: [T: Float] T = exp is_nan is_finite;
}

/// Only complex numbers have these. The first make one.
const COMPLEX_CLASSES: [(usize, &[&str]); 2] = [
    (13, &["new", "i", "cis", "from_polar"]),
    (14, &["conj", "norm_sqr", "norm", "arg", "to_polar", "inv", "scale", "unscale"]),
];

/// Takes the result of a call through a type. A [`Method`] may have its own, to infer that type from it.
pub trait Gives: Sized {
    fn __ocl_gives<R>(self, result: R) -> R {
        result
    }
}

impl<T> Gives for T {}

/// Which types have a method of this name built in, or 0 if none has.
pub const fn class(name: &str) -> usize {
    const fn are_equal(a: &[u8], b: &[u8]) -> bool {
        match (a, b) {
            ([x, a @ ..], [y, b @ ..]) => *x == *y && are_equal(a, b),
            _ => a.is_empty() && b.is_empty(),
        }
    }
    let mut classes = CLASSES;
    while let [(class, names), others @ ..] = classes {
        let mut names = *names;
        while let [known, rest @ ..] = names {
            if are_equal(known.as_bytes(), name.as_bytes()) {
                return *class;
            }
            names = rest;
        }
        classes = others;
    }
    0
}
