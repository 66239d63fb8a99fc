//! What `ocl`, the macros and this project's tests use beyond the public API. Any release may change
//! it, which is why the crates pin each other's exact version.

pub use crate::api::kernel::declared::{ArgKind, DeclaredParam, check_declaration};
pub use crate::api::program::log::log_warnings;
pub use crate::api::program::queries::{build_options, set_build_log, set_build_options};
pub use crate::driver::quirks::Quirks;
pub use crate::error::input::{ensure, invalid_input};
pub use crate::prm::layout::{Layout, Shape};
pub use crate::prm::scalar::{PrmType, Scalar};
pub use crate::runtime::memory::pool::{Recycler, Scratch};
pub use crate::runtime::memory::staging::{is_large, may_stage, stage_read, stage_write};
pub use crate::sys::locks::{Locked, lock};
pub use crate::sys::logging::{Level, Topic};
pub use crate::sys::slices::MapToVec;

use crate::driver::{DeviceId, Gate};
use crate::error::Result;
use crate::handle::Event;

/// The quirks of the device's driver.
pub fn quirks(device: DeviceId) -> Result<Quirks> {
    device.quirks()
}

/// Waits, and says whether the driver confirms that the command has ended, well or badly.
pub fn has_ended(event: &Event) -> bool {
    event.has_ended()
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
