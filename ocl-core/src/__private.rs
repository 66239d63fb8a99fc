//! What `ocl`, the macros and this project's tests use beyond the public API. Any release may change
//! it, which is why the crates pin each other's exact version.

pub use crate::api::kernel::declared::{ArgKind, DeclaredParam, check_declaration};
pub use crate::api::notes::{await_memory, with_note};
pub use crate::api::program::log::log_warnings;
pub use crate::api::program::queries::{build_options, set_build_log, set_build_options};
pub use crate::api::program::types::{named_types, set_named_types};
pub use crate::driver::quirks::Quirks;
pub use crate::error::input::{ensure, invalid_input};
pub use crate::handle::layer::{as_operation, on_behalf_of_caller, operation};
pub use crate::handle::named_type::NamedType;
pub use crate::handle::record::promise::Promise;
pub use crate::handle::record::{Access, Explain, Mode, Note, Suspects};
pub use crate::handle::terms::{Terms, Verdict};
pub use crate::length::{filled_vec, zeroed_vec};
pub use crate::prm::complex::Real;
pub use crate::prm::layout::{Layout, Shape};
pub use crate::prm::scalar::{PrmType, Scalar};
pub use crate::reactor::lanes::run_in_lane;
pub use crate::runtime::memory::pool::{Recycler, Scratch};
pub use crate::runtime::memory::staging::{is_large, may_stage, stage_read, stage_write};
pub use crate::runtime::trace::report::{Report, report};
pub use crate::runtime::trace::table::Row;
pub use crate::sys::locks::{Locked, lock};
pub use crate::sys::logging::{Level, Topic};
pub use crate::sys::slices::MapToVec;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use crate::api::Svm;
use crate::driver::{DeviceId, Gate};
use crate::error::Result;
use crate::ext::intel_unified_shared_memory::Usm;
use crate::handle::standing::Standing;
use crate::handle::{CommandQueue, Context, Event, InContext, Mem};
use crate::prm::OclPrm;
use crate::runtime::future::Transfer;

/// The quirks of the device's driver.
pub fn quirks(device: DeviceId) -> Result<Quirks> {
    device.quirks()
}

/// As `Context::local`, for a queue.
pub fn queue_local<T: Any + Default + Send + Sync>(queue: &CommandQueue) -> Arc<T> {
    queue.attachments().get()
}

/// Whether the queue runs its commands one after another.
#[inline]
pub fn is_in_order(queue: &CommandQueue) -> Result<bool> {
    queue.place().map(|_| queue.timeline().is_in_order())
}

/// A use of these bytes of a buffer.
#[inline]
pub fn buffer_access(buffer: &Mem, bytes: Range<usize>, mode: Mode) -> Access<'_> {
    buffer.access(bytes, mode)
}

/// A use of `len` elements from `offset` on, which lie within the allocation.
pub fn svm_access<T: OclPrm>(svm: &Svm<T>, offset: usize, len: usize, mode: Mode) -> Access<'_> {
    svm.access(offset, len, mode)
}

/// As [`svm_access`].
pub fn usm_access<T: OclPrm>(usm: &Usm<T>, offset: usize, len: usize, mode: Mode) -> Access<'_> {
    usm.access(offset, len, mode)
}

/// Has the transfer fail, once it has completed, if the verdict does.
pub fn set_verdict<S: Send>(transfer: &mut Transfer<S>, verdict: Verdict) {
    transfer.verdict = verdict;
}

/// Waits, and says whether the driver confirms that the command has ended, well or badly.
pub fn has_ended(event: &Event) -> bool {
    event.has_ended()
}

/// As [`Event::is_complete`], but it never fails with a finding of `OCL_CHECK`.
#[inline]
pub fn peek(event: &Event) -> Result<bool> {
    Ok(event.peek().transpose()?.is_some())
}

/// The memory object's address, to tell it from others. `as_ptr` would take it out of its pool.
#[inline]
pub fn mem_address(mem: &Mem) -> usize {
    mem.raw().addr()
}

/// What a kernel may do with the buffer, and which others share its bytes.
#[inline]
pub fn standing(mem: &Mem) -> Result<&Standing> {
    mem.standing()
}

/// Whether the memory is of this context. It seldom asks the driver.
#[inline]
pub fn is_of_context(mem: &Mem, context: &Context) -> Result<bool> {
    Ok(mem.context_id()? == context.context_id()?)
}

/// Handles to other libraries' objects, for `ocl`'s `from_raw_shared`, whose contract they have.
pub mod share {
    use std::ffi::c_void;

    use crate::error::Result;
    use crate::handle::{CommandQueue, Context, Event, Mem};

    macro_rules! sharing {
        ($($name:ident: $handle:ident::$share:ident;)*) => {$(
            /// # Safety
            /// As for `from_raw_shared`.
            #[inline]
            pub unsafe fn $name(ptr: *mut c_void) -> Result<$handle> {
                // SAFETY: the caller's contract.
                unsafe { $handle::$share(ptr) }
            }
        )*};
    }

    sharing! {
        context: Context::retained;
        queue: CommandQueue::retained;
        mem: Mem::retained;
        event: Event::foreign;
    }
}

/// The items of all tables by kind, for `ocl`'s re-exports and for the audit.
pub mod table_index {
    pub use crate::ext::index::{Row, Table, enums, flags, row, tables};
}

/// What the tests compare with Khronos's registry.
pub mod audit {
    pub use crate::api::extension::FunctionRow;
    pub use crate::ext::declared::{FUNCTIONS as EXTENSION_FUNCTIONS, NUMBERS};
    pub use crate::sys::functions::FUNCTIONS as CORE_FUNCTIONS;
}
