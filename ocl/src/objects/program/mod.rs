//! Programs.

mod builder;
mod cache;
mod declaration;
mod includes;
mod link;
mod literal;
mod macros;
mod options;
mod recipe;
mod source;
mod steps;

use std::ffi::CString;

use crate::internal::MapToVec;
pub use builder::ProgramBuilder;
#[cfg(feature = "array")]
pub(crate) use cache::CACHE_VARIABLE;
pub use cache::CacheOutcome;
pub(crate) use cache::CacheSettings;
pub use declaration::{Derived, OclStruct};
use ocl_core::{
    self as core, ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo, ProgramInfoResult,
};
pub use options::BuildOpt;

use crate::error::Result;
use crate::objects::handle_macros::{displays_info, wraps};
use crate::objects::{Context, Device};

/// Kernels, compiled for some of a context's devices. Clones share it.
///
/// ```
/// let context = ocl::Context::builder().build()?;
/// let program = ocl::Program::builder()
///     .define("VALUE", "6 * 7")
///     .src("kernel void answer(global int* out) { *out = VALUE; }")
///     .build(&context)?;
/// assert_eq!(program.kernel_name_list()?, ["answer"]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// A kernel runs only on the devices that its program was built for. A program can't be built again while it has
/// kernels, or if it came from linking, as every program with a header does.
#[derive(Clone, Debug)]
pub struct Program {
    core: core::Program,
    cache_outcome: CacheOutcome,
}

wraps!(Program, mut core: core::Program);
displays_info!(
    Program,
    info,
    &[ProgramInfo::Context, ProgramInfo::Devices, ProgramInfo::KernelNames, ProgramInfo::Source]
);

impl Program {
    /// A builder.
    pub fn builder<'b>() -> ProgramBuilder<'b> {
        ProgramBuilder::new()
    }

    /// Builds the strings, joined as they are, for the devices or else all of the context's.
    ///
    /// # Errors
    /// As [`ProgramBuilder::build`].
    #[inline]
    pub fn with_source(
        context: &core::Context,
        src_strings: &[CString],
        devices: Option<&[Device]>,
        cmplr_opts: &CString,
    ) -> Result<Program> {
        Ok(Program::from(core::create_build_program(context, src_strings, devices, cmplr_opts)?))
    }

    /// Builds one binary for each device. Binaries are trusted like any code that a program loads.
    ///
    /// # Errors
    /// As [`ProgramBuilder::build`].
    pub fn with_binary(
        context: &core::Context,
        devices: &[Device],
        binaries: &[&[u8]],
        cmplr_opts: &CString,
    ) -> Result<Program> {
        let program = core::create_program_with_binary(context, devices, binaries)?;
        core::build_program(&program, Some(devices), cmplr_opts, None, None)?;
        Ok(program.into())
    }

    /// Links [compiled](ProgramBuilder::compile) programs and libraries, for the devices that they
    /// were compiled for. With the option `-create-library`, the result is a library.
    ///
    /// Options that all the parts were compiled with, such as `-cl-denorms-are-zero`, act as in a
    /// program that is built in one step. The program's log starts with the parts' logs.
    ///
    /// # Errors
    /// If a part isn't compiled, belongs to another context or lacks a device that another has, or
    /// if a function is defined twice or not at all.
    pub fn link(context: &Context, parts: &[&Program], options: &str) -> Result<Program> {
        let parts = parts.map_to_vec(|part| &part.core);
        link::link(context, &parts, options).map(Program::from)
    }

    /// Whether the program came from the [cache](ProgramBuilder::cache_dir), and if not, why.
    pub fn cache_outcome(&self) -> CacheOutcome {
        self.cache_outcome
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the program's state or the device's version doesn't allow the query.
    #[inline]
    pub fn info(&self, info_kind: ProgramInfo) -> core::Result<ProgramInfoResult> {
        core::get_program_info(&self.core, info_kind)
    }

    /// The answer to a query about the build for a device.
    ///
    /// # Errors
    /// If the program's state or the device's version doesn't allow the query.
    #[inline]
    pub fn build_info(
        &self,
        device: Device,
        info_kind: ProgramBuildInfo,
    ) -> core::Result<ProgramBuildInfoResult> {
        core::get_program_build_info(&self.core, device, info_kind)
    }
}

impl From<core::Program> for Program {
    fn from(core: core::Program) -> Program {
        Program { core, cache_outcome: CacheOutcome::Off }
    }
}

impl From<Program> for core::Program {
    fn from(program: Program) -> core::Program {
        program.core
    }
}
