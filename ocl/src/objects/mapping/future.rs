//! A mapping that is on its way.

use std::pin::Pin;
use std::task::{self, Poll, ready};

use ocl_core::{self as core, ClNullEventPtr, Mem};

use crate::error::{Error, Result};
use crate::internal::Verdict;
use crate::objects::command::{At, Placement};
use crate::objects::{Event, EventList, MemMap, Queue};
use ocl_core::OclPrm;

/// A running map command, which resolves to its [`MemMap`].
///
/// Dropping it doesn't block: the memory is unmapped once it has been mapped.
///
/// ```
/// # futures::executor::block_on(async {
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3])?;
/// // SAFETY: nothing writes the buffer meanwhile.
/// let mapped = unsafe { buffer.map().read().enq_async()? }.await?;
/// assert_eq!(mapped[..], [1, 2, 3]);
/// # Ok::<(), ocl::Error>(()) }).unwrap();
/// ```
#[derive(Debug)]
pub struct FutureMemMap<T: OclPrm> {
    event: Event,
    /// `None` once handed out.
    map: Option<MemMap<T>>,
    /// An error of a method that has no way to return it.
    failure: Option<Error>,
    verdict: Verdict,
}

impl<T: OclPrm> FutureMemMap<T> {
    /// Wraps a core mapping that `map_event` completes.
    ///
    /// # Safety
    /// As for [`MemMap::new`], once the event has completed.
    pub unsafe fn new(
        core: core::MemMap<T>,
        len: usize,
        map_event: Event,
        buffer: Mem,
        queue: Queue,
    ) -> FutureMemMap<T> {
        // SAFETY: the caller's contract; it is handed out only after the event.
        let map = unsafe { MemMap::new(core, len, None, None, buffer, queue) };
        FutureMemMap {
            event: map_event,
            map: Some(map),
            failure: None,
            verdict: Verdict::default(),
        }
    }

    #[track_caller]
    pub(crate) fn start(
        order: Placement<'_>,
        map: impl FnOnce(At<'_>) -> Result<MemMap<T>>,
    ) -> Result<Self> {
        let (map, event, verdict) = order.submit_transfer(map)?;
        let future = FutureMemMap { event, map: Some(map), failure: None, verdict };
        order.started(&future.event)?;
        Ok(future)
    }

    /// The map command's event.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Makes the unmapping wait on these events.
    pub fn set_unmap_wait_events<El: Into<EventList>>(&mut self, wait_events: El) {
        if let Some(map) = &mut self.map {
            map.unmap_wait_events = Some(wait_events.into());
        }
    }

    /// Makes the unmapping wait on these events.
    pub fn ewait_unmap<L: Into<EventList>>(mut self, wait_events: L) -> FutureMemMap<T> {
        self.set_unmap_wait_events(wait_events);
        self
    }

    /// An event that completes when the memory has been unmapped again, for commands that are
    /// enqueued before then.
    ///
    /// # Errors
    /// If the future has already resolved, and as for [`Event::user`].
    pub fn create_unmap_event(&mut self) -> Result<&mut Event> {
        let map = self.map.as_mut().ok_or_else(resolved)?;
        let event = map.unmap_event.take().map_or_else(|| Event::user(&map.queue), Ok)?;
        Ok(map.unmap_event.insert(event))
    }

    /// Puts the [unmap event](Self::create_unmap_event) in `enew`.
    pub fn enew_unmap<En: ClNullEventPtr>(mut self, mut enew: En) -> FutureMemMap<T> {
        match self.create_unmap_event().and_then(|event| Ok(event.try_clone()?)) {
            Ok(event) => event.store_in(&mut enew),
            Err(error) => self.failure = Some(error),
        }
        self
    }

    /// Sets the queue to unmap on.
    pub fn set_unmap_queue(&mut self, queue: Queue) {
        if let Some(map) = &mut self.map {
            map.queue = queue;
        }
    }

    /// Sets the queue to unmap on.
    pub fn with_unmap_queue(mut self, queue: Queue) -> FutureMemMap<T> {
        self.set_unmap_queue(queue);
        self
    }

    /// The [unmap event](Self::create_unmap_event), if one was asked for.
    pub fn unmap_event(&self) -> Option<&Event> {
        self.map.as_ref()?.unmap_event()
    }

    /// Blocks until the memory is mapped.
    ///
    /// # Errors
    /// If the map command failed, the future has already resolved, or
    /// [`enew_unmap`](Self::enew_unmap) couldn't create its event.
    pub fn wait(mut self) -> Result<MemMap<T>> {
        self.event.wait()?;
        self.hand_out()
    }

    fn hand_out(&mut self) -> Result<MemMap<T>> {
        std::mem::take(&mut self.verdict).check()?;
        self.failure.take().map_or_else(|| self.map.take().ok_or_else(resolved), Err)
    }
}

fn resolved() -> Error {
    Error::invalid("FutureMemMap", "it has already resolved")
}

// Nothing in it is pinned.
impl<T: OclPrm> Unpin for FutureMemMap<T> {}

impl<T: OclPrm> Future for FutureMemMap<T> {
    type Output = Result<MemMap<T>>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Self::Output> {
        ready!(Pin::new(&mut self.event).poll(cx))?;
        Poll::Ready(self.hand_out())
    }
}

impl<T: OclPrm> Drop for FutureMemMap<T> {
    fn drop(&mut self) {
        let Some(map) = &mut self.map else { return };
        // The unmapping may be on another queue, or on one that is out of order.
        if matches!(crate::internal::peek(&self.event), Ok(false)) {
            map.unmap_wait_events.get_or_insert_default().push(std::mem::take(&mut self.event));
        }
    }
}
