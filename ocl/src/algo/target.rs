//! Which kernels suit a device.

use std::env;

use ocl_core::{DeviceFpConfig, DeviceId, DeviceType};

use super::{ensure, invalid};
use crate::Result;

/// The work-group size of the GPU kernels.
pub(super) const GROUP: usize = 256;
/// The local memory that the portable GPU kernels may use: what OpenCL 1.1 guarantees.
const LOCAL_BYTES: u64 = 32 << 10;

const PATH_VARIABLE: &str = "OCL_ALGO_PATH";
/// Lets PoCL recompute values after a barrier rather than keep them.
const POCL_REMAT: &str = "POCL_PREGION_VALUE_REMAT";

/// A set of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Path {
    /// A work-item for each long chunk. It needs no local memory, and so runs anywhere.
    Cpu,
    /// A work-group for each tile or chunk. No group waits for another.
    Gpu,
    /// As `Gpu`, but scans and sorts look back at running groups. OpenCL promises neither the
    /// forward progress nor the visibility for that; PTX does, from compute capability 7.0.
    Nvidia,
}

/// What the algorithms need to know of a device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub device: DeviceId,
    pub path: Path,
    /// Whether launches are folded into rows of one width. PoCL before 7 can abort the process when
    /// a kernel starts on a wider grid than ever before while it runs on another queue.
    pub folds: bool,
    pub compute_units: usize,
    /// The work-group size of kernels whose work-items are independent.
    pub free_group: usize,
    pub max_parameter_bytes: usize,
    /// The longest input whose indices, rounded up to a chunk, fit the device's `size_t`.
    pub max_len: u64,
    pub has_doubles: bool,
    /// Whether `f32` division and square roots can be rounded as on the host.
    pub rounds_correctly: bool,
}

impl Target {
    pub fn of(call: &str, device: DeviceId) -> Result<Target> {
        let widest = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let free_group = device.max_work_group_size()?.min(widest).clamp(1, GROUP);
        let fits_gpu_kernels = free_group == GROUP && device.local_mem_size_bytes()? >= LOCAL_BYTES;
        let is_gpu = device.device_type()?.contains(DeviceType::GPU);
        let pocl = pocl_version(device)?;

        let path = match env::var_os(PATH_VARIABLE).filter(|name| !name.is_empty()) {
            None if !fits_gpu_kernels || !is_gpu => Path::Cpu,
            None if runs_ptx(device)? => Path::Nvidia,
            None => Path::Gpu,
            Some(name) if name.eq_ignore_ascii_case("cpu") => Path::Cpu,
            Some(name) if name.eq_ignore_ascii_case("gpu") => {
                ensure!(
                    fits_gpu_kernels,
                    call,
                    "{PATH_VARIABLE}=gpu needs work-groups of {GROUP} and {LOCAL_BYTES} bytes of \
                     local memory, which this device lacks"
                );
                ensure!(
                    is_gpu || pocl < Some(7) || env::var_os(POCL_REMAT).is_some_and(|on| on == "0"),
                    call,
                    "PoCL 7 miscompiles the kernels of {PATH_VARIABLE}=gpu unless {POCL_REMAT}=0"
                );
                Path::Gpu
            }
            Some(name) => {
                let problem = format!("{PATH_VARIABLE} is {name:?}, but must be `cpu` or `gpu`");
                return Err(invalid(call, problem));
            }
        };

        Ok(Target {
            device,
            path,
            folds: path == Path::Cpu && pocl.is_some_and(|major| major < 7),
            compute_units: device.max_compute_units()?.max(1) as usize,
            free_group,
            max_parameter_bytes: device.max_parameter_size_bytes()?,
            max_len: if device.address_bits()? < 64 { 1 << 31 } else { 1 << 63 },
            has_doubles: device.has_extension("cl_khr_fp64")?,
            rounds_correctly: device
                .single_fp_config()?
                .contains(DeviceFpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        })
    }
}

/// PoCL's major version, if that is the driver.
fn pocl_version(device: DeviceId) -> Result<Option<u32>> {
    // Such as "OpenCL 3.0 PoCL 3.1+debian Linux".
    let version = device.platform()?.version_string()?.to_lowercase();
    let major = version.split_once(" pocl ").and_then(|(_, rest)| rest.split('.').next());
    Ok(major.and_then(|major| major.parse().ok()))
}

/// Other drivers for the same hardware have other compilers, so the platform matters too.
fn runs_ptx(device: DeviceId) -> Result<bool> {
    Ok(device.platform()?.name()? == "NVIDIA CUDA"
        && device.has_extension("cl_nv_device_attribute_query")?
        && device.compute_capability_major_nv()? >= 7
        && device.address_bits()? == 64
        && device.local_mem_size_bytes()? >= 48 << 10)
}
