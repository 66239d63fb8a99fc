//! Creating and counting references to objects. The standard layer's tests cover the common calls.

use ocl::core::{self, *};

use crate::common::{self, assert_err};
use crate::{NONE, Rig};

#[test]
fn retain_and_release_move_the_drivers_count() -> Result<()> {
    let rig = Rig::new();
    let (buffer, program) = (rig.buffer(&[0u8]), rig.build("kernel void nothing(int x) {}"));
    let (kernel, event) = (create_kernel(&program, "nothing")?, Event::user(&rig.context)?);
    let sampler = create_sampler(&rig.context, false, AddressingMode::None, FilterMode::Nearest)?;
    macro_rules! check {
        ($($object:expr, $retain:ident, $release:ident;)*) => {$(
            let before = $object.reference_count()?;
            // SAFETY: the reference that is added is given up again.
            unsafe {
                $retain(&$object)?;
                assert_eq!($object.reference_count()?, before + 1);
                $release(&$object)?;
            }
            assert_eq!($object.reference_count()?, before);
        )*};
    }
    check! {
        rig.context, retain_context, release_context;
        rig.queue, retain_command_queue, release_command_queue;
        buffer, retain_mem_object, release_mem_object;
        program, retain_program, release_program;
        kernel, retain_kernel, release_kernel;
        sampler, retain_sampler, release_sampler;
        event, retain_event, release_event;
    }
    event.set_complete()
}

#[test]
fn a_context_comes_from_a_type_or_from_references_to_devices() -> Result<()> {
    let device = common::device_id();
    let properties = ContextProperties::new().platform(device.platform()?);
    let context =
        create_context_from_type::<DeviceId>(Some(&properties), DeviceType::ALL, None, None)?;
    assert!(context.devices()?.contains(&device));
    assert_eq!(context.properties()?.get_platform(), context.platform()?);
    assert_err(
        create_context_from_type::<DeviceId>(None, DeviceType::CUSTOM, None, None),
        &["no device"],
    );
    assert_eq!(create_context(None, &[&device], None, None)?.devices()?, [device]);
    assert_err(create_context(None, &[()], None, None), &["null"]);
    assert_err(create_context::<DeviceId>(None, &[], None, None), &["empty"]);
    Ok(())
}

#[test]
fn a_pointer_that_safe_code_set_never_reaches_the_driver() {
    let forged = ContextPropertyValue::GlContextKhr(std::ptr::without_provenance_mut(8));
    let properties = ContextProperties::new().property_value(forged);
    // SAFETY: the pointer is only compared.
    let found = unsafe {
        ContextProperties::extract_property_from_raw(
            ContextProperty::GlContextKhr,
            &properties.to_raw(),
        )
    };
    assert!(matches!(found, Some(ContextPropertyValue::GlContextKhr(ptr)) if ptr.addr() == 8));
    let error = create_context(Some(&properties), &[common::device_id()], None, None).unwrap_err();
    assert!(matches!(error, Error::Unsupported(_) | Error::InvalidInput(_)), "{error}");
}

#[test]
fn objects_of_two_platforms_are_never_mixed() -> Result<()> {
    let rig = Rig::new();
    let foreign = ranked_devices()?
        .into_iter()
        .find(|d| d.platform().unwrap() != rig.device.platform().unwrap());
    need!(foreign.is_some(), "a second platform");
    let foreign = foreign.unwrap();
    let context = create_context(None, &[foreign], None, None)?;
    let (queue, event) = (create_command_queue(&context, foreign, None)?, Event::user(&context)?);
    let kernel = create_kernel(&rig.build("kernel void k(global int* b) {}"), "k")?;
    // SAFETY: there is no host data.
    let buffer = unsafe { create_buffer::<_, i32>(&context, MemFlags::READ_WRITE, 1, None) }?;
    let mixed = ["can't be mixed"];
    assert_err(create_context(None, &[rig.device, foreign], None, None), &mixed);
    assert_err(create_command_queue(&rig.context, foreign, None), &mixed);
    assert_err(enqueue_fill_buffer(&queue, rig.buffer(&[0]), 1, 0, 1, NONE, NONE, None), &mixed);
    assert_err(enqueue_marker_with_wait_list(&rig.queue, Some(&event), NONE, None), &mixed);
    assert_err(set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer)), &mixed);
    assert_err(kernel.work_group_size(foreign), &mixed);
    event.set_complete()?;
    wait_for_events(2, &&[enqueue_marker(&rig.queue)?, event][..])
}

#[test]
fn a_device_is_divided_equally_and_by_counts() -> Result<()> {
    let device = common::device_id();
    let units = device.max_compute_units()?;
    let schemes = common::supported(device.partition_properties()).unwrap_or_default();
    if !schemes.contains(&DevicePartitionProperty::ByAffinityDomain) {
        assert!(
            create_sub_devices(device, Partition::ByAffinityDomain(DeviceAffinityDomain::NUMA))
                .is_err()
        );
    }
    need!(units > 1 && schemes.contains(&DevicePartitionProperty::ByCounts), "sub-devices");
    assert_eq!(create_sub_devices(device, Partition::Equally(1))?.len(), units as usize);
    assert_err(create_sub_devices(device, Partition::ByCounts(&[1, 0])), &["empty part"]);
    assert_err(
        create_sub_devices(device, Partition::Equally(units + 1)),
        &[&format!("{units} compute units")],
    );
    let part = create_sub_devices(device, Partition::ByCounts(&[1]))?[0];
    assert_eq!((part.max_compute_units()?, part.parent_device()?), (1, Some(device)));
    // SAFETY: the sub-device is not used after its last reference is given up.
    unsafe {
        retain_device(&part, None)?;
        assert_eq!(part.reference_count()?, 2);
        release_device(&part, None)?;
        assert_eq!(part.reference_count()?, 1);
        release_device(&part, None)
    }
}

#[test]
fn properties_reach_queues_buffers_images_and_samplers() -> Result<()> {
    let Rig { context, device, .. } = &Rig::new();
    let flags = CommandQueueProperties::PROFILING_ENABLE;
    let queue = create_command_queue_with_properties(
        context,
        device,
        &QueueProperties::new().flags(flags),
    )?;
    assert_eq!(queue.properties()?, flags);
    let how = SamplerProperties::new(true, AddressingMode::Repeat, FilterMode::Linear);
    let sampler = create_sampler_with_properties(context, &how)?;
    assert_eq!(
        (sampler.normalized_coords()?, sampler.addressing_mode()?),
        (true, AddressingMode::Repeat)
    );

    let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
    let flags = MemFlags::READ_ONLY;
    assert!(
        get_supported_image_formats(context, flags, MemObjectType::Image2d)?
            .contains(&Ok(format.clone()))
    );
    let desc = ImageDescriptor::new(MemObjectType::Image2d, 3, 2, 1, 0, 0, 0, None);
    // SAFETY: there is no host data, and the key means nothing.
    unsafe {
        let create = |properties: &MemProperties| {
            let buffer =
                create_buffer_with_properties::<_, u32>(context, properties, flags, 5, None);
            (
                buffer,
                create_image_with_properties::<_, u8>(
                    context, properties, flags, &format, &desc, None,
                ),
            )
        };
        let (buffer, image) = create(&MemProperties::new());
        assert_eq!((buffer?.size_bytes()?, image?.image_extent()?), (20, [3, 2, 1]));
        let (buffer, image) = create(&MemProperties::new().raw(0x7FFF, 1));
        // A driver either refuses the key or reports it back.
        for (created, call) in [(buffer, "BufferWithProperties"), (image, "ImageWithProperties")] {
            match created {
                Ok(mem) => assert_eq!(mem.properties()?[..2], [0x7FFF, 1]),
                refused => assert_err(refused, &[call]),
            }
        }
    }
    Ok(())
}

#[test]
fn the_timers_advance() -> Result<()> {
    let device = common::device_id();
    let first = get_host_timer(device);
    need!(!matches!(first, Err(Error::Unsupported(_))), "host and device timers");
    let (device_ns, host_ns) = get_device_and_host_timer(device)?;
    std::thread::sleep(std::time::Duration::from_millis(20));
    let later = get_device_and_host_timer(device)?;
    assert!(first? <= host_ns && later.0 > device_ns && later.1 > host_ns);
    Ok(())
}

#[test]
fn calls_that_end_some_drivers_are_errors_or_work() -> Result<()> {
    let rig = Rig::new();
    // SAFETY: this thread has the queue alone.
    let removed = unsafe {
        set_command_queue_property(&rig.queue, CommandQueueProperties::PROFILING_ENABLE, true)
    };
    assert_err(removed, &["before OpenCL 1.1"]);
    let outcomes = [
        create_sub_devices(rig.device, Partition::Equally(1)).err(),
        create_program_with_built_in_kernels(&rig.context, &[rig.device], &["no.such"]).err(),
        enqueue_native_kernel(&rig.queue, |_| (), &[], NONE, NONE).err(),
        get_device_and_host_timer(rig.device).err(),
    ];
    for error in outcomes.into_iter().flatten() {
        assert!(
            error.to_string().contains("needs")
                || error.api_code().is_some()
                || error.to_string().contains("no.such"),
            "{error}"
        );
    }
    assert_err(set_default_device_command_queue(&rig.queue), &["on-device queue"]);
    // SAFETY: the address is not used.
    let address = unsafe {
        get_extension_function_address_for_platform(&rig.device.platform()?, "clNoSuchKHR", None)
    };
    assert_err(address, &["clNoSuchKHR"]);
    core::finish(&rig.queue)
}

#[test]
fn objects_work_after_the_handles_of_their_makers_are_gone() -> Result<()> {
    let rig = Rig::new();
    let (buffer, gate) = (rig.buffer(&[0u8; 8]), Event::user(&rig.context)?);
    let marker = enqueue_marker(&rig.queue)?;
    drop(rig);
    assert_eq!(
        create_sub_buffer(&buffer, MEM_READ_WRITE, &BufferRegion::<u8>::new(0, 4))?.size_bytes()?,
        4
    );
    assert_eq!(buffer.context()?.devices()?, [common::device_id()]);
    drop(buffer);
    marker.wait()?;
    let (outcome, opened) =
        futures::executor::block_on(futures::future::join(&gate, async { gate.set_complete() }));
    outcome.and(opened)
}
