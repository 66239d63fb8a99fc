//! The handle of a context.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::{
    Attachment, Attachments, ClContextPtr, CommandQueue, Object, QueueState, SpareMemory,
    counted_handle,
};
use crate::driver::{Abilities, DeviceId, Gate, PlatformId, ask};
use crate::error::{Error, Result};
use crate::sys::{self, MapToVec, cl_context, lock, remember};

counted_handle! {
    /// A context. Clones share it. See [an example](crate).
    pub struct Context(cl_context, ContextState);
    retain_context = clRetainContext;
    release_context = clReleaseContext;
    on C: ClContextPtr;
}

#[derive(Default)]
pub(crate) struct ContextState {
    locals: Attachments,
    queues: Mutex<Vec<Weak<Object<QueueState>>>>,
    /// How many of those have a handle.
    pub queue_count: AtomicUsize,
    facts: OnceLock<Arc<ContextFacts>>,
}

/// What the objects of a context need of it. They hold this rather than the [`Context`], so that
/// the context's [locals](Context::local) can hold them without a cycle.
pub(crate) struct ContextFacts {
    pub abilities: Vec<&'static Abilities>,
    /// The largest allocation that any of the devices allows.
    pub max_alloc_bytes: u64,
    /// The most local memory that any of the devices has.
    pub max_local_bytes: u64,
    /// Whether the devices are CPUs of a driver with the quirk of that name.
    pub allocates_late: bool,
    pub spare: SpareMemory,
    /// Objects keep their context alive in any case, but Intel refuses to hand out one that the
    /// program has released.
    reference: Reference,
    /// Closures that the driver may call while the context or any of its objects lives.
    _listeners: Option<Attachment>,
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
        unsafe { sys::clReleaseContext(std::ptr::with_exposed_provenance_mut(self.0)) };
    }
}

/// Whether contexts were made on more than one platform, so that a list of events can span drivers.
pub(crate) static SEVERAL_PLATFORMS: AtomicBool = AtomicBool::new(false);

/// How many contexts and queues this process has had.
static CONTEXTS_AND_QUEUES: AtomicUsize = AtomicUsize::new(0);

/// Whether an event can be of another queue or context than a command that waits on it. Until then,
/// wait lists need no look.
#[inline]
pub(crate) fn events_may_be_foreign() -> bool {
    CONTEXTS_AND_QUEUES.load(Ordering::Relaxed) > 2
}

/// For an event that other code made, perhaps in a context or a queue that was never counted.
#[inline]
pub(crate) fn expect_foreign_events() {
    CONTEXTS_AND_QUEUES.fetch_max(3, Ordering::Relaxed);
}

impl ContextFacts {
    #[inline]
    pub fn context_id(&self) -> cl_context {
        std::ptr::with_exposed_provenance_mut(self.reference.0)
    }

    fn new(
        context: &Context,
        devices: &[DeviceId],
        listeners: Option<Attachment>,
    ) -> Result<Arc<ContextFacts>> {
        super::layer::start()?;
        if devices.is_empty() {
            return Err(Error::reply("CL_CONTEXT_DEVICES", "the context has no device"));
        }
        let (mut max_alloc_bytes, mut max_local_bytes) = (0, 0);
        for id in devices.iter().map(DeviceId::as_ptr) {
            let alloc = ask!(clGetDeviceInfo(id), CL_DEVICE_MAX_MEM_ALLOC_SIZE).value::<u64>()?;
            let local = ask!(clGetDeviceInfo(id), CL_DEVICE_LOCAL_MEM_SIZE).value::<u64>()?;
            (max_alloc_bytes, max_local_bytes) =
                (alloc.max(max_alloc_bytes), local.max(max_local_bytes));
        }
        let mut allocates_late = devices[0].quirks()?.allocates_late;
        for id in devices.iter().map(DeviceId::as_ptr) {
            let kind = || ask!(clGetDeviceInfo(id), CL_DEVICE_TYPE).value::<u64>();
            allocates_late = allocates_late && kind()? & sys::CL_DEVICE_TYPE_CPU != 0;
        }
        CONTEXTS_AND_QUEUES.fetch_add(1, Ordering::Relaxed);
        static FIRST_PLATFORM: OnceLock<PlatformId> = OnceLock::new();
        let platform = devices[0].platform_id()?;
        if *FIRST_PLATFORM.get_or_init(|| platform) != platform {
            SEVERAL_PLATFORMS.store(true, Ordering::Relaxed);
        }
        Ok(Arc::new(ContextFacts {
            abilities: devices.try_map_to_vec(|&device| Abilities::of_device(device))?,
            max_alloc_bytes,
            max_local_bytes,
            allocates_late,
            spare: SpareMemory::default(),
            reference: Reference::to(context)?,
            _listeners: listeners,
        }))
    }
}

/// Implements `facts()`, `InContext` and [`Gate`] for a handle whose state has a `facts` cell, given
/// the query for its context.
macro_rules! belongs_to_context {
    ($handle:ty: $function:ident, $query:ident) => {
        impl $handle {
            #[inline]
            pub(crate) fn facts(&self) -> $crate::error::Result<&std::sync::Arc<$crate::handle::ContextFacts>> {
                $crate::sys::remember(&self.0.state.facts, || {
                    let context = $crate::driver::ask!($function(self.0.ptr), $query).handle()?;
                    // SAFETY: it is the object's context, which the object keeps alive.
                    unsafe { $crate::handle::Context::retained(context) }?.facts().cloned()
                })
            }
        }

        impl $crate::handle::InContext for $handle {
            #[inline]
            fn context_id(&self) -> $crate::error::Result<$crate::sys::cl_context> {
                Ok(self.facts()?.context_id())
            }
        }

        impl $crate::driver::Gate for $handle {
            #[inline]
            fn abilities<R>(
                &self,
                with: impl FnOnce(&[&'static $crate::driver::Abilities]) -> $crate::error::Result<R>,
            ) -> $crate::error::Result<R> {
                with(&self.facts()?.abilities)
            }
        }
    };
}
pub(crate) use belongs_to_context;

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
        self.0.state.locals.get()
    }

    #[inline]
    pub(crate) fn facts(&self) -> Result<&Arc<ContextFacts>> {
        remember(&self.0.state.facts, || {
            ContextFacts::new(
                self,
                &ask!(clGetContextInfo(self.as_ptr()), CL_CONTEXT_DEVICES).devices()?,
                None,
            )
        })
    }

    /// Records what the creator of a new context knows, and keeps its `listeners` alive.
    pub(crate) fn introduce(&self, devices: &[DeviceId], listeners: Attachment) -> Result<()> {
        let facts = ContextFacts::new(self, devices, Some(listeners))?;
        self.0.state.facts.get_or_init(|| facts);
        Ok(())
    }

    pub(crate) fn add_queue(&self, queue: &CommandQueue) {
        let mut queues = lock(&self.0.state.queues);
        CONTEXTS_AND_QUEUES.fetch_add(1, Ordering::Relaxed);
        queues.retain(|queue| queue.strong_count() > 0);
        queues.push(Arc::downgrade(&queue.0));
        self.0.state.queue_count.fetch_add(1, Ordering::Relaxed);
    }

    /// Flushes every queue, since a command may wait, through any number of others, on one that is
    /// still sitting in another queue.
    pub(crate) fn flush_queues(&self) -> Result<()> {
        let queues: Vec<_> = lock(&self.0.state.queues).iter().filter_map(Weak::upgrade).collect();
        queues.into_iter().try_for_each(|queue| CommandQueue(queue).flush())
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
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        with(&self.facts()?.abilities)
    }
}
