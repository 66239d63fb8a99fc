//! Extensions, a module for each that has types or functions of its own.
//!
//! An extension's queries are rows of the ordinary tables, with the ordinary getters, and its
//! properties are methods of [`ContextProperties`](crate::ContextProperties) and
//! [`QueueProperties`](crate::QueueProperties). Where the platform or device lacks it, every use is
//! an error that names it. Functions that have no wrapper are in [`ExtensionFunctions`].

pub mod apple_context_logging_functions;
pub mod ext_device_fission;
pub mod intel_device_attribute_query;
pub mod intel_driver_diagnostics;
pub mod intel_unified_shared_memory;
pub mod khr_command_buffer;
pub mod khr_d3d11_sharing;
pub mod khr_egl_event;
pub mod khr_egl_image;
pub mod khr_external_memory;
pub mod khr_external_semaphore;
pub mod khr_gl_event;
pub mod khr_gl_sharing;
pub mod khr_initialize_memory;
pub mod khr_pci_bus_info;
pub mod khr_priority_hints;
pub mod khr_semaphore;
pub mod khr_terminate_context;
pub mod khr_throttle_hints;
pub mod qcom_ext_host_ptr;

pub(crate) mod amd_device_attribute_query;
pub(crate) mod arm_printf;
pub(crate) mod ext_migrate_memobject;
pub(crate) mod index;
pub(crate) mod intel_device_partition_by_names;
pub(crate) mod khr_d3d10_sharing;
pub(crate) mod khr_device_uuid;
pub(crate) mod khr_dx9_media_sharing;
pub(crate) mod khr_extended_versioning;
pub(crate) mod khr_fp16;
pub(crate) mod khr_icd;
pub(crate) mod khr_spir;
pub(crate) mod numbers;
pub(crate) mod nv_device_attribute_query;
pub(crate) mod rows;

mod external;
mod raw;
mod sharing;

pub use crate::api::ExtensionFunctions;
use crate::api::extension::FunctionRow;
use crate::api::promoted;
pub use external::ExternalHandle;

/// Every extension function, for the audit.
pub(crate) const FUNCTIONS: &[&[FunctionRow]] = &[
    apple_context_logging_functions::FUNCTIONS,
    intel_unified_shared_memory::FUNCTIONS,
    khr_command_buffer::FUNCTIONS,
    khr_d3d10_sharing::FUNCTIONS,
    khr_d3d11_sharing::FUNCTIONS,
    khr_dx9_media_sharing::FUNCTIONS,
    khr_egl_event::FUNCTIONS,
    khr_egl_image::FUNCTIONS,
    khr_external_memory::FUNCTIONS,
    khr_external_semaphore::FUNCTIONS,
    khr_gl_event::FUNCTIONS,
    khr_gl_sharing::FUNCTIONS,
    khr_semaphore::FUNCTIONS,
    khr_terminate_context::FUNCTIONS,
    promoted::FUNCTIONS,
    qcom_ext_host_ptr::FUNCTIONS,
    raw::execution::FUNCTIONS,
    raw::media::FUNCTIONS,
    raw::memory::FUNCTIONS,
];
