//! Moves a slice through pinned lanes, a thread to each. A lane has two halves, so that the thread
//! copies one while the device works on the other.

use std::ffi::c_void;
use std::mem;
use std::ptr::{self, null};
use std::sync::{Mutex, PoisonError};

use super::workers::Workers;
use crate::api::flush;
use crate::driver::cl;
use crate::error::Result;
use crate::handle::{CommandQueue, Context, Event};
use crate::runtime::memory::pages::Pages;
use crate::sys::{self, cl_mem, lock};

/// Smaller chunks pay more for their commands, and two larger ones fall out of a core's cache.
const CHUNK_BYTES: usize = 1 << 20;
pub(super) const LANE_BYTES: usize = 2 * CHUNK_BYTES;
/// With more, the bus is the limit.
pub(super) const MAX_LANES: usize = 12;

/// Memory and threads, made as they are needed.
#[derive(Default)]
pub(super) struct Lanes {
    /// Dropped first, while the pages keep the context alive.
    workers: Workers,
    pages: [Option<Pages>; MAX_LANES],
}

/// The host's side of a transfer, or of a chunk.
pub(super) enum Host<'a> {
    Into(&'a mut [u8]),
    From(&'a [u8]),
}

impl<'a> Host<'a> {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Host::Into(bytes) => bytes,
            Host::From(bytes) => bytes,
        }
    }

    pub fn call(&self) -> &'static str {
        match self {
            Host::Into(_) => "clEnqueueReadBuffer",
            Host::From(_) => "clEnqueueWriteBuffer",
        }
    }

    fn chunks(self) -> Vec<Host<'a>> {
        match self {
            Host::Into(bytes) => bytes.chunks_mut(CHUNK_BYTES).map(Host::Into).collect(),
            Host::From(bytes) => bytes.chunks(CHUNK_BYTES).map(Host::From).collect(),
        }
    }
}

/// The device's side of a transfer: a buffer that the slice fits in from byte `start` on.
pub(super) struct Pipeline<'a> {
    pub context: &'a Context,
    pub queue: &'a CommandQueue,
    pub mem: cl_mem,
    pub start: usize,
}

// SAFETY: calls on buffers are thread-safe.
unsafe impl Sync for Pipeline<'_> {}

impl Pipeline<'_> {
    /// Moves the slice through `count` lanes, and returns the completed event of one of its chunks,
    /// or `None` if no lane could be pinned. No command is left running, even after an error.
    pub fn run(&self, host: Host<'_>, lanes: &mut Lanes, count: usize) -> Result<Option<Event>> {
        let chunks = Mutex::new(host.chunks().into_iter().enumerate());
        let (free, outcome) = (Mutex::new(lanes.pages.iter_mut()), Mutex::new(Ok(None)));
        lanes.workers.run(count - 1, &|| {
            let Some(lane) = lock(&free).next() else { return };
            if lane.is_none() && lock(&chunks).len() > 0 {
                *lane = Pages::new::<u8>(self.context, LANE_BYTES).ok();
            }
            let Some(lane) = lane else { return };
            let its = self.drive(lane, || lock(&chunks).next());
            if its.is_err() {
                lock(&chunks).by_ref().for_each(drop);
            }
            let mut outcome = lock(&outcome);
            if outcome.is_ok() && !matches!(its, Ok(None)) {
                *outcome = its;
            }
        });
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves chunks through one lane until there are no more.
    fn drive<'h>(
        &self,
        lane: &mut Pages,
        mut next: impl FnMut() -> Option<(usize, Host<'h>)>,
    ) -> Result<Option<Event>> {
        let half = |index| Half {
            start: lane.as_ptr::<u8>().wrapping_add(index * CHUNK_BYTES),
            running: Event::null(),
            destination: None,
        };
        let (mut older, mut newer) = (half(0), half(1));
        while let Some((index, chunk)) = next() {
            older.land()?;
            self.launch(&mut older, self.start + index * CHUNK_BYTES, chunk)?;
            mem::swap(&mut older, &mut newer);
        }
        older.land()?;
        newer.land()
    }

    /// Starts a chunk on a half that has landed. It calls the driver itself, since the queue is
    /// claimed.
    fn launch<'h>(&self, half: &mut Half<'h>, offset: usize, chunk: Host<'h>) -> Result<()> {
        let (queue, mem, size) = (self.queue.as_ptr(), self.mem, chunk.bytes().len());
        let (pinned, mut event) = (half.start.cast::<c_void>(), ptr::null_mut());
        // SAFETY: a chunk fits in the half, and lies within the buffer. Nothing else uses the half
        // until the command has ended. The event's reference is handed over.
        unsafe {
            match chunk {
                Host::From(source) => {
                    half.start.copy_from_nonoverlapping(source.as_ptr(), size);
                    cl!(clEnqueueWriteBuffer(
                        queue,
                        mem,
                        sys::CL_FALSE,
                        offset,
                        size,
                        pinned,
                        0,
                        null(),
                        &mut event
                    ))?;
                }
                Host::Into(destination) => {
                    cl!(clEnqueueReadBuffer(
                        queue,
                        mem,
                        sys::CL_FALSE,
                        offset,
                        size,
                        pinned,
                        0,
                        null(),
                        &mut event
                    ))?;
                    half.destination = Some(destination);
                }
            }
            half.running = Event::from_raw_create_ptr(event);
        }
        flush(self.queue)
    }
}

/// Half of a lane, and the chunk that is on its way through it.
struct Half<'h> {
    start: *mut u8,
    running: Event,
    /// Where a read's chunk goes.
    destination: Option<&'h mut [u8]>,
}

impl Half<'_> {
    /// Ends the chunk's journey, if there is one, and returns its event.
    fn land(&mut self) -> Result<Option<Event>> {
        if self.running.is_null() {
            return Ok(None);
        }
        let event = mem::take(&mut self.running);
        event.settle()?;
        if let Some(destination) = self.destination.take() {
            // SAFETY: the command has ended, and wrote this many bytes.
            unsafe {
                self.start.copy_to_nonoverlapping(destination.as_mut_ptr(), destination.len())
            };
        }
        Ok(Some(event))
    }
}

impl Drop for Half<'_> {
    fn drop(&mut self) {
        if self.running.is_valid() {
            let _ = self.running.settle();
        }
    }
}
