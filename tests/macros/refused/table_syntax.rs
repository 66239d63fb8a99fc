ocl_macros::__private! {
    []
    /// Docs.
    pub enum Undocumented {
        One = CL_ONE; //~ describe this in a doc comment
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Repeated {
        /// Docs.
        One = CL_ONE;
        /// Docs.
        Two = CL_ONE; //~ `CL_ONE` already has a row, `One`
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Unfinished {
        /// Docs.
        One = CL_ONE //~ expected this row to end with `;`
        /// Docs.
        Two = CL_TWO;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum BadGate {
        /// Docs.
        #[requires(3 | "cl_khr_icd")] //~ expected one version or extensions
        One = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum BadAttribute {
        /// Docs.
        #[require(3.0)] //~ expected `requires`
        One = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub struct NoPrefix {
        /// Docs.
        ODD = ODD; //~ expected a C name that starts with `CL_`
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Untyped -> UntypedResult {
        /// Docs.
        One = CL_ONE => one; //~ expected `=> getter: Type`
    }
}
ocl_macros::__private! {
    [Extended "cl_khr_icd" {
        /// Docs.
        Uno = CL_ONE; //~ `CL_ONE` already has a row, `One`
    }]
    /// Docs.
    pub enum Extended {
        /// Docs.
        One = CL_ONE;
    }
}
