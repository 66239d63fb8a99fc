//! Contexts: the devices that share memory, programs and events.

mod create;
mod properties;

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

pub use create::*;
pub use properties::{ContextProperties, ContextPropertyValue};

use crate::callback::{self, Registration};
use crate::ffi::{cl, cl_context};
use crate::handle::context_of;
use crate::queue::QueueState;
use crate::shared::{Object, shared_handle};
use crate::support::{Gate, Support};
use crate::sync::{lock, remember};
use crate::{ClContextPtr, CommandQueue, DeviceId, Error, PlatformId, Result, flush};

shared_handle! {
    /// A context. Clones share it.
    pub struct Context(cl_context, ContextState);
    retain_context = clRetainContext;
    release_context = clReleaseContext;
    on C: ClContextPtr;
}

#[derive(Default)]
pub(crate) struct ContextState {
    locals: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    queues: Mutex<Vec<Weak<Object<QueueState>>>>,
    home: OnceLock<Arc<Home>>,
}

/// What the objects of a context need of it. They hold this rather than the [`Context`], so that
/// the context's [locals](Context::local) can hold them without a cycle.
pub(crate) struct Home {
    pub supports: Vec<&'static Support>,
    /// The largest allocation that any of the devices allows.
    pub max_alloc_bytes: u64,
    /// The most local memory that any of the devices has.
    pub max_local_bytes: u64,
    /// Objects keep their context alive in any case, but Intel refuses to hand out one that the
    /// program has released.
    _reference: Reference,
    /// Closures that the driver may call while the context or any of its objects lives.
    _listeners: Vec<Registration>,
}

/// A driver reference to a context, by its address.
struct Reference(usize);

impl Reference {
    fn to(context: &Context) -> Result<Reference> {
        // SAFETY: the reference is released on drop.
        unsafe { retain_context(context) }.map(|()| Reference(context.as_ptr().expose_provenance()))
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { crate::ffi::clReleaseContext(std::ptr::with_exposed_provenance_mut(self.0)) };
    }
}

/// Whether contexts were made on more than one platform. Until then no event can be foreign, and
/// wait lists need no check.
pub(crate) static SEVERAL_PLATFORMS: AtomicBool = AtomicBool::new(false);

impl Home {
    fn new(
        context: &Context,
        devices: &[DeviceId],
        listeners: Vec<Registration>,
    ) -> Result<Arc<Home>> {
        if devices.is_empty() {
            return Err(Error::reply("CL_CONTEXT_DEVICES", "the context has no device"));
        }
        let most = |limit: fn(&DeviceId) -> Result<u64>| {
            devices.iter().try_fold(0, |most, device| limit(device).map(|its| its.max(most)))
        };
        static FIRST_PLATFORM: OnceLock<PlatformId> = OnceLock::new();
        let platform = devices[0].platform_id()?;
        if *FIRST_PLATFORM.get_or_init(|| platform) != platform {
            SEVERAL_PLATFORMS.store(true, Ordering::Relaxed);
        }
        Ok(Arc::new(Home {
            supports: devices.iter().map(|&d| Support::of_device(d)).collect::<Result<_>>()?,
            max_alloc_bytes: most(DeviceId::max_mem_alloc_size_bytes)?,
            max_local_bytes: most(DeviceId::local_mem_size_bytes)?,
            _reference: Reference::to(context)?,
            _listeners: listeners,
        }))
    }
}

/// Implements `home()` and [`Gate`] for a handle whose state has a `home` cell.
macro_rules! has_home {
    ($handle:ty) => {
        impl $handle {
            #[inline]
            pub(crate) fn home(&self) -> $crate::Result<&std::sync::Arc<$crate::context::Home>> {
                $crate::sync::remember(&self.0.state.home, || self.context()?.home().cloned())
            }
        }

        impl $crate::support::Gate for $handle {
            #[inline]
            fn supports<R>(
                &self,
                with: impl FnOnce(&[&'static $crate::support::Support]) -> $crate::Result<R>,
            ) -> $crate::Result<R> {
                with(&self.home()?.supports)
            }
        }
    };
}
pub(crate) use has_home;

impl Context {
    /// The platform of the context's devices. Always `Some`; the signature is ocl-core 0.11's.
    pub fn platform(&self) -> Result<Option<PlatformId>> {
        self.platform_id().map(Some)
    }

    /// The context's own value of type `T`, made on first use: a place for programs and scratch
    /// memory that a library keeps per context.
    ///
    /// It is dropped with the last [`Context`] and [`CommandQueue`] handle, so it must hold
    /// neither. It may hold memory objects, programs and kernels.
    pub fn local<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let find = |locals: &[Arc<dyn Any + Send + Sync>]| {
            locals.iter().find_map(|local| local.clone().downcast().ok())
        };
        if let Some(found) = find(&lock(&self.0.state.locals)) {
            return found;
        }
        // Made outside the lock, since `T::default` is the user's code.
        let new = Arc::<T>::default();
        let mut locals = lock(&self.0.state.locals);
        find(&locals).unwrap_or_else(|| {
            locals.push(new.clone());
            new.clone()
        })
    }

    #[inline]
    pub(crate) fn home(&self) -> Result<&Arc<Home>> {
        remember(&self.0.state.home, || Home::new(self, &self.devices()?, Vec::new()))
    }

    pub(crate) fn add_queue(&self, queue: &CommandQueue) {
        let mut queues = lock(&self.0.state.queues);
        queues.retain(|queue| queue.strong_count() > 0);
        queues.push(Arc::downgrade(&queue.0));
    }

    /// Flushes every queue, since a command may wait, through any number of others, on one that is
    /// still sitting in another queue.
    pub(crate) fn flush_queues(&self) -> Result<()> {
        let queues: Vec<_> = lock(&self.0.state.queues).iter().filter_map(Weak::upgrade).collect();
        queues.into_iter().try_for_each(|queue| flush(&CommandQueue(queue)))
    }
}

// SAFETY: the handle keeps the context alive.
unsafe impl ClContextPtr for &Context {
    fn as_ptr(&self) -> cl_context {
        self.0.ptr
    }
}

impl Gate for Context {
    #[inline]
    fn supports<R>(&self, with: impl FnOnce(&[&'static Support]) -> Result<R>) -> Result<R> {
        with(&self.home()?.supports)
    }
}

/// As [`Context::platform`].
pub fn get_context_platform<C: ClContextPtr>(context: C) -> Result<Option<PlatformId>> {
    context_of(context)?.platform()
}

/// Fails unless the driver answers for the context.
pub fn verify_context<C: ClContextPtr>(context: C) -> Result<()> {
    context_of(context)?.devices().map(drop)
}

/// Runs `callback` on the helper thread once the driver has destroyed the context.
#[doc(alias = "clSetContextDestructorCallback")]
pub fn set_context_destructor_callback<C: ClContextPtr>(
    context: C,
    callback: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let context = context_of(context)?;
    // SAFETY: the context is live, and the callback accepts any key.
    callback::on_destruction(callback, |notify, key| unsafe {
        cl!(clSetContextDestructorCallback(context.0.ptr, notify, key) if context)
    })
}
