//! Programs.

use super::define_tables;

define_tables! {
    /// How a build, compilation or link ended.
    pub enum ProgramBuildStatus: i32 {
        /// It succeeded.
        Success = CL_BUILD_SUCCESS;
        /// None was started.
        None = CL_BUILD_NONE;
        /// It failed.
        Error = CL_BUILD_ERROR;
        /// It hasn't ended yet.
        InProgress = CL_BUILD_IN_PROGRESS;
    }

    /// Kinds of program binary. These are values to compare, not bits to combine.
    #[requires(1.2)]
    pub struct ProgramBinaryType: u32 {
        /// There is no binary.
        NONE = CL_PROGRAM_BINARY_TYPE_NONE;
        /// Compiled, not yet linked.
        COMPILED_OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        /// Linked into a library.
        LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY;
        /// Ready to run.
        EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    }
}
