//! Pipes: queues of values from one kernel to another.

use std::marker::PhantomData;

use ocl_core::{self as core, Mem};

use crate::error::Result;
use crate::objects::Context;
use crate::objects::handle_macros::wraps;
use ocl_core::{MemFlags, OclPrm};

/// A first-in, first-out queue of `T`s, for a kernel's `pipe` parameters. Only kernels can read and
/// write it. Clones share it.
///
/// ```
/// let context = ocl::Context::builder().build()?;
/// match ocl::pipe::Pipe::<i32>::new(&context, 64) {
///     Ok(pipe) => assert_eq!(pipe.pipe_max_packets()?, 64),
///     Err(error) => assert!(error.to_string().contains("needs support for pipes")),
/// }
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pipe<T: OclPrm>(Mem, PhantomData<T>);

wraps!(Pipe<T>, 0: Mem);

impl<T: OclPrm> Pipe<T> {
    /// Creates a pipe that holds up to `capacity` values.
    ///
    /// # Errors
    /// If no device of the context has pipes, `capacity` is 0, or `T` is too big for one of the
    /// device's packets.
    pub fn new(context: &Context, capacity: u32) -> Result<Pipe<T>> {
        let flags = MemFlags::READ_WRITE | MemFlags::HOST_NO_ACCESS;
        Ok(Pipe(core::create_pipe::<_, T>(context, flags, capacity)?, PhantomData))
    }
}
