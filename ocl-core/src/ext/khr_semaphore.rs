//! `cl_khr_semaphore`: ordering between queues that, unlike an event, can be used again and again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::{fmt, ptr};

use super::khr_external_semaphore::ExternalSemaphoreType;
use crate::api::{Command, flush};
use crate::driver::{Call, DeviceId, Gate, OpenclVersion, Reply, Request, counted};
use crate::error::{Error, Result, check, ensure};
use crate::handle::layer::Work;
use crate::handle::{
    ClContextPtr, ClDeviceIdPtr, ClNullEventPtr, ClWaitListPtr, CommandQueue, Context, context_of,
    device_of,
};
use crate::sys::*;
use crate::tables::constants::*;

super::extension! {
    "cl_khr_semaphore";

    impl PlatformInfo {
        /// The types of semaphore that all its devices have.
        SemaphoreTypesKhr = CL_PLATFORM_SEMAPHORE_TYPES_KHR(0x2036)
            => semaphore_types: Vec<crate::ext::khr_semaphore::SemaphoreType>;
    }

    impl DeviceInfo {
        /// The types of semaphore that it has.
        SemaphoreTypesKhr = CL_DEVICE_SEMAPHORE_TYPES_KHR(0x204C)
            => semaphore_types: Vec<crate::ext::khr_semaphore::SemaphoreType>;
    }

    impl CommandType {
        /// Waits for semaphores.
        SemaphoreWaitKhr = CL_COMMAND_SEMAPHORE_WAIT_KHR(0x2042);
        /// Signals semaphores.
        SemaphoreSignalKhr = CL_COMMAND_SEMAPHORE_SIGNAL_KHR(0x2043);
    }

    impl Status {
        /// The semaphore is not valid.
        CL_INVALID_SEMAPHORE_KHR(-1142);
    }

    /// A type of semaphore.
    pub enum SemaphoreType {
        /// It is signalled or not, and a wait resets it.
        Binary = CL_SEMAPHORE_TYPE_BINARY_KHR(1);
    }

    /// Properties of a semaphore.
    pub enum SemaphoreInfo -> SemaphoreInfoResult for Semaphore {
        /// The context that it belongs to.
        Context = CL_SEMAPHORE_CONTEXT_KHR(0x2039) => context: Context;
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_SEMAPHORE_REFERENCE_COUNT_KHR(0x203A) => reference_count: u32;
        /// The list of properties that it was created with.
        Properties = CL_SEMAPHORE_PROPERTIES_KHR(0x203B) => properties: Vec<u64>;
        /// 1 if it is signalled, else 0.
        Payload = CL_SEMAPHORE_PAYLOAD_KHR(0x203C) => payload: u64;
        /// Its type.
        Type = CL_SEMAPHORE_TYPE_KHR(0x203D) => semaphore_type: SemaphoreType;
        /// The types of handle that it can be exported as.
        #[requires("cl_khr_external_semaphore")]
        ExportHandleTypes = CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR(0x203F)
            => export_types: Vec<ExternalSemaphoreType>;
        /// Whether it can be exported.
        #[requires("cl_khr_external_semaphore")]
        Exportable = CL_SEMAPHORE_EXPORTABLE_KHR(0x2054) => is_exportable: bool;
    }

    /// The key of the devices that may use a semaphore.
    const CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: u64 = 0x2053;
    /// Ends that list of devices.
    const CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR: u64 = 0;

    ["cl_khr_semaphore"] {
        fn clCreateSemaphoreWithPropertiesKHR(
            context: cl_context, sema_props: *const cl_ulong; errcode_ret
        ) -> *mut c_void;
        fn clEnqueueWaitSemaphoresKHR(
            queue: cl_command_queue, num_sema_objects: cl_uint, sema_objects: *const *mut c_void,
            sema_payload_list: *const cl_ulong, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueSignalSemaphoresKHR(
            queue: cl_command_queue, num_sema_objects: cl_uint, sema_objects: *const *mut c_void,
            sema_payload_list: *const cl_ulong, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
        fn clGetSemaphoreInfoKHR(
            sema_object: *mut c_void, param_name: cl_uint, size: usize, value: *mut c_void,
            size_ret: *mut usize
        ) -> cl_int;
        fn clReleaseSemaphoreKHR(sema_object: *mut c_void) -> cl_int;
        fn clRetainSemaphoreKHR(sema_object: *mut c_void) -> cl_int;
    }
}

/// A binary semaphore of one device. Clones share it.
///
/// Signals and waits must alternate, with each signal enqueued before its wait. One out of turn is an
/// error, but that can't be checked once the semaphore is shared with another API.
///
/// ```no_run
/// use ocl_core::{self as core, ext::khr_semaphore::*};
///
/// # let device = core::default_device()?;
/// # let context = core::create_context(None, &[device], None, None)?;
/// # let queue = core::create_command_queue(&context, device, None)?;
/// let turn = [create_semaphore(&context, device)?];
/// enqueue_signal_semaphores(&queue, &turn, None::<()>, None::<()>)?;
/// enqueue_wait_semaphores(&queue, &turn, None::<()>, None::<()>)?;
/// # Ok::<(), core::Error>(())
/// ```
#[derive(Clone)]
pub struct Semaphore(Arc<Owned>);

struct Owned {
    ptr: *mut c_void,
    device: DeviceId,
    context: Context,
    release: unsafe extern "system" fn(*mut c_void) -> cl_int,
    /// Which command may come next. `None` if another API may signal or wait too.
    turn: Option<AtomicU8>,
}

#[derive(Clone, Copy)]
enum Turn {
    Signal,
    Wait,
    /// A command is being enqueued.
    Neither,
}

impl Owned {
    /// Whether it was `turn`. If so, it is nobody's until it is [passed](Self::pass) on.
    #[inline]
    fn take(&self, turn: Turn) -> bool {
        self.turn.as_ref().is_none_or(|now| {
            now.compare_exchange(turn as u8, Turn::Neither as u8, SeqCst, SeqCst).is_ok()
        })
    }

    fn pass(&self, turn: Turn) {
        if let Some(now) = &self.turn {
            now.store(turn as u8, SeqCst);
        }
    }
}

// SAFETY: calls on semaphores are thread-safe.
unsafe impl Send for Owned {}
// SAFETY: as above.
unsafe impl Sync for Owned {}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference, and pending commands have their own.
        unsafe { (self.release)(self.ptr) };
    }
}

impl Semaphore {
    /// The C handle, valid while `self` lives.
    pub fn as_ptr(&self) -> *mut c_void {
        self.0.ptr
    }

    /// The device whose queues can use it.
    pub fn device(&self) -> DeviceId {
        self.0.device
    }

    /// # Safety
    /// `more` is whole properties, each valid for the device.
    pub(super) unsafe fn create(
        context: impl ClContextPtr,
        device: DeviceId,
        more: &[u64],
    ) -> Result<Semaphore> {
        let (function, context) = (&clCreateSemaphoreWithPropertiesKHR, context_of(context)?);
        function.of(&device)?;
        let (release, devices) = (clReleaseSemaphoreKHR.of(&device)?, context.devices()?);
        ensure!(devices.contains(&device), function.name, "the device is not one of the context's");
        let mut list =
            [&[CL_SEMAPHORE_TYPE_KHR.into(), SemaphoreType::Binary as u64], more].concat();
        if devices.len() > 1 {
            // The first revision shared this key with external memory.
            let first = Some(OpenclVersion::new(0, 9));
            let key = match device.extension_version("cl_khr_semaphore") {
                Ok(revision) if revision == first => CL_MEM_DEVICE_HANDLE_LIST_KHR,
                _ => CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
            };
            list.extend([key, device.as_raw() as u64, CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR]);
        }
        list.push(0);
        // SAFETY: the caller's contract, and the list is terminated.
        let ptr = function
            .create(&device, |f, status| unsafe { f(context.as_ptr(), list.as_ptr(), status) })?;
        // Every further property imports or exports it.
        let turn = more.is_empty().then(|| AtomicU8::new(Turn::Signal as u8));
        Ok(Semaphore(Arc::new(Owned { ptr, device, context, release, turn })))
    }
}

impl fmt::Debug for Semaphore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Semaphore({:p})", self.0.ptr)
    }
}

impl SemaphoreInfo {
    fn ask(self, semaphore: &Semaphore) -> Result<impl Call> {
        self.row().require(&semaphore.device())?;
        let ask = clGetSemaphoreInfoKHR.of(&semaphore.device())?;
        // SAFETY: the closure borrows the semaphore, and a `Request` is valid by construction.
        Ok(move |r: Request<'_>| unsafe {
            check(
                clGetSemaphoreInfoKHR.name,
                ask(semaphore.as_ptr(), r.name, r.size, r.value, r.size_ret),
            )
        })
    }
}

/// Creates an unsignalled semaphore for one of the context's devices.
#[doc(alias = "clCreateSemaphoreWithPropertiesKHR")]
pub fn create_semaphore<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    device: D,
) -> Result<Semaphore> {
    // SAFETY: there are no further properties.
    unsafe { Semaphore::create(context, device_of(device)?, &[]) }
}

/// Asks a semaphore for a property.
#[doc(alias = "clGetSemaphoreInfoKHR")]
#[inline]
pub fn get_semaphore_info(
    semaphore: &Semaphore,
    request: SemaphoreInfo,
) -> Result<SemaphoreInfoResult> {
    SemaphoreInfoResult::decode(request, &Reply::new(request.row(), &request.ask(semaphore)?))
}

/// Signals the semaphores when the queue gets this far. It flushes the queue, since waits in other
/// queues and APIs depend on that.
#[doc(alias = "clEnqueueSignalSemaphoresKHR")]
pub fn enqueue_signal_semaphores<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    semaphores: &[Semaphore],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    enqueue(true, command_queue, semaphores, wait_list, new_event)?;
    flush(command_queue)
}

/// Enqueues a command that ends once the semaphores are signalled, and resets them.
#[doc(alias = "clEnqueueWaitSemaphoresKHR")]
pub fn enqueue_wait_semaphores<En: ClNullEventPtr, Ewl: ClWaitListPtr>(
    command_queue: &CommandQueue,
    semaphores: &[Semaphore],
    wait_list: Option<Ewl>,
    new_event: Option<En>,
) -> Result<()> {
    enqueue(false, command_queue, semaphores, wait_list, new_event)
}

fn enqueue(
    signals: bool,
    queue: &CommandQueue,
    semaphores: &[Semaphore],
    wait_list: Option<impl ClWaitListPtr>,
    new_event: Option<impl ClNullEventPtr>,
) -> Result<()> {
    let (function, turn, next) = match signals {
        true => (&clEnqueueSignalSemaphoresKHR, Turn::Signal, Turn::Wait),
        false => (&clEnqueueWaitSemaphoresKHR, Turn::Wait, Turn::Signal),
    };
    let (call, place) = (function.of(queue)?, queue.place()?);
    let command = Command::new(function.name, queue, wait_list, new_event).doing(Work::Opaque);
    let command = if signals { command } else { command.stalling() };
    for Semaphore(semaphore) in semaphores {
        queue.ensure_same_platform(function.name, &semaphore.context)?;
        ensure!(
            semaphore.context == place.context && semaphore.device == place.device,
            function.name,
            "the semaphore and the queue must share a context and a device"
        );
    }
    let several: Vec<_>;
    let (count, list) = match semaphores {
        [] => return command.skip(),
        [one] => (1, &raw const one.0.ptr),
        _ => {
            several = semaphores.iter().map(Semaphore::as_ptr).collect();
            counted(&several)
        }
    };
    // OpenCL leaves two signals or two waits in a row undefined.
    let taken = semaphores.iter().take_while(|semaphore| semaphore.0.take(turn)).count();
    let outcome = if taken < semaphores.len() {
        let rule = "signals and waits must alternate, starting with a signal";
        Err(Error::invalid(function.name, format_args!("semaphore {taken} is out of turn: {rule}")))
    } else {
        // SAFETY: the semaphores are live, and binary ones take no payloads.
        command.submit(|raw| unsafe {
            check(
                function.name,
                call(raw.queue, count, list, ptr::null(), raw.count, raw.list, raw.event),
            )
        })
    };
    let next = if outcome.is_ok() { next } else { turn };
    semaphores[..taken].iter().for_each(|semaphore| semaphore.0.pass(next));
    outcome
}
