//! OpenCL's objects, with their builders and commands.

pub mod buffer;
pub mod command;
pub mod context;
pub mod device;
pub mod dims;
pub mod event;
pub mod handle_macros;
pub mod image;
pub mod kernel;
pub mod mapping;
pub mod memory_builder;
pub mod pipe;
pub mod platform;
pub mod pro_que;
pub mod program;
pub mod queue;
pub mod sampler;

pub use self::buffer::Buffer;
pub use self::context::Context;
pub use self::device::Device;
pub use self::dims::SpatialDims;
pub use self::event::{Event, EventArray, EventList};
pub use self::image::Image;
pub use self::kernel::Kernel;
pub use self::mapping::{FutureMemMap, MemMap};
pub use self::platform::{Extensions, Platform};
pub use self::pro_que::ProQue;
pub use self::program::Program;
pub use self::queue::Queue;
pub use self::sampler::Sampler;
