//! The commands of one call of an algorithm.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::internal::{
    Mode, Scalar, Scratch, Suspects, Terms, as_operation, is_in_order, lock, on_behalf_of_caller,
    operation, queue_local, with_note,
};
use ocl_core::{ArgVal, Context, Kernel, Mem};

use super::board::{self, Board};
use super::capabilities::Capabilities;
use super::declared::Declared;
use super::job::Settings;
use super::state::DeviceState;
use super::{Arg, Grid, Program};
use crate::error::ErrorKind;
use crate::error::{Error, Result};
use crate::objects::command::At;
use crate::objects::{Buffer, Queue};
use ocl_core::OclPrm;

/// The work-groups in a row of a folded launch, as in prelude.cl.
const FOLDED_ROW: usize = 256;

/// Enqueues the commands of one call. Each follows the earlier ones that use its memory.
pub(crate) struct Launcher<'q> {
    /// The name of the user's call, for errors.
    pub call: &'static str,
    pub queue: &'q Queue,
    job: Option<&'q Settings>,
    pub context: &'q Context,
    pub(super) state: &'q Arc<DeviceState>,
    declared: Declared,
    pub(super) binds: Cell<bool>,
    scratch: Scratch<'q>,
}

/// A kernel of a program, and the memory among the arguments that it already has.
#[derive(Clone, Copy)]
pub(super) struct Prepared<'a> {
    pub program: &'a Program,
    pub kernel: &'a Mutex<Kernel>,
    pub inputs: &'a [Mem],
}

impl Launcher<'_> {
    /// As [`start_on`](Self::start_on), on the queue of the running job, or else on `default`.
    #[track_caller]
    pub fn start<R>(
        call: &'static str,
        default: Option<&Queue>,
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let job = Settings::current();
        let queue = job.as_ref().map(|job| &job.queue).or(default);
        let queue = queue.ok_or_else(|| Error::invalid(call, "no buffer has a default queue"))?;
        Launcher::start_on(call, queue, work)
    }

    /// Runs `work` on the queue. It doesn't wait for the commands. If `work` fails, its scratch memory is
    /// freed, not reused.
    #[track_caller]
    pub fn start_on<R>(
        call: &'static str,
        queue: &Queue,
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let call = operation().unwrap_or(call);
        let (job, state) = (
            Settings::current(),
            DeviceState::of(queue, &|device| Capabilities::of(call, device))?,
        );
        let mut launcher = Launcher {
            call,
            queue,
            job: job.as_deref(),
            context: queue.as_core().context_and_device()?.0,
            state: &state,
            declared: Declared::default(),
            binds: Cell::new(false),
            scratch: Scratch::new(&state.scratch, queue),
        };
        let result = on_behalf_of_caller(|| as_operation(call, || work(&mut launcher)));
        use ErrorKind::{CommandFailed, KernelFailed, OutOfMemory, OutOfResources};
        match result.as_ref().map_err(Error::kind) {
            Ok(_) | Err(KernelFailed) => launcher.scratch.finish(),
            // A driver that runs out of memory late may report any of these.
            Err(OutOfMemory | OutOfResources | CommandFailed) => state.release_memory(),
            Err(_) => {}
        }
        result
    }

    /// Says what the call's launches do with these bytes of the user's buffer. With `Overwrite`, they
    /// write them all, and the first that gets the buffer ends the old contents' life.
    #[inline]
    pub fn declare(&mut self, mem: &Mem, bytes: Range<usize>, mode: Mode) {
        self.declared.add(mem, bytes, mode);
    }

    /// Makes even unordered commands wait for the call's launches. A user's function is safe only while
    /// nothing changes its inputs: the compiler may load an index again after checking it.
    #[inline]
    pub fn bind(&self) {
        self.binds.set(true);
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

    /// Does `work` with scratch memory of its own, which is freed if that fails.
    #[inline]
    pub(super) fn apart(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let own = Scratch::new(&self.state.scratch, self.queue);
        let outer = std::mem::replace(&mut self.scratch, own);
        let done = work(self);
        let own = std::mem::replace(&mut self.scratch, outer);
        done.map(|()| own.finish())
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

    /// Runs the work-groups of a kernel, in as many launches as the device's limits ask for.
    ///
    /// # Safety
    /// The arguments suit the parameters. With them the kernel ends, and stays inside its buffers,
    /// whatever the user's buffers hold at any moment.
    #[inline]
    pub unsafe fn launch(
        &mut self,
        program: &Program,
        name: &str,
        grid: impl Into<Grid>,
        args: &[&[Arg]],
    ) -> Result<()> {
        let prepared = Prepared { program, kernel: program.kernel(name), inputs: &[] };
        // SAFETY: the caller's contract.
        unsafe { self.launch_prepared(prepared, grid.into(), args) }
    }

    /// # Safety
    /// As for [`Launcher::launch`]. These are the first arguments, and the kernel has any others.
    #[inline]
    pub(super) unsafe fn launch_prepared(
        &mut self,
        prepared: Prepared,
        grid: Grid,
        args: &[&[Arg]],
    ) -> Result<()> {
        // SAFETY: the caller's contract.
        self.split(prepared.program, grid)
            .try_for_each(|groups| unsafe { self.launch_groups(prepared, groups, args) })
    }

    /// # Safety
    /// As for [`Launcher::launch_prepared`], of whose groups these are some.
    #[inline]
    unsafe fn launch_groups(
        &mut self,
        Prepared { program, kernel, inputs }: Prepared,
        groups: Range<usize>,
        args: &[&[Arg]],
    ) -> Result<()> {
        let (offset, groups) = ((groups.start > 0).then_some([groups.start, 0, 0]), groups.len());
        let (row, dims) = if program.is_folded { (FOLDED_ROW, 2) } else { (groups, 1) };
        let global = [row * program.group, groups.div_ceil(row), 1];
        let local = Some([program.group, 1, 1]);
        let (mut accesses, mut explain) = (Vec::with_capacity(8), None);
        Arg::try_each(args, |_, arg| {
            match *arg {
                Arg::Mem(mem) => self.declared.accesses(mem, &mut accesses)?,
                Arg::Report(its) => explain = Some(its),
                _ => {}
            }
            Ok(())
        })?;
        inputs.iter().try_for_each(|mem| self.declared.accesses(mem, &mut accesses))?;
        let has_longs = self.state.capabilities.has_longs;
        let kernel = &*lock(kernel);
        let launch = |note: Option<(&Mem, u32)>, suspect: Option<&Suspects>| {
            Arg::try_each(args, |index, arg| {
                // SAFETY: the caller's contract.
                Ok(unsafe { arg.set(kernel, index, has_longs, note) }?)
            })?;
            self.enqueue(&mut |At { queue, wait, event }| {
                let terms = wait.map(|terms| Terms {
                    accesses: Some(&accesses),
                    suspect,
                    binds: self.binds.get(),
                    ..terms
                });
                // SAFETY: the caller's contract.
                Ok(unsafe {
                    ocl_core::enqueue_kernel(
                        queue, kernel, dims, offset, &global, local, terms, event,
                    )
                }?)
            })
        };
        let launched = match explain {
            None => launch(None, None),
            Some(explain) => with_note(self.queue, self.call, explain, |notes, start, suspect| {
                launch(Some((notes, start)), Some(suspect))
            }),
        };
        // A kernel keeps its arguments alive, and this one may live as long as the context.
        Arg::try_each(args, |index, arg| {
            if let Arg::Mem(_) | Arg::Report(_) = arg {
                // SAFETY: any pointer parameter may be null between launches.
                unsafe { ocl_core::set_kernel_arg_unchecked(kernel, index, ArgVal::mem_null()) }?;
            }
            Ok(())
        })?;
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
        if !is_in_order(self.queue)? || board::words(groups) > board::KEPT_WORDS {
            let mem = self.zeroed(board::words(groups))?;
            return launch(self, &mem, 1);
        }
        let board = queue_local::<Mutex<Board>>(self.queue);
        let mut board = lock(&board);
        let (mem, tag) = board.next(self.queue)?;
        // It carries nothing from one call to the next, and the queue keeps its launches apart.
        self.declare(mem, 0..0, Mode::Read);
        launch(self, mem, tag)
    }

    /// Waits for the commands that write it, and returns the first element of `mem`.
    pub fn read<T: OclPrm>(&mut self, mem: &Mem) -> Result<T> {
        let mut value = [T::default()];
        self.read_into(mem, 0, &mut value).map(|()| value[0])
    }

    /// Waits for the commands that write it, and fills `data` from `offset` on.
    pub fn read_into<T: OclPrm>(&mut self, mem: &Mem, offset: usize, data: &mut [T]) -> Result<()> {
        let (buffer, queue) = (Buffer::from_core(mem.clone(), None)?, self.queue);
        self.enqueue(&mut |at| {
            let read = buffer.read(&mut *data).queue(queue).offset(offset);
            read.ewait(at.terms().events).enew(at.event).enq()
        })
    }

    #[inline]
    fn enqueue(&self, command: &mut dyn FnMut(At) -> Result<()>) -> Result<()> {
        match self.job {
            Some(job) => job.enqueue(self.queue, command),
            None => {
                command(At { queue: self.queue, wait: Some(Terms::new(&[], true)), event: None })
            }
        }
    }
}
