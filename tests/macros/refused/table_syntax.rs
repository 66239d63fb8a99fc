use ocl_macros::{enum_table, extension_rows, flags_table, info_table};

enum_table! {
    /// Docs.
    pub enum Undocumented;
    One = CL_ONE; //~ describe this in a doc comment
}
enum_table! {
    /// Docs.
    pub enum Repeated;
    /// Docs.
    One = CL_ONE;
    /// Docs.
    Two = CL_ONE; //~ `CL_ONE` already has a row, `One`
}
enum_table! {
    /// Docs.
    pub enum Unfinished;
    /// Docs.
    One = CL_ONE //~ expected this row to end with `;`
    /// Docs.
    Two = CL_TWO;
}
enum_table! {
    /// Docs.
    pub enum BadGate;
    /// Docs.
    #[requires(3 | "cl_khr_icd")] //~ expected one version or extensions
    One = CL_ONE;
}
enum_table! {
    /// Docs.
    pub enum BadAttribute;
    /// Docs.
    #[require(3.0)] //~ expected `requires`
    One = CL_ONE;
}
flags_table! {
    /// Docs.
    pub struct NoPrefix;
    /// Docs.
    ODD = ODD; //~ expected a C name that starts with `CL_`
}
info_table! {
    /// Docs.
    pub enum Untyped -> UntypedResult;
    /// Docs.
    One = CL_ONE => one; //~ expected `=> getter: Type`
}
extension_rows! {
    "cl_khr_icd";
    Repeated {}
    Repeated {} //~ put all rows of `Repeated` in one group
}
