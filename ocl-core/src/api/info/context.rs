//! What can be asked about contexts.

use crate::api::ContextProperties;
use crate::driver::DeviceId;
use crate::handle::Context;
use crate::tables::define_tables;

define_tables! {
    /// Properties of a context.
    pub enum ContextInfo -> ContextInfoResult for Context {
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_CONTEXT_REFERENCE_COUNT => reference_count: u32;
        /// Its devices.
        Devices = CL_CONTEXT_DEVICES => devices: Vec<DeviceId>;
        /// The properties that it was created with.
        Properties = CL_CONTEXT_PROPERTIES => properties: ContextProperties;
        /// How many devices it has.
        #[requires(1.1)]
        NumDevices = CL_CONTEXT_NUM_DEVICES => num_devices: u32;
    }
}
