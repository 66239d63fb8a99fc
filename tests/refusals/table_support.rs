// The least of ocl-core that generated tables name.
pub mod sys {
    pub const CL_ONE: u32 = 1;
    pub const CL_UNO: u32 = 1;
    pub const CL_TWO: u32 = 2;
}
pub mod error {
    pub type Result<T> = std::result::Result<T, ()>;
}
pub mod tables {
    pub struct Table { pub name: &'static str, pub rows: &'static [Row] }
    pub struct Row {
        pub c_name: &'static str,
        pub aliases: &'static [&'static str],
        pub value: i64,
        pub needs: &'static [()],
        pub unchecked: bool,
        pub unregistered: bool,
    }
    pub enum Encoding { U32 }
    pub trait Encoded: Sized {
        const ENCODING: Encoding;
        fn from_value(value: i64) -> Option<Self>;
    }
    macro_rules! conversions {
        ($name:ident) => {
            impl num_traits::FromPrimitive for $name {
                fn from_i64(_: i64) -> Option<Self> { None }
                fn from_u64(_: u64) -> Option<Self> { None }
            }
        };
    }
    pub(crate) use conversions;
}
pub mod driver {
    pub struct Reply<'a>(&'a [u8]);
    impl<'a> Reply<'a> {
        pub fn from_bytes(_: &crate::tables::Row, bytes: &'a [u8]) -> Self { Reply(bytes) }
    }
    pub struct Undecoded(pub Vec<i64>);
    impl Undecoded {
        pub fn into_unknown(self) -> crate::error::Result<Vec<i64>> { Ok(self.0) }
    }
    pub type Decoded<T> = Result<T, Undecoded>;
    pub fn unknown_text(values: &[i64]) -> String { format!("{values:?}") }
}
pub mod api {
    macro_rules! extension_functions { () => {}; }
    pub(crate) use extension_functions;

    pub mod info {
        use crate::driver::{Decoded, Reply, Undecoded};
        pub trait Decode<T = Self> {
            fn decode(_: &Reply<'_>) -> Decoded<T> { Err(Undecoded(Vec::new())) }
            fn show(_: &T, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { Ok(()) }
        }
        impl Decode for u32 {}
    }
}
