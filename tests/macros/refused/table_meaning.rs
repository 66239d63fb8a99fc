use ocl_macros::{enum_table, extension_rows, info_table};

enum_table! {
    /// Docs.
    pub enum Misspelt;
    /// Docs.
    One = CL_WON; //~ cannot find value `CL_WON`
}
enum_table! {
    /// Docs.
    pub enum SameValue; //~ discriminant value `1` assigned more than once
    /// Docs.
    One = CL_ONE;
    /// Docs.
    Uno = CL_UNO;
}
info_table! {
    /// Docs.
    pub enum Undecodable -> UndecodableResult;
    /// Docs.
    One = CL_ONE: u32;
    /// Docs.
    Two = CL_TWO: char; //~ `char: Decode` is not satisfied
}
extension_rows! {
    "cl_khr_icd";
    NoSuchTable {} //~ NoSuchTable
}
