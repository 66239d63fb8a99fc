//! Fetching a reply from the driver, without trusting its size.

use super::DeviceId;
use crate::error::{Detail, Error, Result};
use crate::sys::MapToVec;
use crate::tables::Row;
use std::ffi::c_void;
use std::{fmt, ptr};

/// A type that a driver may fill with any bytes.
///
/// # Safety
///
/// Every bit pattern must be valid, and the size must not be 0.
pub(crate) unsafe trait Plain: Copy {
    fn zeroed() -> Self {
        // SAFETY: every bit pattern is valid.
        unsafe { std::mem::zeroed() }
    }
}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        // SAFETY: a number or a raw pointer.
        unsafe impl Plain for $ty {}
    )*};
}
plain!(u8, i32, u32, u64, isize, usize, f32, *mut c_void);

// SAFETY: it has no bytes but those of its elements, and replies are never empty arrays.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// The last four arguments of a `clGet*Info` call. Only this module makes one, and it is valid.
pub(crate) struct Request<'a> {
    pub name: u32,
    pub size: usize,
    /// Null, or writable for `size` bytes.
    pub value: *mut c_void,
    pub size_ret: &'a mut usize,
    _valid: (),
}

/// A `clGet*Info` function, bound to its object.
pub(crate) trait Call: Fn(Request<'_>) -> Result<()> {}
impl<F: Fn(Request<'_>) -> Result<()>> Call for F {}

/// Gives the `known` answer or else the driver's, and keeps `held` for as long as it lives.
pub(crate) fn answering<H>(known: Option<Vec<u8>>, held: H, call: impl Call) -> impl Call {
    move |request: Request<'_>| {
        let _held = &held;
        let Some(known) = &known else { return call(request) };
        *request.size_ret = known.len();
        if request.size >= known.len() {
            // SAFETY: a request's value is writable for its size.
            unsafe { known.as_ptr().copy_to_nonoverlapping(request.value.cast(), known.len()) };
        }
        Ok(())
    }
}

/// Binds a `clGet*Info` function to its leading arguments, which must be live handles or indices.
macro_rules! bind {
    ($function:ident($($argument:expr),*)) => {
        // SAFETY: the closure borrows the objects, and a `Request` is valid by construction.
        move |r: $crate::driver::Request<'_>| unsafe { $crate::driver::cl!($function($($argument,)* r.name, r.size, r.value, r.size_ret)) }
    };
}

/// The [`Reply`] to a query, by its C name and with no gate. The floors below `api` ask this way,
/// since the typed getters are built on them.
macro_rules! ask {
    ($function:ident($($argument:expr),*), $name:ident) => {
        $crate::driver::Reply::unlisted(
            $crate::sys::$name,
            stringify!($name),
            &$crate::driver::bind!($function($($argument),*)),
        )
    };
}
pub(crate) use {ask, bind};

/// Text up to the first NUL.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// Why a reply yields no value.
pub(crate) enum Undecoded {
    Error(Error),
    /// It holds an enumeration value that no table has.
    Unknown(Vec<i64>),
}

pub(crate) type Decoded<T> = std::result::Result<T, Undecoded>;

impl From<Error> for Undecoded {
    fn from(error: Error) -> Self {
        Undecoded::Error(error)
    }
}

impl Undecoded {
    pub fn into_unknown(self) -> Result<Vec<i64>> {
        match self {
            Undecoded::Error(error) => Err(error),
            Undecoded::Unknown(values) => Ok(values),
        }
    }
}

pub(crate) fn unknown_text(values: &[i64]) -> String {
    let numbers = values.map_to_vec(|value| format!("{value:#x}"));
    format!("unknown value {}", numbers.join(", "))
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Driver(&'a dyn Call),
    Bytes(&'a [u8]),
}

/// The reply to one query, fetched when a decoder asks for it.
#[derive(Clone, Copy)]
pub(crate) struct Reply<'a> {
    name: u32,
    c_name: &'static str,
    source: Source<'a>,
    /// Whether a list leaves out the values that no table has, rather than being unknown as a whole.
    pub skips_unknown: bool,
}

impl<'a> Reply<'a> {
    pub fn new(row: &Row, call: &'a dyn Call) -> Self {
        Reply::unlisted(row.value as u32, row.c_name, call)
    }

    /// The reply to a query that need not have a row. Errors call it `c_name`.
    pub fn unlisted(name: u32, c_name: &'static str, call: &'a dyn Call) -> Self {
        Reply { name, c_name, source: Source::Driver(call), skips_unknown: false }
    }

    pub fn from_bytes(row: &Row, bytes: &'a [u8]) -> Self {
        let (name, source) = (row.value as u32, Source::Bytes(bytes));
        Reply { name, c_name: row.c_name, source, skips_unknown: false }
    }

    /// The reply to another query of the same object.
    pub fn sibling(&self, row: &Row) -> Self {
        Reply { name: row.value as u32, c_name: row.c_name, ..*self }
    }

    /// Decodes it for a typed getter, to which an unknown value is an error, except in a list.
    pub fn known<T>(&self, decode: fn(&Reply<'_>) -> Decoded<T>) -> Result<T> {
        decode(&Reply { skips_unknown: true, ..*self })
            .or_else(|why| Err(self.malformed(unknown_text(&why.into_unknown()?))))
    }

    #[cold]
    pub fn malformed(&self, problem: impl fmt::Display) -> Error {
        Error::reply(self.c_name, problem)
    }

    /// Fails unless the driver gives the reply, and so vouches for the pointers in it.
    pub fn trusted(&self) -> Result<&Self> {
        match self.source {
            Source::Driver(_) => Ok(self),
            Source::Bytes(_) => {
                Err(Error::invalid(self.c_name, "handles can't be made from bytes"))
            }
        }
    }

    /// Fetches the reply into `room`, and returns its size. Empty room only asks for the size.
    fn fetch<T: Plain>(&self, room: &mut [T]) -> Result<usize> {
        let size = size_of_val(room);
        let value = if size == 0 { ptr::null_mut() } else { room.as_mut_ptr().cast() };
        match self.source {
            Source::Driver(call) => {
                let mut size_ret = size;
                call(Request { name: self.name, size, value, size_ret: &mut size_ret, _valid: () })
                    .detail(|| format!("asking for {}", self.c_name))?;
                Ok(size_ret)
            }
            Source::Bytes(bytes) => {
                // SAFETY: at most `size` bytes go into `room`, and any bytes suit `T`. A copy of
                // none is valid for null.
                unsafe {
                    bytes.as_ptr().copy_to_nonoverlapping(value.cast(), size.min(bytes.len()))
                };
                Ok(bytes.len())
            }
        }
    }

    /// A reply of fixed size, which may be absent: one call, no allocation.
    pub fn optional<T: Plain>(&self) -> Result<Option<T>> {
        let mut room = [T::zeroed()];
        match self.fetch(&mut room)? {
            0 => Ok(None),
            size if size == size_of::<T>() => Ok(Some(room[0])),
            // For features that it lacks, NVIDIA gives sizes and handles as a 32-bit zero.
            // SAFETY: the sizes are equal, and a `T` has no padding.
            4 if size_of::<T>() == 8
                && unsafe { std::mem::transmute_copy::<T, u64>(&room[0]) } == 0 =>
            {
                Ok(Some(room[0]))
            }
            size => Err(self.wrong_size(size, size_of::<T>())),
        }
    }

    /// A reply of fixed size: one call, no allocation.
    pub fn value<T: Plain>(&self) -> Result<T> {
        self.optional()?.ok_or_else(|| self.wrong_size(0, size_of::<T>()))
    }

    /// A handle that the driver vouches for, and that is not null.
    pub fn handle(&self) -> Result<*mut c_void> {
        self.optional_handle()?.ok_or_else(|| self.malformed("a null handle"))
    }

    pub fn optional_handle(&self) -> Result<Option<*mut c_void>> {
        Ok(self.trusted()?.optional::<*mut c_void>()?.filter(|handle| !handle.is_null()))
    }

    /// A list of devices that the driver vouches for.
    pub fn devices(&self) -> Result<Vec<DeviceId>> {
        let handles = self.trusted()?.list::<*mut c_void>()?;
        if handles.iter().any(|handle| handle.is_null()) {
            return Err(self.malformed("a null handle"));
        }
        // SAFETY: the driver answers this query with devices.
        Ok(handles.map_to_vec(|&handle| unsafe { DeviceId::from_raw(handle) }))
    }

    pub fn text(&self) -> Result<String> {
        Ok(text(&self.list()?))
    }

    /// A bit field. PoCL gives some of them only 32 bits.
    pub fn bits(&self) -> Result<u64> {
        let mut room = [0; 8];
        match (self.fetch(&mut room)?, room) {
            (4, [a, b, c, d, ..]) => Ok(u32::from_ne_bytes([a, b, c, d]).into()),
            (8, all) => Ok(u64::from_ne_bytes(all)),
            (size, _) => Err(self.wrong_size(size, room.len())),
        }
    }

    /// A reply of any length: asks for the size, then fills.
    pub fn list<T: Plain>(&self) -> Result<Vec<T>> {
        let mut list = self.zeros(self.count::<T>(self.fetch::<T>(&mut [])?)?)?;
        if !list.is_empty() {
            let (room, size) = (size_of_val(&list[..]), self.fetch(&mut list)?);
            if size > room {
                return Err(self.wrong_size(size, room));
            }
            list.truncate(self.count::<T>(size)?);
        }
        Ok(list)
    }

    /// Lets the driver write through `pointers`, as it does for a program's binaries.
    ///
    /// # Safety
    ///
    /// Each pointer must be null, or writable for as much as the query writes through it.
    pub unsafe fn fill_through(&self, pointers: &mut [*mut c_void]) -> Result<()> {
        self.fetch(pointers).map(drop)
    }

    /// Room for `len` items, or an error if the driver's figure is absurd.
    pub fn zeros<T: Plain>(&self, len: usize) -> Result<Vec<T>> {
        let mut list = Vec::new();
        list.try_reserve_exact(len)
            .map_err(|_| self.malformed(format_args!("no memory for a reply of {len} items")))?;
        list.resize(len, T::zeroed());
        Ok(list)
    }

    fn count<T>(&self, size: usize) -> Result<usize> {
        let item = size_of::<T>();
        if size % item != 0 {
            return Err(self.malformed(format_args!("{size} bytes, not a multiple of {item}")));
        }
        Ok(size / item)
    }

    #[cold]
    fn wrong_size(&self, size: usize, expected: usize) -> Error {
        self.malformed(format_args!("{size} bytes, where {expected} were expected"))
    }
}
