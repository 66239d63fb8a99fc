//! What all sharing of memory with other APIs has in common.

use crate::api::{Command, Function};
use crate::driver::counted;
use crate::error::{Result, check};
use crate::handle::layer::Work;
use crate::handle::{
    ClContextPtr, ClNullEventPtr, ClWaitListPtr, CommandQueue, Mem, MemState, Mode, context_of,
};
use crate::sys::{cl_command_queue, cl_context, cl_event, cl_int, cl_mem, cl_uint};

type HandOver = unsafe extern "system" fn(
    cl_command_queue,
    cl_uint,
    *const cl_mem,
    cl_uint,
    *const cl_event,
    *mut cl_event,
) -> cl_int;

/// Creates a memory object through `call(function, context, status)`.
///
/// # Safety
/// On success, `call` returns a new reference to a memory object of that context.
pub(super) unsafe fn share<F: Copy>(
    function: &Function<F>,
    context: impl ClContextPtr,
    call: impl FnOnce(F, cl_context, *mut cl_int) -> cl_mem,
) -> Result<Mem> {
    let context = context_of(context)?;
    let state = MemState::new(context.facts()?, None, None);
    let ptr =
        function.create(&context, |function, status| call(function, context.as_ptr(), status))?;
    // SAFETY: the caller's contract.
    Ok(unsafe { Mem::adopt(ptr, state) })
}

/// Enqueues a command that acquires or releases objects.
pub(super) fn hand_over(
    function: &Function<HandOver>,
    queue: &CommandQueue,
    objects: &[Mem],
    wait_list: Option<impl ClWaitListPtr>,
    new_event: Option<impl ClNullEventPtr>,
) -> Result<()> {
    let call = function.of(queue)?;
    let command = Command::new(function.name, queue, wait_list, new_event).doing(Work::Opaque);
    if objects.is_empty() {
        return command.skip();
    }
    let handles = objects.iter().map(|mem| command.handle(mem)).collect::<Result<Vec<_>>>()?;
    let (count, list) = counted(&handles);
    let accesses = Vec::from_iter(objects.iter().map(|mem| mem.whole_access(Mode::Write)));
    // SAFETY: the objects are live, and `submit` passes a live queue and events.
    command.using(&accesses).submit(|raw| unsafe {
        check(function.name, call(raw.queue, count, list, raw.count, raw.list, raw.event))
    })
}

/// Declares the wrappers of functions that acquire or release objects.
macro_rules! handovers {
    ($($(#[$doc:meta])* pub fn $name:ident($($extra:ident: $ty:ty)?) = $function:ident;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\nCalls `", stringify!($function), "`.")]
        pub fn $name<En: $crate::handle::ClNullEventPtr, Ewl: $crate::handle::ClWaitListPtr>(
            command_queue: &$crate::handle::CommandQueue,
            objects: &[$crate::handle::Mem],
            wait_list: Option<Ewl>,
            new_event: Option<En>,
            $($extra: $ty,)?
        ) -> $crate::error::Result<()> {
            $crate::ext::sharing::hand_over(&$function, command_queue, objects, wait_list, new_event)
        }
    )*};
}
pub(super) use handovers;
