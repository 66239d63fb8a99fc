//! What buffers, images and pipes have in common.

use std::ffi::c_void;
use std::fmt::{self, Display};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use crate::context::{Home, has_home};
use crate::error::ensure;
use crate::ffi::{self, cl};
use crate::image::ImageLayout;
use crate::memory::Lease;
use crate::properties::PropertyList;
use crate::shared::shared_handle;
use crate::sync::remember;
use crate::{CommandQueue, Error, MemFlags, MemObjectType, Result, callback};

shared_handle! {
    /// A buffer, image or pipe. Clones share it.
    pub struct Mem(cl_mem, MemState);
    retain_mem_object = clRetainMemObject;
    release_mem_object = clReleaseMemObject;
}
has_home!(Mem);

#[derive(Default)]
pub(crate) struct MemState {
    home: OnceLock<Arc<Home>>,
    layout: OnceLock<Layout>,
    /// The buffer whose memory this object is a view of.
    _parent: Option<Mem>,
    /// The loan of that memory, if it is a pool's.
    lease: Option<Arc<Lease>>,
}

impl MemState {
    pub fn new(home: &Arc<Home>, layout: Option<Layout>, parent: Option<&Mem>) -> MemState {
        let layout = layout.map(OnceLock::from).unwrap_or_default();
        let lease = parent.and_then(|parent| parent.0.state.lease.clone());
        MemState { home: home.clone().into(), layout, _parent: parent.cloned(), lease }
    }

    /// The state of a buffer that is the first `size_bytes` of a pool's block.
    pub fn leased(home: &Arc<Home>, size_bytes: usize, lease: Lease) -> MemState {
        let layout = Some(Layout::Buffer { size_bytes });
        MemState { lease: Some(Arc::new(lease)), ..MemState::new(home, layout, None) }
    }
}

/// What kind of object a [`Mem`] is, and how big.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    Buffer { size_bytes: usize },
    Image(ImageLayout),
    Pipe,
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Layout::Buffer { .. } => "a buffer",
            Layout::Image(_) => "an image",
            Layout::Pipe => "a pipe",
        })
    }
}

impl Mem {
    /// How many whole `T`s a buffer holds, with no driver call.
    #[inline]
    pub fn buffer_len<T>(&self) -> Result<usize> {
        const CALL: &str = "Mem::buffer_len";
        Ok(self.buffer_bytes(CALL)? / crate::length::bytes::<T>(CALL, 1)?)
    }

    /// An image's size as [`ImageDescriptor::extent`](crate::ImageDescriptor::extent) gives it,
    /// with no driver call.
    pub fn image_extent(&self) -> Result<[usize; 3]> {
        Ok(self.image_layout("Mem::image_extent")?.extent)
    }

    #[inline]
    pub(crate) fn is_pooled(&self) -> bool {
        self.0.state.lease.is_some()
    }

    /// The pool's count of the memory's mappings, if it is a pool's.
    pub(crate) fn pooled_mappings(&self) -> Option<&AtomicUsize> {
        self.0.state.lease.as_ref().map(|lease| &lease.mappings)
    }

    /// Tells the pool, if there is one, that a command of `queue` is about to use the memory.
    #[inline]
    pub(crate) fn used_on(&self, queue: &CommandQueue) {
        if let Some(lease) = &self.0.state.lease {
            lease.users.add(queue);
        }
    }

    #[inline]
    pub(crate) fn layout(&self) -> Result<&Layout> {
        remember(&self.0.state.layout, || {
            Ok(match self.mem_type()? {
                MemObjectType::Buffer => Layout::Buffer { size_bytes: self.size_bytes()? },
                MemObjectType::Pipe => Layout::Pipe,
                image_type => Layout::Image(ImageLayout::query(self, image_type)?),
            })
        })
    }

    /// The object's type, with no driver call once its layout is known.
    pub(crate) fn kind(&self) -> Result<MemObjectType> {
        match self.0.state.layout.get() {
            Some(Layout::Buffer { .. }) => Ok(MemObjectType::Buffer),
            Some(Layout::Image(image)) => Ok(image.image_type),
            Some(Layout::Pipe) => Ok(MemObjectType::Pipe),
            None => self.mem_type(),
        }
    }

    /// The size of a buffer, with no driver call.
    #[inline]
    pub(crate) fn buffer_bytes(&self, call: &'static str) -> Result<usize> {
        match self.layout()? {
            Layout::Buffer { size_bytes } => Ok(*size_bytes),
            other => Err(Error::invalid(call, format_args!("it takes a buffer, not {other}"))),
        }
    }

    pub(crate) fn image_layout(&self, call: &'static str) -> Result<&ImageLayout> {
        match self.layout()? {
            Layout::Image(layout) => Ok(layout),
            other => Err(Error::invalid(call, format_args!("it takes an image, not {other}"))),
        }
    }
}

/// The properties of a new buffer or image. Only extensions define any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemProperties(pub(crate) PropertyList<ffi::cl_mem_properties>);

impl MemProperties {
    /// No properties.
    pub fn new() -> MemProperties {
        MemProperties::default()
    }

    /// Sets a property by its number.
    ///
    /// # Safety
    /// The value is valid for the key. If it is a pointer or a handle, it stays valid for as long
    /// as the key's extension requires.
    pub unsafe fn raw(mut self, key: u64, value: u64) -> MemProperties {
        self.0.set(key, value);
        self
    }
}

/// The `host_ptr` of a creation call, if `data` agrees with `flags` and has `needed_bytes`.
pub(crate) fn host_ptr<T>(
    call: &'static str,
    flags: MemFlags,
    data: Option<&[T]>,
    needed_bytes: impl FnOnce() -> Result<usize>,
) -> Result<*mut c_void> {
    ensure!(
        data.is_some() == flags.intersects(MemFlags::USE_HOST_PTR | MemFlags::COPY_HOST_PTR),
        call,
        "host data and one of the flags USE_HOST_PTR and COPY_HOST_PTR go together"
    );
    let Some(data) = data else { return Ok(ptr::null_mut()) };
    let (needed, given) = (needed_bytes()?, size_of_val(data));
    ensure!(
        needed <= given,
        call,
        "{needed} bytes of host data are needed, but the slice has {given}"
    );
    Ok(data.as_ptr().cast_mut().cast())
}

/// Runs `callback` on the helper thread once the driver has destroyed the object.
#[doc(alias = "clSetMemObjectDestructorCallback")]
pub fn set_mem_object_destructor_callback(
    mem: &Mem,
    callback: impl FnOnce() + Send + 'static,
) -> Result<()> {
    // SAFETY: the object is live, and the callback accepts any key.
    callback::on_destruction(callback, |notify, key| unsafe {
        cl!(clSetMemObjectDestructorCallback(mem.as_ptr(), notify, key) if mem)
    })
}
