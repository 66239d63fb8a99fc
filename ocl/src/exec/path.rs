//! Which set of kernels a device runs, and in work-groups of what size.

use std::env;

use crate::internal::quirks;
use ocl_core::{DeviceId, DeviceType};

use crate::error::ensure;
use crate::error::{Error, Result};

/// The largest work-group that any kernel is built for.
const MAX_GROUP: usize = 256;
/// The smallest that the kernels of [`Path::Gpu`] can be built for.
const MIN_GPU_GROUP: usize = 64;
/// The local memory that those kernels may use for each work-item. For the largest group, that is
/// the 32 KiB that OpenCL 1.1 guarantees.
const LOCAL_BYTES_PER_ITEM: usize = 128;
const NVIDIA_LOCAL_BYTES: usize = 48 << 10;

const PATH_VARIABLE: &str = "OCL_ALGO_PATH";
/// Lets PoCL recompute values after a barrier rather than keep them.
const POCL_REMAT: &str = "POCL_PREGION_VALUE_REMAT";

/// A set of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Path {
    /// Work-items share nothing, so it runs anywhere, in groups of any size.
    Cpu,
    /// A work-group for each tile or chunk. Its size is a power of two. No group waits for another.
    Gpu,
    /// As `Gpu`, but scans and sorts look back at running groups, which are always of the largest
    /// size. OpenCL promises neither the forward progress nor the visibility for that; PTX does,
    /// from compute capability 7.0.
    Nvidia,
}

/// A path, and the largest work-group that its kernels may ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub path: Path,
    pub group: usize,
}

impl Variant {
    /// The fastest that the device's own limits allow, unless the environment names a path.
    #[inline]
    pub(super) fn best(call: &str, device: DeviceId) -> Result<Variant> {
        let widest = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let group = device.max_work_group_size()?.min(widest).clamp(1, MAX_GROUP);
        let local_bytes = usize::try_from(device.local_mem_size_bytes()?).unwrap_or(usize::MAX);
        let cpu = Variant { path: Path::Cpu, group };
        let gpu = Variant::gpu(group.min(local_bytes / LOCAL_BYTES_PER_ITEM));
        let is_gpu = device.device_type()?.contains(DeviceType::GPU);

        match env::var_os(PATH_VARIABLE).filter(|name| !name.is_empty()) {
            None if !is_gpu => Ok(cpu),
            None if group == MAX_GROUP && runs_ptx(device)? => {
                Ok(Variant { path: Path::Nvidia, group })
            }
            None => Ok(gpu.unwrap_or(cpu)),
            Some(name) if name.eq_ignore_ascii_case("cpu") => Ok(cpu),
            Some(name) if name.eq_ignore_ascii_case("gpu") => {
                ensure!(
                    is_gpu
                        || !quirks(device)?.miscompiles_barriers
                        || env::var_os(POCL_REMAT).is_some_and(|on| on == "0"),
                    call,
                    "PoCL 7 miscompiles the kernels of {PATH_VARIABLE}=gpu unless {POCL_REMAT}=0"
                );
                gpu.ok_or_else(|| {
                    let bytes = MIN_GPU_GROUP * LOCAL_BYTES_PER_ITEM;
                    let problem = format!(
                        "{PATH_VARIABLE}=gpu needs work-groups of {MIN_GPU_GROUP} and {bytes} \
                         bytes of local memory, which this device lacks"
                    );
                    Error::invalid(call, problem)
                })
            }
            Some(name) => {
                let problem = format!("{PATH_VARIABLE} is {name:?}, but must be `cpu` or `gpu`");
                Err(Error::invalid(call, problem))
            }
        }
    }

    /// What to try next when a kernel of this variant runs only in groups of up to `limit`.
    pub fn within(self, limit: usize) -> Variant {
        let gpu = Variant::gpu(limit).filter(|_| self.path != Path::Cpu);
        gpu.unwrap_or(Variant { path: Path::Cpu, group: limit })
    }

    /// The local memory that a work-group may use.
    pub fn local_bytes(self) -> usize {
        match self.path {
            Path::Nvidia => NVIDIA_LOCAL_BYTES,
            _ => self.group * LOCAL_BYTES_PER_ITEM,
        }
    }

    fn gpu(limit: usize) -> Option<Variant> {
        (limit >= MIN_GPU_GROUP).then(|| Variant { path: Path::Gpu, group: 1 << limit.ilog2() })
    }
}

/// Whether the device can run the kernels of [`Path::Nvidia`].
fn runs_ptx(device: DeviceId) -> Result<bool> {
    Ok(quirks(device)?.compiles_ptx
        && device.has_extension("cl_nv_device_attribute_query")?
        && device.compute_capability_major_nv()? >= 7
        && device.address_bits()? == 64
        && device.local_mem_size_bytes()? >= NVIDIA_LOCAL_BYTES as u64)
}

impl super::capabilities::Capabilities {
    /// Fails if the driver would compile a kernel with barriers wrongly.
    pub fn check_barriers(&self, call: &str) -> Result<()> {
        if quirks(self.device)?.miscompiles_barriers
            && env::var_os(POCL_REMAT).is_none_or(|on| on != "0")
        {
            let problem =
                format!("{call}: PoCL 7 miscompiles work-groups unless {POCL_REMAT}=0 is set");
            return Err(ocl_core::Error::Unsupported(problem).into());
        }
        Ok(())
    }
}
