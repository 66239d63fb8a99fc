//! Extensions.
//!
//! This module has the objects that extensions add. Their queries are ordinary getters, such as
//! `device.pci_bus_info()`, and their options are methods of the ordinary builders and commands.
//! Where the platform or device lacks an extension, every use of it is an error that names it.
//! [`ExtensionFunctions`] reaches every other function of Khronos's registry.
#![doc = include_str!("extensions.md")]

mod builders;
mod command_buffer;
mod semaphore;
mod sharing;
mod usm;

pub use command_buffer::{CommandBuffer, CommandRecorder, ReplayCmd};
pub use ocl_core::ext::apple_context_logging_functions::ErrorLog;
pub use ocl_core::ext::intel_driver_diagnostics::Diagnostics;
pub use ocl_core::ext::intel_unified_shared_memory::UsmType;
pub use ocl_core::ext::khr_command_buffer::SyncPoint;
pub use ocl_core::ext::khr_external_memory::{ExternalMemory, ExternalMemoryType};
pub use ocl_core::ext::khr_external_semaphore::{ExternalSemaphore, ExternalSemaphoreType};
pub use ocl_core::ext::khr_initialize_memory::InitializeMemory;
pub use ocl_core::ext::khr_pci_bus_info::PciBusInfo;
pub use ocl_core::ext::khr_priority_hints::QueuePriority;
pub use ocl_core::ext::khr_throttle_hints::QueueThrottle;
pub use ocl_core::ext::{ExtensionFunctions, ExternalHandle};
pub use semaphore::{Semaphore, SemaphoreCmd};
pub use usm::UsmVec;
