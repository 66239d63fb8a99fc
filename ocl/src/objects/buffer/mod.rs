//! Buffers.

mod builder;
mod cmd;
pub(crate) mod fill;
mod map;
mod read_write;
mod upload;

use std::marker::PhantomData;

pub use builder::BufferBuilder;
pub use cmd::BufferCmd;
pub use map::BufferMapCmd;
use ocl_core::{self as core, AsMem, BufferRegion, Mem, MemInfo, MemInfoResult};
pub use read_write::{BufferReadCmd, BufferWriteCmd, ReadDst, WriteSrc};

use crate::error::Result;
use crate::error::ensure;
use crate::objects::handle_macros::{displays_info, memory_object};
use crate::objects::queue::QueCtx;
use crate::objects::{Queue, SpatialDims};
use ocl_core::{MemFlags, OclPrm};

/// An array of fixed length in a device's memory. Clones share it.
///
/// The host can't index a buffer. It copies data in with [`write`](Self::write) and out with
/// [`read`](Self::read), and passes the buffer to kernels as a `global T*`. Those methods return
/// [commands](crate::builders#commands), which do nothing until `enq`. A read or write of a slice
/// then blocks; a fill or a copy only takes its place in the queue.
///
/// A buffer that was created with a queue keeps it as the default for its commands.
///
/// ```
/// let queue = ocl::Queue::builder().build()?;
/// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
/// buffer.write(&[20, 30]).offset(1).enq()?;
/// assert_eq!(buffer.to_vec()?, [1, 20, 30, 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Buffer<T: OclPrm> {
    mem: Mem,
    queue: Option<Queue>,
    element: PhantomData<T>,
}

memory_object!(Buffer);
displays_info!(Buffer<T>, mem_info, MemInfo::ALL);

impl<T: OclPrm> Buffer<T> {
    /// A builder.
    pub fn builder<'a>() -> BufferBuilder<'a, T> {
        BufferBuilder::new()
    }

    /// Creates a buffer with a copy of `data`, and `queue` as its default.
    ///
    /// # Errors
    /// If `data` is empty, is over the device's limit for one allocation, or doesn't fit in its
    /// free memory.
    pub fn from_slice(queue: &Queue, data: &[T]) -> Result<Buffer<T>> {
        Buffer::builder().queue(queue.clone()).copy_host_slice(data).build()
    }

    /// Creates a buffer. The [`builder`](Self::builder) is the safe way.
    ///
    /// # Errors
    /// If `len` is 0 or over the device's limit for one allocation; if the host slice is too short,
    /// or doesn't come with one of the flags `COPY_HOST_PTR` and `USE_HOST_PTR`, or they without
    /// it; or if the driver refuses the flags or is out of memory.
    ///
    /// # Safety
    /// As for [`core::create_buffer`].
    pub unsafe fn new<'o, Q, D>(
        que_ctx: Q,
        flags: MemFlags,
        len: D,
        host_slice: Option<&[T]>,
    ) -> Result<Buffer<T>>
    where
        Q: Into<QueCtx<'o>>,
        D: Into<SpatialDims>,
    {
        let (place, len) = (que_ctx.into(), len.into().to_len());
        // SAFETY: the caller's contract.
        let mem = unsafe { core::create_buffer(place.context()?, flags, len, host_slice) }?;
        Buffer::from_core(mem, place.into_queue())
    }

    /// Views a core buffer as elements of `T`.
    ///
    /// # Errors
    /// If `mem` is an image or a pipe, or `T` has no size.
    pub fn from_core(mem: Mem, default_queue: Option<Queue>) -> Result<Buffer<T>> {
        mem.buffer_len::<T>()?;
        Ok(Buffer { mem, queue: default_queue, element: PhantomData })
    }

    /// The same memory as elements of `U`, with the same default queue. Nothing is copied or
    /// converted, so what is written through one buffer shows in the other.
    ///
    /// ```
    /// use ocl::prm::Float2;
    ///
    /// let queue = ocl::Queue::builder().build()?;
    /// let points = ocl::Buffer::from_slice(&queue, &[Float2::new(1.0, 2.0), Float2::new(3.0, 4.0)])?;
    /// let numbers = points.view_as::<f32>()?;
    /// assert_eq!(ocl::algo::sum(&numbers)?, 10.0);
    /// assert!(numbers.view_as::<[f32; 3]>().is_err());
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// - The buffer's size is not a multiple of `U`'s, or `U` has no size.
    /// - The buffer uses a host slice that is not aligned for `U`.
    pub fn view_as<U: OclPrm>(&self) -> Result<Buffer<U>> {
        const CALL: &str = "Buffer::view_as";
        let (size_bytes, name) = (self.mem.buffer_len::<u8>()?, std::any::type_name::<U>());
        ensure!(
            size_bytes.checked_rem(size_of::<U>()) == Some(0),
            CALL,
            "the buffer's {size_bytes} bytes are no whole number of `{name}`s, which have {} bytes",
            size_of::<U>()
        );
        // A driver aligns its own memory for every type, but on a CPU it may use a host slice as it is.
        if align_of::<U>() > align_of::<T>() {
            ensure!(
                self.mem.host_ptr()?.is_none_or(|(start, _)| start.cast::<U>().is_aligned()),
                CALL,
                "the buffer's host slice is not aligned to {} bytes, as `{name}` must be",
                align_of::<U>()
            );
        }
        Ok(Buffer { mem: self.mem.clone(), queue: self.queue.clone(), element: PhantomData })
    }

    /// Reads the whole buffer on the default queue, and blocks until the data is there.
    ///
    /// # Errors
    /// If there is no default queue, and as for [`BufferReadCmd::enq`].
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = crate::internal::zeroed_vec::<T>("to_vec", self.len())?;
        self.read(&mut data).enq()?;
        Ok(data)
    }

    /// Starts a command.
    #[inline]
    pub fn cmd(&self) -> BufferCmd<'_, T> {
        BufferCmd::new(self)
    }

    /// A command that fills `dst` from the buffer.
    #[inline]
    pub fn read<'c, 'd: 'c, R: Into<ReadDst<'d, T>>>(&'c self, dst: R) -> BufferReadCmd<'c, 'd, T> {
        self.cmd().read(dst)
    }

    /// A command that copies `src` into the buffer.
    #[inline]
    pub fn write<'c, 'd: 'c, W: Into<WriteSrc<'d, T>>>(
        &'c self,
        src: W,
    ) -> BufferWriteCmd<'c, 'd, T> {
        self.cmd().write(src)
    }

    /// A command that maps the buffer into the host's address space.
    pub fn map(&self) -> BufferMapCmd<'_, T> {
        self.cmd().map()
    }

    /// A command that copies to another buffer; see [`BufferCmd::copy`].
    pub fn copy<'c, M: AsMem<T>>(
        &'c self,
        dst_buffer: &'c M,
        dst_offset: Option<usize>,
        len: Option<usize>,
    ) -> BufferCmd<'c, T> {
        self.cmd().copy(dst_buffer, dst_offset, len)
    }

    /// The number of elements.
    #[inline]
    #[allow(clippy::len_without_is_empty, reason = "a buffer is never empty")]
    pub fn len(&self) -> usize {
        // The handle remembers it, and can be replaced through `DerefMut`.
        self.mem.buffer_len::<T>().unwrap_or(0)
    }

    /// Where a sub-buffer starts in its parent, in elements.
    pub fn offset(&self) -> Option<usize> {
        self.mem.associated_memobject().ok()??;
        Some(self.mem.offset_bytes().ok()? / size_of::<T>())
    }

    /// Whether this is a view of part of another buffer.
    pub fn is_sub_buffer(&self) -> bool {
        self.offset().is_some()
    }

    /// The flags that it was created with.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn flags(&self) -> Result<MemFlags> {
        Ok(self.mem.flags()?)
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the platform lacks, or the driver refuses
    /// it.
    pub fn mem_info(&self, info_kind: MemInfo) -> core::Result<MemInfoResult> {
        core::get_mem_object_info(&self.mem, info_kind)
    }

    /// Creates a buffer that is a view of `len` elements of this one, from `offset` on. Without
    /// flags it has this buffer's.
    ///
    /// A view can't start just anywhere: its first byte must lie at a multiple of
    /// [`Device::mem_base_addr_align`](crate::Device::mem_base_addr_align), which counts bits.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let step = queue.device().mem_base_addr_align()? as usize / 8;
    /// let whole = ocl::Buffer::from_slice(&queue, &vec![0u8; 2 * step])?;
    /// whole.create_sub_buffer(None, step, 2)?.write(&[5, 6]).enq()?;
    /// assert_eq!(whole.to_vec()?[step..][..3], [5, 6, 0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// - The range is empty, or doesn't lie within this buffer.
    /// - The offset is not aligned.
    /// - This buffer is a sub-buffer itself.
    /// - The flags allow an access that this buffer's forbid.
    pub fn create_sub_buffer<Do, Dl>(
        &self,
        flags_opt: Option<MemFlags>,
        offset: Do,
        len: Dl,
    ) -> Result<Buffer<T>>
    where
        Do: Into<SpatialDims>,
        Dl: Into<SpatialDims>,
    {
        let region = BufferRegion::<T>::new(offset.into().to_len(), len.into().to_len());
        let mem =
            core::create_sub_buffer(&self.mem, flags_opt.unwrap_or(MemFlags::empty()), &region)?;
        Buffer::from_core(mem, self.queue.clone())
    }
}

impl<T: OclPrm> AsRef<Mem> for Buffer<T> {
    fn as_ref(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> AsMut<Mem> for Buffer<T> {
    fn as_mut(&mut self) -> &mut Mem {
        &mut self.mem
    }
}
