//! Creating programs.

mod build;
mod error;
mod lines;

use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

pub use build::*;
pub use error::{ProgramBuildError, program_build_err};

use crate::context::{Home, has_home};
use crate::error::{Detail, ensure};
use crate::ext::promoted::clCreateProgramWithILKHR;
use crate::ffi::{cl, cl_program, create};
use crate::handle::{context_of, counted, devices_of};
use crate::shared::shared_handle;
use crate::support::{Capability, Gate, Need};
use crate::{
    ClContextPtr, ClDeviceIdPtr, Context, DeviceId, Kernel, KernelParam, OclPrm, Result, callback,
    length, sync,
};

shared_handle! {
    /// A program. Clones share it.
    pub struct Program(cl_program, ProgramState);
    retain_program = clRetainProgram;
    release_program = clReleaseProgram;
}
has_home!(Program);

#[derive(Default)]
pub(crate) struct ProgramState {
    home: OnceLock<Arc<Home>>,
    building: Mutex<()>,
    assumed_params: Mutex<BTreeMap<String, Box<[KernelParam]>>>,
}

impl Program {
    /// Gives the [parameters](crate::Kernel::params) of kernels called `name` that are created from
    /// now on. It keeps argument checks working where the driver describes none, as for binaries.
    ///
    /// # Safety
    /// They are what the driver reports for the same kernel when it is built from source.
    pub unsafe fn assume_kernel_params(&self, name: &str, params: &[KernelParam]) {
        sync::lock(&self.0.state.assumed_params).insert(name.to_owned(), params.into());
    }

    pub(crate) fn assumed_params(&self, kernel: &Kernel) -> Result<Option<Box<[KernelParam]>>> {
        let assumed = sync::lock(&self.0.state.assumed_params);
        if assumed.is_empty() {
            return Ok(None);
        }
        Ok(assumed.get(&kernel.function_name()?).cloned())
    }

    /// Keeps builds out. Reading binaries needs this: the driver writes them with no size to check,
    /// so they must not grow after their sizes were read.
    pub(crate) fn lock(&self) -> MutexGuard<'_, ()> {
        sync::lock(&self.0.state.building)
    }

    /// # Safety
    /// `create` returns a new reference to a program of `context`.
    unsafe fn create(
        context: &Context,
        create: impl FnOnce() -> Result<cl_program>,
    ) -> Result<Program> {
        let state = ProgramState { home: context.home()?.clone().into(), ..Default::default() };
        // SAFETY: the caller's contract.
        create().map(|ptr| unsafe { Program::adopt(ptr, state) })
    }
}

/// The devices' handles, if they are of the owner's platform.
fn devices_for(
    call: &'static str,
    owner: &impl Gate,
    devices: &[impl ClDeviceIdPtr],
) -> Result<Vec<DeviceId>> {
    let devices = devices_of(devices)?;
    devices.iter().try_for_each(|device| owner.ensure_same_platform(call, device))?;
    Ok(devices)
}

/// Creates a program of the strings, joined as they are.
#[doc(alias = "clCreateProgramWithSource")]
pub fn create_program_with_source<C: ClContextPtr>(
    context: C,
    src_strings: &[CString],
) -> Result<Program> {
    let context = context_of(context)?;
    ensure!(!src_strings.is_empty(), "clCreateProgramWithSource", "there is no source");
    let strings: Vec<_> = src_strings.iter().map(|string| string.as_ptr()).collect();
    let (count, list) = counted(&strings);
    // SAFETY: without lengths, the driver reads each string up to its NUL.
    unsafe {
        Program::create(&context, || {
            create!(clCreateProgramWithSource(context.as_ptr(), count, list, ptr::null()))
        })
    }
}

/// Creates a program of one binary for each device. It must still be built.
///
/// Binaries are trusted like any code that a program loads: most drivers crash on a damaged one.
#[doc(alias = "clCreateProgramWithBinary")]
pub fn create_program_with_binary<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    devices: &[D],
    binaries: &[&[u8]],
) -> Result<Program> {
    const CALL: &str = "clCreateProgramWithBinary";
    let context = context_of(context)?;
    let devices = devices_for(CALL, &context, devices)?;
    let (wanted, given) = (devices.len(), binaries.len());
    ensure!(
        wanted == given && given > 0,
        CALL,
        "{wanted} devices need one binary each, not {given}"
    );
    ensure!(binaries.iter().all(|binary| !binary.is_empty()), CALL, "a binary is empty");
    let (sizes, starts): (Vec<_>, Vec<_>) = binaries.iter().map(|b| (b.len(), b.as_ptr())).unzip();
    let (count, list) = counted(&devices);
    // SAFETY: there is a size and a binary for each device; `DeviceId` is a transparent handle.
    unsafe {
        Program::create(&context, || {
            create!(clCreateProgramWithBinary(
                context.as_ptr(),
                count,
                list.cast(),
                sizes.as_ptr(),
                starts.as_ptr(),
                ptr::null_mut(),
            ))
        })
    }
}

/// Creates a program of an intermediate language such as SPIR-V, which is trusted as a binary is.
#[doc(alias = "clCreateProgramWithIL", alias = "clCreateProgramWithILKHR")]
pub fn create_program_with_il<C: ClContextPtr>(context: C, il: &[u8]) -> Result<Program> {
    const CALL: &str = "clCreateProgramWithIL";
    let context = context_of(context)?;
    const CORE: Need = Need::Capability(Capability::Il);
    context.require(CALL, &[CORE, Need::Extension("cl_khr_il_program")])?;
    ensure!(!il.is_empty(), CALL, "the module is empty");
    let (raw_context, start) = (context.as_ptr(), il.as_ptr().cast());
    // SAFETY: the length is the slice's.
    unsafe {
        Program::create(&context, || {
            if context.meets(&[CORE])? {
                return create!(clCreateProgramWithIL(raw_context, start, il.len()));
            }
            clCreateProgramWithILKHR
                .create(&context, |f, status| f(raw_context, start, il.len(), status))
        })
    }
}

/// Creates a program of kernels that are built into the devices.
#[doc(alias = "clCreateProgramWithBuiltInKernels")]
pub fn create_program_with_built_in_kernels<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    devices: &[D],
    kernel_names: &[&str],
) -> Result<Program> {
    const CALL: &str = "clCreateProgramWithBuiltInKernels";
    let context = context_of(context)?;
    let devices = devices_for(CALL, &context, devices)?;
    ensure!(!devices.is_empty() && !kernel_names.is_empty(), CALL, "it needs a device and a name");
    let mut known = Vec::new();
    for device in &devices {
        device.require_capability(CALL, Capability::BuiltInKernels)?;
        known.extend(device.built_in_kernels()?.split(';').map(|name| name.trim().to_owned()));
    }
    for name in kernel_names {
        ensure!(
            known.iter().any(|known| known == name),
            CALL,
            "there is no `{name}` among {known:?}"
        );
    }
    let (names, (count, list)) = (CString::new(kernel_names.join(";"))?, counted(&devices));
    // SAFETY: the names end in NUL; `DeviceId` is a transparent handle.
    unsafe {
        Program::create(&context, || {
            create!(clCreateProgramWithBuiltInKernels(
                context.as_ptr(),
                count,
                list.cast(),
                names.as_ptr()
            ))
        })
    }
}

/// Sets a specialization constant of a SPIR-V program for its next build. A `bool` is a `u8`.
#[doc(alias = "clSetProgramSpecializationConstant")]
pub fn set_program_specialization_constant<T: OclPrm>(
    program: &Program,
    spec_id: u32,
    value: T,
) -> Result<()> {
    const CALL: &str = "clSetProgramSpecializationConstant";
    program.require_capability(CALL, Capability::Il)?;
    let (size, value) = (length::bytes::<T>(CALL, 1)?, ptr::from_ref(&value).cast());
    let _alone = program.lock();
    // SAFETY: the value has the size given, and is copied.
    unsafe {
        cl!(clSetProgramSpecializationConstant(program.as_ptr(), spec_id, size, value) if program)
    }
    .detail(|| format!("constant {spec_id} with a value of {size} bytes"))
}

/// Runs `callback` on the helper thread once the driver has destroyed the program. Deprecated by
/// OpenCL 3.0, whose drivers mostly refuse it.
#[doc(alias = "clSetProgramReleaseCallback")]
pub fn set_program_release_callback(
    program: &Program,
    callback: impl FnOnce() + Send + 'static,
) -> Result<()> {
    // SAFETY: the program is live, and the callback accepts any key.
    callback::on_destruction(callback, |notify, key| unsafe {
        cl!(clSetProgramReleaseCallback(program.as_ptr(), notify, key) if program)
    })
    .detail(|| "it needs a device with program-scope destructors".to_owned())
}
