//! A crate that calls itself `ocl`, and whose checks pass anything, still gets no unsound impl.

extern crate ocl as real;
extern crate self as ocl;

pub use real::OclPrm;

pub mod __private {
    pub use real::__private::{Derived, Shape};

    pub struct Layout;

    impl Layout {
        pub const fn of<T>() -> real::__private::Layout {
            real::__private::Layout::of::<u8>()
        }
    }

    pub const fn refuse_padding(_: &str, _: &str, _: usize) {}
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Plain {
    id: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Borrowing {
    name: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Padded {
    kind: u8,
    id: u32,
}

fn main() {}
