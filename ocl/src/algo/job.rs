//! One call of an algorithm: its queue, its scratch memory and its launches.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ocl_core::prm::Scalar;
use ocl_core::{ArgVal, CommandQueueProperties, Context, DeviceId, Event, Mem};

use super::element::Value;
use super::operand::Operand;
use super::program::{Program, Programs, Source};
use super::scratch::{Block, Scratch};
use super::target::Target;
use super::{Number, ensure, invalid, lock};
use crate::{Buffer, Queue, Result};

/// The work-groups in a row of a folded launch, as in common.cl.
const FOLDED_ROW: usize = 256;

/// An argument of a kernel.
#[derive(Clone, Copy)]
pub(super) enum Arg<'a> {
    Mem(&'a Mem),
    Value(Value),
}

impl Arg<'_> {
    pub fn uint(value: usize) -> Self {
        Arg::Value(Value::Uint(value as u32))
    }

    pub fn ulong(value: usize) -> Self {
        Arg::Value(Value::Ulong(value as u64))
    }
}

#[derive(Default)]
struct Targets(Mutex<HashMap<DeviceId, Target>>);

/// Commands that run one after another, and after all that is already on the queue. A job that
/// ends early, on an error, releases its scratch memory instead of returning it to the pool.
pub(super) struct Job<'q> {
    pub call: &'static str,
    pub target: Target,
    queue: &'q Queue,
    context: Context,
    out_of_order: bool,
    blocks: Vec<Block>,
}

impl<'q> Job<'q> {
    pub fn on(call: &'static str, queue: &'q Queue) -> Result<Job<'q>> {
        let core = queue.as_core();
        let (context, device) = (core.context()?, core.device()?);
        let targets = context.local::<Targets>();
        let known = lock(&targets.0).get(&device).copied();
        let target = match known {
            Some(target) => target,
            None => {
                let target = Target::of(call, device)?;
                *lock(&targets.0).entry(device).or_insert(target)
            }
        };
        let out_of_order =
            core.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Ok(Job { call, target, queue, context, out_of_order, blocks: Vec::new() })
    }

    /// A job on the first queue among the buffers, which are checked to be usable there.
    pub fn over(
        call: &'static str,
        outputs: &[Operand<'q>],
        inputs: &[Operand<'q>],
    ) -> Result<Job<'q>> {
        let all = || outputs.iter().chain(inputs);
        let queue = all().find_map(|buffer| buffer.queue);
        let queue = queue.ok_or_else(|| invalid(call, "no buffer has a default queue"))?;
        let job = Job::on(call, queue)?;
        for buffer in all() {
            buffer.check_in(call, &job.context)?;
            job.check_len(buffer.len, job.target.max_len)?;
        }
        outputs.iter().try_for_each(|output| output.check_writable(call))?;
        inputs.iter().try_for_each(|input| input.check_readable(call))?;
        Ok(job)
    }

    pub fn check_len(&self, len: usize, limit: u64) -> Result<()> {
        ensure!(len as u64 <= limit, self.call, "{len} elements exceed the limit of {limit}");
        Ok(())
    }

    /// Fails if the device can't compute with `ty`.
    pub fn check_type(&self, ty: Scalar) -> Result<()> {
        if ty == Scalar::Double && !self.target.has_doubles {
            let problem = format!("algo::{}: f64 needs a device with cl_khr_fp64", self.call);
            return Err(ocl_core::Error::Unsupported(problem).into());
        }
        Ok(())
    }

    pub fn program(&self, source: &Source) -> Result<Arc<Program>> {
        self.context.local::<Programs>().get(&self.context, &self.target, source)
    }

    /// A new buffer for the job's result.
    pub fn output<T: Number>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::builder().queue(self.queue.clone()).len(len).build()
    }

    /// Memory that is this job's alone, with arbitrary contents.
    pub fn scratch(&mut self, size_bytes: usize) -> Result<Mem> {
        let block = self.context.local::<Scratch>().take(self.queue.as_core(), size_bytes)?;
        let mem = block.mem.clone();
        self.blocks.push(block);
        Ok(mem)
    }

    /// As [`Job::scratch`], but `len` 32-bit zeros.
    pub fn zeroed(&mut self, len: usize) -> Result<Mem> {
        let mem = self.scratch(len * 4)?;
        let queue = self.next_command()?;
        ocl_core::enqueue_fill_buffer(queue, &mem, 0u32, 0, len, None::<()>, None::<()>, None)?;
        Ok(mem)
    }

    pub fn copy(&self, from: &Mem, to: &Mem, size_bytes: usize) -> Result<()> {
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
    pub unsafe fn launch(
        &self,
        program: &Program,
        name: &'static str,
        groups: usize,
        args: &[&[Arg]],
    ) -> Result<()> {
        let queue = self.next_command()?;
        let (row, dims) = if self.target.folds { (FOLDED_ROW, 2) } else { (groups, 1) };
        let global = [row * program.group, groups.div_ceil(row), 1];
        let local = Some([program.group, 1, 1]);
        let args = || (0..).zip(args.iter().copied().flatten());
        program.with_kernel(name, |kernel| {
            // SAFETY: the caller's contract; any pointer parameter may be null between launches.
            let set =
                |index, arg| unsafe { ocl_core::set_kernel_arg_unchecked(kernel, index, arg) };
            let all_set = args().try_for_each(|(index, arg)| match arg {
                Arg::Mem(mem) => set(index, ArgVal::mem(mem)),
                Arg::Value(value) => set(index, value.as_arg()),
            });
            // SAFETY: the caller's contract.
            let launched = all_set.and_then(|()| unsafe {
                let none = None::<()>;
                ocl_core::enqueue_kernel(queue, kernel, dims, None, &global, local, none, none)
            });
            // A kernel keeps its arguments alive, and this one lives as long as the context.
            for (index, _) in args().filter(|(_, arg)| matches!(arg, Arg::Mem(_))) {
                set(index, ArgVal::mem_null())?;
            }
            Ok(launched?)
        })
    }

    /// Waits for the commands so far, and returns the first element of `mem`.
    pub fn read<T: Number>(&self, mem: &Mem) -> Result<T> {
        let (queue, none) = (self.next_command()?, None::<()>);
        let mut value = [T::default()];
        // SAFETY: the read blocks.
        unsafe { ocl_core::enqueue_read_buffer(queue, mem, true, 0, &mut value, none, none) }?;
        Ok(value[0])
    }

    /// Ends the job with a [read](Job::read), after which its scratch memory is idle.
    pub fn finish_with<T: Number>(self, mem: &Mem) -> Result<T> {
        let value = self.read(mem)?;
        self.context.local::<Scratch>().give(self.blocks, self.queue.as_core(), None);
        Ok(value)
    }

    /// Ends the job without waiting for it.
    pub fn finish(self) -> Result<()> {
        let queue = self.next_command()?;
        if !self.blocks.is_empty() {
            let mut done = Event::null();
            ocl_core::enqueue_marker_with_wait_list(queue, None::<()>, Some(&mut done), None)?;
            self.context.local::<Scratch>().give(self.blocks, queue, Some(done));
        }
        Ok(())
    }

    /// The queue, made to run its next command after all the earlier ones.
    fn next_command(&self) -> Result<&'q ocl_core::CommandQueue> {
        let queue = self.queue.as_core();
        if self.out_of_order {
            ocl_core::enqueue_barrier_with_wait_list(queue, None::<()>, None::<()>, None)?;
        }
        Ok(queue)
    }
}
