//! The feature `num-complex`: complex numbers in kernels.
//!
//! The host runs `num_complex`'s own code. The device runs the functions here, which round as that does.

use num_complex::Complex;
use ocl_macros::function;

use super::describe::{Callable, Fact, Method, Operate, class};
use super::group::Shared;
use super::ir::{Expr, ExprKind, Type};
use super::{Data, Float, Function};

impl<T: Float> Data for Complex<T> {
    fn device_type() -> Type {
        Type::structure("Complex", [("re", T::device_type()), ("im", T::device_type())])
    }

    fn to_constant(&self) -> Expr {
        let parts = vec![self.re.to_constant(), self.im.to_constant()];
        Expr { ty: Self::device_type(), kind: ExprKind::Compose(parts) }
    }
}

impl<T: Float> Shared for Complex<T> {
    fn zeros() -> Self {
        Complex::new(T::ZERO, T::ZERO)
    }
}

/// Gives an operator's number its function, whether either operand is a reference or not.
macro_rules! operator {
    ($number:expr, $left:ty, $right:ty, $function:ident) => {
        operator!(@one $number, $left, $right, $function);
        operator!(@one $number, $left, &$right, $function);
        operator!(@one $number, &$left, $right, $function);
        operator!(@one $number, &$left, &$right, $function);
    };
    (@one $number:expr, $left:ty, $right:ty, $function:ident) => {
        #[diagnostic::do_not_recommend]
        impl<T: Float> Operate<{ $number }, $right> for $left {
            fn fact() -> Fact {
                Fact::Function($function::<T>::callee())
            }
        }
    };
}

/// The forms of each operator: of two complex numbers, with a real one on the right, and on the left.
macro_rules! arithmetic {
    ($($number:literal $sign:tt: $both:ident $right:ident $left:ident, $update:ident $by_real:ident;)*) => {$(
        operator!($number, Complex<T>, Complex<T>, $both);
        operator!($number, Complex<T>, T, $right);
        operator!($number, T, Complex<T>, $left);
        operator!($number + ASSIGNING, Complex<T>, Complex<T>, $update);
        operator!($number + ASSIGNING, Complex<T>, T, $by_real);

        #[function]
        #[allow(clippy::assign_op_pattern, reason = "that would call itself")]
        fn $update<T: Float>(z: &mut Complex<T>, w: Complex<T>) {
            *z = *z $sign w;
        }

        #[function]
        #[allow(clippy::assign_op_pattern, reason = "that would call itself")]
        fn $by_real<T: Float>(z: &mut Complex<T>, x: T) {
            *z = *z $sign x;
        }
    )*};
}

/// The attributes number `+`, `-`, `*`, `/`, `%` and negation from 0 on, and then the assigning forms.
const NEGATION: u8 = 5;
const ASSIGNING: u8 = 6;

arithmetic! {
    0 +: add add_real real_add, add_assign add_assign_real;
    1 -: sub sub_real real_sub, sub_assign sub_assign_real;
    2 *: mul scale real_mul, mul_assign mul_assign_real;
    3 /: div unscale real_div, div_assign div_assign_real;
}
operator!(NEGATION, Complex<T>, bool, neg);

macro_rules! methods {
    ($($class:literal: $($name:ident)*;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Float> Callable for Method<{ class($class) }, Complex<T>> {
            fn fact() -> Fact {
                Fact::Named(|name| {
                    match name {
                        $(stringify!($name) => Some($name::<T>::callee()),)*
                        _ => None,
                    }
                })
            }
        }
    )*};
}

methods! {
    "new": new i cis from_polar;
    "conj": conj norm_sqr norm arg to_polar inv scale unscale;
    "exp": exp is_nan is_finite;
}

impl<T> Method<{ class("new") }, Complex<T>> {
    /// In `Complex::new(..)`, only the result tells the type of the parts.
    pub fn __ocl_gives(self, result: Complex<T>) -> Complex<T> {
        result
    }
}

#[function]
fn new<T: Float>(re: T, im: T) -> Complex<T> {
    Complex { re, im }
}

#[function]
fn i<T: Float>() -> Complex<T> {
    Complex { re: T::ZERO, im: T::ONE }
}

#[function]
fn add<T: Float>(z: Complex<T>, w: Complex<T>) -> Complex<T> {
    Complex { re: z.re + w.re, im: z.im + w.im }
}

#[function]
fn add_real<T: Float>(z: Complex<T>, x: T) -> Complex<T> {
    Complex { re: z.re + x, im: z.im }
}

#[function]
fn real_add<T: Float>(x: T, z: Complex<T>) -> Complex<T> {
    Complex { re: x + z.re, im: z.im }
}

#[function]
fn sub<T: Float>(z: Complex<T>, w: Complex<T>) -> Complex<T> {
    Complex { re: z.re - w.re, im: z.im - w.im }
}

#[function]
fn sub_real<T: Float>(z: Complex<T>, x: T) -> Complex<T> {
    Complex { re: z.re - x, im: z.im }
}

#[function]
fn real_sub<T: Float>(x: T, z: Complex<T>) -> Complex<T> {
    Complex { re: x - z.re, im: T::ZERO - z.im }
}

#[function]
fn mul<T: Float>(z: Complex<T>, w: Complex<T>) -> Complex<T> {
    Complex { re: z.re * w.re - z.im * w.im, im: z.re * w.im + z.im * w.re }
}

#[function]
fn scale<T: Float>(z: Complex<T>, x: T) -> Complex<T> {
    Complex { re: z.re * x, im: z.im * x }
}

#[function]
fn real_mul<T: Float>(x: T, z: Complex<T>) -> Complex<T> {
    Complex { re: x * z.re, im: x * z.im }
}

#[function]
fn div<T: Float>(z: Complex<T>, w: Complex<T>) -> Complex<T> {
    unscale(Complex { re: z.re * w.re + z.im * w.im, im: z.im * w.re - z.re * w.im }, norm_sqr(w))
}

#[function]
fn unscale<T: Float>(z: Complex<T>, x: T) -> Complex<T> {
    Complex { re: z.re / x, im: z.im / x }
}

#[function]
fn real_div<T: Float>(x: T, z: Complex<T>) -> Complex<T> {
    let square = norm_sqr(z);
    Complex { re: x * z.re / square, im: T::ZERO - x * z.im / square }
}

#[function]
fn neg<T: Float>(z: Complex<T>) -> Complex<T> {
    Complex { re: -z.re, im: -z.im }
}

#[function]
fn conj<T: Float>(z: Complex<T>) -> Complex<T> {
    Complex { re: z.re, im: -z.im }
}

#[function]
fn inv<T: Float>(z: Complex<T>) -> Complex<T> {
    unscale(conj(z), norm_sqr(z))
}

#[function]
fn norm_sqr<T: Float>(z: Complex<T>) -> T {
    z.re * z.re + z.im * z.im
}

#[function]
fn norm<T: Float>(z: Complex<T>) -> T {
    z.re.hypot(z.im)
}

#[function]
fn arg<T: Float>(z: Complex<T>) -> T {
    z.im.atan2(z.re)
}

#[function]
fn to_polar<T: Float>(z: Complex<T>) -> (T, T) {
    (norm(z), arg(z))
}

#[function]
fn cis<T: Float>(angle: T) -> Complex<T> {
    Complex { re: angle.cos(), im: angle.sin() }
}

#[function]
fn from_polar<T: Float>(radius: T, angle: T) -> Complex<T> {
    real_mul(radius, cis(angle))
}

/// The special cases are those of C's `cexp`.
#[function]
fn exp<T: Float>(z: Complex<T>) -> Complex<T> {
    if z.re == T::NEG_INFINITY && !z.im.is_finite() {
        Complex { re: T::ZERO, im: T::ZERO }
    } else if z.re == T::INFINITY && !z.im.is_finite() {
        Complex { re: z.re, im: T::NAN }
    } else if z.im == T::ZERO && (z.re == T::INFINITY || z.re.is_nan()) {
        z
    } else {
        from_polar(z.re.exp(), z.im)
    }
}

#[function]
fn is_nan<T: Float>(z: Complex<T>) -> bool {
    z.re.is_nan() || z.im.is_nan()
}

#[function]
fn is_finite<T: Float>(z: Complex<T>) -> bool {
    z.re.is_finite() && z.im.is_finite()
}
