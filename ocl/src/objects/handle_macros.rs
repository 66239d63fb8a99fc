//! Macros that give a type the methods and traits of a wrapper around a core handle.

/// Implements `as_core` and `Deref`; with `mut`, also `DerefMut`.
macro_rules! wraps {
    ($name:ident $(<$t:ident>)?, $field:tt: $core:ty) => {
        impl$(<$t: ocl_core::OclPrm>)? $name$(<$t>)? {
            /// The core handle.
            #[inline]
            pub fn as_core(&self) -> &$core {
                &self.$field
            }
        }

        impl$(<$t: ocl_core::OclPrm>)? std::ops::Deref for $name$(<$t>)? {
            type Target = $core;

            #[inline]
            fn deref(&self) -> &$core {
                &self.$field
            }
        }
    };
    ($name:ident $(<$t:ident>)?, mut $field:tt: $core:ty) => {
        $crate::objects::handle_macros::wraps!($name$(<$t>)?, $field: $core);

        impl$(<$t: ocl_core::OclPrm>)? std::ops::DerefMut for $name$(<$t>)? {
            #[inline]
            fn deref_mut(&mut self) -> &mut $core {
                &mut self.$field
            }
        }
    };
}

/// As `wraps!`, with `From` both ways, for a type that is nothing but its handle.
macro_rules! newtype {
    ($name:ident, $core:ty) => {
        $crate::objects::handle_macros::wraps!($name, mut 0: $core);

        impl From<$core> for $name {
            #[inline]
            fn from(core: $core) -> $name {
                $name(core)
            }
        }

        impl From<$name> for $core {
            #[inline]
            fn from(wrapper: $name) -> $core {
                wrapper.0
            }
        }
    };
}

/// Lets the core's commands take a buffer or image, and gives it a default queue.
macro_rules! memory_object {
    ($name:ident) => {
        $crate::objects::handle_macros::wraps!($name<T>, mut mem: ocl_core::Mem);

        impl<T: ocl_core::OclPrm> $name<T> {
            /// The queue that commands use unless they are given another.
            #[inline]
            pub fn default_queue(&self) -> Option<&$crate::objects::Queue> {
                self.queue.as_ref()
            }

            /// Sets the queue that commands use unless they are given another.
            pub fn set_default_queue(&mut self, queue: $crate::objects::Queue) -> &mut $name<T> {
                self.queue = Some(queue);
                self
            }
        }

        impl<T: ocl_core::OclPrm> ocl_core::AsMem<T> for $name<T> {
            #[inline]
            fn as_mem(&self) -> &ocl_core::Mem {
                &self.mem
            }
        }

        // SAFETY: nothing is promised.
        unsafe impl<T: ocl_core::OclPrm> ocl_core::MemCmdRw for $name<T> {}
        // SAFETY: nothing is promised.
        unsafe impl<T: ocl_core::OclPrm> ocl_core::MemCmdAll for $name<T> {}
    };
}

/// Implements `Display` as a struct of the answers to `$method`, leaving out queries that fail.
macro_rules! displays_info {
    ($name:ident $(<$t:ident>)?, $method:ident, $queries:expr) => {
        impl$(<$t: ocl_core::OclPrm>)? std::fmt::Display for $name$(<$t>)? {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut fields = f.debug_struct(stringify!($name));
                for &query in $queries {
                    if let Ok(answer) = self.$method(query) {
                        fields.field(&format!("{query:?}"), &format_args!("{answer}"));
                    }
                }
                fields.finish()
            }
        }
    };
}

pub(crate) use {displays_info, memory_object, newtype, wraps};
