//! Runs a kernel between guard zones.
//!
//! The kernel doesn't get a buffer that it may write, but a *shadow*: a copy with a zone of known bytes
//! on each side. Afterwards guard.cl looks at the zones, and copies back what has changed. The buffer
//! itself is as it would be without the check, be it a sub-buffer, a pool's or another library's.
//! Shared virtual memory can't move, since it may hold pointers, so it has zones from the start.

use std::sync::Arc;

use super::history;
use super::order::Ticket;
use super::plan::{Guarded, plan};
use super::reports::{Launched, NOTES};
use super::shadow::{Shadow, Spares};
use super::tools::{self, Tools};
use super::{Checker, Culprit};
use crate::api::kernel::Memory;
use crate::api::{ArgVal, Kernel, create_kernel};
use crate::driver::cl;
use crate::error::Result;
use crate::handle::layer::Enqueue;
use crate::handle::{CommandQueue, Event, Mem};
use crate::sys::MapToVec;
use crate::tables::CommandQueueProperties;

/// The size of each zone. It is a multiple of any device's alignment.
pub(super) const GUARD_BYTES: usize = 16 << 10;

/// What a queue keeps for its launches.
#[derive(Default)]
pub(super) struct Lane {
    kernels: Option<Kernels>,
    spares: Spares,
    /// Out of order, the last command of a launch that may be waited for. The next launch does so: two
    /// at once would lose each other's atomic updates, and couldn't share a shadow.
    last: Event,
}

struct Kernels {
    tools: Arc<Tools>,
    poison: Kernel,
    /// By [`Step`]. Pointers have kernels of their own: behind a user event, NVIDIA's driver fails a
    /// launch whose pointer has meanwhile been replaced by a buffer.
    for_buffers: [Kernel; 2],
    for_pointers: [Kernel; 2],
    group: usize,
    is_in_order: bool,
    /// It varies the poison, so that a copy of one buffer's is a change to another.
    poisonings: u8,
}

#[derive(Clone, Copy)]
enum Step {
    Enter,
    Leave,
}

pub(super) struct Launch<'a> {
    pub kernel: &'a Kernel,
    pub culprit: Culprit,
    pub ticket: &'a Ticket,
}

impl Kernels {
    fn new(checker: &Checker, queue: &CommandQueue) -> Result<Kernels> {
        let (tools, device) = (checker.toolbox.for_device_of(queue)?, queue.place()?.device);
        let mut group = 64;
        let mut kernel = |name| -> Result<Kernel> {
            let kernel = create_kernel(&tools.program, name)?;
            group = kernel.work_group_size(device)?.clamp(1, group);
            Ok(kernel)
        };
        let (poison, for_buffers) = (kernel("poison")?, [kernel("enter")?, kernel("leave")?]);
        let for_pointers = [kernel("enter")?, kernel("leave")?];
        let is_in_order =
            !queue.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Ok(Kernels { tools, poison, for_buffers, for_pointers, group, is_in_order, poisonings: 0 })
    }

    /// Copies a buffer into its shadow.
    fn copy_in(
        &mut self,
        queue: &CommandQueue,
        buffer: &Mem,
        shadow: &Shadow,
        needs_poison: bool,
        mut waits: Vec<Event>,
    ) -> Result<Event> {
        let (size, queue) = (buffer.buffer_len::<u8>()?, queue.as_ptr());
        if needs_poison {
            self.poisonings = self.poisonings.wrapping_add(1);
            // As an `f32`, and twice over as an `f64`, it is NaN.
            let word = 0x7ffb_00a5 | u32::from(self.poisonings) << 8;
            let (bytes, sizes) = (size as u32, [size.div_ceil(4), self.group]);
            let args = [ArgVal::mem(buffer), ArgVal::scalar(&bytes), ArgVal::scalar(&word)];
            // SAFETY: that is the buffer's size.
            waits = vec![unsafe { tools::launch(queue, &self.poison, &args, sizes, &waits) }?];
        }
        let (from, to) = (buffer.raw(), shadow.block.raw());
        // SAFETY: both ranges lie within their buffers.
        tools::enqueue(queue, &waits, &mut |queue, count, list, event| unsafe {
            cl!(clEnqueueCopyBuffer(queue, from, to, 0, GUARD_BYTES, size, count, list, event))
        })
    }

    /// `notes` has room for those of the launch's memory number `index`.
    fn run(
        &self,
        step: Step,
        queue: &CommandQueue,
        guarded: &Guarded<'_>,
        (notes, index): (&Mem, usize),
        waits: &[Event],
    ) -> Result<Event> {
        let (memory, null) = (guarded.memory.as_arg(), ArgVal::mem_null);
        let (size, first) = (guarded.watched.size_bytes as u32, (NOTES * index) as u32);
        let (kernels, start, words, [block, snapshot, original]) = match &guarded.shadow {
            Some(shadow) => {
                let original = if guarded.watched.is_read_only { null() } else { memory };
                let buffers = [ArgVal::mem(&shadow.block), ArgVal::mem(&shadow.snapshot), original];
                (&self.for_buffers, GUARD_BYTES as u32, size.div_ceil(4), buffers)
            }
            None => (&self.for_pointers, 0, 0, [memory, null(), null()]),
        };
        let [start, size, pattern, first] =
            [&start, &size, &guarded.pattern, &first].map(ArgVal::scalar);
        let args = [block, start, size, pattern, snapshot, original, ArgVal::mem(notes), first];
        let sizes = [GUARD_BYTES.max(words as usize), self.group];
        // SAFETY: the memory has both zones, and the snapshot and the original have its size.
        unsafe { tools::launch(queue.as_ptr(), &kernels[step as usize], &args, sizes, waits) }
    }
}

impl Lane {
    /// Enqueues the kernel through `next`, and returns an event after which its results are in place.
    pub fn launch(
        &mut self,
        checker: &Checker,
        queue: &CommandQueue,
        launch: &Launch<'_>,
        waits: &[Event],
        next: Enqueue<'_>,
    ) -> Result<Event> {
        let kernels = match &mut self.kernels {
            Some(kernels) => kernels,
            none => none.insert(Kernels::new(checker, queue)?),
        };
        let (arguments, ticket) = (launch.kernel.arguments()?, launch.ticket);
        let (mut all, uses) = plan(queue, launch, &arguments, kernels.is_in_order)?;
        let suspicions = history::judge(&uses, ticket)?;

        let notes =
            (!all.is_empty()).then(|| tools::words(queue, NOTES * all.len())).transpose()?;

        // Each command waits for the one before, since the queue may be out of order.
        let mut chain = waits.try_map_to_vec(Event::try_clone)?;
        if matches!(self.last.status_code(), Ok(1..)) {
            chain.push(self.last.try_clone()?);
        }
        for (index, (guarded, notes)) in all.iter_mut().zip(notes.iter().cycle()).enumerate() {
            if let Memory::Buffer(buffer) = guarded.memory {
                let shadow = self.spares.take(queue, guarded.watched.size_bytes)?;
                chain = vec![kernels.copy_in(queue, buffer, &shadow, guarded.needs_poison, chain)?];
                guarded.shadow = Some(shadow);
            }
            chain = vec![kernels.run(Step::Enter, queue, guarded, (notes, index), &chain)?];
        }
        let mut views = Vec::new();
        for Guarded { indices, shadow, .. } in &all {
            shadow.iter().for_each(|it| views.extend(indices.iter().map(|&k| (k, &it.view))));
        }
        // SAFETY: each view is a buffer of the size and the context of the one that it stands for.
        let ran = unsafe { launch.kernel.with_stand_ins(&views, &mut || next(&chain)) };
        if ran.is_ok() {
            history::record(uses, ticket);
            checker.reports.suspect(&ticket.stamp, suspicions);
        }
        let Some(notes) = notes else { return ran };

        // This goes on even if the driver has refused the kernel, since the shadows are in use.
        let mut done = ran.as_ref().unwrap_or(&chain[0]).try_clone()?;
        let (mut watched, mut shadows) = (Vec::new(), Vec::new());
        for (index, guarded) in all.into_iter().enumerate() {
            done = kernels.run(Step::Leave, queue, &guarded, (&notes, index), &[done])?;
            watched.push(guarded.watched);
            shadows.extend(guarded.shadow);
        }
        if !kernels.is_in_order && ticket.is_certain {
            self.last = done.try_clone()?;
        }
        if kernels.is_in_order || ticket.is_certain {
            self.spares.keep(shadows.clone());
        }
        checker.reports.expect(Launched {
            culprit: launch.culprit.clone(),
            stamp: ticket.stamp.clone(),
            done: done.try_clone()?,
            may_be_awaited: ticket.is_certain,
            is_in_order: kernels.is_in_order,
            tools: kernels.tools.clone(),
            notes,
            watched,
            _shadows: shadows,
        });
        let ran = ran?;
        if queue.properties()?.contains(CommandQueueProperties::PROFILING_ENABLE) {
            checker.reports.stand_in(&done, ran)?;
        }
        Ok(done)
    }
}
