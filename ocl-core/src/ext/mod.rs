//! Extensions, a module for each that has types or functions of its own.
//!
//! An extension's queries are rows of the ordinary tables, with the ordinary getters, and its
//! properties are methods of [`ContextProperties`](crate::ContextProperties) and
//! [`QueueProperties`](crate::QueueProperties). Where the platform or device lacks it, every use is
//! an error that names it. Functions that have no wrapper are in [`ExtensionFunctions`].

mod external;
pub(crate) mod index;
mod raw;
mod sharing;

pub use crate::api::ExtensionFunctions;
pub use external::ExternalHandle;
use index::{extension, extensions};

// `index.rs` says how to add one. Those that only add rows to the ordinary tables are private.
extensions! {
    pub(crate) mod amd_device_attribute_query;
    pub mod apple_context_logging_functions;
    mod arm_printf;
    pub mod ext_device_fission;
    mod ext_migrate_memobject;
    pub mod intel_device_attribute_query;
    mod intel_device_partition_by_names;
    pub mod intel_driver_diagnostics;
    pub mod intel_unified_shared_memory;
    pub mod khr_command_buffer;
    mod khr_d3d10_sharing;
    pub mod khr_d3d11_sharing;
    mod khr_device_uuid;
    mod khr_dx9_media_sharing;
    pub mod khr_egl_event;
    pub mod khr_egl_image;
    mod khr_extended_versioning;
    pub mod khr_external_memory;
    pub mod khr_external_semaphore;
    mod khr_fp16;
    pub mod khr_gl_event;
    pub mod khr_gl_sharing;
    mod khr_icd;
    pub mod khr_initialize_memory;
    pub mod khr_pci_bus_info;
    pub mod khr_priority_hints;
    pub mod khr_semaphore;
    mod khr_spir;
    pub mod khr_terminate_context;
    pub mod khr_throttle_hints;
    mod nv_device_attribute_query;
    pub mod qcom_ext_host_ptr;
}
