//! Mapping memory objects into the host's address space.
#![allow(clippy::too_many_arguments)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Command, enqueue};
use crate::driver::{Gate, create};
use crate::error::{Error, Result, ensure};
use crate::handle::layer::{Span, Work};
use crate::handle::mapped_ranges::Mapped;
use crate::handle::{
    Access, AsMem, ClNullEventPtr, ClWaitListPtr, CommandQueue, Mem, MemCmdAll, Mode, Raw, Terms,
};
use crate::prm::OclPrm;
use crate::tables::{MapFlags, Need};

/// A pointer to mapped memory. Dropping it doesn't unmap: [`enqueue_unmap_mem_object`] does.
///
/// ```
/// use ocl_core::{self as core, MapFlags, MemFlags};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// # let queue = core::create_command_queue(&context, device, None)?;
/// // SAFETY: the driver copies the data, and nothing else uses the buffer while it is mapped.
/// unsafe {
///     let buffer = core::create_buffer(&context, MemFlags::COPY_HOST_PTR, 2, Some(&[4, 5]))?;
///     let map = core::enqueue_map_buffer::<i32, _, _, _>(&queue, &buffer, true, MapFlags::READ, 1, 1, None::<()>, None::<()>)?;
///     assert_eq!(*map.as_ptr(), 5);
///     core::enqueue_unmap_mem_object(&queue, &buffer, &map, None::<()>, None::<()>)?;
/// }
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Debug)]
pub struct MemMap<T> {
    ptr: *mut T,
    source: Source,
    unmapped: AtomicBool,
    _listed: Mapped,
}

/// What a pointer may be given back to.
#[derive(Debug)]
enum Source {
    /// With what the unmapping does to it.
    Object(Mem, Access<'static>),
    /// An empty range, which the driver never saw.
    Nothing,
    /// Whatever the caller of `from_raw` vouched for.
    Unknown,
}

// SAFETY: it gives access to the `T`s only through `unsafe` methods.
unsafe impl<T: Send> Send for MemMap<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for MemMap<T> {}

impl<T> MemMap<T> {
    fn new(ptr: *mut T, source: Source) -> MemMap<T> {
        MemMap { ptr, source, unmapped: AtomicBool::new(false), _listed: Mapped::default() }
    }

    fn empty() -> MemMap<T> {
        MemMap::new(NonNull::dangling().as_ptr(), Source::Nothing)
    }

    /// Wraps the result of a C map call.
    ///
    /// # Safety
    /// The result is unmapped only from the object that `ptr` was mapped from.
    pub unsafe fn from_raw(ptr: *mut T) -> MemMap<T> {
        MemMap::new(ptr, Source::Unknown)
    }

    /// The first element.
    pub fn as_ptr(&self) -> *const T {
        self.ptr
    }

    /// The first element.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.ptr
    }

    /// The first element.
    pub fn as_void_ptr(&self) -> *mut c_void {
        self.ptr.cast()
    }

    /// The first `len` elements.
    ///
    /// # Safety
    /// That many are mapped, the map command has completed, and nothing writes or unmaps them while
    /// the slice is in use.
    pub unsafe fn as_slice<'a>(&self, len: usize) -> &'a [T] {
        // SAFETY: the caller's contract.
        unsafe { slice::from_raw_parts(self.ptr, len) }
    }

    /// The first `len` elements.
    ///
    /// # Safety
    /// As for [`as_slice`](Self::as_slice), and nothing else reads them either.
    pub unsafe fn as_slice_mut<'a>(&mut self, len: usize) -> &'a mut [T] {
        // SAFETY: the caller's contract.
        unsafe { slice::from_raw_parts_mut(self.ptr, len) }
    }
}

/// What the host may do with a mapping.
fn mode_of(flags: MapFlags) -> Mode {
    match flags {
        MapFlags::READ => Mode::Read,
        MapFlags::WRITE_INVALIDATE_REGION => Mode::Overwrite,
        _ => Mode::Update,
    }
}

impl<Ewl: ClWaitListPtr, En: ClNullEventPtr> Command<'_, Ewl, En> {
    /// Submits a command that maps `access`. If no slice may be made of the mapping, it is undone.
    fn map<T: OclPrm>(
        self,
        mem: &Mem,
        access: Access<'_>,
        mut call: impl FnMut(Raw) -> Result<*mut c_void>,
    ) -> Result<MemMap<T>> {
        let (name, queue, mut ptr) = (self.call, self.queue, ptr::null_mut());
        let terms = self.wait_list.as_ref().map(Ewl::terms).unwrap_or_default();
        let terms = Some(Terms { accesses: Some(slice::from_ref(&access)), ..terms });
        let Command { block, work, caller, new_event, .. } = self;
        let command =
            Command { block, work, caller, ..Command::new(name, queue, terms, new_event) };
        let outcome = command.submit(|raw| call(raw).map(|mapped| ptr = mapped));
        if ptr.is_null() {
            return outcome.and(Err(Error::reply(name, "the pointer is null")));
        }
        let mut unmapping = access.to_static();
        if access.mode != Mode::Read {
            unmapping.mode = Mode::Write;
        }
        let map = MemMap::new(ptr.cast::<T>(), Source::Object(mem.clone(), unmapping));
        if let Some(mappings) = mem.pooled_mappings() {
            mappings.fetch_add(1, Ordering::Relaxed);
        }
        let error = match outcome {
            Ok(()) if map.ptr.is_aligned() => return Ok(map),
            Ok(()) => Error::reply(
                name,
                format_args!("the pointer is not aligned to {} bytes", align_of::<T>()),
            ),
            // Then nothing is mapped.
            Err(error) if error.is_of_ended_command() => return Err(error),
            Err(error) => error,
        };
        enqueue_unmap_mem_object(queue, mem, &map, None::<()>, None::<()>)?;
        Err(error)
    }
}

fn check_flags(queue: &CommandQueue, flags: MapFlags) -> Result<()> {
    if !flags.contains(MapFlags::WRITE_INVALIDATE_REGION) {
        return Ok(());
    }
    queue.require("CL_MAP_WRITE_INVALIDATE_REGION", &[Need::Version(1, 2)])
}

/// Maps `len` elements from `offset` on.
///
/// # Safety
/// Until it is unmapped, no command and no other mapping writes the range, or reads it if this one
/// is for writing.
#[track_caller]
#[doc(alias = "clEnqueueMapBuffer")]
pub unsafe fn enqueue_map_buffer<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    buffer: M,
    block: bool,
    map_flags: MapFlags,
    offset: usize,
    len: usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<MemMap<T>>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    const CALL: &str = "clEnqueueMapBuffer";
    let command = Command::new(CALL, command_queue, wait_list, new_event).blocking(block);
    let buffer = buffer.as_mem();
    let (mem, offset, size) = command.range::<T>(buffer, offset, len)?;
    if size == 0 {
        return command.skip().map(|()| MemMap::empty());
    }
    check_flags(command_queue, map_flags)?;
    let span = Some(Span::of::<T>(buffer, offset, size));
    let (from, to) = if map_flags == MapFlags::READ { (span, None) } else { (None, span) };
    let command = command.doing(Work::Transfer { from, to, bytes: size });
    let access = buffer.access(offset..offset + size, mode_of(map_flags));
    // SAFETY: the range lies within the buffer.
    let map = command.map(buffer, access, |raw| unsafe {
        create!(clEnqueueMapBuffer(
            raw.queue,
            mem,
            raw.block,
            map_flags.bits(),
            offset,
            size,
            raw.count,
            raw.list,
            raw.event,
        ))
    })?;
    Ok(MemMap { _listed: Mapped::new(map.as_void_ptr(), size), ..map })
}

/// Maps a region of pixels, and reports the pitches of the mapping.
///
/// # Safety
/// As for [`enqueue_map_buffer`].
#[track_caller]
#[doc(alias = "clEnqueueMapImage")]
pub unsafe fn enqueue_map_image<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    image: M,
    block: bool,
    map_flags: MapFlags,
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch_bytes: &mut usize,
    slc_pitch_bytes: &mut usize,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<MemMap<T>>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    const CALL: &str = "clEnqueueMapImage";
    let command = Command::new(CALL, command_queue, wait_list, new_event).blocking(block);
    let image = image.as_mem();
    let (mem, layout) = command.region(image, origin, region)?;
    command.avoid_buffer_image_crash(&layout)?;
    (*row_pitch_bytes, *slc_pitch_bytes) = (0, 0);
    if region.contains(&0) {
        return command.skip().map(|()| MemMap::empty());
    }
    check_flags(command_queue, map_flags)?;
    let command = command.doing(Work::moving(layout.bytes_of(region)));
    // SAFETY: the region lies within the image.
    command.map(image, image.pixel_access(region, mode_of(map_flags)), |raw| unsafe {
        create!(clEnqueueMapImage(
            raw.queue,
            mem,
            raw.block,
            map_flags.bits(),
            origin.as_ptr(),
            region.as_ptr(),
            row_pitch_bytes,
            slc_pitch_bytes,
            raw.count,
            raw.list,
            raw.event,
        ))
    })
}

/// Ends a mapping. Giving it to another object, or twice, is an error.
#[track_caller]
#[doc(alias = "clEnqueueUnmapMemObject")]
pub fn enqueue_unmap_mem_object<T, M, En, Ewl>(
    command_queue: &CommandQueue,
    memobj: M,
    mapped_mem: &MemMap<T>,
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()>
where
    T: OclPrm,
    En: ClNullEventPtr,
    Ewl: ClWaitListPtr,
    M: AsMem<T> + MemCmdAll,
{
    let command = Command::new("clEnqueueUnmapMemObject", command_queue, wait_list, new_event);
    let object = memobj.as_mem();
    let access = [match &mapped_mem.source {
        Source::Nothing => return command.skip(),
        Source::Object(source, access) => {
            ensure!(source == object, command.call, "the mapping is of another object");
            access.clone()
        }
        Source::Unknown => object.whole_access(Mode::Write),
    }];
    let command = command.using(&access);
    let mem = command.handle(object)?;
    ensure!(
        !mapped_mem.unmapped.swap(true, Ordering::Relaxed),
        command.call,
        "it is already unmapped"
    );
    // SAFETY: the pointer is a live mapping of this object. Slices of it come from `unsafe` calls,
    // whose callers answer for them.
    unsafe { enqueue!(command, clEnqueueUnmapMemObject(mem, mapped_mem.as_void_ptr())) }
        .inspect_err(|_| mapped_mem.unmapped.store(false, Ordering::Relaxed))?;
    if let (Source::Object(..), Some(mappings)) = (&mapped_mem.source, object.pooled_mappings()) {
        mappings.fetch_sub(1, Ordering::Relaxed);
    }
    Ok(())
}
