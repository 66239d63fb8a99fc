//! Decides which blocking transfers go through pinned chunks, and gives them their place in a queue.

mod copy;
mod pipeline;
mod workers;

use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, TryLockError};
use std::time::Instant;
use std::{env, slice, thread};

use self::pipeline::{Host, LANE_BYTES, Lanes, MAX_LANES, Pipeline};
use super::is_discrete;
use crate::api::Command;
use crate::error::{Error, Result};
use crate::handle::layer::{self, Enqueuing, Span, Work};
use crate::handle::{
    ClContextPtr, CommandQueue, Event, Mem, Mode, Stay, Terms, context_of, mapped_ranges,
};
use crate::prm::OclPrm;
use crate::sys::lock;
use crate::tables::CommandQueueProperties;

/// With fewer threads, the driver's own copy is as fast.
const MIN_LANES: usize = 4;
/// Less wouldn't fill the lanes.
const MIN_BYTES: usize = MIN_LANES * LANE_BYTES;
const _: () = assert!(MIN_BYTES >= mapped_ranges::MIN_BYTES);
/// Pinning a byte takes about as long as staging saves on this many.
const REPAYMENT: u64 = 8;

/// When a context's large blocking reads and writes are staged: split into chunks that
/// several threads copy through pinned memory.
///
/// The variable `OCL_STAGING` sets the default: `auto`, `never` or `always`.
///
/// In any mode, a transfer is staged only if all of these hold:
/// - It is a blocking read or write of an `ocl::Buffer`, with no `rect`, and the slice isn't pinned or mapped.
/// - The queue is in order, because a staged transfer first waits for all of its earlier commands.
/// - No event is asked for on a profiling queue, because no chunk's event has the times of the whole.
/// - No other transfer of the context is being staged, and no other thread enqueues while this one waits its turn.
///
/// Up to twelve threads pass chunks of 1 MiB. The context pins 2 MiB for every 16 MiB moved, up to 24 MiB, and frees
/// that and the threads when it ends. If memory can't be pinned, the driver does the transfer as usual.
///
/// A staged transfer is many commands, but behaves as one. Another thread that uses the queue or the buffer
/// meanwhile waits, so that it doesn't see half of the data. After five seconds, the rest of the transfer is enqueued
/// as one plain command instead. The transfer's event is that of one chunk, and is complete.
///
/// A new buffer gets the copy of its slice through such a write too, if it has a queue and no flags but those for
/// reading and writing. Its `flags()` then lack `COPY_HOST_PTR`.
///
/// ```
/// use ocl_core::{self as core, memory};
///
/// let context = core::create_context(None, &[core::default_device()?], None, None)?;
/// memory::set_staging(&context, memory::Staging::Never)?;
/// assert_eq!(memory::staged_bytes(&context)?, 0);
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Staging {
    /// Where it wins: from 8 MiB up, on a discrete device, with six cores or more, once such
    /// transfers add up to 64 MiB.
    #[default]
    Auto,
    /// Nowhere.
    Never,
    /// From 8 MiB up, on any device, from the first transfer on.
    Always,
}

impl Staging {
    fn from_env() -> Result<Staging> {
        const NAME: &str = "OCL_STAGING";
        match env::var_os(NAME).unwrap_or_default().to_string_lossy().trim().to_lowercase().as_str()
        {
            "" | "auto" => Ok(Staging::Auto),
            "never" => Ok(Staging::Never),
            "always" => Ok(Staging::Always),
            other => {
                Err(Error::invalid(NAME, format_args!("`{other}` is not auto, never or always")))
            }
        }
    }
}

/// A context's part in staging.
#[derive(Default)]
struct Stager {
    mode: Mutex<Option<Staging>>,
    /// One transfer has them at a time.
    lanes: Mutex<Lanes>,
    /// The bytes of all transfers that suited staging, and of those that got it.
    offered: AtomicU64,
    staged: AtomicU64,
}

impl Stager {
    /// The mode, unless it rules the queue's device out.
    fn mode_for(&self, queue: &CommandQueue) -> Result<Option<Staging>> {
        let chosen = *lock(&self.mode);
        let mode = chosen.map_or_else(Staging::from_env, Ok)?;
        let allowed = match mode {
            Staging::Auto => threads() >= MIN_LANES && is_discrete(queue.place()?.device)?,
            Staging::Never => false,
            Staging::Always => true,
        };
        Ok(allowed.then_some(mode))
    }

    /// How many lanes a transfer should use, if any.
    fn lanes_for(&self, mode: Staging, size_bytes: usize) -> Option<usize> {
        let useful = (size_bytes / LANE_BYTES).min(threads().clamp(MIN_LANES, MAX_LANES));
        if mode == Staging::Always {
            return Some(useful);
        }
        let offered = self.offered.fetch_add(size_bytes as u64, Relaxed) + size_bytes as u64;
        let earned = offered / (REPAYMENT * LANE_BYTES as u64);
        Some(earned.min(useful as u64) as usize).filter(|&count| count >= MIN_LANES)
    }
}

/// How many threads a transfer may keep busy. Some cores are left to the driver and the program.
fn threads() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)) * 3 / 4
}

/// Chooses when the transfers of a context, or of a queue's context, are staged.
/// [`Staging::Never`] also frees the pinned memory and ends the threads.
pub fn set_staging<C: ClContextPtr>(context: C, staging: Staging) -> Result<()> {
    let stager = context_of(context)?.local::<Stager>();
    *lock(&stager.mode) = Some(staging);
    if staging == Staging::Never {
        *lock(&stager.lanes) = Lanes::default();
    }
    Ok(())
}

/// How many bytes the context has moved in staged transfers.
pub fn staged_bytes<C: ClContextPtr>(context: C) -> Result<u64> {
    Ok(context_of(context)?.local::<Stager>().staged.load(Relaxed))
}

/// Whether the slice is long enough to be staged.
#[inline]
pub fn is_large<T>(data: &[T]) -> bool {
    size_of_val(data) >= MIN_BYTES
}

/// Whether the queue's device gets staged transfers, now or later.
pub fn may_stage(queue: &CommandQueue) -> Result<bool> {
    Ok(queue.place()?.context.local::<Stager>().mode_for(queue)?.is_some())
}

/// Does a blocking read in stages, or returns `false` with nothing read.
pub fn stage_read<T: OclPrm>(
    queue: &CommandQueue,
    buffer: &Mem,
    offset: usize,
    data: &mut [T],
    wait_list: Option<Terms<'_>>,
    new_event: Option<&mut Event>,
) -> Result<bool> {
    // SAFETY: an `OclPrm` has no padding, and any bytes make a valid one.
    let bytes = unsafe { slice::from_raw_parts_mut(data.as_mut_ptr().cast(), size_of_val(data)) };
    stage::<T>(queue, buffer, offset, Host::Into(bytes), wait_list, new_event)
}

/// Does a blocking write in stages, or returns `false` with nothing written.
pub fn stage_write<T: OclPrm>(
    queue: &CommandQueue,
    buffer: &Mem,
    offset: usize,
    data: &[T],
    wait_list: Option<Terms<'_>>,
    new_event: Option<&mut Event>,
) -> Result<bool> {
    // SAFETY: an `OclPrm` has no padding.
    let bytes = unsafe { slice::from_raw_parts(data.as_ptr().cast(), size_of_val(data)) };
    stage::<T>(queue, buffer, offset, Host::From(bytes), wait_list, new_event)
}

fn stage<T>(
    queue: &CommandQueue,
    buffer: &Mem,
    offset: usize,
    host: Host<'_>,
    wait_list: Option<Terms<'_>>,
    new_event: Option<&mut Event>,
) -> Result<bool> {
    let (context, size_bytes) = (&queue.place()?.context, host.bytes().len());
    let stager = context.local::<Stager>();
    let Some(mode) = stager.mode_for(queue)? else { return Ok(false) };
    if size_bytes < MIN_BYTES
        || mapped_ranges::contains(host.bytes().as_ptr().addr())
        || needs_one_command(queue, new_event.is_some())?
    {
        return Ok(false);
    }
    let (call, is_read) = (host.call(), matches!(host, Host::Into(_)));
    let (mem, start, _) = Command::new(call, queue, None::<()>, None::<()>).range::<T>(
        buffer,
        offset,
        size_bytes / size_of::<T>(),
    )?;
    let Some(count) = stager.lanes_for(mode, size_bytes) else { return Ok(false) };

    if !is_read {
        // Layers hear of it only afterwards, by when another thread may have used the buffer.
        buffer.assume_contents();
    }

    // This marker stands for the transfer in the buffer's record. If it fails, the plain call says why.
    let mode = if is_read { Mode::Read } else { Mode::Overwrite };
    let (access, timeline) = ([buffer.access(start..start + size_bytes, mode)], queue.timeline());
    let asked = Instant::now();
    let turn = Command::new(call, queue, wait_list, None::<()>).blocking(true).using(&access);
    if timeline.turnstile.is_in_use() || turn.marker().is_err() {
        return Ok(false);
    }
    let last = timeline.last();
    let Some(stay) = Stay::begin(timeline, &access[0]).filter(|_| timeline.has_passed(last)) else {
        return Ok(false);
    };
    let pipeline = Pipeline::new(context, queue, mem, start, host);
    let run = || match stager.lanes.try_lock() {
        Ok(mut lanes) => pipeline.run(&mut lanes, count),
        Err(TryLockError::Poisoned(lanes)) => pipeline.run(&mut lanes.into_inner(), count),
        Err(TryLockError::WouldBlock) => {}
    };
    let mut times = [asked; 2];
    // Another thread's command between the chunks would see half a transfer.
    timeline.turnstile.alone_after(last, &|| pipeline.make_way(), || {
        times[1] = Instant::now();
        run();
    });
    let Some(event) = pipeline.end()? else { return Ok(false) };
    drop(stay);
    stager.staged.fetch_add(size_bytes as u64, Relaxed);
    let span = Some(Span::of::<T>(buffer, start, size_bytes));
    let (from, to) = if is_read { (span, None) } else { (None, span) };
    let (work, caller) =
        (Work::Transfer { from, to, bytes: size_bytes }, layer::caller(Location::caller()));
    let is_ordered = wait_list.is_some_and(|terms| terms.is_ordered);
    for layer in layer::all().iter().rev() {
        layer.staged(
            &Enqueuing { call, queue, blocks: true, is_ordered, work: work.clone(), caller },
            &event,
            times,
        )?;
    }
    if let Some(place) = new_event {
        *place = event;
    }
    Ok(true)
}

/// Out of order, a transfer must not wait for the queue to drain. And no chunk's event has the times
/// of the whole.
fn needs_one_command(queue: &CommandQueue, wants_event: bool) -> Result<bool> {
    let properties = queue.properties()?;
    Ok(properties.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)
        || wants_event && properties.contains(CommandQueueProperties::PROFILING_ENABLE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_are_pinned_as_transfers_repay_them() {
        let stager = Stager::default();
        let lanes = |mib: usize| stager.lanes_for(Staging::Auto, mib << 20);
        assert_eq!([8, 16, 32, 8].map(lanes), [None, None, None, Some(MIN_LANES)]);
        assert_eq!(lanes(1024), Some(threads().clamp(MIN_LANES, MAX_LANES)));
    }
}
