//! Extensions, a file for each.

pub(crate) mod intel_device_partition_by_names;
pub(crate) mod khr_device_uuid;
pub(crate) mod khr_fp16;
pub(crate) mod khr_gl_sharing;
pub(crate) mod khr_icd;
pub(crate) mod rows;
