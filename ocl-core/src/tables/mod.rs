//! OpenCL's constants, a file per object. One row is the only place that describes a constant.
//!
//! ```text
//! enum_table! {
//!     /// Docs. The C type is `u32` unless given.
//!     pub enum ProgramBuildStatus: i32;
//!     /// Docs.
//!     Success = CL_BUILD_SUCCESS;
//! }
//! flags_table! {
//!     /// Docs. The C type is `u64` unless given, and the default is no flag.
//!     pub struct MemFlags = READ_WRITE;
//!     /// Docs. The builder method is optional.
//!     READ_WRITE = CL_MEM_READ_WRITE => read_write;
//! }
//! info_table! {
//!     /// Docs. The getters call `DeviceInfo::ask`, which `info/` defines.
//!     pub enum DeviceInfo -> DeviceInfoResult for DeviceId;
//!     /// Docs. The type, or another named after `as`, implements `info::Decode`.
//!     #[requires(3.1 | "cl_khr_device_uuid")]
//!     Uuid = CL_DEVICE_UUID(0x106A) | CL_DEVICE_UUID_KHR => uuid: [u8; 16];
//! }
//! ```
//!
//! - A number is given only where cl-sys lacks the constant, which then appears in `ffi`. So do
//!   further names, after `|`.
//! - `#[requires]` goes into the docs, and a query checks it before asking the driver, unless it
//!   is `#[unchecked]`. On a table, it serves the rows that have none.
//! - `#[unregistered]` tells the audit that Khronos's registry lacks the constant.
//! - `#[list(getter, ' ')]` adds a getter for the items of a text reply.
//! - A new table goes into [`table_index`]. Extensions add rows as `ext/rows.rs` describes.

mod context;
mod description;
mod device;
mod device_values;
mod event;
mod gl;
mod image;
mod kernel;
mod mem;
mod numbers;
mod platform;
mod program;
mod queue;
mod sampler;
mod status;

pub use self::{
    context::*, device::*, device_values::*, event::*, gl::*, image::*, kernel::*, mem::*,
    platform::*, program::*, queue::*, sampler::*, status::*,
};
pub(crate) use description::{Row, Table, show_flags};

/// What `ffi` has besides the constants of cl-sys.
pub(crate) mod constants {
    pub use super::{numbers::*, table_index::constants::*};
    pub use crate::ext::numbers::constants::*;
}

/// The items of all tables by kind, for `ocl`'s re-exports and for the audit.
#[doc(hidden)]
pub mod table_index {
    ocl_macros::table_index! {
        tables::AddressingMode,
        tables::BufferCreateType,
        tables::Cbool,
        tables::ClGlObjectType,
        tables::CommandExecutionStatus,
        tables::CommandQueueInfo,
        tables::CommandQueueProperties,
        tables::CommandType,
        tables::ContextInfo,
        tables::ContextProperty,
        tables::DeviceAffinityDomain,
        tables::DeviceAtomicCapabilities,
        tables::DeviceEnqueueCapabilities,
        tables::DeviceExecCapabilities,
        tables::DeviceFpConfig,
        tables::DeviceInfo,
        tables::DeviceIntegerDotProductCapabilities,
        tables::DeviceLocalMemType,
        tables::DeviceMemCacheType,
        tables::DevicePartitionProperty,
        tables::DeviceSvmCapabilities,
        tables::DeviceType,
        tables::EventInfo,
        tables::FilterMode,
        tables::GlContextInfo,
        tables::GlTextureTarget,
        tables::ImageChannelDataType,
        tables::ImageChannelOrder,
        tables::ImageInfo,
        tables::KernelArgAccessQualifier,
        tables::KernelArgAddressQualifier,
        tables::KernelArgInfo,
        tables::KernelArgTypeQualifier,
        tables::KernelExecInfo,
        tables::KernelInfo,
        tables::KernelSubGroupInfo,
        tables::KernelWorkGroupInfo,
        tables::MapFlags,
        tables::MemFlags,
        tables::MemInfo,
        tables::MemMigrationFlags,
        tables::MemObjectType,
        tables::PipeInfo,
        tables::PlatformInfo,
        tables::Polling,
        tables::ProfilingInfo,
        tables::ProgramBinaryType,
        tables::ProgramBuildInfo,
        tables::ProgramBuildStatus,
        tables::ProgramInfo,
        tables::SamplerInfo,
        tables::Status,
        ext::ext_device_fission::FissionScheme,
        ext::ext_device_fission::FissionDomain,
        ext::intel_device_attribute_query::IntelFeatures,
        ext::intel_driver_diagnostics::Diagnostics,
        ext::intel_unified_shared_memory::UsmType,
        ext::intel_unified_shared_memory::UsmCapabilities,
        ext::khr_command_buffer::CommandBufferCapabilities,
        ext::khr_command_buffer::CommandBufferState,
        ext::khr_command_buffer::CommandBufferInfo,
        ext::khr_d3d11_sharing::D3d11DeviceSource,
        ext::khr_d3d11_sharing::D3d11DeviceSet,
        ext::khr_external_memory::ExternalMemoryType,
        ext::khr_external_semaphore::ExternalSemaphoreType,
        ext::khr_gl_sharing::GlTextureInfo,
        ext::khr_initialize_memory::InitializeMemory,
        ext::khr_priority_hints::QueuePriority,
        ext::khr_semaphore::SemaphoreType,
        ext::khr_semaphore::SemaphoreInfo,
        ext::khr_terminate_context::TerminateCapability,
        ext::khr_throttle_hints::QueueThrottle,
        ext::qcom_ext_host_ptr::HostCachePolicy,
    }

    pub use super::description::{Row, Table};
}
