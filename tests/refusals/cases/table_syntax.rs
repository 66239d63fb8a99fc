ocl_macros::__private! {
    []
    /// Docs.
    pub enum Undocumented {
        One = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Repeated {
        /// Docs.
        One = CL_ONE;
        /// Docs.
        Two = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Unfinished {
        /// Docs.
        One = CL_ONE
        /// Docs.
        Two = CL_TWO;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum BadGate {
        /// Docs.
        #[requires(3 | "cl_khr_icd")]
        One = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum BadAttribute {
        /// Docs.
        #[require(3.0)]
        One = CL_ONE;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub struct NoPrefix {
        /// Docs.
        ODD = ODD;
    }
}
ocl_macros::__private! {
    []
    /// Docs.
    pub enum Untyped -> UntypedResult {
        /// Docs.
        One = CL_ONE => one;
    }
}
ocl_macros::__private! {
    [Extended "cl_khr_icd" {
        /// Docs.
        Uno = CL_ONE;
    }]
    /// Docs.
    pub enum Extended {
        /// Docs.
        One = CL_ONE;
    }
}

fn main() {}
