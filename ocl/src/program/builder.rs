//! Building programs.

use std::ffi::CString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ocl_core as core;

use super::cache::CacheSettings;
use super::job::Job;
use super::options::{BuildOpt, Options};
use super::source;
use crate::device::DeviceSpecifier;
use crate::error::ensure;
use crate::typed::{OclStruct, declarations};
use crate::{Context, Device, OclPrm, Program, Result};

const NAME: &str = "ProgramBuilder";

/// Builds a [`Program`] from one of source, binaries, SPIR-V or built-in kernels.
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct ProgramBuilder<'b> {
    options: Vec<BuildOpt>,
    files: Vec<PathBuf>,
    headers: Vec<(String, String)>,
    binaries: Option<&'b [&'b [u8]]>,
    il: Option<&'b [u8]>,
    constants: Vec<Constant>,
    built_in_kernels: Vec<String>,
    devices: Option<DeviceSpecifier>,
    pub(crate) cache: CacheSettings,
}

/// Sets a specialization constant, whatever its type.
#[derive(Clone)]
struct Constant(Arc<SetConstant>);

type SetConstant = dyn Fn(&core::Program) -> core::Result<()> + Send + Sync;

impl fmt::Debug for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Constant")
    }
}

impl<'b> ProgramBuilder<'b> {
    /// A builder with nothing set.
    pub fn new() -> ProgramBuilder<'b> {
        ProgramBuilder::default()
    }

    /// Adds an option or a piece of source.
    pub fn bo(&mut self, bo: BuildOpt) -> &mut Self {
        self.options.push(bo);
        self
    }

    /// Defines a macro. Its value reaches the kernel as written, whatever is in it.
    pub fn define(&mut self, name: impl Into<String>, value: impl fmt::Display) -> &mut Self {
        self.bo(BuildOpt::CmplrDefine { ident: name.into(), val: value.to_string() })
    }

    /// Defines a macro as a number.
    pub fn cmplr_def<S: Into<String>>(&mut self, name: S, val: i32) -> &mut Self {
        self.define(name, val)
    }

    /// Adds options that reach the compiler as they are. Drivers disagree on quoting, so prefer
    /// [`define`](Self::define) and [`include_dir`](Self::include_dir) to `-D` and `-I`.
    pub fn cmplr_opt<S: Into<String>>(&mut self, co: S) -> &mut Self {
        self.bo(BuildOpt::CmplrOther(co.into()))
    }

    /// Adds a directory to search for included files.
    pub fn include_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.bo(BuildOpt::CmplrInclDir { path: path.as_ref().to_string_lossy().into_owned() })
    }

    /// Adds a source file, which is read by `build`. Files come before strings.
    pub fn source_file<P: Into<PathBuf>>(&mut self, file_path: P) -> &mut Self {
        self.files.push(file_path.into());
        self
    }

    /// The same as [`source_file`](Self::source_file).
    pub fn src_file<P: Into<PathBuf>>(&mut self, file_path: P) -> &mut Self {
        self.source_file(file_path)
    }

    /// Adds source text.
    pub fn source<S: Into<String>>(&mut self, src: S) -> &mut Self {
        self.bo(BuildOpt::IncludeRawEof(src.into()))
    }

    /// The same as [`source`](Self::source).
    pub fn src<S: Into<String>>(&mut self, src: S) -> &mut Self {
        self.source(src)
    }

    /// Declares a struct, and those inside it, before the source. Each is declared only once.
    pub fn declare<T: OclStruct>(&mut self) -> &mut Self {
        for declaration in declarations::<T>().into_iter().map(BuildOpt::IncludeRaw) {
            if !self.options.contains(&declaration) {
                self.options.push(declaration);
            }
        }
        self
    }

    /// Adds a header that the source can `#include` by `name`. It needs OpenCL 1.2.
    pub fn header(&mut self, name: impl Into<String>, src: impl Into<String>) -> &mut Self {
        self.headers.push((name.into(), src.into()));
        self
    }

    /// Builds from one binary for each device, as [`binaries`](core::Program::binaries) gave them.
    /// They are trusted like any code that a program loads.
    pub fn binaries(&mut self, bins: &'b [&'b [u8]]) -> &mut Self {
        self.binaries = Some(bins);
        self
    }

    /// Builds from an intermediate language such as SPIR-V, which is trusted as a binary is.
    pub fn il(&mut self, il: &'b [u8]) -> &mut Self {
        self.il = Some(il);
        self
    }

    /// Sets a specialization constant of the [`il`](Self::il). A `bool` is a `u8`.
    pub fn spec_constant<T: OclPrm>(&mut self, id: u32, value: T) -> &mut Self {
        let set = move |program: &core::Program| {
            core::set_program_specialization_constant(program, id, value)
        };
        self.constants.push(Constant(Arc::new(set)));
        self
    }

    /// Builds from a kernel that is built into the devices.
    pub fn built_in_kernel(&mut self, name: impl Into<String>) -> &mut Self {
        self.built_in_kernels.push(name.into());
        self
    }

    /// Builds for these devices, instead of all of the context's.
    pub fn devices<D: Into<DeviceSpecifier>>(&mut self, device_spec: D) -> &mut Self {
        self.devices = Some(device_spec.into());
        self
    }

    /// Keeps programs built from source in this directory, so that later builds skip the compiler.
    /// The default is `OCL_CACHE_DIR`; without that, or with an empty path, there is no cache.
    ///
    /// A change to the source, a header, the options, the device or the driver is a miss, and so is
    /// a damaged entry. Trouble with the directory never fails a build. Whoever can write to it can
    /// make the program run their code.
    ///
    /// ```
    /// use ocl::enums::CacheOutcome;
    ///
    /// let context = ocl::Context::builder().build()?;
    /// let mut builder = ocl::Program::builder();
    /// builder.src("kernel void answer(global int* out) { *out = 42; }");
    /// # let dir = tempfile::tempdir()?;
    /// builder.cache_dir(&dir).build(&context)?;
    /// assert_eq!(builder.build(&context)?.cache_outcome(), CacheOutcome::Hit);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn cache_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.cache.dir = Some(path.as_ref().to_owned());
        self
    }

    /// Caps the size of the [cache](Self::cache_dir), by default at 256 MiB. Storing a program
    /// removes the entries that have gone unused the longest until the rest fit.
    pub fn cache_max_bytes(&mut self, max_bytes: u64) -> &mut Self {
        self.cache.max_bytes = Some(max_bytes);
        self
    }

    /// The devices that were set.
    pub fn get_device_spec(&self) -> &Option<DeviceSpecifier> {
        &self.devices
    }

    /// The compiler's options. A define whose value is not a plain word is in the source instead.
    pub fn get_compiler_options(&self) -> Result<CString> {
        Ok(Options::new(&self.options, || Ok(true))?.text)
    }

    /// The source as the compiler gets it. This reads the files.
    pub fn get_src_strings(&self) -> Result<Vec<CString>> {
        source::assemble(&self.options, &self.files)
    }

    /// Compiles and links the program. [`Error::build_log`](crate::Error::build_log) has what the
    /// compiler said about a failure, and so does the error's text.
    pub fn build(&self, context: &Context) -> Result<Program> {
        let job = self.job(context)?;
        self.cache.get_or_build(&job, |source| job.build(self.create(&job, source)?))
    }

    /// Compiles the program, for [`Program::link`].
    pub fn compile(&self, context: &Context) -> Result<Program> {
        let job = self.job(context)?;
        job.compile(self.create(&job, &job.source)?)
    }

    fn job<'j>(&'j self, context: &'j Context) -> Result<Job<'j>> {
        let devices = match &self.devices {
            Some(DeviceSpecifier::All) | None => {
                Device::list_from_core(context.as_core().devices()?)
            }
            Some(spec) => spec.resolve(context.platform()?)?,
        };
        // PoCL 3 takes no quoting at all.
        let understands_quotes =
            || Ok(!context.device_at(0)?.platform()?.name()?.contains("Portable Computing"));
        let options = Options::new(&self.options, understands_quotes)?;

        let is_source = |option: &BuildOpt| {
            matches!(option, BuildOpt::IncludeRaw(_) | BuildOpt::IncludeRawEof(_))
        };
        let has_source = !self.files.is_empty() || self.options.iter().any(is_source);
        let inputs = [
            has_source,
            self.binaries.is_some(),
            self.il.is_some(),
            !self.built_in_kernels.is_empty(),
        ];
        let count = inputs.iter().filter(|&&given| given).count();
        ensure!(
            count == 1,
            NAME,
            "it needs one of source, binaries, IL and built-in kernels, but has {count}"
        );
        ensure!(
            self.il.is_some() || self.constants.is_empty(),
            NAME,
            "specialization constants need IL"
        );

        Ok(Job {
            context,
            devices,
            source: if has_source { self.get_src_strings()? } else { Vec::new() },
            headers: &self.headers,
            build_opts: &self.options,
            options,
            is_built_in: !self.built_in_kernels.is_empty(),
        })
    }

    fn create(&self, job: &Job<'_>, source: &[CString]) -> Result<core::Program> {
        let Job { context, devices, .. } = job;
        let program = match (self.binaries, self.il) {
            (Some(binaries), _) => core::create_program_with_binary(*context, devices, binaries),
            (_, Some(il)) => core::create_program_with_il(*context, il),
            _ if job.is_built_in => {
                let names: Vec<_> = self.built_in_kernels.iter().map(String::as_str).collect();
                core::create_program_with_built_in_kernels(*context, devices, &names)
            }
            _ => core::create_program_with_source(*context, source),
        }?;
        self.constants.iter().try_for_each(|Constant(set)| set(&program))?;
        Ok(program)
    }
}
