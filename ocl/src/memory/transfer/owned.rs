//! Transfers that own their host memory.

use std::fmt;

use ocl_core::future::{Storage, StorageMut, Transfer, TransferError};

use super::{Host, TransferCmd, Transferable};
use crate::error::Error;
use crate::internal::{Verdict, on_behalf_of_caller, set_verdict};
use crate::objects::event::ClNullEventPtrEnum;
use crate::objects::{Buffer, Image};
use ocl_core::OclPrm;

/// The storage of a transfer that owns it. See [an example](crate::Buffer::read_owned).
pub struct Owned<T, S> {
    storage: S,
    view: fn(&mut S) -> Host<'_, T>,
}

impl<T, S> fmt::Debug for Owned<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Owned").finish_non_exhaustive()
    }
}

macro_rules! owned_transfers {
    ($($target:ident $(#[$example:meta])*;)*) => {$(
        impl<T: OclPrm> $target<T> {
            /// A command that fills `storage` without blocking, and then hands it back.
            $(#[$example])*
            pub fn read_owned<S: StorageMut<T>>(&self, storage: S) -> TransferCmd<'_, T, Self, Owned<T, S>> {
                TransferCmd::new(self, Owned { storage, view: |storage| Host::Into(storage) })
            }

            /// A command that writes `storage` without blocking, and then hands it back.
            pub fn write_owned<S: Storage<T>>(&self, storage: S) -> TransferCmd<'_, T, Self, Owned<T, S>> {
                TransferCmd::new(self, Owned { storage, view: |storage| Host::From(storage) })
            }
        }
    )*};
}

owned_transfers! {
    Buffer
    ///
    /// ```
    /// # futures::executor::block_on(async {
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[0; 4])?;
    /// let storage = buffer.write_owned(vec![1, 2]).offset(1).enq()?.await?;
    /// assert_eq!(buffer.read_owned(storage).enq()?.await?, [0, 1]);
    /// # Ok::<(), ocl::Error>(()) }).unwrap();
    /// ```
    ;
    Image;
}

impl<T: OclPrm, M: Transferable<T>, S: Storage<T>> TransferCmd<'_, T, M, Owned<T, S>> {
    /// Starts the transfer, and returns a future of the storage.
    ///
    /// ```
    /// let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2])?;
    /// // The buffer is too short for this, and the vector comes back with the error.
    /// let mut storage = buffer.read_owned(vec![0; 3]).enq().unwrap_err().into_storage();
    /// storage.truncate(2);
    /// assert_eq!(buffer.read_owned(storage).enq()?.wait()?, [1, 2]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [any command](crate::builders#commands); if the elements don't lie within the buffer,
    /// or the region within the image and the storage; and if the object's flags forbid the host
    /// this access. The error holds the storage, and converts to an [`Error`](crate::Error) by
    /// dropping it.
    #[track_caller]
    pub fn enq(self) -> Result<Transfer<S>, TransferError<S>> {
        let TransferCmd { target, mut order, part, host: Owned { storage, view } } = self;
        let queue = match order.queue() {
            Ok(queue) => queue,
            Err(error) => return Err(TransferError::new(error.into_core(), storage)),
        };
        let mut verdict = Verdict::default();
        // SAFETY: the command is the last step that can fail, and its event is the one returned.
        let mut transfer = on_behalf_of_caller(|| unsafe {
            Transfer::start(queue, storage, |storage| {
                let submitted =
                    order.submit_transfer(|at| target.transfer(at, &part, view(storage)));
                let event;
                ((), event, verdict) = submitted.map_err(Error::into_core)?;
                Ok(event.into())
            })
        })?;
        set_verdict(&mut transfer, verdict);
        if !matches!(order.enew, ClNullEventPtrEnum::Null) {
            match transfer.event().try_clone() {
                Ok(event) => order.enew.put(event.into()),
                Err(error) => {
                    let storage = transfer.wait().unwrap_or_else(TransferError::into_storage);
                    return Err(TransferError::new(error, storage));
                }
            }
        }
        Ok(transfer)
    }
}
