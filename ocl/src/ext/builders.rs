//! The options that extensions give contexts and queues.

use std::ffi::c_void;
use std::mem;

use ocl_core::ContextPropertyValue;
use ocl_core::ext::khr_terminate_context::terminate_context;

use super::{Diagnostics, ErrorLog, InitializeMemory, QueuePriority, QueueThrottle};
use crate::error::Result;
use crate::objects::Context;
use crate::objects::context::ContextBuilder;
use crate::objects::queue::QueueBuilder;

impl QueueBuilder {
    /// Sets how soon its commands run, compared to other queues'. It needs `cl_khr_priority_hints`.
    pub fn priority(mut self, priority: QueuePriority) -> QueueBuilder {
        self.properties = mem::take(&mut self.properties).priority(priority);
        self
    }

    /// Trades its speed for energy. It needs `cl_khr_throttle_hints`.
    pub fn throttle(mut self, throttle: QueueThrottle) -> QueueBuilder {
        self.properties = mem::take(&mut self.properties).throttle(throttle);
        self
    }
}

macro_rules! foreign_setters {
    ($($name:ident: $variant:ident, $what:literal;)*) => {$(
        #[doc = concat!("Sets ", $what, ".")]
        ///
        /// # Safety
        /// As for [`set_foreign_value`](ocl_core::ContextProperties::set_foreign_value).
        pub unsafe fn $name(&mut self, handle: *mut c_void) -> &mut ContextBuilder {
            // SAFETY: the caller's contract.
            unsafe { self.properties.set_foreign_value(ContextPropertyValue::$variant(handle)) };
            self
        }
    )*};
}

impl ContextBuilder {
    /// Has this memory cleared before each kernel runs. It needs `cl_khr_initialize_memory`.
    pub fn initialize_memory(&mut self, memory: InitializeMemory) -> &mut ContextBuilder {
        self.properties.set_initialize_memory(memory);
        self
    }

    /// Allows [`Context::terminate`]. It needs `cl_khr_terminate_context`.
    pub fn terminable(&mut self) -> &mut ContextBuilder {
        self.properties.set_terminable(true);
        self
    }

    /// Sends these hints about performance to [`on_error`](Self::on_error). It needs
    /// `cl_intel_driver_diagnostics`.
    pub fn diagnostics(&mut self, kinds: Diagnostics) -> &mut ContextBuilder {
        self.properties.set_diagnostics(kinds);
        self
    }

    /// Has the driver log the context's errors. It needs `cl_APPLE_ContextLoggingFunctions`.
    pub fn error_log(&mut self, log: ErrorLog) -> &mut ContextBuilder {
        self.properties.set_error_log(log);
        self
    }

    /// Sends what kernels print to a closure, on the helper thread. It needs `cl_arm_printf`.
    pub fn on_printf(
        &mut self,
        on_output: impl Fn(&str) + Send + Sync + 'static,
    ) -> &mut ContextBuilder {
        self.properties.set_printf(on_output);
        self
    }

    /// Asks for this much room for what kernels print. It needs `cl_arm_printf`.
    pub fn printf_buffer_size_bytes(&mut self, size_bytes: usize) -> &mut ContextBuilder {
        self.properties.set_printf_buffer_size_bytes(size_bytes);
        self
    }

    foreign_setters! {
        egl_display: EglDisplayKhr, "the EGL display of the OpenGL context";
        wgl_hdc: WglHdcKhr, "the Windows device context of the OpenGL context";
        cgl_sharegroup: CglSharegroupKhr, "the CGL share group to share with";
        d3d11_device: D3d11DeviceKhr, "the `ID3D11Device` to share with";
    }
}

impl Context {
    /// Fails the unfinished commands of a [terminable](ContextBuilder::terminable) context.
    /// Afterwards it is good only for dropping.
    ///
    /// # Safety
    /// As for [`terminate_context`].
    #[inline]
    pub unsafe fn terminate(&self) -> Result<()> {
        // SAFETY: the caller's contract.
        Ok(unsafe { terminate_context(self) }?)
    }
}
