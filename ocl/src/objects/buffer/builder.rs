//! Building buffers.

use super::upload::try_upload;
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::command::Placement;
use crate::objects::event::ClNullEventPtrEnum;
use crate::objects::memory_builder::{Creation, creation_methods};
use crate::objects::{Buffer, Queue, SpatialDims};
use ocl_core::OclPrm;

const NAME: &str = "BufferBuilder";

/// Builds a [`Buffer`]. It needs a queue or a context, and a length or a host slice. With no host
/// slice and no fill value, the buffer reads as zeros.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::builder().queue(queue).len(3).fill_val(0.5f32).build()?;
/// assert_eq!(buffer.to_vec()?, [0.5; 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct BufferBuilder<'a, T: OclPrm> {
    creation: Creation<'a, T>,
    len: Option<usize>,
    fill_val: Option<T>,
    skips_zeros: bool,
    fill_event: ClNullEventPtrEnum<'a>,
}

impl<'a, T: OclPrm> BufferBuilder<'a, T> {
    /// A builder with nothing set.
    pub fn new() -> BufferBuilder<'a, T> {
        let fill_event = ClNullEventPtrEnum::Null;
        BufferBuilder {
            creation: Creation::new(),
            len: None,
            fill_val: None,
            skips_zeros: false,
            fill_event,
        }
    }

    creation_methods!('a);

    /// Sets the number of elements. By default it is that of the host slice.
    pub fn len<D: Into<SpatialDims>>(mut self, len: D) -> Self {
        self.len = Some(len.into().to_len());
        self
    }

    /// Starts every element at this value. `build` waits for that, unless there is a
    /// [`fill_event`](Self::fill_event).
    pub fn fill_val(mut self, fill_val: T) -> Self {
        self.fill_val = Some(fill_val);
        self
    }

    /// Leaves out the zeros of a buffer that has no other contents, which saves a pass over its memory
    /// if its first command is a kernel; see [`Mem::skip_zeros`](ocl_core::Mem::skip_zeros).
    ///
    /// The zeros are written just before the buffer's first command, and not at all if that sets the whole buffer. Taking
    /// the C handle of an unused buffer writes them at once, since other code may write the buffer next.
    pub fn skip_zeros(mut self) -> Self {
        self.skips_zeros = true;
        self
    }

    /// Asks for an event that completes when the buffer has its first contents.
    pub fn fill_event<'e: 'a, En: Into<ClNullEventPtrEnum<'e>>>(mut self, enew: En) -> Self {
        self.fill_event = enew.into();
        self
    }

    /// Creates the buffer.
    ///
    /// # Errors
    /// - There is neither a queue nor a context, or the queue is of another context than the one
    ///   given.
    /// - There is neither a length nor a host slice, or the two disagree.
    /// - The length is 0, or over the device's limit for one allocation.
    /// - There is more than one of a copied slice, a used slice and a fill value.
    /// - The flags contradict each other, or have `COPY_HOST_PTR` or `USE_HOST_PTR` without that
    ///   kind of slice.
    /// - The device is out of memory. A driver may put off the allocation of a buffer without
    ///   contents, and then this shows only at its first use.
    pub fn build(self) -> Result<Buffer<T>> {
        let (place, flags, data) = self.creation.resolve(NAME)?;
        let given = data.map(<[T]>::len);
        let len = self
            .len
            .or(given)
            .ok_or_else(|| Error::invalid(NAME, "it needs a `len` or a host slice"))?;
        if let Some(given) = given {
            ensure!(
                given == len,
                NAME,
                "the length is {len}, but the host slice has {given} elements"
            );
            ensure!(
                self.fill_val.is_none(),
                NAME,
                "a fill value would overwrite the host slice's data"
            );
        }
        let buffer = match data.map_or(Ok(None), |data| try_upload(&place, flags, data))? {
            Some(uploaded) => uploaded,
            // SAFETY: `resolve` gives USE_HOST_PTR only if the caller took on that contract.
            None => unsafe { Buffer::new(place, flags, len, data) }?,
        };
        if self.skips_zeros {
            buffer.skip_zeros();
        }

        let waits = matches!(self.fill_event, ClNullEventPtrEnum::Null);
        if self.fill_val.is_some() || !waits {
            let queue = match buffer.default_queue() {
                Some(queue) => queue.clone(),
                None => Queue::builder().context(&buffer.context()?.into()).build()?,
            };
            // With no value this fills nothing, which still yields an event.
            let (value, len) = self.fill_val.map_or((T::default(), 0), |value| (value, len));
            let order = Placement { enew: self.fill_event, ..Placement::new(Some(&queue)) };
            let filled = order.enq_async(|at| super::fill::fill(at, &buffer, value, 0, len))?;
            if waits {
                filled.wait_for()?;
            }
        }
        Ok(buffer)
    }
}

impl<T: OclPrm> Default for BufferBuilder<'_, T> {
    fn default() -> Self {
        BufferBuilder::new()
    }
}
