//! Queries: a `get_*_info` function for each table of them, and the call behind its getters.

mod context;
pub(crate) mod decode;
mod device;
mod event;
mod gl;
mod handles;
mod image;
mod kernel;
mod mem;
mod platform;
mod program;
mod queue;
mod results;
mod sampler;

pub(crate) use decode::{Decode, split};
pub(crate) use handles::StillHeld;
pub use index::enums::*;

use crate::api::Kernel;
use crate::api::program::queries::{ask_build, ask_program};
use crate::driver::{
    Call, DeviceId, Gate, OpenclVersion, PlatformId, Reply, Request, answering, bind,
};
use crate::error::{Error, Result, ensure};
use crate::handle::{
    ClContextPtr, ClDeviceIdPtr, ClEventPtrRef, ClPlatformIdPtr, CommandQueue, Context, Event, Mem,
    Program, Sampler, context_of, device_of, event_of, layer, platform_of,
};
use crate::sys;
use crate::tables::*;

pub(crate) mod index {
    crate::tables::gather!(
        context, device, event, gl, image, kernel, mem, platform, program, queue, sampler
    );
}

/// Defines `ask` for queries that need only their object, which is also what their gates ask.
macro_rules! plain_queries {
    ($($query:ty: $function:ident($object:ty);)*) => {$(
        impl $query {
            #[inline]
            pub(crate) fn ask(self, object: &$object) -> Result<impl Call> {
                self.row().require(object)?;
                Ok(bind!($function(object.as_ptr())))
            }
        }
    )*};
}

plain_queries! {
    PlatformInfo: clGetPlatformInfo(PlatformId);
    DeviceInfo: clGetDeviceInfo(DeviceId);
    ContextInfo: clGetContextInfo(Context);
    SamplerInfo: clGetSamplerInfo(Sampler);
    KernelInfo: clGetKernelInfo(Kernel);
}

impl CommandQueueInfo {
    #[inline]
    pub(crate) fn ask(self, queue: &CommandQueue) -> Result<impl Call> {
        self.row().require(queue)?;
        let call = bind!(clGetCommandQueueInfo(queue.as_ptr()));
        Ok(answering(queue::without_hidden_flags(self, queue)?, (), call))
    }
}

impl MemInfo {
    #[inline]
    pub(crate) fn ask(self, mem: &Mem) -> Result<impl Call> {
        self.row().require(mem)?;
        let known = match self {
            MemInfo::Size => mem.disguised_size_bytes().map(|size| size.to_ne_bytes().to_vec()),
            MemInfo::Flags => mem.disguised_flags()?.map(|bits| bits.to_ne_bytes().to_vec()),
            _ => None,
        };
        Ok(answering(known, (), bind!(clGetMemObjectInfo(mem.raw()))))
    }
}

// Drivers take any memory object for an image or a pipe, and answer from whatever lies there.

impl ImageInfo {
    #[inline]
    pub(crate) fn ask(self, image: &Mem) -> Result<impl Call> {
        self.row().require(image)?;
        let kind = image.kind()?;
        let is_image = !matches!(kind, MemObjectType::Buffer | MemObjectType::Pipe);
        ensure!(is_image, self.c_name(), "it takes an image, but the object is of type {kind}");
        Ok(bind!(clGetImageInfo(image.raw())))
    }
}

impl PipeInfo {
    #[inline]
    pub(crate) fn ask(self, pipe: &Mem) -> Result<impl Call> {
        self.row().require(pipe)?;
        let kind = pipe.kind()?;
        ensure!(
            kind == MemObjectType::Pipe,
            self.c_name(),
            "it takes a pipe, but the object is of type {kind}"
        );
        Ok(bind!(clGetPipeInfo(pipe.raw())))
    }
}

impl ProgramInfo {
    pub(crate) fn ask(self, program: &Program) -> Result<impl Call> {
        self.row().require(program)?;
        ask_program(self, program, bind!(clGetProgramInfo(program.as_ptr())))
    }
}

impl ProgramBuildInfo {
    pub(crate) fn ask(self, program: &Program, device: impl ClDeviceIdPtr) -> Result<impl Call> {
        let device = device_of(device)?;
        program.ensure_same_platform("clGetProgramBuildInfo", &device)?;
        self.row().require(&device)?;
        let call = bind!(clGetProgramBuildInfo(program.as_ptr(), device.as_ptr()));
        ask_build(self, program, device, call)
    }
}

impl KernelArgInfo {
    pub(crate) fn ask(self, kernel: &Kernel, index: u32) -> Result<impl Call> {
        self.row().require(kernel)?;
        Ok(bind!(clGetKernelArgInfo(kernel.as_ptr(), index)))
    }
}

impl KernelWorkGroupInfo {
    pub(crate) fn ask(self, kernel: &Kernel, device: impl ClDeviceIdPtr) -> Result<impl Call> {
        let device = device_of(device)?;
        kernel.ensure_same_platform("clGetKernelWorkGroupInfo", &device)?;
        self.row().require(&device)?;
        Ok(bind!(clGetKernelWorkGroupInfo(kernel.as_ptr(), device.as_ptr())))
    }
}

impl EventInfo {
    #[inline]
    pub(crate) fn ask(self, event: &Event) -> Result<impl Call> {
        let handle = event.checked_ptr()?;
        self.row().require(event)?;
        if self == EventInfo::CommandExecutionStatus {
            event.polled_status()?;
        }
        let call = bind!(clGetEventInfo(handle));
        Ok(move |request: Request<'_>| call(request).inspect(|()| event.was_asked_about()))
    }
}

impl ProfilingInfo {
    #[inline]
    pub(crate) fn ask(self, event: &Event) -> Result<impl Call> {
        let handle = event.checked_ptr()?;
        self.row().require(event)?;
        let no_times =
            || Error::api("clGetEventProfilingInfo", sys::CL_PROFILING_INFO_NOT_AVAILABLE);
        if layer::are_on() && matches!(event.command_queue(), Ok(queue) if queue.hides_profiling())
        {
            event.polled_status()?;
            return Err(no_times());
        }
        let timed = layer::timed_by(event);
        let handle = timed.as_ref().map_or(handle, Event::as_ptr);
        let call = bind!(clGetEventProfilingInfo(handle));
        Ok(move |request: Request<'_>| {
            // Asking until the times are there is a way of polling too.
            let answered = match &timed {
                Some(_) if event.status_code()? > 0 => Err(no_times()),
                _ => call(request),
            };
            answered
                .inspect(|()| event.was_asked_about())
                .inspect_err(|_| drop(event.polled_status()))
        })
    }
}

/// Asks a platform for a property.
///
/// Every `get_*_info` function has typed counterparts, a getter for each query.
///
/// ```
/// use ocl_core::{PlatformInfo, get_platform_ids, get_platform_info};
///
/// let platform = get_platform_ids()?[0];
/// assert_eq!(get_platform_info(platform, PlatformInfo::Name)?.to_string(), platform.name()?);
/// # Ok::<(), ocl_core::Error>(())
/// ```
pub fn get_platform_info<P: ClPlatformIdPtr>(
    platform: P,
    request: PlatformInfo,
) -> Result<PlatformInfoResult> {
    PlatformInfoResult::decode(
        request,
        &Reply::new(request.row(), &request.ask(&platform_of(platform)?)?),
    )
}

/// Asks a device for a property.
pub fn get_device_info<D: ClDeviceIdPtr>(
    device: D,
    request: DeviceInfo,
) -> Result<DeviceInfoResult> {
    DeviceInfoResult::decode(
        request,
        &Reply::new(request.row(), &request.ask(&device_of(device)?)?),
    )
}

/// Asks a device for a property by its number, and returns the bytes of the reply.
pub fn get_device_info_raw<D: ClDeviceIdPtr>(device: D, request: u32) -> Result<Vec<u8>> {
    let (device, row) = (device_of(device)?, DeviceInfo::TABLE.find(request.into()));
    let c_name = row.map_or("an unlisted property", |row| row.c_name);
    Reply::unlisted(request, c_name, &bind!(clGetDeviceInfo(device.as_ptr()))).list()
}

/// Asks a context for a property.
pub fn get_context_info<C: ClContextPtr>(
    context: C,
    request: ContextInfo,
) -> Result<ContextInfoResult> {
    ContextInfoResult::decode(
        request,
        &Reply::new(request.row(), &request.ask(&context_of(context)?)?),
    )
}

/// Asks a queue for a property.
#[inline]
pub fn get_command_queue_info(
    queue: &CommandQueue,
    request: CommandQueueInfo,
) -> Result<CommandQueueInfoResult> {
    CommandQueueInfoResult::decode(request, &Reply::new(request.row(), &request.ask(queue)?))
}

/// Asks a buffer, image or pipe for a property that they all have.
#[inline]
pub fn get_mem_object_info(obj: &Mem, request: MemInfo) -> Result<MemInfoResult> {
    MemInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj)?))
}

/// Asks an image for a property.
#[inline]
pub fn get_image_info(obj: &Mem, request: ImageInfo) -> Result<ImageInfoResult> {
    ImageInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj)?))
}

/// Asks a pipe for a property.
#[inline]
pub fn get_pipe_info(obj: &Mem, request: PipeInfo) -> Result<PipeInfoResult> {
    PipeInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj)?))
}

/// Asks a sampler for a property.
#[inline]
pub fn get_sampler_info(obj: &Sampler, request: SamplerInfo) -> Result<SamplerInfoResult> {
    SamplerInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj)?))
}

/// Asks a program for a property.
#[inline]
pub fn get_program_info(program: &Program, request: ProgramInfo) -> Result<ProgramInfoResult> {
    ProgramInfoResult::decode(request, &Reply::new(request.row(), &request.ask(program)?))
}

/// Asks a program about its last build for one device.
pub fn get_program_build_info<D: ClDeviceIdPtr>(
    obj: &Program,
    device_obj: D,
    request: ProgramBuildInfo,
) -> Result<ProgramBuildInfoResult> {
    ProgramBuildInfoResult::decode(
        request,
        &Reply::new(request.row(), &request.ask(obj, device_obj)?),
    )
}

/// Asks a kernel for a property.
#[inline]
pub fn get_kernel_info(obj: &Kernel, request: KernelInfo) -> Result<KernelInfoResult> {
    KernelInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj)?))
}

/// Asks a kernel about one of its parameters. The versions are ignored: the driver's own decide.
#[inline]
pub fn get_kernel_arg_info(
    obj: &Kernel,
    arg_index: u32,
    request: KernelArgInfo,
    _device_versions: Option<&[OpenclVersion]>,
) -> Result<KernelArgInfoResult> {
    KernelArgInfoResult::decode(request, &Reply::new(request.row(), &request.ask(obj, arg_index)?))
}

/// Asks a kernel for a property that depends on the device.
pub fn get_kernel_work_group_info<D: ClDeviceIdPtr>(
    obj: &Kernel,
    device_obj: D,
    request: KernelWorkGroupInfo,
) -> Result<KernelWorkGroupInfoResult> {
    let call = request.ask(obj, device_obj)?;
    match KernelWorkGroupInfoResult::decode(request, &Reply::new(request.row(), &call)) {
        Err(error)
            if request == KernelWorkGroupInfo::GlobalWorkSize
                && error.api_status() == Some(Status::CL_INVALID_VALUE) =>
        {
            Ok(KernelWorkGroupInfoResult::CustomBuiltinOnly)
        }
        result => result,
    }
}

/// Asks an event for a property.
pub fn get_event_info<'e, E: ClEventPtrRef<'e>>(
    event: &'e E,
    request: EventInfo,
) -> Result<EventInfoResult> {
    EventInfoResult::decode(request, &Reply::new(request.row(), &request.ask(event_of(event))?))
}

/// Asks an event when its command reached a stage.
pub fn get_event_profiling_info<'e, E: ClEventPtrRef<'e>>(
    event: &'e E,
    request: ProfilingInfo,
) -> Result<ProfilingInfoResult> {
    ProfilingInfoResult::decode(request, &Reply::new(request.row(), &request.ask(event_of(event))?))
}
