// The least of ocl-core that generated tables name.
pub type Result<T> = std::result::Result<T, ()>;
pub mod ffi {
    pub const CL_ONE: u32 = 1;
    pub const CL_UNO: u32 = 1;
    pub const CL_TWO: u32 = 2;
    pub const ODD: u32 = 3;
}
pub mod support {
    pub enum Need { Version(u16, u16), Extension(&'static str) }
}
pub mod tables {
    pub struct Table { pub name: &'static str, pub rows: &'static [Row] }
    pub struct Row {
        pub c_name: &'static str,
        pub aliases: &'static [&'static str],
        pub value: i64,
        pub needs: &'static [crate::support::Need],
        pub unchecked: bool,
        pub unregistered: bool,
    }
}
pub mod info {
    pub struct Reply<'a>(&'a [u8]);
    impl<'a> Reply<'a> {
        pub fn from_bytes(_: &crate::tables::Row, bytes: &'a [u8]) -> Self { Reply(bytes) }
    }
    pub struct Undecoded(Vec<i64>);
    impl Undecoded {
        pub fn into_unknown(self) -> crate::Result<Vec<i64>> { Ok(self.0) }
    }
    pub type Decoded<T> = Result<T, Undecoded>;
    pub fn unknown_text(values: &[i64]) -> String { format!("{values:?}") }
    pub trait Enumeration { type Raw; }
    pub trait Decode<T = Self> {
        fn decode(_: &Reply<'_>) -> Decoded<T> { Err(Undecoded(Vec::new())) }
        fn show(_: &T, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { Ok(()) }
    }
    impl Decode for u32 {}
}
