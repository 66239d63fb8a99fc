//! Runs a kernel between guard zones.
//!
//! The kernel doesn't get a buffer that it may write, but a *shadow*: a copy with a zone of known bytes
//! on each side. Afterwards guard.cl looks at the zones, and copies back what has changed. The buffer
//! itself is as it would be without the check, be it a sub-buffer, a pool's or another library's.
//! Shared virtual memory can't move, since it may hold pointers, so it has zones from the start.

use std::sync::Arc;

use super::history::{self, Access, Changed, Deed, Use};
use super::order::Ticket;
use super::reports::{Launched, NOTES, Watched};
use super::tools::{self, Tools};
use super::{Checker, Culprit, types};
use crate::api::kernel::{Argument, Memory};
use crate::api::{ArgVal, BufferRegion, Kernel, create_buffer, create_kernel, create_sub_buffer};
use crate::driver::cl;
use crate::error::Result;
use crate::handle::layer::Enqueue;
use crate::handle::{CommandQueue, Event, Mem};
use crate::sys::{Level, MapToVec, Topic};
use crate::tables::{CommandQueueProperties, MemFlags};

/// The size of each zone. It is a multiple of any device's alignment.
pub(super) const GUARD_BYTES: usize = 16 << 10;
/// guard.cl counts in 32 bits.
const MAX_BYTES: usize = 1 << 31;
/// How many shadows a queue keeps for later launches.
const MAX_SHADOWS: usize = 64;
const MAX_KEPT_BYTES: usize = 1 << 30;

/// What a queue keeps for its launches.
#[derive(Default)]
pub(super) struct Lane {
    kernels: Option<Kernels>,
    /// The one that has rested longest comes first.
    shadows: Vec<Shadow>,
    /// It varies the poison, so that a copy of one buffer's is a change to another.
    poisonings: u8,
}

struct Kernels {
    tools: Arc<Tools>,
    poison: Kernel,
    enter: Kernel,
    leave: Kernel,
    group: usize,
    is_in_order: bool,
}

struct Shadow {
    /// The zones and what lies between them.
    block: Mem,
    /// That middle part. It stays with the block, since PoCL 7 crashes if a sub-buffer is released
    /// while its parent is in use.
    view: Mem,
    snapshot: Mem,
    size_bytes: usize,
    /// Its last command, unless the queue's order makes that of no interest.
    busy_until: Event,
    may_be_awaited: bool,
}

pub(super) struct Launch<'a> {
    pub kernel: &'a Kernel,
    pub culprit: Culprit,
    pub ticket: &'a Ticket,
}

/// Memory that gets zones, however many parameters it is given to.
struct Guarded<'a> {
    memory: &'a Memory,
    indices: Vec<u32>,
    /// Only a buffer has one.
    shadow: Option<Shadow>,
    pattern: u32,
    needs_poison: bool,
    watched: Watched,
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
        let (poison, enter, leave) = (kernel("poison")?, kernel("enter")?, kernel("leave")?);
        let is_in_order =
            !queue.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Ok(Kernels { tools, poison, enter, leave, group, is_in_order })
    }

    /// Launches `enter` or `leave`, whose first five parameters are the same.
    fn run(
        &self,
        queue: &CommandQueue,
        kernel: &Kernel,
        guarded: &Guarded<'_>,
        further: &[ArgVal<'_>],
        waits: &[Event],
    ) -> Result<Event> {
        let size = guarded.watched.size_bytes as u32;
        let (block, start, snapshot, words) = match (&guarded.shadow, guarded.memory) {
            (Some(Shadow { block, snapshot, .. }), _) => {
                (ArgVal::mem(block), GUARD_BYTES as u32, ArgVal::mem(snapshot), size.div_ceil(4))
            }
            (None, memory) => (memory.as_arg(), 0, ArgVal::mem_null(), 0),
        };
        let [start, size, pattern] = [&start, &size, &guarded.pattern].map(ArgVal::scalar);
        let args = [&[block, start, size, pattern, snapshot], further].concat();
        let sizes = [GUARD_BYTES.max(words as usize), self.group];
        // SAFETY: the memory has both zones, and the snapshot and the original have its size.
        unsafe { tools::launch(queue.as_ptr(), kernel, &args, sizes, waits) }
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
        let kernels = self.kernels.take().map_or_else(|| Kernels::new(checker, queue), Ok)?;
        let launched = self.launch_with(&kernels, checker, queue, launch, waits, next);
        self.kernels = Some(kernels);
        launched
    }

    fn launch_with(
        &mut self,
        kernels: &Kernels,
        checker: &Checker,
        queue: &CommandQueue,
        launch: &Launch<'_>,
        waits: &[Event],
        next: Enqueue<'_>,
    ) -> Result<Event> {
        let (arguments, ticket) = (launch.kernel.arguments()?, launch.ticket);
        types::check(&kernels.tools, queue, launch, &arguments)?;
        let (mut all, uses) = plan(queue, launch, &arguments, kernels.is_in_order)?;
        let suspicions = history::judge(&uses, ticket)?;

        let mut ready = waits.try_map_to_vec(Event::try_clone)?;
        for guarded in &mut all {
            ready.push(self.enter(kernels, queue, guarded, waits)?);
        }
        let views = all.iter().filter_map(|it| Some((&it.indices, &it.shadow.as_ref()?.view)));
        let views: Vec<_> =
            views.flat_map(|(indices, view)| indices.iter().map(move |&k| (k, view))).collect();
        // SAFETY: each view is a buffer of the size and the context of the one that it stands for.
        let ran = unsafe { launch.kernel.with_stand_ins(&views, &mut || next(&ready)) }?;
        history::record(uses, ticket);
        checker.reports.suspect(ticket.stamp, suspicions);
        if all.is_empty() {
            return Ok(ran);
        }

        let (notes, mut done) = (tools::blank_notes(queue, NOTES * all.len())?, ran.try_clone()?);
        for (index, guarded) in all.iter().enumerate() {
            let original = match guarded.memory {
                Memory::Buffer(buffer) if !guarded.watched.is_read_only => ArgVal::mem(buffer),
                _ => ArgVal::mem_null(),
            };
            let first = (NOTES * index) as u32;
            let further = [original, ArgVal::mem(&notes), ArgVal::scalar(&first)];
            done = kernels.run(queue, &kernels.leave, guarded, &further, &[done])?;
        }
        let (mut watched, mut shadows) = (Vec::new(), Vec::new());
        for guarded in all {
            if let Some(shadow) = guarded.shadow {
                let busy_until =
                    if kernels.is_in_order { Event::null() } else { done.try_clone()? };
                shadows.push(Shadow { busy_until, may_be_awaited: ticket.is_certain, ..shadow });
            }
            watched.push(guarded.watched);
        }
        self.keep(shadows);
        if queue.properties()?.contains(CommandQueueProperties::PROFILING_ENABLE) {
            checker.reports.stand_in(&done, ran)?;
        }
        checker.reports.expect(Launched {
            culprit: launch.culprit.clone(),
            stamp: ticket.stamp,
            done: done.try_clone()?,
            may_be_awaited: ticket.is_certain,
            is_in_order: kernels.is_in_order,
            tools: kernels.tools.clone(),
            notes,
            watched,
        });
        Ok(done)
    }

    /// Readies the zones and, for a buffer, its shadow.
    fn enter(
        &mut self,
        kernels: &Kernels,
        queue: &CommandQueue,
        guarded: &mut Guarded<'_>,
        waits: &[Event],
    ) -> Result<Event> {
        let Memory::Buffer(buffer) = guarded.memory else {
            return kernels.run(queue, &kernels.enter, guarded, &[], waits);
        };
        let (size, mut waits) =
            (guarded.watched.size_bytes, waits.try_map_to_vec(Event::try_clone)?);
        if guarded.needs_poison {
            self.poisonings = self.poisonings.wrapping_add(1);
            // As an `f32`, and twice over as an `f64`, it is NaN.
            let word = 0x7ffb_00a5 | u32::from(self.poisonings) << 8;
            let (bytes, sizes) = (size as u32, [size.div_ceil(4), kernels.group]);
            let args = [ArgVal::mem(buffer), ArgVal::scalar(&bytes), ArgVal::scalar(&word)];
            // SAFETY: that is the buffer's size.
            waits = vec![unsafe {
                tools::launch(queue.as_ptr(), &kernels.poison, &args, sizes, &waits)
            }?];
        }
        let shadow = self.take(queue, size)?;
        if matches!(shadow.busy_until.status_code(), Ok(1..)) {
            waits.push(shadow.busy_until.try_clone()?);
        }
        let (from, to) = (buffer.raw(), shadow.block.raw());
        // SAFETY: both ranges lie within their buffers.
        let copied =
            tools::enqueue(queue.as_ptr(), &waits, &mut |queue, count, list, event| unsafe {
                cl!(clEnqueueCopyBuffer(queue, from, to, 0, GUARD_BYTES, size, count, list, event))
            })?;
        guarded.shadow = Some(shadow);
        kernels.run(queue, &kernels.enter, guarded, &[], &[copied])
    }

    /// A shadow for a buffer of this size, which may be busy but not behind a user event.
    fn take(&mut self, queue: &CommandQueue, size_bytes: usize) -> Result<Shadow> {
        let suits = |shadow: &Shadow| {
            shadow.size_bytes == size_bytes
                && (shadow.may_be_awaited || !matches!(shadow.busy_until.status_code(), Ok(1..)))
        };
        if let Some(index) = self.shadows.iter().position(suits) {
            return Ok(self.shadows.remove(index));
        }
        // SAFETY: there is no host data.
        let buffer =
            |len| unsafe { create_buffer::<_, u8>(queue, MemFlags::READ_WRITE, len, None) };
        let (block, snapshot) = (buffer(size_bytes + 2 * GUARD_BYTES)?, buffer(size_bytes)?);
        let middle = BufferRegion::<u8>::new(GUARD_BYTES, size_bytes);
        let view = create_sub_buffer(&block, MemFlags::READ_WRITE, &middle)?;
        Ok(Shadow {
            block,
            view,
            snapshot,
            size_bytes,
            busy_until: Event::null(),
            may_be_awaited: true,
        })
    }

    /// Keeps the shadows of one launch, and as many older ones as is reasonable.
    fn keep(&mut self, mut newest: Vec<Shadow>) {
        let mut kept_bytes = 0;
        while let Some(older) = self.shadows.pop() {
            kept_bytes += older.size_bytes;
            if newest.len() >= MAX_SHADOWS || kept_bytes > MAX_KEPT_BYTES {
                break;
            }
            newest.insert(0, older);
        }
        self.shadows = newest;
    }
}

/// Which memory gets zones, and how the launch uses its buffers.
fn plan<'a>(
    queue: &CommandQueue,
    launch: &Launch<'_>,
    arguments: &'a [Argument<'_>],
    is_in_order: bool,
) -> Result<(Vec<Guarded<'a>>, Vec<Use>)> {
    let limit = queue.place()?.context.facts()?.max_alloc_bytes.min(MAX_BYTES as u64) as usize;
    let (mut all, mut uses) = (Vec::new(), Vec::new());
    for (position, argument) in arguments.iter().enumerate() {
        let Some(memory) = &argument.memory else { continue };
        let is_same = |other: &&Argument<'_>| other.memory.as_ref().is_some_and(|it| it.is(memory));
        if arguments[..position].iter().any(|other| is_same(&other)) {
            continue;
        }
        let mut twins = Vec::from_iter(arguments.iter().filter(is_same));
        let indices = twins.map_to_vec(|twin| twin.index);
        let is_writable = twins.iter().any(|twin| twin.is_writable());
        twins.retain(|twin| twin.is_writable() == is_writable);
        let name = twins.map_to_vec(|twin| twin.name()).join(" or ");
        let Some(size_bytes) = memory.guardable_bytes() else { continue };
        let mut guarded = Guarded {
            memory,
            indices,
            shadow: None,
            pattern: 0,
            needs_poison: false,
            watched: Watched {
                name: name.clone(),
                size_bytes,
                element_bytes: twins[0].element_bytes(),
                is_read_only: false,
                changed: Changed::default(),
            },
        };
        let mut is_guarded = is_writable && size_bytes + 3 * GUARD_BYTES <= limit;
        // As floats, these bytes are small numbers, which any arithmetic changes. Arguments differ in
        // them, so that a copy from one zone to another shows.
        match memory {
            Memory::Pointer(pointer) => {
                guarded.pattern = 0x30 + pointer.guarded().map_or(0, |it| it.serial % 8)
            }
            Memory::Buffer(buffer) => {
                guarded.pattern = 0x38 + all.len() as u32 % 8;
                let is_read_only = buffer.flags()?.contains(MemFlags::READ_ONLY);
                // A cast gets round `const`, but not round `constant`.
                let is_wanted = is_writable || is_read_only && !twins[0].is_constant();
                is_guarded = is_wanted
                    && size_bytes + 3 * GUARD_BYTES <= limit
                    && !has_overlap(buffer, arguments)?;
                if is_wanted && !is_guarded {
                    let why = "it is too large, or overlaps another argument";
                    let text =
                        format_args!("{}: {name} is not guarded: {why}", launch.culprit.name);
                    Topic::Check.log_once(Level::Warn, text);
                }
                let access = match (is_writable && !is_read_only, is_guarded) {
                    (false, _) => Access::Read,
                    (true, true) => Access::MayWrite(guarded.watched.changed.clone()),
                    (true, false) => Access::Unknown,
                };
                let culprit = launch.culprit.clone();
                let deed = Deed { culprit, object: name, access, bytes: 0..size_bytes };
                let used = Use::new(buffer, deed)?;
                // Out of order, the poison could land on another command's part of the buffer. And a
                // mere byte of it could be what the kernel writes.
                guarded.needs_poison =
                    used.may_be_first_write(launch.ticket, is_in_order && size_bytes >= 4);
                guarded.watched.is_read_only = is_read_only;
                uses.push(used);
            }
        }
        if is_guarded {
            all.push(guarded);
        }
    }
    Ok((all, uses))
}

/// Whether another argument shares a part of the buffer's memory, as a sub-buffer or an image may. The
/// kernel would not see its own writes there, if one of the two were a copy.
fn has_overlap(buffer: &Mem, arguments: &[Argument<'_>]) -> Result<bool> {
    let extent = |mem: &Mem| -> Result<_> {
        let (whole, start) = mem.whole()?;
        Ok((whole.raw(), start, start.saturating_add(mem.buffer_len::<u8>().unwrap_or(usize::MAX))))
    };
    let (whole, start, end) = extent(buffer)?;
    for argument in arguments {
        match &argument.memory {
            Some(Memory::Buffer(other)) if other != buffer => {
                let (other_whole, other_start, other_end) = extent(other)?;
                if whole == other_whole && start < other_end && other_start < end {
                    return Ok(true);
                }
            }
            _ => {}
        }
    }
    Ok(false)
}
