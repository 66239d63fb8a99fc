//! Keeps each command until it has ended, and then gives it to the profiler.
//!
//! A driver may hold its own locks while it calls back into the program, which may then enqueue. So
//! nothing here calls the driver while the recorder is locked.

use std::collections::VecDeque;
use std::mem::{self, ManuallyDrop};
use std::sync::{Arc, Weak};

use super::chrome::Span;
use super::clock::Times;
use super::output::Output;
use super::profiler::{Label, Place};
use crate::driver::DeviceId;
use crate::handle::waiters::Watched;
use crate::handle::{CommandQueue, Event, Timeline};
use crate::sys::Map;

/// With this many unfinished commands in a queue, the host waits for the device to catch up.
pub(super) const BACKLOG: usize = 4096;

pub(super) struct Recorder {
    pub output: Output,
    /// By [`key`].
    pub tracks: Map<Track>,
}

/// A queue's part of the trace.
pub(super) struct Track {
    /// It keeps the key from being used again.
    queue: Weak<Timeline>,
    place: Place,
    /// The oldest comes first.
    pub pending: VecDeque<Pending>,
    /// [`BACKLOG`], or more if the device has stalled.
    pub limit: usize,
}

/// A command that has been enqueued.
pub(super) struct Pending {
    /// Empty if the driver refused to share it.
    pub event: Watched,
    pub label: Label,
}

pub(super) enum Fate {
    Ran(Times),
    /// It has no times, for this reason.
    Untimed(&'static str),
}

/// Tells a queue from all others, even from a later one at the same address.
pub(super) fn key(queue: &CommandQueue) -> usize {
    Arc::as_ptr(queue.timeline()).addr()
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
            _ => Some(match Times::of(&self.event.0) {
                Ok(Some(times)) => Fate::Ran(times),
                _ => Fate::Untimed("not timed"),
            }),
        }
    }
}

impl Recorder {
    pub fn new(output: Output) -> Recorder {
        Recorder { output, tracks: Map::new() }
    }

    /// Adds a track for the queue, unless it has one, and says whether its device is new.
    pub fn add_queue(&mut self, queue: &CommandQueue, device: DeviceId, name: &str) -> bool {
        let profiler = &mut self.output.profiler;
        let known = profiler.device_count();
        self.tracks.get_or_insert_with(key(queue), || Track {
            queue: Arc::downgrade(queue.timeline()),
            place: profiler.add_queue(device, name),
            pending: VecDeque::new(),
            limit: BACKLOG,
        });
        profiler.device_count() > known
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

    pub fn record(&mut self, key: usize, command: &mut Label, fate: Fate) {
        let Some(Track { place, .. }) = self.tracks.get_mut(key) else { return };
        let profiler = &mut self.output.profiler;
        let times = match fate {
            Fate::Ran(times) => {
                profiler.align(place, command, times);
                Some(times)
            }
            Fate::Untimed(why) => {
                command.name = format!("{} ({why})", command.name);
                None
            }
        };
        let start_ns = profiler.start_ns(place, command, times);
        profiler.add_command(place, command, times, start_ns);
        self.output.save_a_full_batch();
    }

    pub fn record_span(&mut self, key: usize, span: &Span<'_>) {
        if let Some(track) = self.tracks.get_mut(key) {
            self.output.profiler.add(&mut track.place, span);
        }
    }

    /// Ends the trace, with no call of the driver.
    pub fn close(&mut self) {
        for &key in &self.busy_tracks() {
            while let Some(mut command) = self.take_oldest(key) {
                self.record(key, &mut command.label, Fate::Untimed("unfinished"));
                mem::forget(command);
            }
        }
        self.output.close();
    }

    pub fn take_oldest(&mut self, key: usize) -> Option<Pending> {
        self.tracks.get_mut(key)?.pending.pop_front()
    }
}
