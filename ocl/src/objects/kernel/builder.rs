//! Building kernels.

use std::borrow::Cow;

use ocl_core::{self as core, ArgVal};

use super::arg::sampler_arg;
use super::{ArgValConverter, Work};
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::{Kernel, Program, Queue, Sampler, SpatialDims};
use ocl_core::OclPrm;

const NAME: &str = "KernelBuilder";

/// Builds a [`Kernel`]. It needs a program, the kernel's name, and an argument for each parameter,
/// in their order. The queue and the sizes are defaults, which a [launch](Kernel::cmd) can replace.
///
/// ```
/// use ocl::{Buffer, Kernel, Program, Queue};
///
/// let queue = Queue::builder().build()?;
/// let program = Program::builder()
///     .src("kernel void add(global float* b, float s) { b[get_global_id(0)] += s; }")
///     .build(&queue.context())?;
/// let buffer = Buffer::from_slice(&queue, &[1.0f32; 4])?;
/// let kernel = Kernel::builder()
///     .program(&program)
///     .name("add")
///     .queue(queue)
///     .global_work_size(buffer.len())
///     .arg(&buffer)
///     .arg(2.0f32)
///     .build()?;
/// // SAFETY: the buffer has an element for each work-item.
/// unsafe { kernel.enq()? };
/// assert_eq!(buffer.to_vec()?, [3.0; 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct KernelBuilder<'b> {
    program: Option<&'b Program>,
    name: Option<String>,
    queue: Option<Queue>,
    work: Work,
    args: Vec<Result<ArgVal<'static>, String>>,
    names: Vec<(Cow<'static, str>, u32)>,
    unchecked: bool,
}

/// What a device allows a kernel's work-groups.
///
/// ```
/// let pq = ocl::ProQue::builder().src("kernel void idle(int n) {}").build()?;
/// let local = pq.kernel_builder("idle").work_group_limits()?.max_size.min(128);
/// let global = ocl::SpatialDims::One(1000).round_up_to(local);
/// assert_eq!(global.to_len() % local, 0);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkGroupLimits {
    /// The most work-items in a group.
    pub max_size: usize,
    /// Groups run best with a multiple of this many.
    pub preferred_multiple: usize,
    /// The size that the source demands with `reqd_work_group_size`.
    pub required_size: Option<[usize; 3]>,
    /// The local memory that is left for `local` arguments.
    pub free_local_mem_bytes: u64,
}

impl<'b> KernelBuilder<'b> {
    /// A builder with nothing set.
    pub fn new() -> KernelBuilder<'b> {
        KernelBuilder::default()
    }

    /// Sets the program.
    pub fn program(&mut self, program: &'b Program) -> &mut Self {
        self.program = Some(program);
        self
    }

    /// Sets the kernel's name in the source.
    pub fn name<S: Into<String>>(&mut self, name: S) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// Sets the default queue.
    pub fn queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = Some(queue);
        self
    }

    /// Sets the default first global id: what `get_global_id` gives the first work-item, instead of
    /// 0.
    pub fn global_work_offset<D: Into<SpatialDims>>(&mut self, gwo: D) -> &mut Self {
        self.work.offset = gwo.into();
        self
    }

    /// Sets the default number of work-items, along one, two or three axes.
    pub fn global_work_size<D: Into<SpatialDims>>(&mut self, gws: D) -> &mut Self {
        self.work.global = gws.into();
        self
    }

    /// Sets the default size of a work-group: a block of work-items that can share local memory and
    /// wait for each other. Without one the driver picks.
    pub fn local_work_size<D: Into<SpatialDims>>(&mut self, lws: D) -> &mut Self {
        self.work.local = lws.into();
        self
    }

    /// Adds an argument: any of those that [`ArgValConverter`] lists.
    ///
    /// A driver checks little more than an argument's size. So the library asks it to describe each parameter, and
    /// [`build`](Self::build) and [`Kernel::set_arg`] compare the argument with that:
    ///
    /// | Argument | What must match | These pass too |
    /// |---|---|---|
    /// | Any | The kind: value, buffer, image, pipe, local memory, sampler or queue | |
    /// | A number or a vector | The type | An integer of the other sign, if it stays the same number: `3` for a `uint`, but not `-1`. A `u16` for a `half`, and a `bf16` for a `ushort` |
    /// | A buffer or shared memory | The type of the elements | Integers of the other sign. A scalar for its vectors other than of three, and the reverse. `u64`, `u32` or `u16` for a narrower unsigned integer. Bytes for anything, and anything for `char`, `uchar` or `void` |
    /// | Local memory | The width of the elements' numbers | A scalar for its vectors, and bytes, as above |
    /// | A struct, or memory of structs | The size | Memory of numbers that fill the struct, and the reverse |
    ///
    /// A driver tells only the name of a typedef or a struct. To learn what such names stand for, the library compiles
    /// the program once more, when the first of them gets an argument. The program cache keeps the answer.
    ///
    /// What can't be checked is part of what the `unsafe` launch promises:
    ///
    /// - Two structs of one size may have different fields. [`declare`](crate::builders::ProgramBuilder::declare) rules
    ///   that out.
    /// - A program from binaries or SPIR-V has no source, so its typedefs and structs are checked by kind alone.
    /// - Some programs have no description: those on OpenCL 1.1 and older; Intel's from binaries, SPIR-V or a library;
    ///   and NVIDIA's that have a kernel without parameters. Then only the number of arguments is checked.
    pub fn arg<T: OclPrm, A: Into<ArgValConverter<'b, T>>>(&mut self, arg: A) -> &mut Self {
        self.args.push(arg.into().into_owned());
        self
    }

    /// Adds an argument, with a name for [`Kernel::set_arg`].
    pub fn arg_named<T, S, A>(&mut self, name: S, arg: A) -> &mut Self
    where
        T: OclPrm,
        S: Into<Cow<'static, str>>,
        A: Into<ArgValConverter<'b, T>>,
    {
        self.names.push((name.into(), self.args.len() as u32));
        self.arg(arg)
    }

    /// Adds the argument for a `local T*`: room for `length` elements in each work-group's local
    /// memory.
    pub fn arg_local<T: OclPrm>(&mut self, length: usize) -> &mut Self {
        self.arg(ArgVal::local::<T>(&length))
    }

    /// Adds a sampler.
    #[inline]
    pub fn arg_sampler(&mut self, sampler: &'b Sampler) -> &mut Self {
        self.arg(sampler)
    }

    /// Adds a sampler with a name, or a placeholder for one.
    #[inline]
    pub fn arg_sampler_named(
        &mut self,
        name: &'static str,
        sampler_opt: Option<&'b Sampler>,
    ) -> &mut Self {
        self.arg_named(name, sampler_arg(sampler_opt))
    }

    /// Has no effect: keeping arguments alive costs no driver call here.
    ///
    /// # Safety
    /// None; the signature is that of ocl 0.19.
    pub unsafe fn disable_mem_arg_retention(&mut self) -> &mut Self {
        self
    }

    /// Turns off the checks of the kernel's arguments, also for [`Kernel::set_arg`].
    ///
    /// # Safety
    /// Every argument that the kernel is ever given suits its parameter.
    pub unsafe fn disable_arg_type_check(&mut self) -> &mut Self {
        self.unchecked = true;
        self
    }

    fn create(&self) -> Result<core::Kernel> {
        let program = self.program.ok_or_else(|| Error::invalid(NAME, "it needs a `program`"))?;
        let name = self.name.as_ref().ok_or_else(|| Error::invalid(NAME, "it needs a `name`"))?;
        Ok(core::create_kernel(program, name)?)
    }

    /// The limits on the queue's device, or else on the program's first. It needs no arguments, so
    /// the sizes of local ones can follow from it.
    ///
    /// # Errors
    /// If the program or the name is not set, the program has no such kernel, or it wasn't built
    /// for the queue's device.
    #[inline]
    pub fn work_group_limits(&self) -> Result<WorkGroupLimits> {
        let kernel = self.create()?;
        let device = match &self.queue {
            Some(queue) => Some(queue.context_and_device()?.1),
            None => kernel.devices()?.first().copied(),
        };
        let device = device.ok_or_else(|| Error::invalid(NAME, "the program has no device"))?;
        let used = kernel.local_mem_size_bytes(device)?;
        Ok(WorkGroupLimits {
            max_size: kernel.work_group_size(device)?,
            preferred_multiple: kernel.preferred_work_group_size_multiple(device)?,
            required_size: Some(kernel.compile_work_group_size(device)?)
                .filter(|size| *size != [0; 3]),
            free_local_mem_bytes: device.local_mem_size_bytes()?.saturating_sub(used),
        })
    }

    /// Creates the kernel and sets its arguments, of which there must be one for each parameter.
    ///
    /// # Errors
    /// - The program or the name is not set.
    /// - The program has no such kernel. The message lists those that it has.
    /// - There are more or fewer arguments than parameters, or two have the same name.
    /// - An argument is refused, as by [`Kernel::set_arg`] or [`Kernel::set_arg_local`].
    pub fn build(&self) -> Result<Kernel> {
        let mut kernel = Kernel::try_from(self.create()?)?;
        if self.unchecked {
            // SAFETY: the caller of `disable_arg_type_check` took on the contract.
            unsafe { kernel.core.disable_arg_checks() }?;
        }
        let (given, wanted) = (self.args.len(), kernel.num_args()? as usize);
        if given != wanted {
            let missing = kernel.params()?.and_then(|params| params.get(given));
            let missing =
                missing.map_or(String::new(), |p| format!("; `{p} {}` is missing", p.name));
            let problem = format!("it has {wanted} parameters, but got {given} arguments{missing}");
            return Err(Error::invalid(kernel.label(), problem));
        }
        for (i, (name, _)) in self.names.iter().enumerate() {
            let repeated = self.names[..i].iter().any(|(earlier, _)| earlier == name);
            ensure!(!repeated, kernel.label(), "two arguments are named `{name}`");
        }
        for (index, arg) in (0..).zip(&self.args) {
            core::set_kernel_arg(
                &kernel.core,
                index,
                arg.clone().map_err(core::Error::InvalidInput)?,
            )?;
        }
        // The given names come first, and replace the source's.
        let mut names = self.names.clone();
        for named in &kernel.names {
            if self.names.iter().all(|(given, _)| *given != named.0) {
                names.push(named.clone());
            }
        }
        kernel.names = names;
        Ok(Kernel { queue: self.queue.clone(), work: self.work, ..kernel })
    }
}
