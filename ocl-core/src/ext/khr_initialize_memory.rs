//! `cl_khr_initialize_memory`: kernels can't see what earlier ones left in local or private memory.

use crate::api::ContextProperties;
use crate::tables::ContextProperty;

super::extension! {
    "cl_khr_initialize_memory";

    impl ContextProperty {
        /// Which memory is cleared before a kernel runs.
        MemoryInitializeKhr = CL_CONTEXT_MEMORY_INITIALIZE_KHR(0x2030);
    }

    /// The memory that is cleared before a kernel runs.
    pub struct InitializeMemory {
        /// Local memory.
        LOCAL = CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR(1 << 0);
        /// Private memory.
        PRIVATE = CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR(1 << 1);
    }
}

impl ContextProperties {
    /// Has this memory cleared before each kernel runs. It needs `cl_khr_initialize_memory`.
    pub fn set_initialize_memory(&mut self, memory: InitializeMemory) {
        self.set_number(ContextProperty::MemoryInitializeKhr, memory.bits() as isize);
    }
}
