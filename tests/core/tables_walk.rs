//! Every query of every table, on a real driver. None may end the process.

use std::ffi::CString;
use std::fmt::{Debug, Display};

use ocl::core::__private::table_index::{Row, row};
use ocl::core::*;

use crate::common;

const SOURCE: &str = "
    kernel __attribute__((reqd_work_group_size(2, 1, 1)))
    void scale(global const float4 *restrict input, global float4 *output, float factor) {
        output[get_global_id(0)] = input[get_global_id(0)] * factor;
    }
    kernel void idle(int unused) {}";

/// Only a later version's or an extension's query may fail, and only by being refused.
fn check<R: Debug + Display>(row: &Row, result: Result<R>) {
    let name = row.c_name;
    match result {
        Ok(answer) => {
            println!("{name}: {answer}");
            let is_unknown = format!("{answer:?}").starts_with("Unknown");
            assert!(!is_unknown, "{name}: {answer}");
        }
        Err(error @ (Error::Unsupported(_) | Error::Api(_))) => {
            println!("refused: {error}");
            assert!(row.version().is_none_or(|version| version > (1, 2)), "{error}");
            assert!(error.to_string().contains(name), "{error}");
        }
        Err(error) => panic!("{name}: {error}"),
    }
}

macro_rules! walk {
    ($table:ident, $ask:expr) => {
        for &query in $table::ALL {
            check(row(query.c_name()), $ask(query));
        }
    };
}

fn setup() -> (Context, DeviceId, CommandQueue) {
    let device = common::device_id();
    let properties = ContextProperties::new().platform(device.platform().unwrap());
    let context = create_context(Some(&properties), &[device], None, None).unwrap();
    let queue = create_command_queue(&context, device, Some(QUEUE_PROFILING_ENABLE)).unwrap();
    (context, device, queue)
}

fn buffer(context: &Context, len: usize) -> Mem {
    // SAFETY: no host memory is given.
    unsafe { create_buffer::<_, u8>(context, MEM_READ_ONLY, len, None) }.unwrap()
}

#[test]
fn platforms_and_devices() {
    for platform in get_platform_ids().unwrap() {
        walk!(PlatformInfo, |query| get_platform_info(platform, query));
        for device in get_device_ids(platform, Some(DeviceType::ALL), None).unwrap() {
            walk!(DeviceInfo, |query| get_device_info(device, query));
            assert_eq!(device.platform().unwrap(), platform);
            assert_eq!(device.parent_device().unwrap(), None);
            let raw = get_device_info_raw(device, ffi::CL_DEVICE_MAX_COMPUTE_UNITS).unwrap();
            assert_eq!(raw, device.max_compute_units().unwrap().to_ne_bytes());
            let extensions = device.extensions().unwrap();
            assert!(device.extension_list().unwrap().iter().eq(extensions.split_whitespace()));
        }
    }
}

#[test]
fn a_query_that_the_device_lacks_names_what_it_needs() {
    let device = common::device_id();
    let has_uuid = device.has_extension("cl_khr_device_uuid").unwrap();
    need!(!has_uuid && device.version().unwrap() < OpenclVersion::new(3, 1), "no device UUID");
    let error = device.uuid().unwrap_err().to_string();
    assert!(error.contains("OpenCL 3.1") && error.contains("cl_khr_device_uuid"), "{error}");
}

#[test]
fn contexts_queues_and_events() {
    let (context, device, queue) = setup();
    walk!(ContextInfo, |query| get_context_info(&context, query));
    walk!(CommandQueueInfo, |query| get_command_queue_info(&queue, query));
    assert_eq!(context.devices().unwrap(), [device]);
    assert_eq!(context.properties().unwrap().get_platform(), device.platform().ok());
    assert_eq!(queue.properties().unwrap(), QUEUE_PROFILING_ENABLE);

    let mut event = Event::null();
    assert!(event.command_type().is_err());
    enqueue_fill_buffer(
        &queue,
        buffer(&context, 64),
        1_u8,
        0,
        64,
        None::<()>,
        Some(&mut event),
        None,
    )
    .unwrap();
    // On rusticl 22.3, the event's status can lag behind the end of `finish`.
    wait_for_event(&event).unwrap();
    walk!(EventInfo, |query| get_event_info(&event, query));
    walk!(ProfilingInfo, |query| get_event_profiling_info(&event, query));
    assert_eq!(event.command_type().unwrap(), CommandType::FillBuffer);
    assert_eq!(event.execution_status().unwrap(), CommandExecutionStatus::Complete);
    assert_eq!(event.command_queue().unwrap(), queue);
    let end = get_event_profiling_info(&event, ProfilingInfo::End).unwrap().time().unwrap();
    assert!(event.start_ns().unwrap() <= end && end == event.end_ns().unwrap());
}

#[test]
fn buffers() {
    let (context, device, _queue) = setup();
    let origin = device.mem_base_addr_align().unwrap() as usize / 8;
    let parent = buffer(&context, 3 * origin);
    let part =
        create_sub_buffer(&parent, MEM_READ_ONLY, &BufferRegion::<u8>::new(origin, 5)).unwrap();
    for mem in [&parent, &part] {
        walk!(MemInfo, |query| get_mem_object_info(mem, query));
    }
    assert_eq!((part.offset_bytes().unwrap(), part.size_bytes().unwrap()), (origin, 5));
    assert_eq!(part.associated_memobject().unwrap(), Some(parent.clone()));
    assert_eq!((parent.associated_memobject().unwrap(), parent.host_ptr().unwrap()), (None, None));
    assert_eq!(parent.mem_type().unwrap(), MemObjectType::Buffer);

    assert!(PipeInfo::ALL.iter().all(|&query| get_pipe_info(&parent, query).is_err()));
    assert!(ImageInfo::ALL.iter().all(|&query| get_image_info(&parent, query).is_err()));
}

#[test]
fn images_and_samplers() {
    let (context, device, _queue) = setup();
    need!(device.image_support().unwrap(), "images");
    let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    let shape = ImageDescriptor::new(MemObjectType::Image2d, 5, 3, 0, 0, 0, 0, None);
    // SAFETY: no host memory is given.
    let image =
        unsafe { create_image::<_, u8>(&context, MEM_READ_ONLY, &format, &shape, None, None) }
            .unwrap();
    walk!(ImageInfo, |query| get_image_info(&image, query));
    walk!(MemInfo, |query| get_mem_object_info(&image, query));
    assert_eq!((image.image_width().unwrap(), image.image_height().unwrap()), (5, 3));
    assert_eq!(image.image_element_size_bytes().unwrap(), 4);
    assert_eq!(image.image_format().unwrap().unwrap().channel_order, ImageChannelOrder::Rgba);

    let sampler =
        create_sampler(&context, true, AddressingMode::Repeat, FilterMode::Linear).unwrap();
    walk!(SamplerInfo, |query| get_sampler_info(&sampler, query));
    assert!(sampler.normalized_coords().unwrap());
    assert_eq!(sampler.addressing_mode().unwrap(), AddressingMode::Repeat);
    assert_eq!(sampler.filter_mode().unwrap(), FilterMode::Linear);
}

#[test]
fn pipes() {
    let (context, device, _queue) = setup();
    need!(crate::common::has(device.max_pipe_args(), |count| count > 0), "pipes");
    let pipe = create_pipe::<_, u64>(&context, MEM_READ_WRITE | MEM_HOST_NO_ACCESS, 12).unwrap();
    walk!(PipeInfo, |query| get_pipe_info(&pipe, query));
    walk!(MemInfo, |query| get_mem_object_info(&pipe, query));
    assert_eq!((pipe.pipe_packet_size_bytes().unwrap(), pipe.pipe_max_packets().unwrap()), (8, 12));
}

#[test]
fn programs_and_kernels() {
    let (context, device, _queue) = setup();
    let (source, options) = (CString::new(SOURCE).unwrap(), c"-cl-kernel-arg-info".to_owned());
    let program = create_build_program(&context, &[source], Some(&[device]), &options).unwrap();
    walk!(ProgramInfo, |query| get_program_info(&program, query));
    walk!(ProgramBuildInfo, |query| get_program_build_info(&program, device, query));
    assert_eq!(program.source().unwrap().trim(), SOURCE.trim());
    assert_eq!(program.build_status(device).unwrap(), ProgramBuildStatus::Success);
    assert_eq!(program.binary_type(device).unwrap(), PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_eq!([program.binaries().unwrap()[0].len()], *program.binary_sizes_bytes().unwrap());
    let mut names = program.kernel_name_list().unwrap();
    names.sort();
    assert_eq!(names, ["idle", "scale"]);

    let kernel = create_kernel(&program, "scale").unwrap();
    walk!(KernelInfo, |query| get_kernel_info(&kernel, query));
    walk!(KernelWorkGroupInfo, |query| get_kernel_work_group_info(&kernel, device, query));
    for index in 0..kernel.num_args().unwrap() {
        walk!(KernelArgInfo, |query| get_kernel_arg_info(&kernel, index, query, None));
    }
    assert_eq!(kernel.compile_work_group_size(device).unwrap(), [2, 1, 1]);
    assert_eq!(
        [kernel.arg_name(0).unwrap(), kernel.arg_type_name(0).unwrap()],
        ["input", "float4*"]
    );
    assert_eq!(
        kernel.arg_type_qualifier(0).unwrap(),
        KERNEL_ARG_TYPE_CONST | KERNEL_ARG_TYPE_RESTRICT
    );
    assert_eq!(kernel.arg_address_qualifier(2).unwrap(), KernelArgAddressQualifier::Private);
    assert!(kernel.arg_name(3).is_err());
}
