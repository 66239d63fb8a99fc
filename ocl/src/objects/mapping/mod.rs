//! Device memory that is mapped into the host's address space.

mod future;

use std::ops::{Deref, DerefMut};

pub use future::FutureMemMap;
use ocl_core::{self as core, AsMem, ClNullEventPtr, ClWaitListPtr, Mem};

use crate::error::Result;
use crate::error::ensure;
use crate::objects::command::{At, Placement, ordered};
use crate::objects::{Event, EventList, Queue};
use ocl_core::OclPrm;

/// A range of a buffer or image that is mapped, so that the host can use it as a slice.
///
/// The device gets the range back, with the host's changes, when it is unmapped. Dropping this
/// enqueues the unmapping, without waiting for it. After [`unmap`](Self::unmap), the slice is
/// empty.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3])?;
/// // SAFETY: nothing else uses the buffer meanwhile.
/// let mut mapped = unsafe { buffer.map().enq()? };
/// mapped.reverse();
/// drop(mapped);
/// assert_eq!(buffer.to_vec()?, [3, 2, 1]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
pub struct MemMap<T: OclPrm> {
    core: core::MemMap<T>,
    len: usize,
    mem: Mem,
    queue: Queue,
    unmap_wait_events: Option<EventList>,
    /// A user event to complete when the unmapping ends.
    unmap_event: Option<Event>,
    unmapped: bool,
    pub(crate) pitches_bytes: [usize; 2],
}

impl<T: OclPrm> MemMap<T> {
    /// Wraps a core mapping. `unmap_event` is a user event to complete when it has been unmapped.
    ///
    /// # Safety
    /// `core` is a completed mapping of `len` elements of `buffer`, which nothing else uses.
    pub unsafe fn new(
        core: core::MemMap<T>,
        len: usize,
        unmap_wait_events: Option<EventList>,
        unmap_event: Option<Event>,
        buffer: Mem,
        queue: Queue,
    ) -> MemMap<T> {
        let (unmapped, pitches_bytes) = (false, [0; 2]);
        MemMap {
            core,
            len,
            mem: buffer,
            queue,
            unmap_wait_events,
            unmap_event,
            unmapped,
            pitches_bytes,
        }
    }

    /// A command that unmaps it now.
    pub fn unmap(&mut self) -> MemUnmapCmd<'_, T> {
        MemUnmapCmd { map: self, order: Placement::new(None) }
    }

    /// Enqueues the unmapping, by default on the mapping's own queue.
    ///
    /// # Errors
    /// As for [`MemUnmapCmd::enq`].
    pub fn enqueue_unmap<Ewl: ClWaitListPtr, En: ClNullEventPtr>(
        &mut self,
        queue: Option<&Queue>,
        ewait_opt: Option<Ewl>,
        enew_opt: Option<En>,
    ) -> Result<()> {
        let (mut event, mut cmd) = (Event::empty(), self.unmap());
        cmd.order.queue = queue.map(Queue::as_core);
        cmd.ewait(ewait_opt.as_ref().map(Ewl::events))
            .enew(enew_opt.is_some().then_some(&mut event))
            .enq()?;
        if let Some(mut place) = enew_opt {
            core::Event::from(event).store_in(&mut place);
        }
        Ok(())
    }

    fn unmap_at(&mut self, at: At<'_>) -> Result<()> {
        ensure!(!self.unmapped, "MemMap", "it is already unmapped");
        let own = self.unmap_wait_events.as_ref().map_or(&[][..], EventList::events);
        let waits = own.iter().chain(at.terms().events).filter(|event| event.is_valid());
        let waits = waits.map(core::Event::try_clone).collect::<core::Result<Vec<_>>>()?;
        let mut done = core::Event::null();
        // No command may use the range while it is mapped, and one that is enqueued already may be
        // waiting for this very unmapping.
        let terms = Some(&waits[..]);
        let wanted = (at.event.is_some() || self.unmap_event.is_some()).then_some(&mut done);
        core::enqueue_unmap_mem_object(at.queue, &self.mem, &self.core, terms, wanted)?;
        self.unmapped = true;
        if let Some(signal) = &self.unmap_event {
            // SAFETY: the method has no requirements.
            unsafe {
                Event::from(done.try_clone()?).register_event_relay(signal.try_clone()?.into())
            }?;
        }
        if let Some(event) = at.event {
            *event = done;
        }
        Ok(())
    }

    /// The event that completes when the unmapping has, if one was asked for.
    pub fn unmap_event(&self) -> Option<&Event> {
        self.unmap_event.as_ref()
    }

    /// The events that the unmapping will wait on.
    pub fn unmap_wait_events(&self) -> Option<&EventList> {
        self.unmap_wait_events.as_ref()
    }

    /// Whether the unmapping has been enqueued.
    pub fn is_unmapped(&self) -> bool {
        self.unmapped
    }

    /// The first element.
    pub fn as_ptr(&self) -> *const T {
        self.core.as_ptr()
    }

    /// The first element.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.core.as_mut_ptr()
    }

    /// The queue that it is unmapped on by default.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The distance between the rows of a mapped image. 0 for a buffer.
    pub fn row_pitch_bytes(&self) -> usize {
        self.pitches_bytes[0]
    }

    /// The distance between the slices or layers of a mapped image. 0 if it has none.
    pub fn slc_pitch_bytes(&self) -> usize {
        self.pitches_bytes[1]
    }
}

impl<T: OclPrm> Deref for MemMap<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the constructor's contract, and unmapping takes `&mut self`.
        if self.unmapped { &[] } else { unsafe { self.core.as_slice(self.len) } }
    }
}

impl<T: OclPrm> DerefMut for MemMap<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        if self.unmapped { &mut [] } else { unsafe { self.core.as_slice_mut(self.len) } }
    }
}

impl<T: OclPrm> AsMem<T> for MemMap<T> {
    fn as_mem(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> Drop for MemMap<T> {
    fn drop(&mut self) {
        if !self.unmapped && self.unmap().enq().is_err() {
            // Whatever waits on it would otherwise wait for ever.
            let _ = self.unmap_event.as_ref().map(|signal| signal.set_complete());
        }
    }
}

/// A [command](crate::builders#commands) that ends a [`MemMap`]. Unlike dropping the mapping, it
/// reports errors and can give an event.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3])?;
/// // SAFETY: nothing else uses the buffer meanwhile.
/// let mut mapped = unsafe { buffer.map().enq()? };
/// mapped[0] = 10;
/// mapped.unmap().enq_async()?.wait()?;
/// assert!(mapped.is_empty());
/// assert_eq!(buffer.to_vec()?, [10, 2, 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a command does nothing until `enq` is called"]
pub struct MemUnmapCmd<'c, T: OclPrm> {
    map: &'c mut MemMap<T>,
    order: Placement<'c>,
}

impl<'c, T: OclPrm> MemUnmapCmd<'c, T> {
    ordered!('c);

    /// Enqueues the unmapping, without waiting for it.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands), and if the memory is already unmapped.
    pub fn enq(self) -> Result<()> {
        let own = self.map.queue.clone();
        self.order.or_on(&own).enq(|at| self.map.unmap_at(at))
    }

    /// Starts the unmapping, and returns its event to await.
    ///
    /// # Errors
    /// As for [`enq`](Self::enq).
    pub fn enq_async(self) -> Result<Event> {
        let own = self.map.queue.clone();
        self.order.or_on(&own).enq_async(|at| self.map.unmap_at(at))
    }
}
