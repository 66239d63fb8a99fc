//! `cl_intel_driver_diagnostics`: the driver's hints about performance.

use crate::api::ContextProperties;
use crate::tables::ContextProperty;

super::extension! {
    "cl_intel_driver_diagnostics";

    impl ContextProperty {
        /// Which hints the context's error callback gets.
        ShowDiagnosticsIntel = CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL(0x4106);
    }

    /// Kinds of hint about performance.
    pub struct Diagnostics: u32 {
        /// What the program does well.
        GOOD = CL_CONTEXT_DIAGNOSTICS_LEVEL_GOOD_INTEL(1 << 0);
        /// What slows it down.
        BAD = CL_CONTEXT_DIAGNOSTICS_LEVEL_BAD_INTEL(1 << 1);
        /// What is merely worth knowing.
        NEUTRAL = CL_CONTEXT_DIAGNOSTICS_LEVEL_NEUTRAL_INTEL(1 << 2);
        /// Every kind.
        ALL = CL_CONTEXT_DIAGNOSTICS_LEVEL_ALL_INTEL(0xff);
    }
}

impl ContextProperties {
    /// Sends these hints to the context's error callback. It needs `cl_intel_driver_diagnostics`.
    pub fn set_diagnostics(&mut self, kinds: Diagnostics) {
        self.set_number(ContextProperty::ShowDiagnosticsIntel, kinds.bits() as isize);
    }
}
