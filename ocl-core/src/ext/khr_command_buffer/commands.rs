//! The commands that can be recorded. Each has the units and checks of its `enqueue_*` function,
//! and one with nothing to do leaves a barrier in its stead.

use std::{mem, ptr};

use super::recorder::revision;
use super::*;
use crate::api::{BoxCopy, Command, Kernel, Side, Svm, launch_sizes, pattern_bytes};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::Mem;
use crate::prm::OclPrm;

/// Records through a function whose common arguments are left out, in the form of the driver's
/// revision: before 0.9.5 these functions took no properties.
macro_rules! record {
    ($recorder:ident, $used:expr, $name:ident($($arg:ident),*)) => {{
        let (function, is_old) = ($name.of(&$recorder.queue)?, $recorder.revision < revision(5));
        let (queue, handle): (cl_command_queue, *mut *mut c_void) = (ptr::null_mut(), ptr::null_mut());
        $recorder.record($name.name, $used, |raw| {
            if !is_old {
                let none = ptr::null();
                return function(raw.buffer, queue, none, $($arg,)* raw.count, raw.list, raw.point, handle);
            }
            let old: unsafe extern "system" fn(_, _, $(record!(@type $arg),)* _, _, _, _) -> cl_int =
                mem::transmute(function);
            old(raw.buffer, queue, $($arg,)* raw.count, raw.list, raw.point, handle)
        })
    }};
    (@type $arg:ident) => { _ };
}
pub(super) use record;

impl CommandRecorder {
    /// The checks that a command would get on the queue.
    pub(super) fn checks(&self, call: &'static str) -> Command<'_, (), ()> {
        Command::new(call, &self.queue, None, None)
    }

    /// Makes later commands wait for those named with [`after`](Self::after) or, with none, for all
    /// earlier ones.
    #[doc(alias = "clCommandBarrierWithWaitListKHR")]
    #[inline]
    pub fn barrier(&mut self) -> Result<SyncPoint> {
        // SAFETY: it takes only the common arguments.
        unsafe { record!(self, (), clCommandBarrierWithWaitListKHR()) }
    }

    /// Records a launch with the arguments that the kernel has now; setting others later doesn't
    /// change it.
    ///
    /// # Safety
    /// The contract of [`enqueue_kernel`](crate::enqueue_kernel) holds for every replay.
    #[doc(alias = "clCommandNDRangeKernelKHR")]
    #[inline]
    pub unsafe fn kernel(
        &mut self,
        kernel: &Kernel,
        work_dims: u32,
        global_work_offset: Option<[usize; 3]>,
        global_work_dims: &[usize; 3],
        local_work_dims: Option<[usize; 3]>,
    ) -> Result<SyncPoint> {
        let (global, local) = launch_sizes(
            kernel, work_dims, &global_work_offset, global_work_dims, &local_work_dims,
        )?;
        if global.contains(&0) {
            return self.barrier();
        }
        let offset = global_work_offset.as_ref().map_or(ptr::null(), |offset| offset.as_ptr());
        let (global_ptr, local_ptr) =
            (global.as_ptr(), local.map_or(ptr::null(), <[usize]>::as_ptr));
        let launch = clCommandNDRangeKernelKHR.of(&self.queue)?;
        // SAFETY: the caller's contract.
        unsafe { kernel.prepare_launch(&self.queue) }?;
        // The copy keeps the arguments alive. A driver must record their values itself, but PoCL 3
        // reads them anew at each replay, so a clone keeps them unchanged too.
        let copy = kernel.snapshot()?;
        let handle = copy.as_ptr();
        // SAFETY: the caller's contract; each array has at least `work_dims` sizes. This function
        // has had its properties in every revision.
        unsafe {
            self.record(clCommandNDRangeKernelKHR.name, copy, |raw| {
                launch(
                    raw.buffer,
                    ptr::null_mut(),
                    ptr::null(),
                    handle,
                    work_dims,
                    offset,
                    global_ptr,
                    local_ptr,
                    raw.count,
                    raw.list,
                    raw.point,
                    ptr::null_mut(),
                )
            })
        }
        .map_err(|error| crate::api::explain_launch(error, &self.queue, kernel, global, local))
    }

    /// Records [`enqueue_fill_buffer`](crate::enqueue_fill_buffer).
    #[doc(alias = "clCommandFillBufferKHR")]
    pub fn fill_buffer<T: OclPrm>(
        &mut self,
        buffer: &Mem,
        pattern: T,
        offset: usize,
        len: usize,
    ) -> Result<SyncPoint> {
        let call = clCommandFillBufferKHR.name;
        let (mem, offset, size) = self.checks(call).range::<T>(buffer, offset, len)?;
        if size == 0 {
            return self.barrier();
        }
        let (value, value_size) =
            (ptr::from_ref(&pattern).cast::<c_void>(), pattern_bytes::<T>(call)?);
        // SAFETY: the range lies within the buffer, and the driver copies the pattern.
        unsafe {
            record!(
                self,
                buffer.clone(),
                clCommandFillBufferKHR(mem, value, value_size, offset, size)
            )
        }
    }

    /// Records [`enqueue_copy_buffer`](crate::enqueue_copy_buffer).
    #[doc(alias = "clCommandCopyBufferKHR")]
    pub fn copy_buffer<T: OclPrm>(
        &mut self,
        src_buffer: &Mem,
        dst_buffer: &Mem,
        src_offset: usize,
        dst_offset: usize,
        len: usize,
    ) -> Result<SyncPoint> {
        let checks = self.checks(clCommandCopyBufferKHR.name);
        let (src, from, size) = checks.range::<T>(src_buffer, src_offset, len)?;
        let (dst, to, _) = checks.range::<T>(dst_buffer, dst_offset, len)?;
        if size == 0 {
            return self.barrier();
        }
        let used = [src_buffer.clone(), dst_buffer.clone()];
        // SAFETY: both ranges lie within their buffers.
        unsafe { record!(self, used, clCommandCopyBufferKHR(src, dst, from, to, size)) }
            .detail(|| format!("copying {len} elements from offset {src_offset} to {dst_offset}"))
    }

    /// Records [`enqueue_copy_buffer_rect`](crate::enqueue_copy_buffer_rect). Each side has a row
    /// pitch and a slice pitch.
    #[allow(clippy::too_many_arguments)]
    #[doc(alias = "clCommandCopyBufferRectKHR")]
    pub fn copy_buffer_rect<T: OclPrm>(
        &mut self,
        src_buffer: &Mem,
        dst_buffer: &Mem,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        src_pitches_bytes: [usize; 2],
        dst_pitches_bytes: [usize; 2],
    ) -> Result<SyncPoint> {
        if region.contains(&0) {
            return self.barrier();
        }
        let checks = self.checks(clCommandCopyBufferRectKHR.name);
        let from = (src_buffer, src_origin, src_pitches_bytes);
        let to = (dst_buffer, dst_origin, dst_pitches_bytes);
        let BoxCopy { mut src, dst, scratch } = checks.box_copy::<T>([from, to], region)?;
        let used = [src_buffer.clone(), dst_buffer.clone()];
        if let Some((scratch, tight)) = scratch {
            let between = (scratch.raw(), tight);
            let arrived = self.copy_box(src, between, [src_buffer.clone(), scratch])?;
            self.after(&[arrived]);
            src = between;
        }
        self.copy_box(src, dst, used)
    }

    #[inline]
    fn copy_box(
        &mut self,
        (src, read): Side,
        (dst, written): Side,
        used: [Mem; 2],
    ) -> Result<SyncPoint> {
        let (from, to, size) =
            (read.origin.as_ptr(), written.origin.as_ptr(), read.region.as_ptr());
        let (a, b, c, d) =
            (read.row_pitch, read.slice_pitch, written.row_pitch, written.slice_pitch);
        // SAFETY: both boxes lie within buffers that the recording holds.
        unsafe {
            record!(self, used, clCommandCopyBufferRectKHR(src, dst, from, to, size, a, b, c, d))
        }
    }

    fn svm_ptr<T: OclPrm>(&self, svm: &Svm<T>, offset: usize, len: usize) -> Result<*mut c_void> {
        if self.revision < revision(4) {
            let lack = format!("revision 0.9.4 of cl_khr_command_buffer, not {}", self.revision);
            return Err(Error::unsupported("recording a command on SVM", lack));
        }
        Ok(svm.ptr_for(&self.queue, offset, len)?.cast())
    }

    /// Records [`enqueue_svm_mem_fill`](crate::enqueue_svm_mem_fill). It needs revision 0.9.4.
    #[doc(alias = "clCommandSVMMemFillKHR")]
    pub fn fill_svm<T: OclPrm>(
        &mut self,
        svm: &Svm<T>,
        pattern: T,
        offset: usize,
        len: usize,
    ) -> Result<SyncPoint> {
        let dst = self.svm_ptr(svm, offset, len)?;
        if len == 0 {
            return self.barrier();
        }
        let value = ptr::from_ref(&pattern).cast::<c_void>();
        let (value_size, size) =
            (pattern_bytes::<T>(clCommandSVMMemFillKHR.name)?, len * size_of::<T>());
        // SAFETY: the range lies within the allocation, and the driver copies the pattern.
        unsafe { record!(self, svm.clone(), clCommandSVMMemFillKHR(dst, value, value_size, size)) }
    }

    /// Records a copy of `len` elements between ranges that don't overlap. It needs revision 0.9.4.
    #[doc(alias = "clCommandSVMMemcpyKHR")]
    pub fn copy_svm<T: OclPrm>(
        &mut self,
        src: &Svm<T>,
        dst: &Svm<T>,
        src_offset: usize,
        dst_offset: usize,
        len: usize,
    ) -> Result<SyncPoint> {
        let (from, to) = (self.svm_ptr(src, src_offset, len)?, self.svm_ptr(dst, dst_offset, len)?);
        if len == 0 {
            return self.barrier();
        }
        let (from, size) = (from.cast_const(), len * size_of::<T>());
        ensure!(
            from.addr().abs_diff(to.addr()) >= size,
            clCommandSVMMemcpyKHR.name,
            "the ranges overlap"
        );
        // SAFETY: both ranges lie within their allocations.
        unsafe { record!(self, [src.clone(), dst.clone()], clCommandSVMMemcpyKHR(to, from, size)) }
    }
}
