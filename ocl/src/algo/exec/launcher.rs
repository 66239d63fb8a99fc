//! The commands of one call of an algorithm.

use std::sync::{Arc, Mutex};

use ocl_core::__private::{Scalar, Scratch, lock, queue_local};
use ocl_core::{ArgVal, CommandQueueProperties, Context, Mem};

use super::board::{self, Board};
use super::capabilities::{Capabilities, OWN_PARAMETERS};
use super::job::Settings;
use super::state::DeviceState;
use super::{Arg, Path, Program, Source, Variant};
use crate::algo::Number;
use crate::algo::expr::{Input, Operand};
use crate::command::At;
use crate::error::{ErrorKind, ensure};
use crate::{Buffer, Error, OclPrm, Queue, Result};

/// The work-groups in a row of a folded launch, as in prelude.cl.
const FOLDED_ROW: usize = 256;

/// Enqueues commands that run one after another, and after all that is already on the queue.
pub(in crate::algo) struct Launcher<'q> {
    /// The name of the user's call, for errors.
    pub call: &'static str,
    pub queue: &'q Queue,
    job: Option<&'q Settings>,
    context: &'q Context,
    state: &'q DeviceState,
    out_of_order: bool,
    /// Whether its last command was a blocking one, so that all have ended.
    has_waited: bool,
    scratch: Scratch<'q>,
}

impl<'q> Launcher<'q> {
    /// As [`Launcher::run_on`], on the first queue among the buffers.
    pub fn run<R>(
        call: &'static str,
        outputs: &[Operand],
        inputs: &[Operand],
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let queue = outputs.iter().chain(inputs).find_map(|buffer| buffer.queue);
        Launcher::run_on(call, queue, outputs, inputs, work)
    }

    /// Checks that the buffers are usable on the queue, or on that of the running job, and runs `work`
    /// there. It doesn't wait for the commands. If `work` fails, its scratch memory is freed, not
    /// reused.
    pub fn run_on<R>(
        call: &'static str,
        queue: Option<&Queue>,
        outputs: &[Operand],
        inputs: &[Operand],
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let job = Settings::current();
        let queue = job.as_ref().map(|job| &job.queue).or(queue);
        let queue = queue.ok_or_else(|| Error::invalid(call, "no buffer has a default queue"))?;
        let state = DeviceState::of(queue, &|device| Capabilities::of(call, device))?;
        let mut launcher = Launcher::new(call, queue, job.as_deref(), &state)?;
        launcher.check_buffers(outputs, inputs)?;
        let result = work(&mut launcher).and_then(|result| launcher.finish().map(|()| result));
        // A driver that runs out of memory late may report any of these.
        use ErrorKind::{CommandFailed, OutOfMemory, OutOfResources};
        if let Err(OutOfMemory | OutOfResources | CommandFailed) =
            result.as_ref().map_err(Error::kind)
        {
            state.release_memory();
        }
        result
    }

    #[inline]
    fn new(
        call: &'static str,
        queue: &'q Queue,
        job: Option<&'q Settings>,
        state: &'q DeviceState,
    ) -> Result<Self> {
        let core = queue.as_core();
        let (context, scratch) = (core.context_and_device()?.0, Scratch::new(&state.scratch, core));
        let out_of_order =
            core.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Ok(Launcher { call, queue, job, context, state, out_of_order, has_waited: false, scratch })
    }

    #[inline]
    fn check_buffers(&self, outputs: &[Operand], inputs: &[Operand]) -> Result<()> {
        for buffer in outputs.iter().chain(inputs) {
            buffer.check_in(self.call, self.context)?;
            self.check_len(buffer.span().end, u64::MAX)?;
        }
        outputs.iter().try_for_each(|output| output.check_writable(self.call))?;
        inputs.iter().try_for_each(|input| input.check_readable(self.call))
    }

    /// Makes later commands follow these, and gives back the scratch memory.
    #[inline]
    fn finish(mut self) -> Result<()> {
        let have_ended = self.has_waited;
        if !have_ended {
            self.keep_order()?;
        }
        Ok(self.scratch.finish(have_ended)?)
    }

    pub fn compute_units(&self) -> usize {
        self.state.capabilities.compute_units
    }

    pub fn has_long_atomics(&self) -> bool {
        self.state.capabilities.has_long_atomics
    }

    /// Whether a work-item's loops end after 65,535 turns.
    pub fn cuts_loops_short(&self) -> bool {
        self.state.capabilities.cuts_loops_short
    }

    /// Fails unless a kernel can take the expression and so many parameters of its `own`.
    #[inline]
    pub fn check_parameters(&self, input: &Input, own: usize) -> Result<()> {
        self.state.capabilities.check_parameters(self.call, input, own)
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
        let mut variant = self.state.capabilities.variant;
        // Each turn asks for a smaller group, and every kernel runs in groups of 1.
        loop {
            let program = self.built(&source(variant))?;
            if program.group <= program.max_group {
                return Ok(program);
            }
            variant = variant.within(program.max_group);
        }
    }

    /// As [`Launcher::program`], for a shortcut that only a GPU takes, and only in its best variant.
    #[inline]
    pub fn gpu_program(&self, source: &dyn Fn(Variant) -> Source) -> Result<Option<Arc<Program>>> {
        let variant = self.state.capabilities.variant;
        let program =
            (variant.path != Path::Cpu).then(|| self.built(&source(variant))).transpose()?;
        Ok(program.filter(|program| program.group <= program.max_group))
    }

    #[inline]
    fn built(&self, source: &Source) -> Result<Arc<Program>> {
        self.state.programs.get(self.context, &self.state.capabilities, source)
    }

    /// As [`Launcher::program`], for kernels that read an expression.
    #[inline]
    pub fn program_reading(
        &self,
        input: &Input,
        source: &dyn Fn(Variant) -> Source,
    ) -> Result<Arc<Program>> {
        self.check_len(input.len, u64::MAX)?;
        self.state.capabilities.check_input(self.call, input)?;
        self.check_parameters(input, OWN_PARAMETERS)?;
        self.program(&|variant| source(variant).reading(input))
    }

    /// A buffer for the call's result, with arbitrary contents.
    pub fn output<T: Number>(&self, len: usize) -> Result<Buffer<T>> {
        ensure!(len > 0, self.call, "the result would be empty, and a buffer can't be");
        Buffer::from_core(self.allocate(T::STORED_C_TYPE, len)?, Some(self.queue.clone()))
    }

    /// As [`Launcher::output`], for any type.
    #[inline]
    pub fn allocate(&self, ty: Scalar, len: usize) -> Result<Mem> {
        self.check_len(len, u64::MAX)?;
        Ok(self.state.results.lend(self.call, self.queue, len, ty.size_bytes())?)
    }

    /// Room for `len` elements that is this call's alone, with arbitrary contents.
    #[inline]
    pub fn scratch(&mut self, ty: Scalar, len: usize) -> Result<Mem> {
        Ok(self.scratch.take(self.call, len, ty.size_bytes())?)
    }

    /// As [`Launcher::scratch`], but `len` 32-bit zeros.
    #[inline]
    pub fn zeroed(&mut self, len: usize) -> Result<Mem> {
        let mem = self.scratch(Scalar::Uint, len)?;
        self.fill(&mem, 0u32, len)?;
        Ok(mem)
    }

    /// Sets the first `len` elements of `mem`.
    pub fn fill<T: OclPrm>(&mut self, mem: &Mem, value: T, len: usize) -> Result<()> {
        self.enqueue(&mut |At { queue, wait, event }| {
            Ok(ocl_core::enqueue_fill_buffer(queue, mem, value, 0, len, wait, event, None)?)
        })
    }

    #[inline]
    pub fn copy(&mut self, from: &Mem, to: &Mem, size_bytes: usize) -> Result<()> {
        self.enqueue(&mut |At { queue, wait, event }| {
            Ok(ocl_core::enqueue_copy_buffer::<u8, _, _, _>(
                queue, from, to, 0, 0, size_bytes, wait, event,
            )?)
        })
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
        let (row, dims) = if program.is_folded { (FOLDED_ROW, 2) } else { (groups, 1) };
        let global = [row * program.group, groups.div_ceil(row), 1];
        let local = Some([program.group, 1, 1]);
        let args = || (0..).zip(args.iter().copied().flatten());
        let has_longs = self.state.capabilities.has_longs;
        let kernel = &*lock(program.kernel(name));
        // SAFETY: the caller's contract.
        let all_set =
            args().try_for_each(|(index, arg)| unsafe { arg.set(kernel, index, has_longs) });
        let launched = all_set.map_err(Error::from).and_then(|()| {
            // SAFETY: the caller's contract.
            self.enqueue(&mut |At { queue, wait, event }| unsafe {
                Ok(ocl_core::enqueue_kernel(
                    queue, kernel, dims, None, &global, local, wait, event,
                )?)
            })
        });
        // A kernel keeps its arguments alive, and this one may live as long as the context.
        for (index, _) in args().filter(|(_, arg)| matches!(arg, Arg::Mem(_))) {
            // SAFETY: any pointer parameter may be null between launches.
            unsafe { ocl_core::set_kernel_arg_unchecked(kernel, index, ArgVal::mem_null()) }?;
        }
        launched
    }

    /// As [`Launcher::launch`], for a kernel whose parameters start with board.cl's.
    ///
    /// # Safety
    /// As for that, given a board that has no note with the tag, and whose counter is 0. The kernel
    /// leaves the counter so.
    #[inline]
    pub unsafe fn launch_with_board(
        &mut self,
        program: &Program,
        name: &str,
        groups: usize,
        [own, input]: [&[Arg]; 2],
    ) -> Result<()> {
        let launch = |this: &mut Self, mem: &Mem, tag: u32| {
            let board = [Arg::Mem(mem), Arg::uint(tag as usize)];
            // SAFETY: the caller's contract. No other launch has the board while this one runs.
            unsafe { this.launch(program, name, groups, &[&board, own, input]) }
        };
        if self.out_of_order || board::words(groups) > board::KEPT_WORDS {
            let mem = self.zeroed(board::words(groups))?;
            return launch(self, &mem, 1);
        }
        let board = queue_local::<Mutex<Board>>(self.queue);
        let mut board = lock(&board);
        let (mem, tag) = board.next(self.queue)?;
        launch(self, mem, tag)
    }

    /// Waits for the commands so far, and returns the first element of `mem`.
    pub fn read<T: OclPrm>(&mut self, mem: &Mem) -> Result<T> {
        let mut value = [T::default()];
        self.read_into(mem, 0, &mut value).map(|()| value[0])
    }

    /// Waits for the commands so far, and fills `data` from `offset` on.
    pub fn read_into<T: OclPrm>(&mut self, mem: &Mem, offset: usize, data: &mut [T]) -> Result<()> {
        let (buffer, queue) = (Buffer::from_core(mem.clone(), None)?, self.queue);
        self.enqueue(&mut |At { wait, event, .. }| {
            buffer.read(&mut *data).queue(queue).offset(offset).ewait(wait).enew(event).enq()
        })?;
        self.has_waited = true;
        Ok(())
    }

    #[inline]
    fn enqueue(&mut self, command: &mut dyn FnMut(At) -> Result<()>) -> Result<()> {
        self.keep_order()?;
        match self.job {
            Some(job) => job.enqueue(command),
            None => command(At { queue: self.queue, wait: None, event: None }),
        }
    }

    /// Makes the queue run its next command after all the earlier ones.
    #[inline]
    fn keep_order(&mut self) -> Result<()> {
        self.has_waited = false;
        if self.out_of_order {
            ocl_core::enqueue_barrier_with_wait_list(self.queue, None::<()>, None::<()>, None)?;
        }
        Ok(())
    }
}
