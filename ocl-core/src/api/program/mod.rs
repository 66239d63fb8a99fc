//! Creating programs.

mod build;
mod checks;
mod lines;
pub(crate) mod log;
pub(crate) mod queries;
pub(crate) mod types;

use std::ffi::CString;
use std::ptr;
use std::sync::Mutex;

pub use self::log::program_build_err;
pub use build::*;

use self::checks::devices_for;
use crate::api::promoted::clCreateProgramWithILKHR;
use crate::api::{Kernel, KernelParam};
use crate::driver::{Gate, cl, counted, create};
use crate::error::{Detail, Result, ensure};
use crate::handle::{ClContextPtr, ClDeviceIdPtr, Origin, Program, context_of};
use crate::length;
use crate::prm::OclPrm;
use crate::reactor::callback;
use crate::sys::{MapToVec, lock};
use crate::tables::{Capability, Need};

/// The parameters of a program's kernels, sorted by name, where the driver can't be asked.
#[derive(Default)]
struct AssumedParams(Mutex<Vec<Named>>);

type Named = (String, Box<[KernelParam]>);

fn search(kernels: &[Named], name: &str) -> std::result::Result<usize, usize> {
    kernels.binary_search_by(|(listed, _)| listed.as_str().cmp(name))
}

impl Program {
    /// Gives the [parameters](crate::Kernel::params) of kernels called `name` that are created from
    /// now on. It keeps argument checks working where the driver describes none, as for binaries.
    ///
    /// # Safety
    /// They are what the driver reports for the same kernel when it is built from source.
    pub unsafe fn assume_kernel_params(&self, name: &str, params: &[KernelParam]) {
        let assumed = self.0.state.attachments.get::<AssumedParams>();
        let (mut assumed, params) = (lock(&assumed.0), params.into());
        match search(&assumed, name) {
            Ok(index) => assumed[index].1 = params,
            Err(index) => assumed.insert(index, (name.to_owned(), params)),
        }
    }

    pub(crate) fn assumed_params(&self, kernel: &Kernel) -> Result<Option<Box<[KernelParam]>>> {
        let assumed = self.0.state.attachments.get::<AssumedParams>();
        let assumed = lock(&assumed.0);
        if assumed.is_empty() {
            return Ok(None);
        }
        Ok(search(&assumed, &kernel.function_name()?).ok().map(|index| assumed[index].1.clone()))
    }
}

/// Creates a program of the strings, joined as they are.
#[doc(alias = "clCreateProgramWithSource")]
pub fn create_program_with_source<C: ClContextPtr>(
    context: C,
    src_strings: &[CString],
) -> Result<Program> {
    let context = context_of(context)?;
    ensure!(!src_strings.is_empty(), "clCreateProgramWithSource", "there is no source");
    let strings = src_strings.map_to_vec(|string| string.as_ptr());
    let (count, list) = counted(&strings);
    // SAFETY: without lengths, the driver reads each string up to its NUL.
    unsafe {
        Program::create(&context, Origin::Source, || {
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
    let devices = devices_for(CALL, &context, &context.devices()?, devices)?;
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
        Program::create(&context, Origin::Binary, || {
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
        Program::create(&context, Origin::Il, || {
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
    let devices = devices_for(CALL, &context, &context.devices()?, devices)?;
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
        Program::create(&context, Origin::BuiltIn, || {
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
