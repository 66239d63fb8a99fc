//! Reference-counted handles.
//!
//! All Rust handles to one driver object share one allocation, which owns one driver reference and
//! whatever is known about the object. Cloning makes no driver call, and a handle made from a raw
//! pointer or a query joins the others, so nothing cached beside a handle can go stale.

use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Mutex, Weak};

use crate::error::{Result, ensure};
use crate::sys::{Map, lock};

pub(crate) type Registry<S> = Mutex<Map<Weak<Object<S>>>>;

/// The state kept beside one kind of driver object.
pub(crate) trait Kind: Default + Send + Sync + 'static {
    fn registry() -> &'static Registry<Self>;
    /// # Safety
    /// `ptr` is a live object of this kind.
    unsafe fn retain(ptr: *mut c_void) -> Result<()>;
    /// # Safety
    /// The caller owns a reference to `ptr`, an object of this kind.
    unsafe fn release(ptr: *mut c_void) -> Result<()>;

    /// Notes that the C handle has left this library, which can't see what is done with it.
    #[inline]
    fn expose(&self, _how: Exposure) {}

    /// Disposes of the handles' reference when the last of them has gone.
    ///
    /// # Safety
    /// As for [`release`](Kind::release), and this is the state of `ptr`.
    unsafe fn close(&self, ptr: *mut c_void) {
        // SAFETY: the caller's contract.
        let _ = unsafe { Self::release(ptr) };
    }
}

/// How other code got an object's C handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exposure {
    /// From `as_ptr`.
    Lent,
    /// With a reference of its own, which may outlive every handle here.
    Retained,
}

pub(crate) struct Object<S: Kind> {
    pub ptr: *mut c_void,
    pub state: S,
}

// SAFETY: the specification makes every call on these objects thread-safe. (Kernels are the
// exception, and are not shared this way.)
unsafe impl<S: Kind> Send for Object<S> {}
// SAFETY: as above.
unsafe impl<S: Kind> Sync for Object<S> {}

impl<S: Kind> Object<S> {
    /// The object at this address, if it has a handle. The pointer may dangle.
    pub fn live(ptr: *mut c_void) -> Option<Arc<Object<S>>> {
        lock(S::registry()).get(ptr.addr()).and_then(Weak::upgrade)
    }

    /// Every object of this kind that has a handle.
    #[cfg(unix)]
    pub fn all() -> Vec<Arc<Object<S>>> {
        let mut all = Vec::new();
        for (_, object) in lock(S::registry()).entries() {
            all.extend(object.upgrade());
        }
        all
    }

    /// # Safety
    /// The caller hands over a reference to `ptr`, an object of this kind.
    pub unsafe fn adopt(ptr: *mut c_void, state: S) -> Arc<Object<S>> {
        let new = Arc::new(Object { ptr, state });
        let mut registry = lock(S::registry());
        let entry = registry.get_or_insert_with(ptr.addr(), Weak::new);
        let shared = entry.upgrade().unwrap_or_else(|| {
            *entry = Arc::downgrade(&new);
            new.clone()
        });
        // If `new` wasn't needed, its drop takes this lock and returns the spare reference.
        drop(registry);
        shared
    }

    /// # Safety
    /// `ptr` is null or a live object of this kind.
    pub unsafe fn retained(ptr: *mut c_void, name: &str) -> Result<Arc<Object<S>>> {
        ensure!(!ptr.is_null(), name, "the handle is null");
        if let Some(known) = Object::live(ptr) {
            return Ok(known);
        }
        // SAFETY: `ptr` is live, and the new reference is handed over.
        unsafe { S::retain(ptr).map(|()| Object::adopt(ptr, S::default())) }
    }
}

impl<S: Kind> Drop for Object<S> {
    fn drop(&mut self) {
        let mut registry = lock(S::registry());
        if registry.get(self.ptr.addr()).is_some_and(|entry| ptr::eq(entry.as_ptr(), self)) {
            registry.remove(self.ptr.addr());
        }
        drop(registry);
        // SAFETY: this object owns one reference.
        unsafe { self.state.close(self.ptr) };
    }
}

/// Declares a handle type over `Object<$state>`, with its manual retain and release functions.
macro_rules! counted_handle {
    (
        $(#[$doc:meta])*
        pub struct $name:ident($raw:ident, $state:ident);
        $retain_fn:ident = $retain:ident;
        $release_fn:ident = $release:ident;
        $(on $generic:ident: $bound:ident;)?
        $(exposed $exposing:ident;)?
        $(finally $closing:ident;)?
    ) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name(pub(crate) std::sync::Arc<$crate::handle::Object<$state>>);

        impl $name {
            /// Takes over the reference that a `clCreate*` call returned.
            ///
            /// # Safety
            /// `ptr` is a live object of this type, and the caller gives up one reference to it.
            #[inline]
            pub unsafe fn from_raw_create_ptr(ptr: $crate::sys::$raw) -> $name {
                // SAFETY: the caller's contract.
                unsafe { $name::adopt(ptr, Default::default()) }
            }

            /// Shares an object that other code owns.
            ///
            /// # Safety
            /// `ptr` is a live object of this type.
            ///
            /// # Panics
            /// If `ptr` is null or the driver refuses to retain it.
            #[inline]
            pub unsafe fn from_raw_copied_ptr(ptr: $crate::sys::$raw) -> $name {
                // SAFETY: the caller's contract.
                unsafe { $name::retained(ptr) }.unwrap_or_else(|error| panic!("{error}"))
            }

            /// The C handle, valid while `self` lives.
            #[inline]
            pub fn as_ptr(&self) -> $crate::sys::$raw {
                $crate::handle::Kind::expose(&self.0.state, $crate::handle::Exposure::Lent);
                self.0.ptr
            }

            /// The C handle with a new reference, for other code to keep and to release.
            ///
            /// # Errors
            /// If the driver refuses to retain the object.
            #[inline]
            pub fn retain_raw(&self) -> $crate::error::Result<$crate::sys::$raw> {
                $crate::handle::Kind::expose(&self.0.state, $crate::handle::Exposure::Retained);
                // SAFETY: the object is live.
                unsafe { <$state as $crate::handle::Kind>::retain(self.0.ptr) }?;
                Ok(self.0.ptr)
            }

            /// # Safety
            /// As for [`Self::from_raw_create_ptr`].
            #[inline]
            pub(crate) unsafe fn adopt(ptr: $crate::sys::$raw, state: $state) -> $name {
                // SAFETY: the caller's contract.
                $name(unsafe { $crate::handle::Object::adopt(ptr, state) })
            }

            /// # Safety
            /// `ptr` is null or a live object of this type.
            #[inline]
            pub(crate) unsafe fn retained(ptr: $crate::sys::$raw) -> $crate::error::Result<$name> {
                // SAFETY: the caller's contract.
                unsafe { $crate::handle::Object::retained(ptr, stringify!($name)) }.map($name)
            }
        }

        impl $crate::handle::Kind for $state {
            fn registry() -> &'static $crate::handle::Registry<Self> {
                static LIVE: $crate::handle::Registry<$state> =
                    std::sync::Mutex::new($crate::sys::Map::new());
                &LIVE
            }

            unsafe fn retain(ptr: $crate::sys::$raw) -> $crate::error::Result<()> {
                // SAFETY: the caller's contract.
                unsafe { $crate::driver::cl!($retain(ptr)) }
            }

            unsafe fn release(ptr: $crate::sys::$raw) -> $crate::error::Result<()> {
                // SAFETY: the caller's contract.
                unsafe { $crate::driver::cl!($release(ptr)) }
            }

            $(#[inline]
            fn expose(&self, how: $crate::handle::Exposure) {
                self.$exposing(how)
            })?

            $(unsafe fn close(&self, ptr: $crate::sys::$raw) {
                // SAFETY: the caller's contract.
                unsafe { self.$closing(ptr) }
            })?
        }

        impl PartialEq for $name {
            fn eq(&self, other: &$name) -> bool {
                self.0.ptr == other.0.ptr
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.ptr.hash(state);
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({:p})", stringify!($name), self.0.ptr)
            }
        }

        // A handle's own state changes only under locks and once-cells.
        impl std::panic::UnwindSafe for $name {}
        impl std::panic::RefUnwindSafe for $name {}

        $crate::handle::manual_counting!(
            $retain_fn = $retain, $release_fn = $release, $name $(, $generic: $bound)?
        );
    };
}

/// Declares the public retain and release functions of a handle type.
macro_rules! manual_counting {
    ($retain_fn:ident = $retain:ident, $release_fn:ident = $release:ident, $name:ident) => {
        $crate::handle::manual_counting!(@ $retain_fn = $retain, $release_fn = $release, [] &$name);
    };
    (
        $retain_fn:ident = $retain:ident, $release_fn:ident = $release:ident, $name:ident,
        $generic:ident: $bound:ident
    ) => {
        $crate::handle::manual_counting!(
            @ $retain_fn = $retain, $release_fn = $release, [$generic: $bound] $generic
        );
    };
    (
        @ $retain_fn:ident = $retain:ident, $release_fn:ident = $release:ident,
        [$($generics:tt)*] $object:ty
    ) => {
        /// Adds a driver reference, for C code that will release it.
        ///
        /// # Safety
        /// The reference is released at most once.
        #[doc = concat!("\nCalls `", stringify!($retain), "`.")]
        #[allow(clippy::disallowed_methods, reason = "it is for other code")]
        pub unsafe fn $retain_fn<$($generics)*>(object: $object) -> $crate::error::Result<()> {
            // SAFETY: the handle is live.
            unsafe { $crate::driver::cl!($retain(object.as_ptr())) }
        }

        /// Gives up a driver reference.
        ///
        /// # Safety
        /// The caller owns a reference besides the one that the handle releases when dropped.
        #[doc = concat!("\nCalls `", stringify!($release), "`.")]
        #[allow(clippy::disallowed_methods, reason = "it is for other code")]
        pub unsafe fn $release_fn<$($generics)*>(object: $object) -> $crate::error::Result<()> {
            // SAFETY: the caller's contract.
            unsafe { $crate::driver::cl!($release(object.as_ptr())) }
        }
    };
}

pub(crate) use {counted_handle, manual_counting};
