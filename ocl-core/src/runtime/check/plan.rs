//! Which of a launch's memory gets guard zones, and how the launch uses its buffers.

use std::sync::Arc;

use super::guard::{GUARD_BYTES, Launch};
use super::history::{Access, Changed, Touch, Use};
use super::reports::Watched;
use super::shadow::Shadow;
use crate::api::kernel::{Argument, Memory};
use crate::error::Result;
use crate::handle::layer;
use crate::handle::{CommandQueue, Mem};
use crate::sys::{Level, MapToVec, Topic};
use crate::tables::MemFlags;

/// guard.cl counts in 32 bits.
const MAX_BYTES: u64 = 1 << 31;

/// Memory that gets zones, however many parameters it is given to.
pub(super) struct Guarded<'a> {
    pub memory: &'a Memory,
    pub indices: Vec<u32>,
    /// Only a buffer gets one.
    pub shadow: Option<Arc<Shadow>>,
    /// The byte that fills the zones.
    pub pattern: u32,
    pub needs_poison: bool,
    pub watched: Watched,
}

pub(super) fn plan<'a>(
    queue: &CommandQueue,
    launch: &Launch<'_>,
    arguments: &'a [Argument<'_>],
    is_in_order: bool,
) -> Result<(Vec<Guarded<'a>>, Vec<Use>)> {
    let limit = queue.place()?.context.facts()?.max_alloc_bytes.min(MAX_BYTES);
    let (mut all, mut uses) = (Vec::new(), Vec::new());
    for argument in arguments {
        let Some(memory) = &argument.memory else { continue };
        let Some(size_bytes) = memory.guardable_bytes() else { continue };
        let is_twin = |other: &&Argument<'_>| other.memory.as_ref().is_some_and(|it| it.is(memory));
        let mut twins = Vec::from_iter(arguments.iter().filter(is_twin));
        if twins[0].index != argument.index {
            continue;
        }
        let indices = twins.map_to_vec(|twin| twin.index);
        let is_writable = twins.iter().any(|twin| twin.is_writable());
        twins.retain(|twin| twin.is_writable() == is_writable);

        // As floats, these bytes are small numbers, which any arithmetic changes. Arguments differ in
        // them, so that a copy from one zone to another shows.
        let (buffer, pattern) = match memory {
            Memory::Pointer(it) => (None, 0x30 + it.guarded().map_or(0, |it| it.serial % 8)),
            Memory::Buffer(buffer) => (Some(buffer), 0x38 + all.len() as u32 % 8),
        };
        let flags = buffer.map(Mem::flags).transpose()?;
        let watched = Watched {
            name: match layer::operation() {
                Some(_) => "one of its buffers".into(),
                None => twins.map_to_vec(|twin| twin.name()).join(" or "),
            },
            size_bytes,
            element_bytes: twins[0].element_bytes(),
            is_read_only: flags.is_some_and(|flags| flags.contains(MemFlags::READ_ONLY)),
            changed: Changed::default(),
        };
        // A cast gets round `const`, but not round `constant`.
        let is_wanted = is_writable || watched.is_read_only && !twins[0].is_constant();
        let is_guarded = is_wanted
            && size_bytes as u64 + 2 * GUARD_BYTES as u64 <= limit
            && !buffer.map_or(Ok(false), |buffer| has_overlap(buffer, arguments))?;
        if is_wanted && !is_guarded {
            let (kernel, name) = (&launch.culprit.name, &watched.name);
            let why = "it is too large, or overlaps another argument";
            Topic::Check
                .log_once(Level::Warn, format_args!("{kernel}: {name} is not guarded: {why}"));
        }

        let mut needs_poison = false;
        if let Some(buffer) = buffer {
            let access = match (is_writable && !watched.is_read_only, is_guarded) {
                (false, _) => Access::Read,
                (true, true) => Access::MayWrite(watched.changed.clone()),
                (true, false) => Access::Unknown,
            };
            let (culprit, object) = (launch.culprit.clone(), watched.name.clone());
            let used = Use::new(buffer, Touch { culprit, object, access, bytes: 0..size_bytes })?;
            // Out of order, the poison could land on another command's part of the buffer. And a mere
            // byte of it could be what the kernel writes.
            needs_poison = used.may_be_first_write(launch.ticket, is_in_order && size_bytes >= 4);
            uses.push(used);
        }
        if is_guarded {
            all.push(Guarded { memory, indices, shadow: None, pattern, needs_poison, watched });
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
