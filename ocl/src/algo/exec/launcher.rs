//! The commands of one call of an algorithm.

use std::sync::Arc;

use ocl_core::__private::Scalar;
use ocl_core::__private::{Scratch, lock};
use ocl_core::{ArgVal, CommandQueue, CommandQueueProperties, Context, Mem};

use super::capabilities::Capabilities;
use super::state::DeviceState;
use super::{Program, Source, Variant};
use crate::algo::Number;
use crate::algo::element::Value;
use crate::algo::expr::{Input, Operand};
use crate::error::ensure;
use crate::{Buffer, Error, Queue, Result};

/// The work-groups in a row of a folded launch, as in prelude.cl.
const FOLDED_ROW: usize = 256;

/// An argument of a kernel.
#[derive(Clone, Copy)]
pub(in crate::algo) enum Arg<'a> {
    Mem(&'a Mem),
    /// A number of elements, as prelude.cl's `Len`.
    Len(usize),
    Value(Value),
}

impl<'a> Arg<'a> {
    pub fn uint(value: usize) -> Self {
        Arg::Value(Value::Uint(value as u32))
    }

    /// The arguments for value.cl's `PARAMS`.
    #[inline]
    pub fn for_input(input: &Input<'a>) -> Vec<Self> {
        let buffers = input.buffers.iter().map(|buffer| Arg::Mem(buffer.mem));
        let scalars = input.scalars().map(Arg::Value);
        [Arg::Len(input.len)].into_iter().chain(buffers).chain(scalars).collect()
    }
}

/// Enqueues commands that run one after another, and after all that is already on the queue.
pub(in crate::algo) struct Launcher<'q> {
    /// The name of the user's call, for errors.
    pub call: &'static str,
    queue: &'q Queue,
    context: &'q Context,
    state: &'q DeviceState,
    out_of_order: bool,
    /// Whether its last command was a blocking one, so that all have ended.
    has_waited: bool,
    scratch: Scratch<'q>,
}

impl<'q> Launcher<'q> {
    /// Checks that the buffers are usable on the first queue among them, and runs `work` there.
    /// It doesn't wait for the commands. If `work` fails, its scratch memory is freed, not reused.
    pub fn run<R>(
        call: &'static str,
        outputs: &[Operand<'q>],
        inputs: &[Operand<'q>],
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let queue = outputs.iter().chain(inputs).find_map(|buffer| buffer.queue);
        let queue = queue.ok_or_else(|| Error::invalid(call, "no buffer has a default queue"))?;
        let state = DeviceState::of(queue, &|device| Capabilities::of(call, device))?;
        let mut launcher = Launcher::new(call, queue, &state)?;
        launcher.check_buffers(outputs, inputs)?;
        let result = work(&mut launcher)?;
        launcher.finish().map(|()| result)
    }

    #[inline]
    fn new(call: &'static str, queue: &'q Queue, state: &'q DeviceState) -> Result<Self> {
        let core = queue.as_core();
        let (context, scratch) = (core.context_and_device()?.0, Scratch::new(&state.memory, core));
        let out_of_order =
            core.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Ok(Launcher { call, queue, context, state, out_of_order, has_waited: false, scratch })
    }

    #[inline]
    fn check_buffers(&self, outputs: &[Operand], inputs: &[Operand]) -> Result<()> {
        for buffer in outputs.iter().chain(inputs) {
            buffer.check_in(self.call, self.context)?;
            self.check_len(buffer.len, u64::MAX)?;
        }
        outputs.iter().try_for_each(|output| output.check_writable(self.call))?;
        inputs.iter().try_for_each(|input| input.check_readable(self.call))
    }

    /// Makes later commands follow these, and gives back the scratch memory.
    #[inline]
    fn finish(mut self) -> Result<()> {
        let have_ended = self.has_waited;
        if !have_ended {
            self.next_command()?;
        }
        Ok(self.scratch.finish(have_ended)?)
    }

    pub fn compute_units(&self) -> usize {
        self.state.capabilities.compute_units
    }

    pub fn has_long_atomics(&self) -> bool {
        self.state.capabilities.has_long_atomics
    }

    /// Fails if `len` exceeds `limit`, or what the device can index.
    pub fn check_len(&self, len: usize, limit: u64) -> Result<()> {
        let limit = limit.min(self.state.capabilities.max_len);
        ensure!(len as u64 <= limit, self.call, "{len} elements exceed the limit of {limit}");
        Ok(())
    }

    /// Fails if the device can't compute with `ty`.
    pub fn check_type(&self, ty: Scalar) -> Result<()> {
        self.state.capabilities.check_type(self.call, ty)
    }

    /// The program that `source` describes for the best variant that the driver can run. Whether
    /// it can shows only after a build, so the result's `path` and `group` say how to launch it.
    #[inline]
    pub fn program(&self, source: &dyn Fn(Variant) -> Source) -> Result<Arc<Program>> {
        let DeviceState { capabilities, programs, .. } = self.state;
        let mut variant = capabilities.variant;
        // Each turn asks for a smaller group, and every kernel runs in groups of 1.
        loop {
            let program = programs.get(self.context, capabilities, &source(variant))?;
            if program.group <= program.max_group {
                return Ok(program);
            }
            variant = variant.within(program.max_group);
        }
    }

    /// As [`Launcher::program`], for kernels that read an expression.
    #[inline]
    pub fn program_reading(
        &self,
        input: &Input,
        source: &dyn Fn(Variant) -> Source,
    ) -> Result<Arc<Program>> {
        self.state.capabilities.check_input(self.call, input)?;
        self.program(&|variant| source(variant).reading(input))
    }

    /// A new buffer for the call's result.
    pub fn output<T: Number>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::builder().queue(self.queue.clone()).len(len).build()
    }

    /// Room for `len` elements that is this call's alone, with arbitrary contents.
    #[inline]
    pub fn scratch(&mut self, ty: Scalar, len: usize) -> Result<Mem> {
        // No device has room for the largest size, so an overflow is an error too.
        Ok(self.scratch.take(self.call, len.saturating_mul(ty.size_bytes()))?)
    }

    /// As [`Launcher::scratch`], but `len` 32-bit zeros.
    #[inline]
    pub fn zeroed(&mut self, len: usize) -> Result<Mem> {
        let mem = self.scratch(Scalar::Uint, len)?;
        self.clear(&mem, len)?;
        Ok(mem)
    }

    /// Sets the first `len` 32-bit words of `mem` to zero.
    #[inline]
    pub fn clear(&mut self, mem: &Mem, len: usize) -> Result<()> {
        let (queue, none) = (self.next_command()?, None::<()>);
        Ok(ocl_core::enqueue_fill_buffer(queue, mem, 0u32, 0, len, none, none, None)?)
    }

    #[inline]
    pub fn copy(&mut self, from: &Mem, to: &Mem, size_bytes: usize) -> Result<()> {
        let (queue, none) = (self.next_command()?, None::<()>);
        Ok(ocl_core::enqueue_copy_buffer::<u8, _, _, _>(
            queue, from, to, 0, 0, size_bytes, none, none,
        )?)
    }

    /// Runs `groups` work-groups of a kernel.
    ///
    /// # Safety
    /// The arguments suit the parameters. With them the kernel ends, and stays inside its buffers,
    /// whatever the user's buffers hold at any moment.
    #[inline]
    pub unsafe fn launch(
        &mut self,
        program: &Program,
        name: &str,
        groups: usize,
        args: &[&[Arg]],
    ) -> Result<()> {
        let queue = self.next_command()?;
        let (row, dims) = if program.is_folded { (FOLDED_ROW, 2) } else { (groups, 1) };
        let global = [row * program.group, groups.div_ceil(row), 1];
        let local = Some([program.group, 1, 1]);
        let args = || (0..).zip(args.iter().copied().flatten());
        let has_longs = self.state.capabilities.has_longs;
        let kernel = &*lock(program.kernel(name));
        // SAFETY: the caller's contract; any pointer parameter may be null between launches.
        let set =
            |index, arg: ArgVal| unsafe { ocl_core::set_kernel_arg_unchecked(kernel, index, arg) };
        let all_set = args().try_for_each(|(index, arg)| match arg {
            Arg::Mem(mem) => set(index, ArgVal::mem(mem)),
            Arg::Len(len) if has_longs => set(index, ArgVal::scalar(&(*len as u64))),
            Arg::Len(len) => set(index, ArgVal::scalar(&(*len as u32))),
            Arg::Value(value) => set(index, value.as_arg()),
        });
        // SAFETY: the caller's contract.
        let launched = all_set.and_then(|()| unsafe {
            let none = None::<()>;
            ocl_core::enqueue_kernel(queue, kernel, dims, None, &global, local, none, none)
        });
        // A kernel keeps its arguments alive, and this one may live as long as the context.
        for (index, _) in args().filter(|(_, arg)| matches!(arg, Arg::Mem(_))) {
            set(index, ArgVal::mem_null())?;
        }
        Ok(launched?)
    }

    /// Waits for the commands so far, and returns the first element of `mem`.
    pub fn read<T: Number>(&mut self, mem: &Mem) -> Result<T> {
        let (queue, none) = (self.next_command()?, None::<()>);
        let mut value = [T::default()];
        // SAFETY: the read blocks.
        unsafe { ocl_core::enqueue_read_buffer(queue, mem, true, 0, &mut value, none, none) }?;
        self.has_waited = true;
        Ok(value[0])
    }

    /// The queue, made to run its next command after all the earlier ones.
    #[inline]
    fn next_command(&mut self) -> Result<&'q CommandQueue> {
        let queue = self.queue.as_core();
        self.has_waited = false;
        if self.out_of_order {
            ocl_core::enqueue_barrier_with_wait_list(queue, None::<()>, None::<()>, None)?;
        }
        Ok(queue)
    }
}
