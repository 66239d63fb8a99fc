//! Kernels.

mod access;
mod arg;
mod bind;
pub(crate) mod declared;
mod fit;
mod inspect;
mod local_memory;
mod param;
mod query;
mod turns;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::CString;
use std::sync::Arc;
use std::{fmt, ptr};

pub use arg::ArgVal;
pub(crate) use arg::{DevicePointer, GuardedPointer};
pub use bind::{set_kernel_arg, set_kernel_arg_unchecked};
pub(crate) use inspect::{Argument, Memory};
pub use param::KernelParam;
pub use query::*;

use self::bind::Slot;
use self::turns::{Turn, Turns};
use crate::api::program::queries::unlistable_kernels;
use crate::api::{Svm, require_svm};
use crate::driver::{Abilities, DeviceId, Gate, cl, counted, create, list, since};
use crate::error::{Detail, Result, check_created};
use crate::handle::{CommandQueue, InContext, Program, manual_counting};
use crate::prm::OclPrm;
use crate::sys::{self, MapToVec, cl_kernel};
use crate::tables::{Capability, DeviceSvmCapabilities, Need};

/// A kernel and its arguments, which it keeps alive.
///
/// Setting arguments is not thread-safe in OpenCL, so a kernel can be sent to another thread but
/// neither shared nor cloned. [`try_clone`](Self::try_clone) makes an independent copy.
///
/// ```compile_fail,E0277
/// fn share(kernel: &ocl_core::Kernel) {
///     std::thread::scope(|scope| drop(scope.spawn(|| kernel.num_args())));
/// }
/// ```
/// ```compile_fail,E0599
/// fn alias(kernel: ocl_core::Kernel) {
///     kernel.clone();
/// }
/// ```
pub struct Kernel {
    ptr: cl_kernel,
    signature: OnceCell<Signature>,
    /// Memory that the kernel reaches through pointers stored in other memory.
    indirect: RefCell<Vec<Arc<dyn DevicePointer>>>,
    /// Whether an argument is waiting for the launch.
    needs_care: Cell<bool>,
    /// The device that the present sizes of local memory were found to fit.
    local_fits_on: Cell<Option<DeviceId>>,
}

#[derive(Clone)]
struct Signature {
    program: Program,
    /// Keeps the program from being built again.
    _counted: Arc<()>,
    params: Option<Box<[KernelParam]>>,
    slots: Box<[Slot]>,
    /// `Some` if launches on several queues must take turns.
    turns: Option<&'static Turns>,
    /// Whether it may get the image of a buffer, which the driver can't take by itself.
    fears_lone_image: bool,
}

// SAFETY: one thread at a time may use a kernel.
unsafe impl Send for Kernel {}

impl Kernel {
    /// Takes over the reference that `clCreateKernel` returned.
    ///
    /// # Safety
    /// `ptr` is a live kernel, and the caller gives up one reference to it. No other thread uses
    /// the kernel meanwhile, and arguments that were set elsewhere outlive their use.
    pub unsafe fn from_raw_create_ptr(ptr: cl_kernel) -> Kernel {
        Kernel {
            ptr,
            signature: OnceCell::new(),
            indirect: RefCell::default(),
            needs_care: false.into(),
            local_fits_on: Cell::new(None),
        }
    }

    /// Shares a kernel that other code owns.
    ///
    /// # Safety
    /// As for [`from_raw_create_ptr`](Self::from_raw_create_ptr), but no reference is given up.
    ///
    /// # Panics
    /// If `ptr` is null or the driver refuses to retain it.
    pub unsafe fn from_raw_copied_ptr(ptr: cl_kernel) -> Kernel {
        assert!(!ptr.is_null(), "Kernel: the handle is null");
        // SAFETY: the caller's contract, and the new reference is handed over.
        unsafe {
            cl!(clRetainKernel(ptr)).unwrap_or_else(|error| panic!("{error}"));
            Kernel::from_raw_create_ptr(ptr)
        }
    }

    /// The C handle, valid while `self` lives. The library doesn't see a launch through it, so first
    /// take the C handle of each argument that no command has used yet: that writes its zeros.
    #[inline]
    pub fn as_ptr(&self) -> cl_kernel {
        self.ptr
    }

    /// The devices of the kernel's program.
    pub fn devices(&self) -> Result<Vec<DeviceId>> {
        self.program()?.devices()
    }

    /// The parameters, or `None` if the driver doesn't describe them.
    #[inline]
    pub fn params(&self) -> Result<Option<&[KernelParam]>> {
        Ok(self.signature()?.params.as_deref())
    }

    /// An independent kernel with the same arguments. It needs OpenCL 2.1.
    #[doc(alias = "clCloneKernel")]
    #[inline]
    pub fn try_clone(&self) -> Result<Kernel> {
        if !self.can_clone()? {
            self.require("clCloneKernel", &[since!(clCloneKernel)])?;
        }
        self.snapshot()
    }

    /// An OpenCL 2.x platform has the call for all its devices. ROCm's say 2.0 or 1.2.
    fn can_clone(&self) -> Result<bool> {
        let (platform, needs) = (self.platform_id()?, [since!(clCloneKernel)]);
        Ok(self.meets(&needs)?
            || platform.meets(&needs)? && platform.meets(&[Need::Before(3, 0)])?)
    }

    /// A kernel that keeps today's arguments alive. If the driver can't clone, it shares the C
    /// handle with `self`, and so must only be held.
    #[inline]
    pub(crate) fn snapshot(&self) -> Result<Kernel> {
        let signature = self.signature()?.clone().into();
        Ok(Kernel {
            // SAFETY: the kernel and its arguments are live, and this thread has it alone.
            ptr: unsafe {
                match self.can_clone()? {
                    true => create!(clCloneKernel(self.ptr)),
                    false => cl!(clRetainKernel(self.ptr)).map(|()| self.ptr),
                }
            }?,
            signature,
            indirect: self.indirect.clone(),
            needs_care: self.needs_care.clone(),
            local_fits_on: self.local_fits_on.clone(),
        })
    }

    #[inline]
    fn signature(&self) -> Result<&Signature> {
        self.signature.get().map_or_else(|| self.read_signature(), Ok)
    }

    /// Reads the signature now, while the program is sure to have a handle to share.
    fn with_signature(self) -> Result<Kernel> {
        self.signature()?;
        Ok(self)
    }

    #[cold]
    fn read_signature(&self) -> Result<&Signature> {
        let (program, count) = (self.program()?, self.num_args()?);
        // Devices allow a few thousand bytes of arguments in all.
        if count > u16::MAX.into() {
            return Err(crate::error::Error::reply(
                "CL_KERNEL_NUM_ARGS",
                format_args!("{count} parameters"),
            ));
        }
        let params = match program.assumed_params(self)? {
            Some(params) if params.len() == count as usize => Some(params),
            _ if !program.meets(&[since!(clGetKernelArgInfo)])? => None,
            _ => KernelParam::query_all(self, count)?,
        };
        let slot = |index| Slot::new(params.as_ref().map(|params| &params[index]));
        let (slots, quirks): (Box<[Slot]>, _) =
            ((0..count as usize).map(slot).collect(), program.quirks()?);
        let turns = match quirks.aborts_on_wider_grids {
            true => Some(Turns::of(&self.function_name()?)),
            false => None,
        };
        let fears_lone_image =
            quirks.crashes_on_buffer_images && slots.iter().any(|it| it.kind.may_be_buffer_image());
        Ok(self.signature.get_or_init(|| Signature {
            _counted: program.0.state.kernels.clone(),
            program,
            params,
            slots,
            turns,
            fears_lone_image,
        }))
    }

    /// To hold while a launch is enqueued.
    #[inline]
    pub(crate) fn take_turn<'q>(
        &self,
        queue: &'q CommandQueue,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Result<Option<Turn<'q>>> {
        self.signature()?.turns.map(|turns| turns.take(queue, global, local)).transpose()
    }

    /// "kernel `blur`"
    #[cold]
    pub(crate) fn label(&self) -> String {
        format!("kernel `{}`", self.function_name().unwrap_or_default())
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { sys::clReleaseKernel(self.ptr) };
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({:p})", self.ptr)
    }
}

impl Gate for Kernel {
    #[inline]
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        // Reading the signature passes gates itself.
        match self.signature.get() {
            Some(signature) => signature.program.abilities(with),
            None => self.program()?.abilities(with),
        }
    }
}

impl InContext for Kernel {
    #[inline]
    fn context_id(&self) -> Result<sys::cl_context> {
        self.signature()?.program.context_id()
    }
}

manual_counting!(retain_kernel = clRetainKernel, release_kernel = clReleaseKernel, Kernel);

/// Creates the kernel called `name` of a built program.
#[doc(alias = "clCreateKernel")]
pub fn create_kernel<S: AsRef<str>>(program: &Program, name: S) -> Result<Kernel> {
    let name = name.as_ref();
    let _locked = program.lock_executable("clCreateKernel")?;
    kernel_named(program, name).detail(|| no_kernel(program, name))?.with_signature()
}

fn kernel_named(program: &Program, name: &str) -> Result<Kernel> {
    let name = CString::new(name)?;
    // SAFETY: the name ends in NUL, and the new reference is handed over.
    unsafe {
        Ok(Kernel::from_raw_create_ptr(create!(clCreateKernel(program.as_ptr(), name.as_ptr()))?))
    }
}

#[cold]
fn no_kernel(program: &Program, name: &str) -> String {
    let names = create_kernels_in_program(program).and_then(|kernels| {
        kernels.try_map_to_vec(|kernel| Ok(format!("`{}`", kernel.function_name()?)))
    });
    let asked = format!("`{name}`");
    match names.as_ref().map(Vec::as_slice) {
        Ok([]) => format!("there is no kernel {asked}: the program has no kernels"),
        Ok(names) if !names.contains(&asked) => {
            format!("there is no kernel {asked}; the program has {}", names.join(", "))
        }
        _ => format!("kernel {asked}"),
    }
}

/// Creates every kernel of a built program.
#[doc(alias = "clCreateKernelsInProgram")]
pub fn create_kernels_in_program(program: &Program) -> Result<Vec<Kernel>> {
    let _locked = program.lock_executable("clCreateKernelsInProgram")?;
    if let Some(names) = unlistable_kernels(program)? {
        // Not `create_kernel`, whose error would come back here.
        return names.iter().map(|name| kernel_named(program, name)?.with_signature()).collect();
    }
    // SAFETY: `list` passes room for `capacity` handles.
    let handles = list(ptr::null_mut(), |capacity, kernels, count| unsafe {
        cl!(clCreateKernelsInProgram(program.as_ptr(), capacity, kernels, count))
    })?;
    let adopt = |ptr| {
        let ptr = check_created("clCreateKernelsInProgram", sys::CL_SUCCESS, ptr)?;
        // SAFETY: the new reference is handed over.
        unsafe { Kernel::from_raw_create_ptr(ptr) }.with_signature()
    };
    // All are adopted before any error is returned, so that none leaks.
    let (mut kernels, mut outcome) = (Vec::new(), Ok(()));
    for &ptr in &handles {
        match adopt(ptr) {
            Ok(kernel) => kernels.push(kernel),
            Err(error) => outcome = outcome.and(Err(error)),
        }
    }
    outcome.map(|()| kernels)
}

/// Names the shared virtual memory that a kernel reaches through pointers stored in other memory,
/// replacing an earlier list. The kernel keeps it alive.
///
/// ROCm takes no empty list. There the earlier one stays in place, and its memory alive.
#[doc(alias = "clSetKernelExecInfo", alias = "CL_KERNEL_EXEC_INFO_SVM_PTRS")]
pub fn set_kernel_exec_info_svm_ptrs<T: OclPrm>(
    kernel: &Kernel,
    allocations: &[Svm<T>],
) -> Result<()> {
    const CALL: &str = "clSetKernelExecInfo";
    kernel.require_capability(CALL, Capability::Svm)?;
    allocations
        .iter()
        .try_for_each(|svm| kernel.ensure_same_context(CALL, svm.allocation.context()))?;
    let starts: Vec<_> = allocations.iter().map(Svm::as_ptr).collect();
    let (size, value) = (size_of_val(&starts[..]), counted(&starts).1.cast());
    let name = sys::CL_KERNEL_EXEC_INFO_SVM_PTRS;
    // SAFETY: `value` is `size` bytes of pointers to live allocations, or null for none.
    match unsafe { cl!(clSetKernelExecInfo(kernel.ptr, name, size, value)) } {
        Err(error) if size == 0 && error.api_code() == Some(sys::CL_INVALID_VALUE) => return Ok(()),
        outcome => outcome?,
    }
    kernel.indirect.replace(allocations.iter().map(|svm| svm.allocation.clone() as _).collect());
    Ok(())
}

/// Says whether a kernel follows pointers into ordinary host memory.
#[doc(alias = "clSetKernelExecInfo", alias = "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM")]
#[inline]
pub fn set_kernel_exec_info_fine_grain_system(kernel: &Kernel, enable: bool) -> Result<()> {
    const CALL: &str = "clSetKernelExecInfo";
    kernel.require_capability(CALL, Capability::Svm)?;
    if enable {
        require_svm(&kernel.context()?, CALL, DeviceSvmCapabilities::FINE_GRAIN_SYSTEM)?;
    }
    let (name, value) =
        (sys::CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sys::cl_bool::from(enable));
    // SAFETY: the value has the size given.
    unsafe {
        cl!(clSetKernelExecInfo(
            kernel.ptr,
            name,
            size_of_val(&value),
            ptr::from_ref(&value).cast()
        ))
    }
}
