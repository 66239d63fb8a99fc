//! What creating buffers and images has in common.

use std::ffi::c_void;
use std::ptr;

use crate::driver::{PropertyList, cl};
use crate::error::{Result, ensure};
use crate::handle::{ContextFacts, Mem};
use crate::reactor::callback;
use crate::sys;
use crate::tables::MemFlags;

/// The properties of a new buffer or image. Only extensions define any. See [an example](crate::BufferRegion).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemProperties(pub(crate) PropertyList<sys::cl_mem_properties>);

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

/// The flag to add so that the driver allocates a new object at once, and can report that there is no
/// room. On a CPU it changes nothing else.
pub(crate) fn early_allocation(
    facts: &ContextFacts,
    flags: MemFlags,
    properties: &MemProperties,
) -> MemFlags {
    let is_plain = properties.0.is_empty()
        && !flags.intersects(
            MemFlags::USE_HOST_PTR | MemFlags::COPY_HOST_PTR | MemFlags::ALLOC_HOST_PTR,
        );
    if facts.allocates_late && is_plain { MemFlags::ALLOC_HOST_PTR } else { MemFlags::empty() }
}

/// Runs `callback` on the helper thread once the driver has destroyed the object.
#[doc(alias = "clSetMemObjectDestructorCallback")]
#[allow(clippy::disallowed_methods, reason = "a pool that nobody asked for must not delay it")]
pub fn set_mem_object_destructor_callback(
    mem: &Mem,
    callback: impl FnOnce() + Send + 'static,
) -> Result<()> {
    // SAFETY: the object is live, and the callback accepts any key.
    callback::on_destruction(callback, |notify, key| unsafe {
        cl!(clSetMemObjectDestructorCallback(mem.as_ptr(), notify, key) if mem)
    })
}
