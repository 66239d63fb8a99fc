//! Moves a slice through pinned lanes, a thread to each. A lane has two halves, so that the thread
//! copies one while the device works on the other.

use std::ffi::c_void;
use std::mem;
use std::ptr::{self, null};
use std::sync::{Mutex, RwLock};

use super::copy::past_the_cache;
use super::workers::Workers;
use crate::driver::cl;
use crate::error::Result;
use crate::handle::{CommandQueue, Context, Event};
use crate::runtime::memory::pages::Pages;
use crate::sys::{CL_FALSE, cl_mem, lock};

/// Smaller chunks pay more for their commands, and two larger ones fall out of a core's cache.
const CHUNK_BYTES: usize = 1 << 20;
pub(super) const LANE_BYTES: usize = 2 * CHUNK_BYTES;
/// With more, the bus is the limit.
pub(super) const MAX_LANES: usize = 12;
/// A shorter write finds its lanes out of the cache, and bringing them in would take a third of its time.
const WARM_BYTES: usize = 64 << 20;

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

    /// The first chunk, and the rest if there is any.
    fn split(self) -> (Host<'a>, Option<Host<'a>>) {
        match self {
            _ if self.bytes().len() <= CHUNK_BYTES => (self, None),
            Host::Into(bytes) => {
                let (chunk, rest) = bytes.split_at_mut(CHUNK_BYTES);
                (Host::Into(chunk), Some(Host::Into(rest)))
            }
            Host::From(bytes) => {
                (Host::From(&bytes[..CHUNK_BYTES]), Some(Host::From(&bytes[CHUNK_BYTES..])))
            }
        }
    }
}

/// One transfer. Its queue is claimed, so it calls the driver itself.
pub(super) struct Pipeline<'a> {
    context: &'a Context,
    queue: &'a CommandQueue,
    mem: cl_mem,
    is_short: bool,
    /// The part of the slice that no lane has taken, and its offset in the buffer.
    rest: Mutex<Option<(usize, Host<'a>)>>,
    /// Shared by the lanes that have taken a chunk and not yet enqueued it.
    launching: RwLock<()>,
    /// The command that moves the rest directly, after [`make_way`](Self::make_way).
    direct: Mutex<Event>,
    /// The first error, or else the event of a chunk that has completed.
    outcome: Mutex<Result<Option<Event>>>,
}

// SAFETY: calls on buffers are thread-safe.
unsafe impl Sync for Pipeline<'_> {}

impl<'a> Pipeline<'a> {
    /// The slice must fit in the buffer from byte `start` on.
    pub fn new(
        context: &'a Context,
        queue: &'a CommandQueue,
        mem: cl_mem,
        start: usize,
        host: Host<'a>,
    ) -> Self {
        Pipeline {
            context,
            queue,
            mem,
            is_short: host.bytes().len() < WARM_BYTES,
            rest: Mutex::new(Some((start, host))),
            launching: RwLock::new(()),
            direct: Mutex::default(),
            outcome: Mutex::new(Ok(None)),
        }
    }

    /// Moves the slice through `count` lanes, unless none can be pinned.
    pub fn run(&self, lanes: &mut Lanes, count: usize) {
        let free = Mutex::new(lanes.pages.iter_mut());
        lanes.workers.run(count - 1, &|| {
            let Some(lane) = lock(&free).next() else { return };
            if lane.is_none() && lock(&self.rest).is_some() {
                *lane = Pages::new::<u8>(self.context, LANE_BYTES).ok();
            }
            if let Some(lane) = lane {
                self.record(self.drive(lane));
            }
        });
        // After an error, a chunk's own event may not have told whether it still runs.
        if lock(&self.outcome).is_err() && self.queue.finish().is_err() {
            mem::forget(mem::take(&mut lanes.pages));
        }
    }

    /// Gets the whole transfer into the queue without waiting for the device, so that another
    /// thread's command can follow it.
    pub fn make_way(&self) {
        let _no_chunk_on_its_way = self.launching.write();
        let Some((offset, rest)) = lock(&self.rest).take() else { return };
        let (size, is_read) = (rest.bytes().len(), matches!(rest, Host::Into(_)));
        let start = match rest {
            Host::Into(bytes) => bytes.as_mut_ptr(),
            Host::From(bytes) => bytes.as_ptr().cast_mut(),
        };
        // SAFETY: the pipeline borrows the slice, and waits for the command before it goes.
        let enqueued = unsafe { self.enqueue(is_read, offset, size, start) };
        self.record(enqueued.map(|event| *lock(&self.direct) = event).map(|()| None));
    }

    /// The completed event of one of the transfer's commands, or `None` if nothing was moved.
    pub fn end(self) -> Result<Option<Event>> {
        self.record(self.land_direct());
        mem::replace(&mut lock(&self.outcome), Ok(None))
    }

    fn land_direct(&self) -> Result<Option<Event>> {
        let event = mem::take(&mut *lock(&self.direct));
        if event.is_null() {
            return Ok(None);
        }
        event.settle().inspect_err(|_| drop(self.queue.finish()))?;
        Ok(Some(event))
    }

    fn record(&self, part: Result<Option<Event>>) {
        if part.is_err() {
            *lock(&self.rest) = None;
        }
        let mut outcome = lock(&self.outcome);
        if outcome.is_ok() && !matches!(part, Ok(None)) {
            *outcome = part;
        }
    }

    /// Moves chunks through one lane until there are no more.
    fn drive(&self, lane: &mut Pages) -> Result<Option<Event>> {
        let half = |index| Half {
            start: lane.as_ptr::<u8>().wrapping_add(index * CHUNK_BYTES),
            running: Event::null(),
            destination: None,
        };
        let (mut older, mut newer) = (half(0), half(1));
        while self.launch(&mut older)? {
            self.queue.flush()?;
            mem::swap(&mut older, &mut newer);
            older.land()?;
        }
        newer.land()
    }

    /// Starts the next chunk, if there is one, on a half that has landed.
    fn launch(&self, half: &mut Half<'a>) -> Result<bool> {
        let _on_its_way = self.launching.read();
        let (offset, chunk) = {
            let mut rest = lock(&self.rest);
            let Some((offset, host)) = rest.take() else { return Ok(false) };
            let (chunk, later) = host.split();
            *rest = later.map(|later| (offset + CHUNK_BYTES, later));
            (offset, chunk)
        };
        let size = chunk.bytes().len();
        // SAFETY: a chunk fits in the half, which nothing else uses until the command has ended.
        unsafe {
            match chunk {
                Host::From(source) if self.is_short => past_the_cache(source, half.start),
                Host::From(source) => half.start.copy_from_nonoverlapping(source.as_ptr(), size),
                Host::Into(destination) => half.destination = Some(destination),
            }
            half.running = self.enqueue(half.destination.is_some(), offset, size, half.start)?;
        }
        Ok(true)
    }

    /// # Safety
    /// The range lies within the buffer, and `host` has `size` bytes until the command has ended.
    unsafe fn enqueue(
        &self,
        is_read: bool,
        offset: usize,
        size: usize,
        host: *mut u8,
    ) -> Result<Event> {
        let (queue, mem, host, mut event) =
            (self.queue.as_ptr(), self.mem, host.cast::<c_void>(), ptr::null_mut());
        // SAFETY: the caller's contract. The event's reference is handed over.
        unsafe {
            match is_read {
                true => cl!(clEnqueueReadBuffer(
                    queue,
                    mem,
                    CL_FALSE,
                    offset,
                    size,
                    host,
                    0,
                    null(),
                    &mut event
                )),
                false => cl!(clEnqueueWriteBuffer(
                    queue,
                    mem,
                    CL_FALSE,
                    offset,
                    size,
                    host,
                    0,
                    null(),
                    &mut event
                )),
            }?;
            Ok(Event::from_raw_create_ptr(event))
        }
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        let _ = self.land_direct();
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
