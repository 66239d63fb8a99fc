//! Each object's queries give what it was made with, whichever way they are asked.

use std::ffi::CString;

use ocl::core::{self, ClVersions};
use ocl::enums::*;
use ocl::flags::{CommandQueueProperties, DeviceSvmCapabilities, MemFlags};
use ocl::{Context, Device, Image, ProQue, Program, Queue, Result, Sampler, ffi};

use crate::common::{assert_err, device_id};
use crate::{pro_que, queue};

const SOURCE: &str = "kernel void mark(global int* b) { b[get_global_id(0)] = 1; }";

#[test]
fn a_platform_and_its_device() -> Result<()> {
    let (id, device) = (device_id(), Device::best()?);
    let (platform_id, platform) = (id.platform()?, device.platform()?);
    assert_eq!(*platform.as_core(), platform_id);
    assert_eq!(platform.profile()?, platform_id.profile()?);
    assert!(platform.profile()?.ends_with("_PROFILE"));
    assert_eq!(platform.vendor()?, platform_id.vendor()?);
    assert_eq!(platform.vendor()?, platform.info(PlatformInfo::Vendor)?.to_string());
    let version = platform_id.version()?;
    assert_eq!(platform.info(PlatformInfo::Version)?.as_opencl_version()?, version);
    let text = format!("OpenCL {}.{}", version.major(), version.minor());
    assert!(platform.version()?.starts_with(&text));
    let extensions = platform.extensions()?;
    assert_eq!(extensions.as_str(), platform_id.extensions()?);
    assert!(extensions.iter().eq(extensions.as_str().split_whitespace()));

    assert!(device.is_available()?);
    assert_eq!(device.vendor()?, id.vendor()?);
    assert_eq!(device.vendor()?, device.info(DeviceInfo::Vendor)?.to_string());
    let largest = device.info(DeviceInfo::MaxWorkGroupSize)?.to_string();
    assert_eq!(device.max_wg_size()?.to_string(), largest);
    // Every device has this much.
    assert!(id.printf_buffer_size_bytes()? >= 1024);
    assert!(id.queue_properties()?.contains(CommandQueueProperties::PROFILING_ENABLE));
    assert_eq!(device.info(DeviceInfo::Version)?.as_opencl_version()?, id.version()?);
    assert_eq!(core::device_versions(&[id, id])?, [id.version()?; 2]);
    Ok(())
}

#[test]
fn a_context_and_its_queue() -> Result<()> {
    let (device, version) = (Device::best()?, device_id().version()?);
    let platform = device_id().platform()?;
    let properties = core::ContextProperties::new().platform(platform);
    let context = Context::new(Some(properties), Some(device.into()), None, None)?;
    core::verify_context(&context)?;
    assert_eq!(core::get_context_platform(&context)?, Some(platform));
    assert_eq!(context.info(ContextInfo::Properties)?.platform(), Some(platform));
    assert_eq!(context.platform_info(PlatformInfo::Name)?.to_string(), platform.name()?);
    assert_eq!(context.device_info(0, DeviceInfo::Name)?.to_string(), device.name()?);
    assert!(context.device_info(1, DeviceInfo::Name).is_err());
    assert_eq!(context.get_device_by_wrapping_index(5), device);
    assert_eq!(context.resolve_wrapping_device_idxs(&[0, 3]), [device; 2]);

    assert_eq!(context.device_versions()?, [version]);
    assert_eq!(context.platform_version()?, platform.version()?);
    context.verify_device_versions([1, 1])?;
    context.verify_platform_version([1, 1])?;
    assert_err(context.verify_device_versions([9, 0]), &["9.0"]);
    assert_err(context.verify_platform_version([9, 0]), &["9.0"]);

    let queue = Queue::new(&context, device, None)?;
    assert_eq!(queue.device_version(), version);
    assert_eq!(&queue.as_core().context()?, context.as_core());
    let answer = queue.info(CommandQueueInfo::Device)?;
    assert!(matches!(answer, CommandQueueInfoResult::Device(id) if id == device_id()));
    Ok(())
}

#[test]
fn a_program_and_its_kernel() -> Result<()> {
    let (context, device) = (queue().context(), Device::best()?);
    let options = CString::from(c"-cl-kernel-arg-info");
    let program = Program::with_source(&context, &[CString::new(SOURCE)?], None, &options)?;
    assert_eq!(&program.as_core().context()?, context.as_core());
    assert!(program.build_options(device)?.contains("-cl-kernel-arg-info"));
    assert_eq!(program.info(ProgramInfo::KernelNames)?.to_string(), "mark");
    let status = program.build_info(device, ProgramBuildInfo::BuildStatus)?;
    assert!(matches!(status, ProgramBuildInfoResult::BuildStatus(ProgramBuildStatus::Success)));

    let kernel = ocl::Kernel::try_from(core::create_kernel(&program, "mark")?)?;
    assert_eq!(kernel.devices()?, context.as_core().devices()?);
    assert_eq!(kernel.info(KernelInfo::FunctionName)?.to_string(), "mark");
    assert_eq!(kernel.arg_info(0, KernelArgInfo::Name)?.to_string(), "b");
    let (size, most) = (KernelWorkGroupInfo::WorkGroupSize, device.max_wg_size()?);
    let size = kernel.wg_info(device, size)?;
    assert!(matches!(size, KernelWorkGroupInfoResult::WorkGroupSize(n) if (1..=most).contains(&n)));
    Ok(())
}

#[test]
fn a_program_keeps_its_il() -> Result<()> {
    need!(crate::common::has(device_id().il_version(), |il| il.contains("SPIR-V")), "SPIR-V");
    let il = include_bytes!("../fixtures/scale.spv");
    assert_eq!(core::create_program_with_il(&queue().context(), il)?.il()?, il);
    Ok(())
}

#[test]
fn errors_have_the_drivers_code() -> Result<()> {
    let pq = pro_que(SOURCE, 1);
    let missing = core::create_kernel(pq.program(), "absent");
    let Err(core::Error::Api(error)) = missing else { panic!("{missing:?}") };
    assert_eq!(error.code(), ffi::CL_INVALID_KERNEL_NAME);

    let (source, all) = ([c"kernel void broken( {".into()], None::<&[()]>);
    let broken = core::create_build_program(pq.context(), &source, all, &CString::default());
    let Err(core::Error::ProgramBuild(error)) = broken else { panic!("{broken:?}") };
    assert_eq!(error.code(), ffi::CL_BUILD_PROGRAM_FAILURE);
    Ok(())
}

#[test]
fn a_pro_que_and_an_event() -> Result<()> {
    let (context, profiling) = (queue().context(), CommandQueueProperties::PROFILING_ENABLE);
    let mut builder = ProQue::builder();
    let built = builder.context(context.clone()).queue_properties(profiling).src(SOURCE).build()?;
    assert_eq!(built.context().as_core(), context.as_core());
    let mut pq = ProQue::new(context, built.queue().clone(), built.program().clone(), Some(2));
    assert_eq!(pq.dims().to_len(), 2);
    assert_eq!(pq.max_wg_size()?, pq.device().max_wg_size()?);
    pq.set_dims([3, 2]);
    let buffer = pq.create_buffer::<i32>()?;
    assert!(matches!(buffer.mem_info(MemInfo::Size)?, MemInfoResult::Size(24)));

    let event = buffer.cmd().fill(1, None).enq_async()?;
    event.wait()?;
    let end = event.profiling_info(ProfilingInfo::End)?;
    assert!(matches!(end, ProfilingInfoResult::End(time) if time == event.end_ns()?));
    Ok(())
}

#[test]
fn an_image_and_a_sampler() -> Result<()> {
    let (queue, kind) = (queue(), MemObjectType::Image2d);
    let context = queue.context();
    let formats = |flags| Image::<u8>::supported_formats(&context, flags, kind);
    let format = core::ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    assert!(formats(MemFlags::READ_ONLY)?.contains(&Ok(format.clone())));
    // For the two flags together, Intel's CPU driver leaves the count uninitialised.
    let both = MemFlags::KERNEL_READ_AND_WRITE;
    assert_eq!(formats(both | MemFlags::READ_WRITE).ok(), formats(both).ok());

    let image =
        Image::<u8>::builder().context(&context).image_format(format).dims([5, 2]).build()?;
    assert!(matches!(image.info(ImageInfo::Width)?, ImageInfoResult::Width(5)));
    assert!(matches!(image.mem_info(MemInfo::Type)?, MemInfoResult::Type(of) if of == kind));

    let sampler = Sampler::new(&context, false, AddressingMode::Clamp, FilterMode::Linear)?;
    assert_eq!(&sampler.as_core().context()?, context.as_core());
    let filter = sampler.info(SamplerInfo::FilterMode)?;
    assert!(matches!(filter, SamplerInfoResult::FilterMode(FilterMode::Linear)));
    Ok(())
}

#[test]
fn a_pool_is_its_core_pool() -> Result<()> {
    let pool = ocl::memory::Pool::new(&queue())?;
    let empty = pool.stats();
    let _taken = pool.as_core().buffer::<u8>(100)?;
    assert_ne!(pool.stats(), empty);
    Ok(())
}

#[test]
fn shared_memory() -> Result<()> {
    let coarse = DeviceSvmCapabilities::COARSE_GRAIN_BUFFER;
    need!(crate::common::has(device_id().svm_capabilities(), |has| has.contains(coarse)), "SVM");
    let (queue, mut filled) = (queue(), ocl::Event::empty());
    let mut vec = ocl::svm::SvmVec::<i32>::new(&queue, 2)?;
    assert_eq!((vec.default_queue().as_core(), vec.is_fine_grained()), (queue.as_core(), false));
    vec.fill(4).enew(&mut filled).enq()?;
    filled.wait()?;
    assert_eq!((filled.is_empty(), vec.to_vec()?), (false, vec![4, 4]));
    Ok(())
}

#[test]
fn what_only_some_devices_have() -> Result<()> {
    let device = device_id();
    let has_usm = device.has_extension("cl_intel_unified_shared_memory")?;
    let has_queues = crate::common::has(device.max_on_device_queues(), |count| count > 0);
    need!(has_usm && has_queues, "USM, pipes and on-device queues");
    let (queue, context) = (queue(), Context::builder().build()?);
    let vec = ocl::ext::UsmVec::<i32>::new(&queue, ocl::ext::UsmType::Host, 1)?;
    assert_eq!(vec.queue().as_core(), queue.as_core());
    let pipe = ocl::pipe::Pipe::<i32>::new(&context, 8)?;
    assert_eq!(pipe.as_core().mem_type()?, MemObjectType::Pipe);
    let on_device = Queue::builder().context(&context).on_device().size_bytes(16 << 10).build()?;
    assert_eq!(on_device.size_bytes()?, 16 << 10);
    Ok(())
}
