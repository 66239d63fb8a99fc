//! What the builders of buffers and images have in common.

use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::queue::QueCtx;
use crate::objects::{Context, Queue};
use ocl_core::MemFlags;

/// Where a memory object is created, and from what.
#[derive(Debug)]
pub(crate) struct Creation<'a, T> {
    pub context: Option<&'a Context>,
    pub queue: Option<Queue>,
    pub flags: Option<MemFlags>,
    pub copied: Option<&'a [T]>,
    pub used: Option<&'a [T]>,
}

impl<'a, T> Creation<'a, T> {
    pub fn new() -> Self {
        Creation { context: None, queue: None, flags: None, copied: None, used: None }
    }

    /// The place, the flags and the host data. The flags have `USE_HOST_PTR` only after the
    /// `unsafe` call that allows it.
    pub fn resolve(self, builder: &str) -> Result<(QueCtx<'a>, MemFlags, Option<&'a [T]>)> {
        let place = match (self.queue, self.context) {
            (Some(queue), context) => {
                let its = queue.context_and_device()?.0;
                ensure!(
                    context.is_none_or(|given| **given == *its),
                    builder,
                    "the queue is of another context"
                );
                QueCtx::Queue(queue)
            }
            (None, Some(context)) => QueCtx::Context(context),
            (None, None) => {
                return Err(Error::invalid(builder, "it needs a `queue` or a `context`"));
            }
        };
        let flags = self.flags.unwrap_or(MemFlags::READ_WRITE);
        ensure!(
            self.used.is_some() || !flags.contains(MemFlags::USE_HOST_PTR),
            builder,
            "the flag USE_HOST_PTR needs `use_host_slice`"
        );
        Ok(match (self.copied, self.used) {
            (None, None) => (place, flags, None),
            (Some(data), None) => (place, flags | MemFlags::COPY_HOST_PTR, Some(data)),
            (None, Some(data)) => (place, flags | MemFlags::USE_HOST_PTR, Some(data)),
            _ => {
                return Err(Error::invalid(
                    builder,
                    "a host slice is either copied or used, not both",
                ));
            }
        })
    }
}

/// Gives a builder with a field `creation: Creation<$a, T>` the methods that set it.
macro_rules! creation_methods {
    ($a:lifetime) => {
        /// Creates it in this context, with no default queue.
        pub fn context<'o: $a>(mut self, context: &'o $crate::objects::Context) -> Self {
            self.creation.context = Some(context);
            self
        }

        /// Creates it in this queue's context, with the queue as its default.
        pub fn queue(mut self, default_queue: $crate::objects::Queue) -> Self {
            self.creation.queue = Some(default_queue);
            self
        }

        /// Sets the flags, by default `READ_WRITE`. A host slice adds its own.
        pub fn flags(mut self, flags: ocl_core::MemFlags) -> Self {
            self.creation.flags = Some(flags);
            self
        }

        /// Starts it with a copy of the slice.
        pub fn copy_host_slice<'d: $a>(mut self, host_slice: &'d [T]) -> Self {
            self.creation.copied = Some(host_slice);
            self
        }

        /// Makes the slice its storage.
        ///
        /// # Safety
        /// The device reads and writes the slice until the object is destroyed: it must live that
        /// long, and not be used while a command uses the object.
        pub unsafe fn use_host_slice<'d: $a>(mut self, host_slice: &'d [T]) -> Self {
            self.creation.used = Some(host_slice);
            self
        }
    };
}
pub(crate) use creation_methods;
