//! The value of a kernel argument.

use std::borrow::Cow;
use std::ffi::c_void;
use std::fmt::{self, Display};
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::{ptr, slice};

use crate::api::{Kernel, Svm};
use crate::error::Result;
use crate::handle::{CommandQueue, Context, Layout, Mem, Record, Sampler};
use crate::prm::{OclPrm, PrmType, layout};

pub(super) const HANDLE_BYTES: usize = size_of::<*const c_void>();

/// Memory that is passed by its address, and that the driver therefore can't keep alive.
pub(crate) trait DevicePointer: Send + Sync {
    fn context(&self) -> &Context;

    fn record(&self) -> &Arc<Record>;

    /// `None` unless it has guard zones.
    fn guarded(&self) -> Option<GuardedPointer> {
        None
    }

    /// Sets it as an argument.
    ///
    /// # Safety
    /// The parameter is a pointer, and the kernel is of the same context.
    unsafe fn bind(&self, kernel: &Kernel, index: u32) -> Result<()>;
}

/// An allocation that has [guard zones](crate::handle::layer::guard_bytes) on both sides.
#[derive(Clone, Copy)]
pub(crate) struct GuardedPointer {
    pub size_bytes: usize,
    /// Counts such allocations.
    pub serial: u32,
}

/// A kernel argument. See [an example](crate).
#[derive(Clone)]
pub struct ArgVal<'a> {
    pub(super) value: Value<'a>,
    /// The type of a value, or of the elements of memory.
    pub(super) element: Option<&'static Element>,
}

// SAFETY: a raw argument's pointer is only read, and `from_raw` demands that it is valid wherever
// the argument is set. All else is bytes and handles that threads may share.
unsafe impl Send for Value<'_> {}
// SAFETY: as above.
unsafe impl Sync for Value<'_> {}

/// What the checks know of a Rust type.
#[derive(Debug)]
pub(super) struct Element {
    /// `None` for a type of the user's.
    pub cl_type: Option<PrmType>,
    pub rust_name: fn() -> &'static str,
    pub size_bytes: usize,
    /// The size of an array's innermost element, or else the type's own.
    pub unit_bytes: usize,
    pub is_address_wide: bool,
}

impl Element {
    #[inline]
    pub fn of<T: OclPrm>() -> &'static Element {
        &const {
            Element {
                cl_type: T::OCL_TYPE,
                rust_name: std::any::type_name::<T>,
                size_bytes: size_of::<T>(),
                unit_bytes: layout::Layout::of::<T>().unit_bytes(),
                is_address_wide: T::OCL_IS_ADDRESS_WIDE,
            }
        }
    }
}

/// Bytes are `MaybeUninit` because a user's type may have padding.
#[derive(Clone)]
pub(super) enum Value<'a> {
    Bytes(Cow<'a, [MaybeUninit<u8>]>),
    /// Owned bytes of a handle's size, which are held back often enough to spare the allocation.
    Word([MaybeUninit<u8>; HANDLE_BYTES]),
    Mem(Cow<'a, Mem>),
    Sampler(Cow<'a, Sampler>),
    Queue(Cow<'a, CommandQueue>),
    Pointer(Arc<dyn DevicePointer>),
    NullMem,
    NullSampler,
    Local {
        size_bytes: usize,
    },
    Raw {
        size: usize,
        value: *const c_void,
        is_mem: bool,
    },
}

impl<'a> ArgVal<'a> {
    #[inline]
    fn untyped(value: Value<'a>) -> ArgVal<'a> {
        ArgVal { value, element: None }
    }

    #[inline]
    fn typed<T: OclPrm>(value: Value<'a>) -> ArgVal<'a> {
        ArgVal { value, element: Some(Element::of::<T>()) }
    }

    #[inline]
    pub(super) fn cl_type(&self) -> Option<PrmType> {
        self.element?.cl_type
    }

    /// Whether it is an integer, or a vector of them, with the highest bit set in one of the first
    /// `lanes`.
    #[inline(always)]
    pub(super) fn has_high_bit(&self, lanes: usize) -> bool {
        let bytes = match &self.value {
            Value::Bytes(bytes) => &bytes[..],
            Value::Word(bytes) => bytes,
            _ => return false,
        };
        let Some(PrmType { scalar, .. }) = self.cl_type().filter(|it| it.scalar.is_integer())
        else {
            return false;
        };
        let width = scalar.size_bytes();
        let highest = if cfg!(target_endian = "little") { width - 1 } else { 0 };
        // SAFETY: built-in types have no padding.
        bytes.chunks_exact(width).take(lanes).any(|it| unsafe { it[highest].assume_init() } >= 0x80)
    }

    /// A buffer, image or pipe, whatever its elements.
    #[inline]
    pub fn mem(mem: &'a Mem) -> ArgVal<'a> {
        ArgVal::untyped(Value::Mem(Cow::Borrowed(mem)))
    }

    /// A buffer or pipe whose elements are `T`, which is checked against the parameter.
    #[inline]
    pub fn mem_of<T: OclPrm>(mem: &'a Mem) -> ArgVal<'a> {
        ArgVal::typed::<T>(Value::Mem(Cow::Borrowed(mem)))
    }

    /// A null pointer. For an image or pipe, a placeholder to replace before the launch.
    #[inline]
    pub fn mem_null() -> ArgVal<'a> {
        ArgVal::untyped(Value::NullMem)
    }

    /// A sampler.
    pub fn sampler(sampler: &'a Sampler) -> ArgVal<'a> {
        ArgVal::untyped(Value::Sampler(Cow::Borrowed(sampler)))
    }

    /// A placeholder for a sampler, to replace before the launch.
    pub fn sampler_null() -> ArgVal<'a> {
        ArgVal::untyped(Value::NullSampler)
    }

    /// An on-device queue, for a `queue_t` parameter.
    pub fn queue(queue: &'a CommandQueue) -> ArgVal<'a> {
        ArgVal::untyped(Value::Queue(Cow::Borrowed(queue)))
    }

    /// Shared virtual memory.
    #[doc(alias = "clSetKernelArgSVMPointer")]
    pub fn svm<T: OclPrm>(svm: &Svm<T>) -> ArgVal<'a> {
        ArgVal::pointer::<T>(svm.allocation.clone())
    }

    pub(crate) fn pointer<T: OclPrm>(pointer: Arc<dyn DevicePointer>) -> ArgVal<'a> {
        ArgVal::typed::<T>(Value::Pointer(pointer))
    }

    /// A scalar, vector or struct, passed by value.
    #[inline]
    pub fn primitive<T: OclPrm>(prm: &'a T) -> ArgVal<'a> {
        // SAFETY: any value is that many bytes, initialised or not.
        let bytes = unsafe { slice::from_raw_parts(ptr::from_ref(prm).cast(), size_of::<T>()) };
        ArgVal::typed::<T>(Value::Bytes(Cow::Borrowed(bytes)))
    }

    /// The same as [`primitive`](Self::primitive).
    #[inline]
    pub fn scalar<T: OclPrm>(scalar: &'a T) -> ArgVal<'a> {
        ArgVal::primitive(scalar)
    }

    /// The same as [`primitive`](Self::primitive).
    #[inline]
    pub fn vector<T: OclPrm>(vector: &'a T) -> ArgVal<'a> {
        ArgVal::primitive(vector)
    }

    /// Room for `length` elements in each work-group's local memory.
    #[inline]
    pub fn local<T: OclPrm>(length: &usize) -> ArgVal<'a> {
        // A size that saturates is over every device's limit, and refused when it is set.
        ArgVal::typed::<T>(Value::Local { size_bytes: length.saturating_mul(size_of::<T>()) })
    }

    /// A size and pointer that reach `clSetKernelArg` unchecked.
    ///
    /// # Safety
    /// They are valid whenever the argument is set, on whichever thread, and suit the parameter. An
    /// object that they name outlives its use by the kernel.
    pub unsafe fn from_raw(size: usize, value: *const c_void, is_mem: bool) -> ArgVal<'a> {
        ArgVal::untyped(Value::Raw { size, value, is_mem })
    }

    /// The size and pointer that `clSetKernelArg` takes, valid while `self` stays in place. Shared
    /// virtual memory, which that call can't set, gives a null pointer.
    #[inline]
    pub fn as_raw(&self) -> (usize, *const c_void) {
        let handle = |ptr: &*mut c_void| (HANDLE_BYTES, ptr::from_ref(ptr).cast());
        match &self.value {
            Value::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Value::Word(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Value::Mem(mem) => handle(&mem.0.ptr),
            Value::Sampler(sampler) => handle(&sampler.0.ptr),
            Value::Queue(queue) => handle(&queue.0.ptr),
            Value::Pointer(_) | Value::NullMem | Value::NullSampler => (HANDLE_BYTES, ptr::null()),
            Value::Local { size_bytes } => (*size_bytes, ptr::null()),
            Value::Raw { size, value, .. } => (*size, *value),
        }
    }

    /// Whether it stands for no memory object.
    pub fn is_mem_null(&self) -> bool {
        match self.value {
            Value::Raw { value, is_mem, .. } => is_mem && value.is_null(),
            _ => matches!(self.value, Value::NullMem),
        }
    }

    /// The same argument, holding its own copy of a value or its own clone of a handle.
    pub fn into_owned(self) -> ArgVal<'static> {
        let value = match self.value {
            Value::Bytes(bytes) => match bytes[..].try_into() {
                Ok(word) => Value::Word(word),
                Err(_) => Value::Bytes(Cow::Owned(bytes.into_owned())),
            },
            Value::Word(word) => Value::Word(word),
            Value::Mem(mem) => Value::Mem(Cow::Owned(mem.into_owned())),
            Value::Sampler(sampler) => Value::Sampler(Cow::Owned(sampler.into_owned())),
            Value::Queue(queue) => Value::Queue(Cow::Owned(queue.into_owned())),
            Value::Pointer(pointer) => Value::Pointer(pointer),
            Value::NullMem => Value::NullMem,
            Value::NullSampler => Value::NullSampler,
            Value::Local { size_bytes } => Value::Local { size_bytes },
            Value::Raw { size, value, is_mem } => Value::Raw { size, value, is_mem },
        };
        ArgVal { value, element: self.element }
    }
}

impl Display for ArgVal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, typed) = match &self.value {
            Value::Bytes(_) | Value::Word(_) => ("a value", " of type"),
            Value::Mem(mem) => match mem.layout() {
                Ok(Layout::Image(image)) => return write!(f, "an image ({:?})", image.image_type),
                Ok(Layout::Pipe) => ("a pipe", " of"),
                _ => ("a buffer", " of"),
            },
            Value::Sampler(_) | Value::NullSampler => ("a sampler", ""),
            Value::Queue(_) => ("a queue", ""),
            Value::Pointer(_) => ("shared memory", " of"),
            Value::NullMem => ("a null memory object", ""),
            Value::Local { .. } => ("local memory", " of"),
            Value::Raw { .. } => ("a raw argument", ""),
        };
        f.write_str(kind)?;
        let Some(element) = self.element else { return Ok(()) };
        write!(f, "{typed} `{}`", (element.rust_name)())?;
        element.cl_type.map_or(Ok(()), |cl_type| write!(f, " (`{cl_type}`)"))
    }
}

impl fmt::Debug for ArgVal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ArgVal({self})")
    }
}
