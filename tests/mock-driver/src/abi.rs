//! The parameter types of entry points.
//!
//! Pointers reach this crate from a C caller, who vouches for them as the specification requires,
//! or from a live [`Allocation`]. That is why their methods are safe.

use crate::log::{Argument, Value};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ffi::{CStr, c_char};

pub(crate) type Code = i32;
pub(crate) type Result<T = ()> = std::result::Result<T, Code>;
pub(crate) type Triple<'a> = &'a [usize; 3];
/// The callback of a program, or the destructor callback of a context or memory object.
pub(crate) type Notify = Option<extern "system" fn(Handle, Address)>;

pub(crate) fn require(condition: bool, code: Code) -> Result {
    if condition { Ok(()) } else { Err(code) }
}

/// Any OpenCL object. Never a real pointer, and never used twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Handle(pub usize);

impl Handle {
    pub const NULL: Handle = Handle(0);
}

/// A `void*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Address(pub usize);

impl Address {
    pub const NULL: Address = Address(0);

    pub fn offset(self, bytes: usize) -> Address {
        Address(self.0 + bytes)
    }

    pub fn cast<T>(self) -> In<T> {
        In(self.0 as *const T)
    }

    pub fn read(self, len: usize) -> Vec<u8> {
        self.cast().list(len)
    }

    pub fn write(self, bytes: &[u8]) {
        Out(self.0 as *mut u8).fill(bytes);
    }
}

impl From<Handle> for Address {
    fn from(handle: Handle) -> Address {
        Address(handle.0)
    }
}

/// An array to read, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn at(self, index: usize) -> T {
        assert!(!self.is_null());
        // SAFETY: the caller of the entry point vouches for the array's length.
        unsafe { self.0.add(index).read_unaligned() }
    }

    /// Empty if null.
    pub fn list(self, len: usize) -> Vec<T> {
        if self.is_null() {
            return Vec::new();
        }
        // SAFETY: the caller of the entry point vouches for `len` aligned items.
        unsafe { std::slice::from_raw_parts(self.0, len) }.to_vec()
    }
}

/// An array or a single value to write, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub const NULL: Self = Out(std::ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        self.fill(&[value]);
    }

    pub fn fill(self, items: &[T]) {
        if !self.is_null() {
            // SAFETY: the caller of the entry point vouches for room for these items.
            unsafe { self.0.copy_from(items.as_ptr(), items.len()) }
        }
    }

    /// Answers a call that lists `items` into room for `capacity` of them.
    pub fn list(self, items: &[T], capacity: u32, count: Out<u32>) -> Result {
        require(self.is_null() || capacity > 0, crate::cl::INVALID_VALUE)?;
        self.fill(&items[..items.len().min(capacity as usize)]);
        count.set(items.len() as u32);
        Ok(())
    }
}

/// A C string, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    pub fn get(self) -> String {
        if self.0.is_null() {
            return String::new();
        }
        // SAFETY: the caller of the entry point vouches for the terminator.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned()
    }
}

impl From<Address> for Text {
    fn from(address: Address) -> Text {
        Text(address.0 as *const c_char)
    }
}

/// Pairs of a key and a value that end at a zero key, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Properties(In<u64>);

impl Properties {
    /// The list as it was given, with its terminator.
    pub fn words(self) -> Vec<u64> {
        let end = (0..).step_by(2).find(|&i| self.0.is_null() || self.0.at(i) == 0);
        self.0.list(end.unwrap_or(0) + 1)
    }

    pub fn get(self, key: u32) -> Option<u64> {
        self.words().chunks_exact(2).find(|pair| pair[0] == key.into()).map(|pair| pair[1])
    }
}

/// Zeroed bytes, aligned for any OpenCL type.
pub(crate) struct Allocation(Address, Layout);

impl Allocation {
    pub fn new(size: usize) -> Result<Allocation> {
        let failure = crate::cl::MEM_OBJECT_ALLOCATION_FAILURE;
        let layout = Layout::from_size_align(size.max(1), 128).or(Err(failure))?;
        // SAFETY: the size is not zero.
        let address = Address(unsafe { alloc_zeroed(layout) } as usize);
        require(address != Address::NULL, failure)?;
        Ok(Allocation(address, layout))
    }

    pub fn address(&self) -> Address {
        self.0
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this address with this layout.
        unsafe { dealloc(self.0.0 as *mut u8, self.1) }
    }
}

/// The bytes that answer an info query.
pub(crate) struct Info(pub Vec<u8>);

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl From<$ty> for Info {
            fn from(number: $ty) -> Info {
                Info(number.to_ne_bytes().into())
            }
        }

        impl Argument for $ty {
            fn value(&self) -> Value {
                Value::Number(*self as u64)
            }
        }
    )*};
}
numbers!(i32 u32 u64 usize);

macro_rules! convert {
    ($($ty:ty: |$value:ident| $info:expr;)*) => {$(
        impl From<$ty> for Info {
            fn from($value: $ty) -> Info {
                $info
            }
        }
    )*};
}
convert! {
    bool: |flag| u32::from(flag).into();
    Handle: |handle| handle.0.into();
    Address: |address| address.0.into();
    &str: |text| Info([text.as_bytes(), &[0]].concat());
    String: |text| text.as_str().into();
}

impl Info {
    pub fn list<T: Into<Info>>(items: impl IntoIterator<Item = T>) -> Info {
        Info(items.into_iter().flat_map(|item| item.into().0).collect())
    }
}

macro_rules! arguments {
    ($($(for<$($generic:ident),*>)? ($ty:ty): |$this:ident| $value:expr;)*) => {$(
        impl$(<$($generic),*>)? Argument for $ty {
            fn value(&self) -> Value {
                let $this = self;
                $value
            }
        }
    )*};
}
arguments! {
    (Handle): |handle| Value::Handle(handle.0);
    (Address): |address| address.0.value();
    (Text): |text| Value::Text(text.get());
    (Properties): |properties| Value::List(properties.words());
    (Triple<'_>): |triple| Value::from(&triple[..]);
    for<T> (In<T>): |array| array.0.addr().value();
    for<T> (Out<T>): |array| array.0.addr().value();
    for<F> (Option<F>): |callback| Value::Number(callback.is_some().into());
}
