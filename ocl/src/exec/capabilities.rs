//! What the algorithms need to know of a device, and the checks of an input against that.

use crate::internal::Scalar;
use crate::internal::quirks;
use ocl_core::{DeviceFpConfig, DeviceId, DeviceType, OpenclVersion};

use super::{Launcher, Path, Variant};
use crate::error::Result;
use crate::error::ensure;

/// The compute units assumed of a GPU that says 1, as all do through Direct3D or Vulkan.
const UNKNOWN_GPU_UNITS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capabilities {
    pub device: DeviceId,
    /// The kernels to try first.
    pub variant: Variant,
    /// Whether launches of the `cpu` path are folded into rows of one width. Some drivers can abort
    /// the process when a kernel starts on a wider grid than ever before while it runs on another
    /// queue.
    pub folds: bool,
    /// Whether a work-item's loops end after 65,535 turns.
    pub cuts_loops_short: bool,
    /// Whether the system may reset it during a long launch, as it may any GPU.
    pub has_watchdog: bool,
    /// Whether two stores to one element of under 4 bytes can leave a mix of both.
    pub mixes_narrow_stores: bool,
    /// Whether storing a program's binary would slow its first use.
    pub has_slow_binaries: bool,
    /// Whether its compiler must be kept from inlining.
    pub crashes_on_inlining: bool,
    /// Whether a kernel with many hundreds of loads and stores would take minutes to compile.
    pub needs_short_kernels: bool,
    /// Whether a struct is copied rightly only if its numbers are `volatile`.
    pub drops_stores_before_copies: bool,
    /// Whether its compiler must be kept from computing in 16 bits.
    pub widens_negated_shorts: bool,
    pub compute_units: usize,
    pub max_parameter_bytes: usize,
    pub max_allocation_bytes: u64,
    /// The longest input whose indices, rounded up to a chunk, fit the `size_t` of the device and
    /// of the host.
    pub max_len: u64,
    /// Whether there are 64-bit integers. Some phones have none.
    pub has_longs: bool,
    pub has_doubles: bool,
    pub has_long_atomics: bool,
    /// Whether `f32` division and square roots can be rounded as on the host.
    pub rounds_correctly: bool,
    pub tensor_cores: TensorCores,
}

/// What the units for matrix products can do, as far as inline PTX reaches them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TensorCores {
    /// `f16` and `bf16`, summed in `f32`.
    pub halves: bool,
    /// `f64`, faster than the other cores.
    pub doubles: bool,
    /// `f64`, faster even than the other cores multiply `f32`.
    pub fast_doubles: bool,
    /// Instructions that four warps run together.
    pub warp_groups: bool,
}

impl TensorCores {
    fn of(device: DeviceId, path: Path) -> Result<TensorCores> {
        if path != Path::Nvidia {
            return Ok(TensorCores::default());
        }
        let generation =
            (device.compute_capability_major_nv()?, device.compute_capability_minor_nv()?);
        Ok(TensorCores {
            halves: generation >= (8, 0),
            doubles: matches!(generation, (8 | 9, 0)),
            fast_doubles: generation == (9, 0),
            warp_groups: generation == (9, 0),
        })
    }
}

impl Capabilities {
    #[inline]
    pub fn of(call: &str, device: DeviceId) -> Result<Capabilities> {
        let has_longs = has_longs(device)?;
        let is_wide = has_longs && device.address_bits()?.min(usize::BITS) >= 64;
        let (kind, units) = (device.device_type()?, device.max_compute_units()? as usize);
        // A simulator claims to be of every kind.
        let is_gpu = kind.contains(DeviceType::GPU) && !kind.contains(DeviceType::CPU);
        let (variant, quirks) = (Variant::best(call, device)?, quirks(device)?);
        Ok(Capabilities {
            device,
            variant,
            folds: quirks.aborts_on_wider_grids,
            cuts_loops_short: quirks.cuts_loops_short,
            has_watchdog: is_gpu,
            mixes_narrow_stores: quirks.mixes_narrow_stores,
            has_slow_binaries: quirks.compiles_for_binaries,
            crashes_on_inlining: quirks.crashes_on_inlined_structs,
            needs_short_kernels: quirks.compiles_long_kernels_slowly && !is_gpu,
            drops_stores_before_copies: quirks.drops_stores_before_copies,
            widens_negated_shorts: quirks.widens_negated_shorts,
            compute_units: if units <= 1 && is_gpu { UNKNOWN_GPU_UNITS } else { units.max(1) },
            max_parameter_bytes: device.max_parameter_size_bytes()?,
            max_allocation_bytes: device.max_mem_alloc_size_bytes()?,
            max_len: if is_wide { 1 << 63 } else { 1 << 31 },
            has_longs,
            has_doubles: device.has_extension("cl_khr_fp64")?,
            has_long_atomics: device.has_extension("cl_khr_int64_base_atomics")?,
            rounds_correctly: device
                .single_fp_config()?
                .contains(DeviceFpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT),
            tensor_cores: TensorCores::of(device, variant.path)?,
        })
    }

    /// Fails if the device can't compute with `ty`.
    pub fn check_type(&self, call: &str, ty: Scalar) -> Result<()> {
        let problem = match ty {
            Scalar::Double if !self.has_doubles => "f64 needs a device with cl_khr_fp64",
            _ if ty.size_bytes() == 8 && !self.has_longs => {
                "64-bit elements need a device with cles_khr_int64 or __opencl_c_int64"
            }
            _ => return Ok(()),
        };
        Err(ocl_core::Error::Unsupported(format!("{call}: {problem}")).into())
    }
}

fn has_longs(device: DeviceId) -> Result<bool> {
    if device.has_extension("cles_khr_int64")? {
        return Ok(true);
    }
    // clvk claims the full profile even where it has none.
    if device.version()? >= OpenclVersion::new(3, 0) {
        return Ok(device.opencl_c_features()?.iter().any(|has| has.name == "__opencl_c_int64"));
    }
    Ok(device.profile()? != "EMBEDDED_PROFILE")
}

impl Launcher<'_> {
    pub fn capabilities(&self) -> &Capabilities {
        &self.state.capabilities
    }

    pub fn compute_units(&self) -> usize {
        self.state.capabilities.compute_units
    }

    pub fn has_long_atomics(&self) -> bool {
        self.state.capabilities.has_long_atomics
    }

    /// Fails if `len` exceeds `limit`, or what the device can index.
    pub fn check_len(&self, len: usize, limit: u64) -> Result<()> {
        let limit = limit.min(self.state.capabilities.max_len);
        ensure!(len as u64 <= limit, self.call, "{len} elements exceed the limit of {limit}");
        Ok(())
    }

    /// Fails if the device can't compute with `ty`.
    pub fn check_type(&self, ty: Scalar) -> Result<()> {
        self.state.capabilities.check_type(self.call, ty)
    }
}
