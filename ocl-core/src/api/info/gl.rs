//! What can be asked about OpenGL contexts.

use crate::driver::DeviceId;
use crate::tables::define_tables;

define_tables! {
    /// The devices that go with an OpenGL context.
    #[requires("cl_khr_gl_sharing")]
    pub enum GlContextInfo -> GlContextInfoResult {
        /// The device that runs it now.
        CurrentDevice = CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR: DeviceId;
        /// Every device that can share with it.
        Devices = CL_DEVICES_FOR_GL_CONTEXT_KHR: Vec<DeviceId>;
    }
}
