//! Keeps each command until it has ended, and then puts it on the host's clock.
//!
//! A driver may hold its own locks while it calls back into the program, which may then enqueue. So
//! nothing here calls the driver while the recorder is locked.

use std::collections::VecDeque;
use std::mem::{self, ManuallyDrop};
use std::sync::{Arc, Weak};
use std::time::Instant;

use super::chrome::{Group, Lanes, Notes, Span};
use super::output::Output;
use crate::driver::{DeviceId, ask};
use crate::error::Result;
use crate::handle::waiters::Watched;
use crate::handle::{Activity, CommandQueue, Event};
use crate::sys::Map;

/// With this many unfinished commands in a queue, the host waits for the device to catch up.
pub(super) const BACKLOG: usize = 4096;

pub(super) struct Recorder {
    pub output: Output,
    origin: Instant,
    clocks: Vec<Clock>,
    /// By [`key`].
    pub tracks: Map<Track>,
    /// How many there have been.
    queues: usize,
}

/// A device's clock.
struct Clock {
    device: DeviceId,
    group: Group,
    /// How far it is ahead of the timeline, as far as the commands so far tell.
    ahead_ns: i128,
}

/// A queue's part of the trace.
pub(super) struct Track {
    /// It keeps the key from being used again.
    queue: Weak<Activity>,
    clock: usize,
    lanes: Lanes,
    /// The oldest comes first.
    pub pending: VecDeque<Pending>,
    /// [`BACKLOG`], or more if the device has stalled.
    pub limit: usize,
}

/// A command that has been enqueued.
pub(super) struct Pending {
    /// Empty if the driver refused to share it.
    pub event: Watched,
    pub name: String,
    pub bytes: Option<u64>,
    pub notes: Notes,
    /// Just before the call.
    pub enqueued: Instant,
}

pub(super) enum Fate {
    /// By the device's clock.
    Ran { queued_ns: u64, start_ns: u64, end_ns: u64 },
    /// It has no times, for this reason.
    Untimed(&'static str),
}

/// Tells a queue from all others, even from a later one at the same address.
pub(super) fn key(queue: &CommandQueue) -> usize {
    Arc::as_ptr(queue.activity()).addr()
}

impl Pending {
    pub fn watch(event: &Event) -> Watched {
        Watched(ManuallyDrop::new(event.try_clone().unwrap_or_default()))
    }

    /// Asks the driver. `None` if the command hasn't ended.
    pub fn fate(&self) -> Option<Fate> {
        match self.event.0.status_code() {
            Ok(1..) => None,
            Ok(..=-1) => Some(Fate::Untimed("failed")),
            _ => Some(self.times().unwrap_or(Fate::Untimed("not timed"))),
        }
    }

    fn times(&self) -> Result<Fate> {
        let event = self.event.0.checked_ptr()?;
        Ok(Fate::Ran {
            queued_ns: ask!(clGetEventProfilingInfo(event), CL_PROFILING_COMMAND_QUEUED).value()?,
            start_ns: ask!(clGetEventProfilingInfo(event), CL_PROFILING_COMMAND_START).value()?,
            end_ns: ask!(clGetEventProfilingInfo(event), CL_PROFILING_COMMAND_END).value()?,
        })
    }
}

impl Recorder {
    pub fn new(output: Output, origin: Instant) -> Recorder {
        Recorder { output, origin, clocks: Vec::new(), tracks: Map::new(), queues: 0 }
    }

    /// Adds a track for the queue, unless it has one, and says whether its device is new.
    pub fn add_queue(&mut self, queue: &CommandQueue, device: DeviceId, name: &str) -> bool {
        let (known, mut clock) = (self.clocks.len(), 0);
        while clock < known && self.clocks[clock].device != device {
            clock += 1;
        }
        if clock == known {
            let group = self.output.device(name);
            self.clocks.push(Clock { device, group, ahead_ns: i128::MAX });
        }
        self.tracks.get_or_insert_with(key(queue), || {
            self.queues += 1;
            Track {
                queue: Arc::downgrade(queue.activity()),
                clock,
                lanes: Lanes::new(self.clocks[clock].group, self.queues - 1),
                pending: VecDeque::new(),
                limit: BACKLOG,
            }
        });
        clock == known
    }

    /// The keys of the tracks that have pending commands. It forgets the others, if their queue is gone.
    pub fn busy_tracks(&mut self) -> Vec<usize> {
        let mut busy = Vec::new();
        // From the back, since the last entry takes the place of one that is removed.
        let mut index = self.tracks.entries().len();
        while index > 0 {
            index -= 1;
            let (key, ref track) = self.tracks.entries()[index];
            if !track.pending.is_empty() {
                busy.push(key);
            } else if track.queue.strong_count() == 0 {
                self.tracks.remove(key);
            }
        }
        busy
    }

    pub fn record(&mut self, key: usize, command: &Pending, fate: Fate) {
        let (enqueued_ns, now_ns) = (self.ns(command.enqueued), self.ns(Instant::now()));
        let Some(track) = self.tracks.get_mut(key) else { return };
        let (mut name, bytes, notes) = (&command.name, command.bytes, &command.notes);
        let marked;
        let (start_ns, duration_ns) = match fate {
            Fate::Ran { queued_ns, start_ns, end_ns } => {
                // A command is queued after its call began, and has ended by now. The clock is moved
                // only as far as those two facts demand, so that commands keep their distances.
                let most = i128::from(queued_ns) - i128::from(enqueued_ns);
                let least = i128::from(end_ns) - i128::from(now_ns);
                let ahead_ns = &mut self.clocks[track.clock].ahead_ns;
                *ahead_ns = (*ahead_ns).max(least).min(most);
                let on_timeline = i128::from(start_ns.max(queued_ns)) - *ahead_ns;
                (on_timeline as u64, end_ns.saturating_sub(start_ns))
            }
            Fate::Untimed(why) => {
                marked = format!("{name} ({why})");
                name = &marked;
                (enqueued_ns, 0)
            }
        };
        let span = Span { name, category: "command", start_ns, duration_ns, bytes, notes };
        self.output.on_queue(&mut track.lanes, &span);
    }

    /// A span from `began` until now, by the host's clock.
    pub fn since<'a>(
        &self,
        began: Instant,
        category: &'static str,
        name: &'a str,
        notes: &'a Notes,
    ) -> Span<'a> {
        let (start_ns, duration_ns) = (self.ns(began), began.elapsed().as_nanos() as u64);
        Span { name, category, start_ns, duration_ns, bytes: None, notes }
    }

    pub fn record_span(&mut self, key: usize, span: &Span<'_>) {
        if let Some(track) = self.tracks.get_mut(key) {
            self.output.on_queue(&mut track.lanes, span);
        }
    }

    /// Ends the trace, with no call of the driver.
    pub fn close(&mut self) {
        for &key in &self.busy_tracks() {
            while let Some(command) = self.take_oldest(key) {
                self.record(key, &command, Fate::Untimed("unfinished"));
                mem::forget(command);
            }
        }
        self.output.close();
    }

    pub fn take_oldest(&mut self, key: usize) -> Option<Pending> {
        self.tracks.get_mut(key)?.pending.pop_front()
    }

    fn ns(&self, time: Instant) -> u64 {
        time.saturating_duration_since(self.origin).as_nanos() as u64
    }
}
