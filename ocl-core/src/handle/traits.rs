//! The traits through which functions accept the handles of either layer.
//!
//! Only handles implement them, never raw pointers, so safe code can't forge an object:
//!
//! ```compile_fail,E0277
//! ocl_core::get_device_info(8 as ocl_core::ffi::cl_device_id, ocl_core::DeviceInfo::Name);
//! ```
//! ```compile_fail,E0277
//! ocl_core::create_user_event(8 as ocl_core::ffi::cl_context);
//! ```

use std::fmt::Debug;
use std::{ptr, slice};

use super::{Context, Event, Mem, Terms};
use crate::driver::{DeviceId, PlatformId};
use crate::error::{Result, ensure};
use crate::prm::OclPrm;
use crate::sys::{MapToVec, cl_context, cl_device_id, cl_event, cl_platform_id};

/// A platform. See [an example](crate).
///
/// # Safety
/// `as_ptr` returns null or a valid platform.
pub unsafe trait ClPlatformIdPtr: Debug + Copy {
    /// The C handle.
    fn as_ptr(&self) -> cl_platform_id;
}

/// A device. See [an example](crate).
///
/// # Safety
/// `as_ptr` returns null or a device that stays valid.
pub unsafe trait ClDeviceIdPtr: Debug + Copy {
    /// The C handle.
    fn as_ptr(&self) -> cl_device_id;
}

/// A context, or something that has one. See [an example](crate).
///
/// # Safety
/// `as_ptr` returns null or a context that lives as long as `self`.
pub unsafe trait ClContextPtr: Debug + Copy {
    /// The C handle.
    fn as_ptr(&self) -> cl_context;
}

/// An event. See [an example](crate::Event).
///
/// # Safety
/// `as_ptr_ref` refers to null or to an event that lives as long as the reference.
pub unsafe trait ClEventPtrRef<'e> {
    /// The C handle.
    ///
    /// # Safety
    /// The caller doesn't release it.
    unsafe fn as_ptr_ref(&'e self) -> &'e cl_event;
}

/// A place for the event of a new command. See [an example](crate::Event).
///
/// # Safety
/// `alloc_new` returns null, or a writable slot whose owner will release the event put there.
pub unsafe trait ClNullEventPtr: Debug {
    /// Makes an empty slot, or returns null if no event is wanted.
    fn alloc_new(&mut self) -> *mut cl_event;

    /// Stores a clone of `event`.
    ///
    /// # Safety
    /// None; the signature is that of ocl-core 0.11.
    unsafe fn clone_from<E: AsRef<Event>>(&mut self, event: E) {
        event.as_ref().clone().store_in(self);
    }
}

/// Events for a command to wait on. Empty events among them are ignored. See [an example](crate::Event).
///
/// # Safety
/// `as_ptr_ptr` points to `count` handles, each null or live, for as long as `self` is borrowed.
pub unsafe trait ClWaitListPtr: Debug {
    /// The first handle. Any pointer if there are none.
    ///
    /// # Safety
    /// The caller doesn't release the events.
    unsafe fn as_ptr_ptr(&self) -> *const cl_event;

    /// How many handles there are.
    fn count(&self) -> u32;

    /// The events, empty ones included.
    #[inline]
    fn events(&self) -> &[Event] {
        match self.count() {
            0 => &[],
            // SAFETY: the trait's contract; `Event` is a transparent handle.
            count => unsafe { slice::from_raw_parts(self.as_ptr_ptr().cast(), count as usize) },
        }
    }

    #[doc(hidden)]
    #[inline]
    fn terms(&self) -> Terms<'_> {
        Terms::new(self.events(), false)
    }
}

/// A memory object whose elements are `T`. See [an example](crate).
pub trait AsMem<T: OclPrm> {
    /// The core handle.
    fn as_mem(&self) -> &Mem;
}

/// Memory that can be read, written and filled. See [an example](crate).
///
/// # Safety
/// None; the signature is that of ocl-core 0.11.
pub unsafe trait MemCmdRw {}

/// Memory that can be copied and mapped. See [an example](crate).
///
/// # Safety
/// None; the signature is that of ocl-core 0.11.
pub unsafe trait MemCmdAll {}

impl<T: OclPrm> AsMem<T> for Mem {
    fn as_mem(&self) -> &Mem {
        self
    }
}

// SAFETY: nothing is promised.
unsafe impl MemCmdRw for Mem {}
// SAFETY: nothing is promised.
unsafe impl MemCmdAll for Mem {}

macro_rules! through_references {
    ($($reference:ty),*) => {$(
        impl<T: OclPrm, M: AsMem<T>> AsMem<T> for $reference {
            fn as_mem(&self) -> &Mem {
                M::as_mem(self)
            }
        }
        // SAFETY: nothing is promised.
        unsafe impl<M: MemCmdRw> MemCmdRw for $reference {}
        // SAFETY: nothing is promised.
        unsafe impl<M: MemCmdAll> MemCmdAll for $reference {}
    )*};
}
through_references!(&M, &mut M);

// SAFETY: it forwards to the list.
unsafe impl<L: ClWaitListPtr + ?Sized> ClWaitListPtr for &L {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        // SAFETY: the caller's contract.
        unsafe { L::as_ptr_ptr(self) }
    }

    fn count(&self) -> u32 {
        L::count(self)
    }
}

// `()` names the type of an absent argument, as in `None::<()>`.

// SAFETY: the list is empty.
unsafe impl ClWaitListPtr for () {
    unsafe fn as_ptr_ptr(&self) -> *const cl_event {
        ptr::null()
    }

    fn count(&self) -> u32 {
        0
    }
}

// SAFETY: null is allowed.
unsafe impl ClNullEventPtr for () {
    fn alloc_new(&mut self) -> *mut cl_event {
        ptr::null_mut()
    }
}

// SAFETY: null is allowed.
unsafe impl ClDeviceIdPtr for () {
    fn as_ptr(&self) -> cl_device_id {
        ptr::null_mut()
    }
}

// SAFETY: the constructors' contracts.
unsafe impl ClPlatformIdPtr for PlatformId {
    fn as_ptr(&self) -> cl_platform_id {
        PlatformId::as_ptr(self)
    }
}

// SAFETY: as above.
unsafe impl ClPlatformIdPtr for &PlatformId {
    fn as_ptr(&self) -> cl_platform_id {
        PlatformId::as_ptr(self)
    }
}

// SAFETY: the constructors' contracts.
unsafe impl ClDeviceIdPtr for DeviceId {
    fn as_ptr(&self) -> cl_device_id {
        DeviceId::as_ptr(self)
    }
}

// SAFETY: as above.
unsafe impl ClDeviceIdPtr for &DeviceId {
    fn as_ptr(&self) -> cl_device_id {
        DeviceId::as_ptr(self)
    }
}

pub(crate) fn platform_of(platform: impl ClPlatformIdPtr) -> Result<PlatformId> {
    let ptr = platform.as_ptr();
    ensure!(!ptr.is_null(), "PlatformId", "the handle is null");
    // SAFETY: the trait's contract.
    Ok(unsafe { PlatformId::from_raw(ptr) })
}

pub(crate) fn device_of(device: impl ClDeviceIdPtr) -> Result<DeviceId> {
    let ptr = device.as_ptr();
    ensure!(!ptr.is_null(), "DeviceId", "the handle is null");
    // SAFETY: the trait's contract.
    Ok(unsafe { DeviceId::from_raw(ptr) })
}

/// Copies the handles out: a `D` may be a reference, so the slice itself is no array of handles.
pub(crate) fn devices_of(devices: &[impl ClDeviceIdPtr]) -> Result<Vec<DeviceId>> {
    devices.try_map_to_vec(|device| device_of(*device))
}

pub(crate) fn context_of(context: impl ClContextPtr) -> Result<Context> {
    // SAFETY: the trait's contract.
    unsafe { Context::retained(context.as_ptr()) }
}

pub(crate) fn event_of<'e, E: ClEventPtrRef<'e>>(event: &'e E) -> &'e Event {
    // SAFETY: `Event` is a transparent handle, and a borrowed one is never released.
    unsafe { &*ptr::from_ref(event.as_ptr_ref()).cast::<Event>() }
}
