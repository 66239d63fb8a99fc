//! Lets an extension's file add rows to the ordinary tables.
//!
//! The file declares its rows once, grouped by table, in that table's syntax:
//!
//! ```text
//! ocl_macros::extension_rows! {
//!     "cl_khr_icd";
//!     PlatformInfo {
//!         /// The suffix of the platform's extension functions.
//!         IcdSuffixKhr = CL_PLATFORM_ICD_SUFFIX_KHR(0x0920) => icd_suffix: String;
//!     }
//! }
//! ```
//!
//! and is named in `with_extension_rows!` below. A row is gated on the extension, unless it has a
//! `#[requires]` of its own. It expands in the table's file, so it names types by `crate::` paths.

/// Passes a table's definition through each extension's `table_rows!`, and last through ours.
macro_rules! with_extension_rows {
    ($name:ident $($table:tt)*) => {
        crate::ext::rows::first! { $name [
            amd_device_attribute_query
            arm_printf
            ext_device_fission
            ext_migrate_memobject
            intel_device_attribute_query
            intel_device_partition_by_names
            intel_driver_diagnostics
            intel_unified_shared_memory
            khr_command_buffer
            khr_d3d10_sharing
            khr_d3d11_sharing
            khr_device_uuid
            khr_dx9_media_sharing
            khr_egl_image
            khr_extended_versioning
            khr_external_memory
            khr_external_semaphore
            khr_fp16
            khr_gl_event
            khr_gl_sharing
            khr_icd
            khr_initialize_memory
            khr_pci_bus_info
            khr_semaphore
            khr_spir
            khr_terminate_context
            nv_device_attribute_query
            qcom_ext_host_ptr
        ] $($table)* }
    };
}

macro_rules! first {
    ($name:ident [$next:ident $($rest:ident)*] $($table:tt)*) => {
        crate::ext::$next::table_rows! { $name [$($rest)* rows] $($table)* }
    };
}

macro_rules! last {
    ($name:ident [] $kind:ident { $($own:tt)* } $($appended:tt)*) => {
        ::ocl_macros::$kind! { $($own)* $($appended)* }
    };
}

/// Defines a macro that is `ocl_macros`'s of the same name, plus the extensions' rows.
macro_rules! extended {
    ($d:tt $($kind:ident)*) => {$(
        macro_rules! $kind {
            ($d(#$d attribute:tt)* pub $d keyword:ident $d name:ident $d($d rest:tt)*) => {
                crate::ext::rows::with_extension_rows! {
                    $d name $kind { $d(#$d attribute)* pub $d keyword $d name $d($d rest)* }
                }
            };
        }
        pub(crate) use $kind;
    )*};
}

extended!($ enum_table flags_table info_table);

pub(crate) use {first, last as table_rows, with_extension_rows};
