//! Building programs.

use std::ffi::CString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::internal::MapToVec;
use ocl_core as core;

use super::cache::{CacheSettings, uncached_source};
use super::declaration::{OclStruct, declarations};
use super::literal::literal;
use super::options::{BuildOpt, Options};
use super::recipe::{Header, Recipe};
use super::source::Source;
use super::steps::{silence_in_source, steps};
use crate::error::Result;
use crate::error::ensure;
use crate::objects::device::DeviceSpecifier;
use crate::objects::{Context, Device, Program};
use ocl_core::OclPrm;

const NAME: &str = "ProgramBuilder";

/// Builds a [`Program`] from one of source, binaries, SPIR-V or built-in kernels.
///
/// The driver compiles OpenCL C while your program runs, for the devices of a [`Context`].
///
/// ```
/// let context = ocl::Context::builder().build()?;
/// let program = ocl::Program::builder()
///     .define("FACTOR", 2.5f32)
///     .cmplr_opt("-cl-fast-relaxed-math")
///     .src("kernel void scale(global float* data) { data[get_global_id(0)] *= FACTOR; }")
///     .build(&context)?;
/// assert_eq!(program.kernel_name_list()?, ["scale"]);
/// # Ok::<(), ocl::Error>(())
/// ```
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
    is_unchecked: bool,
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

    /// Defines a macro, replacing any earlier definition.
    ///
    /// A number keeps its value and its kind: an `f32` is a `float` and an `f64` a `double`, even if
    /// it is whole, infinite or NaN. An integer that fits an `int` is plain digits, so that it suits
    /// `#if` and `##`; a larger one is a `uint`, `long` or `ulong`. Text reaches the kernel as
    /// written, and may have several lines.
    ///
    /// ```
    /// let mut builder = ocl::Program::builder();
    /// builder.define("N", 3).define("STEP", 2.0f32).define("N", 4usize).define("T", "uint");
    /// assert_eq!(builder.get_compiler_options()?, c"-D STEP=2.0f -D N=4 -D T=uint");
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// The name may have parameters, as in `SQUARE(x)`. A number behind a reference, `Box` or `NonZero` counts as that
    /// number, but behind `dyn Display` it is text. An `f16` becomes a `float`, and a vector of [`prm`](crate::prm) a
    /// vector. A value can't affect the source around it: its line breaks become spaces, a backslash at its end is
    /// dropped, and it mustn't leave a comment open.
    pub fn define(&mut self, name: impl Into<String>, value: impl fmt::Display) -> &mut Self {
        self.bo(BuildOpt::CmplrDefine { ident: name.into(), val: literal(&value) })
    }

    /// Defines a macro as a number.
    pub fn cmplr_def<S: Into<String>>(&mut self, name: S, val: i32) -> &mut Self {
        self.define(name, val)
    }

    /// Adds raw options, such as `-cl-std=CL2.0`. Drivers disagree on quoting, so prefer
    /// [`define`](Self::define) and [`include_dir`](Self::include_dir) to `-D` and `-I`.
    ///
    /// `-D` and `-U` act in order with `define`, on every driver. The other options reach the
    /// compiler as they are.
    pub fn cmplr_opt<S: Into<String>>(&mut self, co: S) -> &mut Self {
        self.bo(BuildOpt::CmplrOther(co.into()))
    }

    /// Adds a directory to search for included files.
    ///
    /// An `#include` looks among the [headers](Self::header) in memory, then beside its own file, and then in these
    /// directories. Avoid having one name in two places, since there are exceptions. Most drivers also search the
    /// working directory. A header on disk prefers its own neighbours to headers in memory. And when a file includes
    /// a macro, as in `#include NAME`, its directory is searched last.
    pub fn include_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.bo(BuildOpt::CmplrInclDir { path: path.as_ref().to_string_lossy().into_owned() })
    }

    /// Adds a source file, which is read by `build`. Files come before strings.
    ///
    /// As in C, an `#include "name"` in the file looks beside the file first.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # let dir = dir.path();
    /// std::fs::write(dir.join("step.h"), "#define STEP 3")?;
    /// let source = "#include \"step.h\"\nkernel void advance(global int* n) { *n += STEP; }";
    /// std::fs::write(dir.join("main.cl"), source)?;
    ///
    /// let context = ocl::Context::builder().build()?;
    /// let program = ocl::Program::builder().source_file(dir.join("main.cl")).build(&context)?;
    /// assert_eq!(program.kernel_name_list()?, ["advance"]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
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

    /// Adds source text as [`source`](Self::source) does, and the compiler's messages call it `name`.
    ///
    /// The name is only a label: no file is read, and `#include` doesn't find the text by it. It
    /// may be any text that isn't blank. Control characters are shown as U+FFFD.
    ///
    /// ```
    /// let context = ocl::Context::builder().build()?;
    /// let source = "kernel void blur() {\n oops = 1;\n}";
    /// let error = ocl::Program::builder().src_named("blur.cl", source).build(&context).unwrap_err();
    /// assert!(error.to_string().contains("blur.cl:2:"));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn src_named(&mut self, name: impl Into<String>, src: impl Into<String>) -> &mut Self {
        self.bo(BuildOpt::NamedSource { name: name.into(), text: src.into() })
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
    ///
    /// The name is a relative path without `..`, of at most 512 bytes, and on PoCL 255 between slashes.
    /// Of two headers with one
    /// name, the first is used.
    ///
    /// ```
    /// let context = ocl::Context::builder().build()?;
    /// let program = ocl::Program::builder()
    ///     .header("maths/square.h", "int square(int x) { return x * x; }")
    ///     .src("#include \"maths/square.h\"\nkernel void run(global int* n) { *n = square(*n); }")
    ///     .build(&context)?;
    /// assert_eq!(program.kernel_name_list()?, ["run"]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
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
    /// The default is `OCL_CACHE_DIR`; without that, if it is `0`, or with an empty path, there is no cache.
    ///
    /// Whoever can write to the directory can make the program run their code. Trouble with it never fails a
    /// build. Processes can share it, even over a network, since it needs no locks. Other files in it are never
    /// touched.
    ///
    /// An entry is a miss if it is damaged, or if any of these has changed:
    /// - the source, the options, the device, or the driver's version;
    /// - any header that an `#include` could reach, also in the working directory or under `/usr`;
    /// - `AMD_OCL_BUILD_OPTIONS`, `AMD_OCL_BUILD_OPTIONS_APPEND`, `OCLGRIND_BUILD_OPTIONS` or
    ///   `POCL_EXTRA_BUILD_FLAGS`. Empty the directory after you change any other variable of the compiler.
    ///
    /// A loaded program works like a compiled one, but has no source to query, and on Intel's driver no `arg_info`.
    /// [`CacheOutcome`](crate::enums::CacheOutcome) says which programs can't be cached.
    ///
    /// Storing makes PoCL compile all of a program's kernels at once, which can take many times longer than the
    /// build. It then ends the process if one recurses, which OpenCL C forbids.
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

    /// For the library's own programs, whose arguments are set unchecked. It spares the cache from
    /// asking the compiler about their types.
    #[cfg(feature = "array")]
    pub(crate) fn unchecked(&mut self) -> &mut Self {
        self.is_unchecked = true;
        self
    }

    /// The devices that were set.
    pub fn get_device_spec(&self) -> &Option<DeviceSpecifier> {
        &self.devices
    }

    /// The compiler's options. A define whose value is not a plain word is in the source instead.
    ///
    /// # Errors
    /// If an option has a NUL byte or lacks its value.
    pub fn get_compiler_options(&self) -> Result<CString> {
        Ok(Options::new(&steps(&self.options)?, &[], true)?.text)
    }

    /// The source as the compiler gets it. This reads the files.
    ///
    /// # Errors
    /// If a file can't be read, text has a NUL byte before its end, or a define is malformed.
    pub fn get_src_strings(&self) -> Result<Vec<CString>> {
        Ok(Source::new(&steps(&self.options)?, &self.files, &self.headers)?.parts)
    }

    /// Compiles and links the program.
    ///
    /// # Errors
    /// - The source doesn't compile or link. The error's text has what the compiler said, and
    ///   [`Error::build_log`](crate::Error::build_log) has it by file and line.
    /// - A file can't be read, or has NUL bytes before its end, as UTF-16 does.
    /// - A define's name is no identifier, or its value leaves a comment open.
    /// - A source's or header's name is unusable, the driver refuses an option, or a device isn't the context's.
    /// - There isn't exactly one of source, binaries, IL and built-in kernels.
    ///
    /// ```
    /// let context = ocl::Context::builder().build()?;
    /// let built = ocl::Program::builder().src("kernel void run() {\n oops = 1;\n}").build(&context);
    /// let messages = built.unwrap_err().build_log().unwrap().messages();
    /// assert_eq!((messages[0].file.as_str(), messages[0].line), ("<source>", 2));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn build(&self, context: &Context) -> Result<Program> {
        let recipe = self.recipe(context)?;
        let build = |source: &[CString]| recipe.build(self.create(&recipe, source)?);
        self.cache.get_or_build(&recipe, build)
    }

    /// Compiles the program, for [`Program::link`]. It needs OpenCL 1.2.
    ///
    /// # Errors
    /// As for [`build`](Self::build), except that functions need not be defined yet.
    pub fn compile(&self, context: &Context) -> Result<Program> {
        let recipe = self.recipe(context)?;
        recipe.compile(self.create(&recipe, &uncached_source(&recipe)?)?)
    }

    fn recipe<'r>(&'r self, context: &'r Context) -> Result<Recipe<'r>> {
        let devices = match &self.devices {
            Some(DeviceSpecifier::All) | None => {
                Device::list_from_core(context.as_core().devices()?)
            }
            Some(spec) => spec.resolve(context.platform()?)?,
        };
        let is_source = |option: &BuildOpt| {
            matches!(
                option,
                BuildOpt::IncludeRaw(_) | BuildOpt::IncludeRawEof(_) | BuildOpt::NamedSource { .. }
            )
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

        let mut steps = steps(&self.options)?;
        let quirks = crate::internal::quirks(*context.device_at(0)?.as_core())?;
        if quirks.stays_silenced {
            silence_in_source(&mut steps);
        }
        let mut source = Source::default();
        if has_source {
            source = Source::new(&steps, &self.files, &self.headers)?;
        }
        if quirks.shows_source_lines {
            source.align_last_part()?;
        }
        Ok(Recipe {
            context,
            devices,
            options: Options::new(&steps, &source.spare_dirs, !quirks.splits_quoted_options)?,
            source,
            headers: Header::list(&self.headers, quirks.name_for_whole_source.is_none())?,
            steps,
            is_built_in: !self.built_in_kernels.is_empty(),
            is_checked: !self.is_unchecked,
        })
    }

    fn create(&self, recipe: &Recipe<'_>, source: &[CString]) -> Result<core::Program> {
        let Recipe { context, devices, .. } = recipe;
        let program = match (self.binaries, self.il) {
            (Some(binaries), _) => core::create_program_with_binary(*context, devices, binaries),
            (_, Some(il)) => core::create_program_with_il(*context, il),
            _ if recipe.is_built_in => {
                let names = self.built_in_kernels.map_to_vec(String::as_str);
                core::create_program_with_built_in_kernels(*context, devices, &names)
            }
            _ => core::create_program_with_source(*context, source),
        }?;
        self.constants.iter().try_for_each(|Constant(set)| set(&program))?;
        Ok(program)
    }
}
