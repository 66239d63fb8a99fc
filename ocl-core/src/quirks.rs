//! Faults of particular drivers that the wrappers steer around.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// rusticl 22.3's `clFinish` doesn't wait for commands that were flushed before.
    pub finishes_early: bool,
    /// NVIDIA keeps a core busy for as long as an event has a callback.
    pub spins_for_callbacks: bool,
    /// PoCL 3.1 crashes when the image of a buffer is filled, mapped or copied. 7.1 is known not to.
    pub crashes_on_buffer_images: bool,
    /// PoCL 3.1 crashes when a box or pixels are copied to or from a sub-buffer. 7.1 is known not to.
    pub crashes_on_sub_buffer_boxes: bool,
    /// PoCL 7.1 crashes on a recorded fill or copy of the image of a buffer, and 3.1 refuses it.
    pub records_no_buffer_images: bool,
}

impl Quirks {
    /// From a platform's name and version text.
    pub fn of(name: &str, version: &str) -> Quirks {
        let pocl = version.split_once("PoCL ").and_then(|(_, rest)| rest.split('.').next());
        let is_old_pocl = pocl.is_some_and(|major| matches!(major.parse(), Ok(..7u32)));
        Quirks {
            finishes_early: name == "rusticl",
            spins_for_callbacks: name == "NVIDIA CUDA",
            crashes_on_buffer_images: is_old_pocl,
            crashes_on_sub_buffer_boxes: is_old_pocl,
            records_no_buffer_images: pocl.is_some(),
        }
    }
}
