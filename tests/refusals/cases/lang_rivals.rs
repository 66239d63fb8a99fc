//! Names that would mean one thing on the host, and another on the device.
#![allow(unused)]

use ocl::lang::{Float, Number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ocl::OclPrm)]
#[repr(C)]
struct Pair {
    a: u32,
}

#[ocl::function]
impl Pair {
    fn max(&self, other: Pair) -> Pair {
        other
    }
}

#[ocl::function]
fn calls_that_of_ord(p: Pair) -> Pair {
    p.max(p)
}

trait Mine {
    fn len(&self) -> usize {
        1
    }

    fn to_bits(&self) -> f32 {
        1.0
    }
}

impl Mine for [u32; 4] {}
impl Mine for f32 {}

#[ocl::function]
fn calls_mine_on_an_array(a: [u32; 4]) -> usize {
    a.len()
}

#[ocl::function]
fn calls_mine_on_a_reference(x: &f32) -> f32 {
    x.to_bits()
}

#[ocl::function]
fn calls_that_of_a_bound<T: Float + Mine>(x: T) -> f32 {
    x.to_bits()
}

trait First: Sized {
    fn min(self, _: Self) -> Self {
        self
    }
}

mod blanket {
    use super::{First, Number};

    impl<T: Number> First for T {}
}

#[ocl::function]
fn calls_that_of_any_number<T: Number>(x: T) -> T {
    x.min(x)
}

macro_rules! matches {
    ($($anything:tt)*) => {
        true
    };
}

#[ocl::function]
fn has_its_own_macro(x: u32) -> bool {
    matches!(x, 1)
}

mod lenient {
    macro_rules! nothing {
        ($($anything:tt)*) => {
            ()
        };
    }
    pub(crate) use nothing as assert;
}

#[ocl::function]
fn names_another_macro(x: u32) {
    lenient::assert!(x > 1);
}

mod importing {
    use super::lenient::assert;

    #[ocl::function]
    fn imports_another_macro(x: u32) {
        assert!(x > 1);
    }
}

fn main() {}
