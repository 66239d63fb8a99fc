//! Kernels.

mod arg;
mod builder;
mod cmd;

use std::borrow::Cow;

pub use arg::{ArgIdxSpecifier, ArgValConverter};
pub use builder::{KernelBuilder, WorkGroupLimits};
pub use cmd::KernelCmd;
use ocl_core::{
    self as core, ArgVal, KernelArgInfo, KernelArgInfoResult, KernelInfo, KernelInfoResult,
    KernelWorkGroupInfo, KernelWorkGroupInfoResult,
};

use crate::error::{Error, Result};
use crate::objects::handle_macros::{displays_info, wraps};
use crate::objects::{Device, Event, Queue, Sampler, SpatialDims};
use ocl_core::OclPrm;

/// A `kernel` function of a [`Program`](crate::Program), with its arguments, which it checks and
/// keeps alive.
///
/// Launching a kernel runs the function once for each *work-item*, many of them in parallel. A
/// launch takes the arguments that the kernel has at that moment, so they can be changed for the
/// next one at once.
///
/// It can be sent to another thread, but neither shared nor cloned, since OpenCL doesn't let two
/// threads set one kernel's arguments. [`try_clone`](Self::try_clone) makes an independent copy.
///
/// ```
/// let pq = ocl::ProQue::builder()
///     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
///     .dims(4)
///     .build()?;
/// let buffer = pq.create_buffer::<f32>()?;
/// let kernel = pq.kernel_builder("add").arg(&buffer).arg(1.0f32).build()?;
/// // SAFETY: the buffer has an element for each work-item.
/// unsafe { kernel.enq()? };
/// kernel.set_arg("s", 10.0f32)?;
/// // SAFETY: as above.
/// unsafe { kernel.enq()? };
/// assert_eq!(buffer.to_vec()?, [11.0; 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
pub struct Kernel {
    core: core::Kernel,
    queue: Option<Queue>,
    work: Work,
    /// The names given to `arg_named`, then those in the source.
    names: Vec<(Cow<'static, str>, u32)>,
}

/// The shape of a launch.
#[derive(Clone, Copy, Debug, Default)]
struct Work {
    offset: SpatialDims,
    global: SpatialDims,
    local: SpatialDims,
}

wraps!(Kernel, core: core::Kernel);
displays_info!(Kernel, info, KernelInfo::ALL);

impl Kernel {
    /// A builder.
    pub fn builder<'p>() -> KernelBuilder<'p> {
        KernelBuilder::new()
    }

    /// An independent kernel with the same arguments and defaults.
    ///
    /// # Errors
    /// If the platform is older than OpenCL 2.1. Build a second kernel there.
    #[inline]
    pub fn try_clone(&self) -> Result<Kernel> {
        let core = self.core.try_clone()?;
        Ok(Kernel { core, queue: self.queue.clone(), work: self.work, names: self.names.clone() })
    }

    /// The position of the argument that was given this name, or else has it in the source.
    #[inline]
    pub fn named_arg_idx(&self, name: &str) -> Option<u32> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, index)| index)
    }

    #[inline(always)]
    fn position(&self, specifier: ArgIdxSpecifier) -> Result<u32> {
        match specifier {
            ArgIdxSpecifier::Uint(index) => Ok(index),
            ArgIdxSpecifier::Name(name) => {
                self.named_arg_idx(&name).ok_or_else(|| self.no_such_name(&name))
            }
        }
    }

    #[cold]
    #[inline]
    fn no_such_name(&self, name: &str) -> Error {
        let known: Vec<_> = self.names.iter().map(|(known, _)| known).collect();
        Error::invalid(self.label(), format_args!("it has no argument `{name}`, only {known:?}"))
    }

    #[cold]
    fn label(&self) -> String {
        format!("kernel `{}`", self.name().unwrap_or_default())
    }

    /// Replaces an argument, by position or by name. See [`core::set_kernel_arg`] for the checks.
    ///
    /// # Errors
    /// - There is no parameter at that position, or of that name.
    /// - The argument doesn't suit the parameter: an `i32` for a `float`, say, -1 for a `uint`,
    ///   or a number for a pointer.
    /// - The argument is an object of another context.
    #[inline(always)]
    pub fn set_arg<'a, T, Ai, Av>(&self, idx: Ai, arg: Av) -> Result<()>
    where
        T: OclPrm,
        Ai: Into<ArgIdxSpecifier>,
        Av: Into<ArgValConverter<'a, T>>,
    {
        let index = self.position(idx.into())?;
        Ok(arg.into().set(&self.core, index)?)
    }

    /// Replaces an argument with room for `length` elements of local memory.
    ///
    /// # Errors
    /// As for [`set_arg`](Self::set_arg), and if `length` is 0 or more than the device's local
    /// memory holds.
    pub fn set_arg_local<T: OclPrm>(
        &self,
        idx: impl Into<ArgIdxSpecifier>,
        length: usize,
    ) -> Result<()> {
        self.set_arg(idx, ArgVal::local::<T>(&length))
    }

    /// Replaces a sampler argument.
    ///
    /// # Errors
    /// As for [`set_arg`](Self::set_arg).
    pub fn set_arg_sampler_named<Ai: Into<ArgIdxSpecifier>>(
        &self,
        idx: Ai,
        sampler_opt: Option<&Sampler>,
    ) -> Result<()> {
        self.set_arg(idx, arg::sampler_arg(sampler_opt))
    }

    /// Replaces an argument without checking it.
    ///
    /// # Errors
    /// If there is no parameter at that position, or the driver refuses the argument.
    ///
    /// # Safety
    /// The argument suits the parameter.
    #[inline]
    pub unsafe fn set_arg_unchecked(&self, arg_idx: u32, arg_val: ArgVal<'_>) -> Result<()> {
        // SAFETY: the caller's contract.
        Ok(unsafe { core::set_kernel_arg_unchecked(&self.core, arg_idx, arg_val) }?)
    }

    /// Starts a launch that can differ from the defaults.
    #[inline]
    pub fn cmd(&self) -> KernelCmd<'_> {
        KernelCmd::new(self)
    }

    /// Enqueues a launch, without waiting for it.
    ///
    /// # Errors
    /// As for [`KernelCmd::enq`].
    ///
    /// # Safety
    /// As for [`KernelCmd::enq`].
    #[inline]
    #[track_caller]
    pub unsafe fn enq(&self) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { self.cmd().enq() }
    }

    /// Starts a launch, and returns its event to await.
    ///
    /// # Errors
    /// As for [`KernelCmd::enq`].
    ///
    /// # Safety
    /// As for [`KernelCmd::enq`].
    #[track_caller]
    #[inline]
    pub unsafe fn enq_async(&self) -> Result<Event> {
        // SAFETY: the caller's contract.
        unsafe { self.cmd().enq_async() }
    }

    /// Sets the default queue.
    pub fn set_default_queue(&mut self, queue: Queue) -> &mut Kernel {
        self.queue = Some(queue);
        self
    }

    /// Sets the default first global id.
    pub fn set_default_global_work_offset(&mut self, gwo: SpatialDims) -> &mut Kernel {
        self.work.offset = gwo;
        self
    }

    /// Sets the default number of work-items.
    pub fn set_default_global_work_size(&mut self, gws: SpatialDims) -> &mut Kernel {
        self.work.global = gws;
        self
    }

    /// Sets the default size of a work-group.
    pub fn set_default_local_work_size(&mut self, lws: SpatialDims) -> &mut Kernel {
        self.work.local = lws;
        self
    }

    /// The default queue.
    #[inline]
    pub fn default_queue(&self) -> Option<&Queue> {
        self.queue.as_ref()
    }

    /// The default first global id.
    pub fn default_global_work_offset(&self) -> SpatialDims {
        self.work.offset
    }

    /// The default number of work-items.
    pub fn default_global_work_size(&self) -> SpatialDims {
        self.work.global
    }

    /// The default size of a work-group.
    pub fn default_local_work_size(&self) -> SpatialDims {
        self.work.local
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the platform lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: KernelInfo) -> Result<KernelInfoResult> {
        Ok(core::get_kernel_info(&self.core, info_kind)?)
    }

    /// The answer to a query about work-groups on a device.
    ///
    /// # Errors
    /// If the device is not one of the program's, or is too old for the query.
    #[inline]
    pub fn wg_info(
        &self,
        device: Device,
        info_kind: KernelWorkGroupInfo,
    ) -> Result<KernelWorkGroupInfoResult> {
        Ok(core::get_kernel_work_group_info(&self.core, device, info_kind)?)
    }

    /// The answer to a query about a parameter.
    ///
    /// # Errors
    /// If there is no parameter at that position, or the driver keeps no description of the
    /// parameters.
    #[inline]
    pub fn arg_info(&self, arg_idx: u32, info_kind: KernelArgInfo) -> Result<KernelArgInfoResult> {
        Ok(core::get_kernel_arg_info(&self.core, arg_idx, info_kind, None)?)
    }

    /// The name in the source.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn name(&self) -> Result<String> {
        Ok(self.core.function_name()?)
    }

    /// The number of parameters.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn num_args(&self) -> Result<u32> {
        Ok(self.core.num_args()?)
    }
}

impl TryFrom<core::Kernel> for Kernel {
    type Error = Error;

    /// Wraps a core kernel with the arguments that it has, and no defaults.
    fn try_from(core: core::Kernel) -> Result<Kernel> {
        let params = core.params()?.unwrap_or_default();
        let names = params.iter().map(|param| param.name.clone().into()).zip(0..).collect();
        Ok(Kernel { core, queue: None, work: Work::default(), names })
    }
}
