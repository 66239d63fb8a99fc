mod file {
    ocl_macros::__private! {
        []
        /// Docs.
        pub enum Misspelt {
            /// Docs.
            One = CL_WON;
        }
        /// Docs.
        pub enum SameValue {
            /// Docs.
            One = CL_ONE;
            /// Docs.
            Uno = CL_UNO;
        }
        /// Docs.
        pub enum Undecodable -> UndecodableResult {
            /// Docs.
            One = CL_ONE: u32;
            /// Docs.
            Two = CL_TWO: char;
        }
    }
}
mod khr_icd {
    ocl_macros::__private! {
        "cl_khr_icd";
        impl NoSuchTable {}
    }
}

include!("../table_support.rs");

fn main() {}
