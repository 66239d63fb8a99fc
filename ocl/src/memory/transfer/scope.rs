//! Transfers that borrow their host memory for the length of a scope.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};

use ocl_core::CommandQueue;

use super::{Host, TransferCmd, Transferable};
use crate::error::Result;
use crate::internal::{Verdict, has_ended};
use crate::objects::{Event, Queue};
use ocl_core::OclPrm;

/// Starts transfers that borrow slices and don't block; see [`Queue::scope`].
///
/// A slice must outlive the scope, and can't be used within it:
///
/// ```compile_fail,E0597
/// # fn f(queue: ocl::Queue, buffer: ocl::Buffer<u8>) {
/// queue.scope(|s| {
///     let mut local = [0; 4];
///     s.read(&buffer, &mut local).enq()
/// });
/// # }
/// ```
/// ```compile_fail,E0503
/// # fn f(queue: ocl::Queue, buffer: ocl::Buffer<u8>) {
/// let mut data = [0; 4];
/// queue.scope(|s| {
///     s.read(&buffer, &mut data).enq()?;
///     Ok(data[0])
/// });
/// # }
/// ```
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    queue: &'env Queue,
    running: RefCell<Running>,
    /// Invariant in both, so that neither can shrink to let a shorter borrow in.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

/// The event, the queue and the verdict of each transfer of a scope.
#[derive(Debug, Default)]
struct Running(Vec<(Event, CommandQueue, Verdict)>);

impl Running {
    /// Waits for every one, also after an error.
    #[inline]
    fn wait(self) -> Result<()> {
        let mut first = Ok(());
        for (event, queue, verdict) in self.0 {
            let outcome = event.wait();
            if outcome.is_err() && !has_ended(&event) {
                // A borrowed slice can't be leaked. If this fails as well, the device is lost.
                let _ = ocl_core::finish(&queue);
            }
            first = first.and(outcome.and_then(|()| Ok(verdict.check()?)));
        }
        first
    }
}

/// The slice of a transfer that borrows it. See [an example](crate::Queue::scope).
#[derive(Debug)]
pub struct Borrowed<'scope, T> {
    host: Host<'scope, T>,
    running: &'scope RefCell<Running>,
}

impl Queue {
    /// Runs `body`, which can start transfers of borrowed slices on this queue, and waits for all
    /// of them before it returns or unwinds.
    ///
    /// There is no async form, since a future can be forgotten, which would end the borrows while
    /// the device still uses the slices. Await an [owned transfer](crate::Buffer::read_owned)
    /// instead.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
    /// let (mut head, mut tail) = ([0; 2], [0; 2]);
    /// queue.scope(|s| {
    ///     s.read(&buffer, &mut head).enq()?;
    ///     s.read(&buffer, &mut tail).offset(2).enq()?;
    ///     Ok(())
    /// })?;
    /// assert_eq!((head, tail), ([1, 2], [3, 4]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// That of `body`, or else that of the first transfer that failed.
    pub fn scope<'env, R>(
        &'env self,
        body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<R>,
    ) -> Result<R> {
        let scope = Scope { queue: self, running: RefCell::default(), lifetimes: PhantomData };
        let result = panic::catch_unwind(AssertUnwindSafe(|| body(&scope)));
        let ended = scope.running.take().wait();
        let value = result.unwrap_or_else(|payload| panic::resume_unwind(payload))?;
        ended.map(|()| value)
    }
}

impl<'scope> Scope<'scope, '_> {
    /// A command that fills `data` from a buffer or image.
    pub fn read<'c, T: OclPrm, M: Transferable<T>>(
        &'scope self,
        source: &'c M,
        data: &'scope mut [T],
    ) -> TransferCmd<'c, T, M, Borrowed<'scope, T>>
    where
        'scope: 'c,
    {
        TransferCmd::new(source, Borrowed { host: Host::Into(data), running: &self.running })
            .queue(self.queue)
    }

    /// A command that writes `data` to a buffer or image.
    pub fn write<'c, T: OclPrm, M: Transferable<T>>(
        &'scope self,
        target: &'c M,
        data: &'scope [T],
    ) -> TransferCmd<'c, T, M, Borrowed<'scope, T>>
    where
        'scope: 'c,
    {
        TransferCmd::new(target, Borrowed { host: Host::From(data), running: &self.running })
            .queue(self.queue)
    }
}

impl<T: OclPrm, M: Transferable<T>> TransferCmd<'_, T, M, Borrowed<'_, T>> {
    /// Starts the transfer, and returns its event for other commands to wait on.
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands); if the elements don't lie within the buffer,
    /// or the region within the image and the slice; and if the object's flags forbid the host this
    /// access.
    #[track_caller]
    pub fn enq(self) -> Result<Event> {
        let TransferCmd { target, order, part, host: Borrowed { host, running } } = self;
        let queue = order.queue()?.clone();
        // SAFETY: the slice is borrowed until the scope ends, which waits for the event.
        let ((), event, verdict) =
            order.submit_transfer(|at| unsafe { target.transfer(at, &part, host) })?;
        let copy = event.try_clone();
        running.borrow_mut().0.push((event, queue, verdict));
        let copy = copy?;
        order.started(&copy)?;
        Ok(copy.into())
    }
}
