//! Alignment for vectors, in a form that a `#[repr(packed)]` struct may contain.
//!
//! Rust refuses a `#[repr(align)]` type as a field of a packed struct, and programs written for
//! ocl 0.19 pack their structs. An empty array of such a type aligns its owner just as well.

pub(super) type Aligned<const BYTES: usize> = [<Bytes<BYTES> as Alignment>::Marker; 0];

pub(super) struct Bytes<const BYTES: usize>;

pub(super) trait Alignment {
    type Marker: Copy;
}

macro_rules! alignments {
    ($($marker:ident $bytes:literal),*) => {$(
        #[derive(Clone, Copy)]
        #[repr(C, align($bytes))]
        pub(super) struct $marker(u8);

        impl Alignment for Bytes<$bytes> {
            type Marker = $marker;
        }
    )*};
}

alignments!(A1 1, A2 2, A4 4, A8 8, A16 16, A32 32, A64 64, A128 128);
