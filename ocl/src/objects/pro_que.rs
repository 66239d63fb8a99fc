//! A context, a program and a queue in one.

use std::ops::Deref;
use std::path::Path;

use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::buffer::BufferBuilder;
use crate::objects::device::DeviceSpecifier;
use crate::objects::dims::sized_by;
use crate::objects::kernel::KernelBuilder;
use crate::objects::program::ProgramBuilder;
use crate::objects::program::{BuildOpt, CacheSettings};
use crate::objects::{Buffer, Context, Device, Kernel, Platform, Program, Queue, SpatialDims};
use ocl_core::{CommandQueueProperties, OclPrm};

/// A [`Context`], a [`Program`] and a [`Queue`] for one device: all that a small program needs to
/// run a kernel. It derefs to its queue.
///
/// It can also hold a default size, its `dims`, which is the length of the buffers that it creates
/// and the number of work-items that its kernels launch.
///
/// ```
/// let pq = ocl::ProQue::builder()
///     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
///     .dims(4)
///     .build()?;
/// let buffer = pq.create_buffer::<f32>()?;
/// let kernel = pq.kernel_builder("add").arg(&buffer).arg(10.0f32).build()?;
/// // SAFETY: the buffer has an element for each work-item.
/// unsafe { kernel.enq()? };
/// assert_eq!(buffer.to_vec()?, [10.0; 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProQue {
    context: Context,
    queue: Queue,
    program: Program,
    dims: SpatialDims,
}

sized_by!([] ProQue, self => self.dims);

impl ProQue {
    /// A builder.
    pub fn builder<'b>() -> ProQueBuilder<'b> {
        ProQueBuilder::new()
    }

    /// Bundles existing objects.
    pub fn new<D: Into<SpatialDims>>(
        context: Context,
        queue: Queue,
        program: Program,
        dims: Option<D>,
    ) -> ProQue {
        ProQue { context, queue, program, dims: dims.map(D::into).unwrap_or_default() }
    }

    /// A builder for one of the program's kernels, with the queue and size set.
    pub fn kernel_builder<S: Into<String>>(&self, name: S) -> KernelBuilder<'_> {
        let mut builder = Kernel::builder();
        builder
            .program(&self.program)
            .name(name)
            .queue(self.queue.clone())
            .global_work_size(self.dims);
        builder
    }

    /// Creates a buffer of the default size, filled with `T::default()`: zeros, for numbers.
    ///
    /// # Errors
    /// If there is no default size, and as for [`BufferBuilder::build`].
    pub fn create_buffer<T: OclPrm>(&self) -> Result<Buffer<T>> {
        self.dims_result()?;
        self.buffer_builder().fill_val(T::default()).build()
    }

    /// A builder for a buffer, with the queue and any size set.
    pub fn buffer_builder<T: OclPrm>(&self) -> BufferBuilder<'_, T> {
        let builder = Buffer::builder().queue(self.queue.clone());
        if self.dims.is_unspecified() { builder } else { builder.len(self.dims) }
    }

    /// Sets the default size.
    pub fn set_dims<S: Into<SpatialDims>>(&mut self, dims: S) {
        self.dims = dims.into();
    }

    /// The most work-items that a work-group can have on the device.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn max_wg_size(&self) -> Result<usize> {
        self.queue.device().max_wg_size()
    }

    /// The queue.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The default size, which may be unspecified.
    pub fn dims(&self) -> &SpatialDims {
        &self.dims
    }

    /// The default size.
    ///
    /// # Errors
    /// If there is none.
    pub fn dims_result(&self) -> Result<&SpatialDims> {
        ensure!(!self.dims.is_unspecified(), "ProQue", "it has no default size; set its `dims`");
        Ok(&self.dims)
    }
}

impl Deref for ProQue {
    type Target = Queue;

    fn deref(&self) -> &Queue {
        &self.queue
    }
}

/// Builds a [`ProQue`]. Only the source is required.
///
/// ```
/// let device = ocl::Device::best()?;
/// let pq = ocl::ProQue::builder()
///     .device(device)
///     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
///     .dims((640, 480))
///     .build()?;
/// assert_eq!(pq.device(), device);
/// assert_eq!(pq.create_buffer::<u8>()?.len(), 640 * 480);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct ProQueBuilder<'b> {
    platform: Option<Platform>,
    context: Option<Context>,
    device: Option<DeviceSpecifier>,
    program: ProgramBuilder<'b>,
    sources: Vec<BuildOpt>,
    cache: CacheSettings,
    dims: SpatialDims,
    queue_properties: Option<CommandQueueProperties>,
}

impl<'b> ProQueBuilder<'b> {
    /// A builder with nothing set.
    pub fn new() -> ProQueBuilder<'b> {
        ProQueBuilder::default()
    }

    /// Picks the device from this platform.
    pub fn platform(&mut self, platform: Platform) -> &mut Self {
        self.platform = Some(platform);
        self
    }

    /// Uses this context, and by default its first device.
    pub fn context(&mut self, context: Context) -> &mut Self {
        self.context = Some(context);
        self
    }

    /// Sets the device. Of several of one type it takes the best, and by default the
    /// [best of all](Device::best).
    pub fn device<D: Into<DeviceSpecifier>>(&mut self, device_spec: D) -> &mut Self {
        self.device = Some(device_spec.into());
        self
    }

    /// Adds source text.
    pub fn src<S: Into<String>>(&mut self, src: S) -> &mut Self {
        self.sources.push(BuildOpt::IncludeRawEof(src.into()));
        self
    }

    /// As [`ProgramBuilder::src_named`].
    pub fn src_named(&mut self, name: impl Into<String>, src: impl Into<String>) -> &mut Self {
        self.sources.push(BuildOpt::NamedSource { name: name.into(), text: src.into() });
        self
    }

    /// Builds the program with this builder, for files, options, binaries or IL.
    pub fn prog_bldr(&mut self, program_builder: ProgramBuilder<'b>) -> &mut Self {
        self.program = program_builder;
        self
    }

    /// As [`ProgramBuilder::cache_dir`].
    pub fn cache_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.cache.dir = Some(path.as_ref().to_owned());
        self
    }

    /// As [`ProgramBuilder::cache_max_bytes`].
    pub fn cache_max_bytes(&mut self, max_bytes: u64) -> &mut Self {
        self.cache.max_bytes = Some(max_bytes);
        self
    }

    /// Sets the default size of buffers and launches.
    pub fn dims<D: Into<SpatialDims>>(&mut self, dims: D) -> &mut Self {
        self.dims = dims.into();
        self
    }

    /// Sets the queue's flags.
    pub fn queue_properties(&mut self, props: CommandQueueProperties) -> &mut Self {
        self.queue_properties = Some(props);
        self
    }

    fn choose_device(&self) -> Result<Device> {
        let platform = match &self.context {
            Some(context) if self.platform.is_none() => context.platform()?,
            _ => self.platform,
        };
        let spec =
            match (self.device.as_ref().or(self.program.get_device_spec().as_ref()), &self.context)
            {
                (Some(spec), _) => spec,
                (None, Some(context)) => return context.device_at(0),
                (None, None) if platform.is_none() => return Device::best(),
                (None, None) => &DeviceSpecifier::All,
            };
        match (&spec.resolve(platform)?[..], spec) {
            (&[device], _) => Ok(device),
            (devices, DeviceSpecifier::All | DeviceSpecifier::TypeFlags(_)) => {
                Device::best_of(devices)
            }
            (devices, _) => Err(Error::invalid(
                "ProQueBuilder",
                format_args!("it takes one device, not {}", devices.len()),
            )),
        }
    }

    /// Creates the context and the queue, and builds the program.
    ///
    /// # Errors
    /// - There is no device, or none matches the [`device`](Self::device).
    /// - Several devices are named, or the device is not of the [`platform`](Self::platform) or the
    ///   [`context`](Self::context).
    /// - The device can't do what the [`queue_properties`](Self::queue_properties) ask for.
    /// - There is no source, or it doesn't compile; see [`ProgramBuilder::build`]. The compiler's
    ///   words are in the message, and in [`Error::build_log`].
    pub fn build(&self) -> Result<ProQue> {
        let device = self.choose_device()?;
        if let Some(platform) = self.platform {
            let (name, its) = (device.name()?, device.platform()?);
            ensure!(
                its == platform,
                "ProQueBuilder",
                "device `{name}` is not on platform `{}`",
                platform.name()?
            );
        }
        let context =
            self.context.clone().map_or_else(|| Context::builder().devices(device).build(), Ok)?;
        let queue = Queue::new(&context, device, self.queue_properties)?;
        let mut program = self.program.clone();
        program.cache = self.cache.clone().or(program.cache);
        for source in &self.sources {
            program.bo(source.clone());
        }
        let program = program.devices(device).build(&context)?;
        Ok(ProQue { context, queue, program, dims: self.dims })
    }
}
