//! The only place that recognises a driver. Other code reads a field that names a behaviour.
//!
//! A quirk applies from the versions that are known to have it up to those that are known not to.

use crate::error::Result;
use crate::sys::{Level, Topic};

/// Declares the fields of [`Quirks`]. The docs of each are also what the log says of it.
macro_rules! quirks {
    ($($(#[doc = $doc:literal])+ pub $name:ident: $type:ty,)*) => {
        /// What particular drivers do that the library steers around, or relies on.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Quirks {
            $($(#[doc = $doc])+ pub $name: $type,)*
        }

        impl Quirks {
            /// Tells the logger of each that `platform` has.
            pub(crate) fn log(&self, platform: &str) {
                let none = Quirks::default();
                for (has, what) in [$((self.$name != none.$name, concat!($($doc),+))),*] {
                    if has {
                        let text = format!("allowing for a quirk of `{platform}`:{what}");
                        Topic::Quirks.log_once(Level::Debug, format_args!("{text}"));
                    }
                }
            }
        }
    };
}

quirks! {
    /// rusticl 22.3's `clFinish` doesn't wait for commands that were flushed before, nor does a blocking
    /// call wait if another thread flushes its command first. 25.0 is known to.
    pub finishes_early: bool,
    /// NVIDIA keeps a core busy for as long as an event has a callback.
    pub spins_for_callbacks: bool,
    /// NVIDIA can't copy a buffer to any layer of a 1-D image array but the first.
    pub copies_only_to_first_layer: bool,
    /// PoCL 3.1 crashes when the image of a buffer is filled, mapped or copied, or is a kernel's only
    /// memory. 7.1 is known not to.
    pub crashes_on_buffer_images: bool,
    /// PoCL 3.1 crashes when a box or pixels are copied to or from a sub-buffer. 7.1 is known not to.
    pub crashes_on_sub_buffer_boxes: bool,
    /// PoCL 7.1 crashes on a recorded fill or copy of the image of a buffer, and 3.1 refuses it.
    pub records_no_buffer_images: bool,
    /// PoCL 3.1 splits build options at every space, even between quotes. 7.1 is known not to.
    pub splits_quoted_options: bool,
    /// The messages of NVIDIA and Oclgrind ignore `#line`, and give all the source this file name.
    pub name_for_whole_source: Option<&'static str>,
    /// The messages of Intel's CPU driver give the name in a `#line` with its escapes.
    pub keeps_escapes_in_names: bool,
    /// Oclgrind's messages put this before the name of a header in memory.
    pub header_prefix: Option<&'static str>,
    /// Oclgrind's findings quote the line of the whole source that has the number of the file's.
    pub shows_source_lines: bool,
    /// PoCL reports the last build's status for every device. Its linker takes the code of each
    /// input by the device's place in that build, and aborts if it is another device's.
    pub knows_only_the_last_build: bool,
    /// PoCL 3.1 aborts when a kernel's name is too long for a file. 7.1 is known not to.
    pub aborts_on_long_kernel_names: bool,
    /// PoCL 3.1 aborts when a program of binaries is built again. 7.1 is known not to.
    pub builds_binaries_once: bool,
    /// Intel's CPU driver crashes when asked about the kernels of a binary that wasn't built yet.
    pub crashes_on_unbuilt_binaries: bool,
    /// PoCL compiles all of a program's kernels when asked for its binary. It keeps a cache of its own.
    pub compiles_for_binaries: bool,
    /// PoCL's programs take a sub-device for the device that it was divided from.
    pub merges_sub_devices: bool,
    /// NVIDIA's linker aborts on an input that is already an executable.
    pub aborts_on_linking_executables: bool,
    /// NVIDIA's list of a program's kernels overruns its buffer if a name is long, and crashes if
    /// there are none.
    pub crashes_listing_kernels: bool,
    /// After one build with `-w`, NVIDIA gives the process no more warnings.
    pub stays_silenced: bool,
    /// NVIDIA's assembler rejects the argument info of a kernel without parameters, with these words.
    /// In a link it says nothing.
    pub arg_info_failure: Option<&'static str>,
    /// PoCL before 7 can abort when a kernel starts on a wider grid than ever before while it runs on
    /// another queue.
    pub aborts_on_wider_grids: bool,
    /// PoCL 7 wrongly recomputes values after a barrier, unless `POCL_PREGION_VALUE_REMAT` is 0.
    pub miscompiles_barriers: bool,
    /// NVIDIA's own compiler takes inline PTX. Other drivers for the same hardware don't.
    pub compiles_ptx: bool,
    /// NVIDIA 580 negates the lowest `short` to 32,768, if the result is then widened.
    pub widens_negated_shorts: bool,
    /// Oclgrind's `clFlush` runs the commands, and so never returns while one waits on a user event.
    pub blocks_in_flush: bool,
    /// Oclgrind 21.10 crashes on what its compiler leaves when it inlines a function that returns a struct.
    pub crashes_on_inlined_structs: bool,
    /// PoCL and rusticl compile and run kernels on threads that use LLVM, whose static objects are
    /// destroyed when the process exits.
    pub crashes_if_busy_at_exit: bool,
    /// PoCL allocates memory at its first command, and ends the process if there is no room then.
    pub allocates_late: bool,
    /// PoCL 3.1 aborts on a launch that needs more local memory than there is, and 7.1 runs it.
    pub aborts_on_local_overflow: bool,
    /// rusticl 22.3 reports a kernel's local arrays twice, and its local arguments not at all. 25.0 is
    /// known to count rightly.
    pub miscounts_local_memory: bool,
    /// rusticl 22.3's own cache gives the old program after an included file has changed.
    pub overlooks_header_files: bool,
    /// rusticl 22.3's image of a buffer has other data than the buffer. 25.0's is known to have the same.
    pub garbles_buffer_images: bool,
    /// rusticl 22.3 gives every command the same times, which end at 3 ns. 25.0 is known to take real ones.
    pub makes_up_times: bool,
    /// rusticl 25.0 multiplies the offset of a copy from an image to a buffer by the size of a pixel.
    /// 22.3 is known not to.
    pub scales_copy_offsets: bool,
    /// On a CPU, rusticl 22.3 ends a work-item's loops after 65,535 turns in all. 25.0 is known not to.
    pub cuts_loops_short: bool,
    /// On a CPU, rusticl takes minutes to compile a kernel that has many hundreds of loads and stores.
    pub compiles_long_kernels_slowly: bool,
    /// rusticl 22.3 and 25.0 drop a store to a struct's field that is overwritten later, even if the struct is
    /// copied in between.
    pub drops_stores_before_copies: bool,
    /// OpenCLOn12 stores one or two bytes with an atomic AND and then an OR, so that two stores mix.
    /// clvk may have to emulate such stores too.
    pub mixes_narrow_stores: bool,
    /// Intel's CPU runtime deadlocks if a command holds the last reference to an out-of-order queue.
    pub hangs_on_orphaned_commands: bool,
}

impl Quirks {
    /// From a platform's name and its version text, such as "OpenCL 3.0 PoCL 3.1+debian Linux".
    pub(super) fn of(name: &str, version: &str) -> Quirks {
        let version = version.to_lowercase();
        let after_name = version.split_once(" pocl ").map(|(_, rest)| rest);
        let pocl_major = after_name.and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        let is_pocl = after_name.is_some() || name.contains("Portable Computing");
        let is_old_pocl = pocl_major.is_some_and(|major| major < 7);
        let is_nvidia = name == "NVIDIA CUDA";
        let is_oclgrind = name == "Oclgrind";
        let is_rusticl = name == "rusticl";
        Quirks {
            finishes_early: is_rusticl,
            spins_for_callbacks: is_nvidia,
            copies_only_to_first_layer: is_nvidia,
            crashes_on_buffer_images: is_old_pocl,
            crashes_on_sub_buffer_boxes: is_old_pocl,
            records_no_buffer_images: is_pocl,
            splits_quoted_options: is_pocl && pocl_major < Some(7),
            name_for_whole_source: is_nvidia
                .then_some("<kernel>")
                .or(is_oclgrind.then_some("input.cl")),
            keeps_escapes_in_names: name == "Intel(R) OpenCL",
            header_prefix: is_oclgrind.then_some("/remapped/"),
            shows_source_lines: is_oclgrind,
            knows_only_the_last_build: is_pocl,
            aborts_on_long_kernel_names: is_old_pocl,
            builds_binaries_once: is_old_pocl,
            crashes_on_unbuilt_binaries: name == "Intel(R) OpenCL",
            compiles_for_binaries: is_pocl,
            merges_sub_devices: is_pocl,
            aborts_on_linking_executables: is_nvidia,
            crashes_listing_kernels: is_nvidia,
            stays_silenced: is_nvidia,
            arg_info_failure: is_nvidia.then_some("Ptx assembly aborted"),
            aborts_on_wider_grids: is_old_pocl,
            miscompiles_barriers: pocl_major >= Some(7),
            compiles_ptx: is_nvidia,
            widens_negated_shorts: is_nvidia,
            blocks_in_flush: is_oclgrind,
            crashes_on_inlined_structs: is_oclgrind,
            crashes_if_busy_at_exit: is_pocl || is_rusticl,
            allocates_late: is_pocl,
            aborts_on_local_overflow: is_pocl,
            miscounts_local_memory: is_rusticl,
            overlooks_header_files: is_rusticl,
            garbles_buffer_images: is_rusticl,
            makes_up_times: is_rusticl,
            scales_copy_offsets: is_rusticl,
            cuts_loops_short: is_rusticl,
            compiles_long_kernels_slowly: is_rusticl,
            drops_stores_before_copies: is_rusticl,
            mixes_narrow_stores: matches!(name, "OpenCLOn12" | "clvk"),
            hangs_on_orphaned_commands: name == "Intel(R) OpenCL",
        }
    }

    /// Those of the platform's quirks that one of its devices has. rusticl tells its version only
    /// there, as the driver's, such as "25.0.7-2".
    pub(super) fn of_device(
        self,
        driver_version: impl FnOnce() -> Result<String>,
    ) -> Result<Quirks> {
        let is_rusticl = self.miscounts_local_memory;
        if !is_rusticl {
            return Ok(self);
        }
        let major = driver_version()?.split('.').next().and_then(|major| major.parse::<u32>().ok());
        let is_old = major < Some(25);
        Ok(Quirks {
            finishes_early: is_old,
            miscounts_local_memory: is_old,
            garbles_buffer_images: is_old,
            makes_up_times: is_old,
            cuts_loops_short: is_old,
            scales_copy_offsets: major != Some(22),
            ..self
        })
    }
}
