//! The commands of one call of an algorithm.

use std::sync::Mutex;

use crate::internal::{Scalar, Scratch, lock, queue_local};
use ocl_core::{ArgVal, CommandQueueProperties, Context, Mem};

use super::board::{self, Board};
use super::capabilities::Capabilities;
use super::job::Settings;
use super::state::DeviceState;
use super::{Arg, Program};
use crate::error::ErrorKind;
use crate::error::{Error, Result};
use crate::objects::command::At;
use crate::objects::{Buffer, Queue};
use ocl_core::OclPrm;

/// The work-groups in a row of a folded launch, as in prelude.cl.
const FOLDED_ROW: usize = 256;

/// Enqueues commands that run one after another, and after all that is already on the queue.
pub(crate) struct Launcher<'q> {
    /// The name of the user's call, for errors.
    pub call: &'static str,
    pub queue: &'q Queue,
    job: Option<&'q Settings>,
    pub context: &'q Context,
    pub(super) state: &'q DeviceState,
    out_of_order: bool,
    /// Whether its last command was a blocking one, so that all have ended.
    has_waited: bool,
    scratch: Scratch<'q>,
}

impl<'q> Launcher<'q> {
    /// Runs `work` on the queue, or on that of the running job. It doesn't wait for the commands. If
    /// `work` fails, its scratch memory is freed, not reused.
    pub fn start<R>(
        call: &'static str,
        queue: Option<&Queue>,
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let job = Settings::current();
        let queue = job.as_ref().map(|job| &job.queue).or(queue);
        let queue = queue.ok_or_else(|| Error::invalid(call, "no buffer has a default queue"))?;
        let state = DeviceState::of(queue, &|device| Capabilities::of(call, device))?;
        let mut launcher = Launcher::new(call, queue, job.as_deref(), &state)?;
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

    /// Makes later commands follow these, and gives back the scratch memory.
    #[inline]
    fn finish(mut self) -> Result<()> {
        let have_ended = self.has_waited;
        if !have_ended {
            self.keep_order()?;
        }
        Ok(self.scratch.finish(have_ended)?)
    }

    /// Memory for the call's result, with arbitrary contents.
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
