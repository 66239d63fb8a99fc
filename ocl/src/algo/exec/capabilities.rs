//! What the algorithms need to know of a device, and the checks of an input against that.

use ocl_core::__private::Scalar;
use ocl_core::__private::quirks;
use ocl_core::{DeviceFpConfig, DeviceId};

use super::Variant;
use crate::Result;
use crate::algo::expr::Input;
use crate::error::ensure;

/// The most operators in an expression. A compiler's time can grow much faster than their number.
const MAX_OPERATORS: usize = 65_536;
/// How many parameters a kernel may have besides its expression's buffers, scalars and walk, unless
/// its algorithm checks for more.
pub(super) const OWN_PARAMETERS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Capabilities {
    pub device: DeviceId,
    /// The kernels to try first.
    pub variant: Variant,
    /// Whether launches of the `cpu` path are folded into rows of one width. Some drivers can abort
    /// the process when a kernel starts on a wider grid than ever before while it runs on another
    /// queue.
    pub folds: bool,
    pub cuts_loops_short: bool,
    pub compute_units: usize,
    pub max_parameter_bytes: usize,
    /// The longest input whose indices, rounded up to a chunk, fit the `size_t` of the device and
    /// of the host.
    pub max_len: u64,
    /// Whether there are 64-bit integers. Devices of the embedded profile may have none.
    pub has_longs: bool,
    pub has_doubles: bool,
    pub has_long_atomics: bool,
    /// Whether `f32` division and square roots can be rounded as on the host.
    pub rounds_correctly: bool,
}

impl Capabilities {
    #[inline]
    pub fn of(call: &str, device: DeviceId) -> Result<Capabilities> {
        let has_longs =
            device.profile()? != "EMBEDDED_PROFILE" || device.has_extension("cles_khr_int64")?;
        let is_wide = has_longs && device.address_bits()?.min(usize::BITS) >= 64;
        Ok(Capabilities {
            device,
            variant: Variant::best(call, device)?,
            folds: quirks(device)?.aborts_on_wider_grids,
            cuts_loops_short: quirks(device)?.cuts_loops_short,
            compute_units: device.max_compute_units()?.max(1) as usize,
            max_parameter_bytes: device.max_parameter_size_bytes()?,
            max_len: if is_wide { 1 << 63 } else { 1 << 31 },
            has_longs,
            has_doubles: device.has_extension("cl_khr_fp64")?,
            has_long_atomics: device.has_extension("cl_khr_int64_base_atomics")?,
            rounds_correctly: device
                .single_fp_config()?
                .contains(DeviceFpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        })
    }

    /// Fails if the device can't compute with `ty`.
    pub fn check_type(&self, call: &str, ty: Scalar) -> Result<()> {
        let problem = match ty {
            Scalar::Double if !self.has_doubles => "f64 needs a device with cl_khr_fp64",
            _ if ty.size_bytes() == 8 && !self.has_longs => {
                "64-bit elements need a device with cles_khr_int64"
            }
            _ => return Ok(()),
        };
        Err(ocl_core::Error::Unsupported(format!("{call}: {problem}")).into())
    }

    /// Fails if the device can't run the expression.
    #[inline]
    pub fn check_input(&self, call: &str, input: &Input) -> Result<()> {
        input.types().try_for_each(|ty| self.check_type(call, ty))?;
        let count = input.operators();
        ensure!(
            count <= MAX_OPERATORS,
            call,
            "the expression has {count} operators, but the limit is {MAX_OPERATORS}; `eval` a part \
             of it first"
        );
        Ok(())
    }

    #[inline]
    pub fn check_parameters(&self, call: &str, input: &Input, own: usize) -> Result<()> {
        let count = input.buffers.len() + input.scalars().count();
        let walk = input.walk_bytes().map_or(0, |bytes| bytes.len().div_ceil(8));
        let limit = (self.max_parameter_bytes / 8).saturating_sub(own + walk);
        ensure!(
            count <= limit,
            call,
            "the expression has {count} buffers and scalars, but this device allows {limit}"
        );
        Ok(())
    }
}
