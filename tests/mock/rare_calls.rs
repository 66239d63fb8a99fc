//! The core entry points that no real driver in CI implements, each checked for its effect.

use mock_driver::{Platform, Value};
use ocl::core::{self, ArgVal, CommandQueueProperties, Event};

use crate::common::assert_err;
use crate::harness::{Machine, run};
use crate::rig::{NONE, Rig, marker, names};

#[test]
fn queue_properties_can_change_in_1_0_only() {
    const PROFILING: CommandQueueProperties = CommandQueueProperties::PROFILING_ENABLE;
    // SAFETY: there is no other thread.
    let set =
        |rig: &Rig, on| unsafe { core::set_command_queue_property(&rig.queue, PROFILING, on) };
    Machine::version((1, 0)).run(|_| {
        let rig = Rig::new()?;
        assert_eq!(set(&rig, true)?, CommandQueueProperties::empty());
        assert_eq!(marker(&rig.queue, None)?.duration()?.as_nanos(), 100);
        assert_eq!(set(&rig, false)?, PROFILING);
        assert_err(marker(&rig.queue, None)?.duration(), &["profiling"]);
        Ok(())
    });
    Machine::version((1, 1)).run(|_| {
        assert_err(set(&Rig::new()?, true), &["before OpenCL 1.1"]);
        Ok(())
    });
}

#[test]
fn wait_for_events_holds_up_later_commands() {
    for (version, calls) in [((1, 1), 1), ((1, 2), 0)] {
        Machine::version(version).run(|mock| {
            let rig = Rig::new()?;
            let gate = Event::user(&rig.context)?;
            core::enqueue_wait_for_events(&rig.queue, &gate)?;
            let later = core::enqueue_marker(&rig.queue)?;
            assert!(!later.is_complete()?);
            gate.set_complete()?;
            assert!(later.is_complete()?);
            assert_eq!(mock.count("clEnqueueWaitForEvents"), calls);
            Ok(())
        });
    }
}

#[test]
fn the_old_barrier_orders_an_out_of_order_queue() {
    Machine::version((1, 1)).run(|_| {
        let rig = Rig::new()?;
        let flags = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let queue = core::create_command_queue(&rig.context, rig.device, Some(flags))?;
        let (from, to) = (rig.buffer(&[1, 2, 3])?, rig.buffer(&[0; 3])?);
        let copy = |at, after: Option<&Event>| {
            core::enqueue_copy_buffer::<i32, _, _, _>(&queue, &from, &to, at, at, 1, after, NONE)
        };
        let gate = Event::user(&rig.context)?;
        copy(0, Some(&gate))?;
        copy(1, None)?;
        core::enqueue_barrier(&queue)?;
        copy(2, None)?;
        assert_eq!(rig.read(&to)?, [0, 2, 0]);
        gate.set_complete()?;
        assert_eq!(rig.read(&to)?, [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn built_in_kernels_can_be_launched() {
    run(|mock| {
        let rig = Rig::new()?;
        let create = |names: &[&str]| {
            core::create_program_with_built_in_kernels(&rig.context, &[rig.device], names)
        };
        let program = create(&["mock.scale", "mock.copy"])?;
        assert_eq!(program.kernel_names()?, "mock.scale;mock.copy");
        let (kernel, buffer) = (core::create_kernel(&program, "mock.copy")?, rig.buffer(&[0])?);
        core::set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
        rig.launch(&kernel)?;
        let launched = &mock.last("clEnqueueNDRangeKernel")["kernel"];
        assert_eq!(*launched, Value::Handle(kernel.as_ptr().addr()));
        assert_err(create(&["mock.blur"]), &["mock.blur", "mock.copy"]);
        Ok(())
    });
}

#[test]
fn the_suggested_local_size_comes_from_3_1_or_the_extension() {
    let extended = Platform::default().extensions("cl_khr_suggested_local_work_size");
    for (platform, call) in [
        (Platform::default().version((3, 1)), "clGetKernelSuggestedLocalWorkSize"),
        (extended, "clGetKernelSuggestedLocalWorkSizeKHR"),
    ] {
        Machine::new([platform]).run(|mock| {
            let rig = Rig::new()?;
            let (kernel, offset, global) = (rig.kernel()?, Some([1, 2, 3]), [20, 9, 4]);
            let local =
                core::get_kernel_suggested_local_work_size(&rig.queue, &kernel, 2, offset, &global);
            assert_eq!(local?, [5, 3, 1]);
            assert_eq!(mock.last(call)["offset"], Value::List(vec![1, 2]));
            Ok(())
        });
    }
}

#[test]
fn extension_functions_are_found_with_the_call_of_the_platform() {
    for (version, call) in [
        ((1, 1), "clGetExtensionFunctionAddress"),
        ((1, 2), "clGetExtensionFunctionAddressForPlatform"),
    ] {
        let platform = Platform::default().extensions("cl_khr_suggested_local_work_size");
        Machine::new([platform.version(version)]).run(|mock| {
            let platform = core::default_platform()?;
            // SAFETY: the address is never called.
            let find = |name| unsafe {
                core::get_extension_function_address_for_platform(&platform, name, None)
            };
            assert!(!find("clGetKernelSuggestedLocalWorkSizeKHR")?.is_null());
            assert_err(find("clNothing"), &["clNothing"]);
            assert_eq!(mock.count(call), 2);
            Ok(())
        });
    }
}

#[test]
fn compilers_can_be_unloaded() {
    run(|mock| {
        let platform = core::default_platform()?;
        core::unload_platform_compiler(platform)?;
        let unloaded = &mock.last("clUnloadPlatformCompiler")["platform"];
        assert_eq!(*unloaded, Value::Handle(platform.as_ptr().addr()));
        let calls = mock.calls_during(|| core::unload_compiler().unwrap());
        assert_eq!(names(&calls), ["clUnloadCompiler"]);
        Ok(())
    });
}

#[test]
fn memory_properties_reach_the_driver() {
    use core::{ImageChannelDataType::Float, ImageChannelOrder::R, MemObjectType::Image2d};
    run(|_| {
        let Rig { context, .. } = &Rig::new()?;
        let (flags, format) = (core::MemFlags::READ_WRITE, core::ImageFormat::new(R, Float));
        let shape = core::ImageDescriptor::new(Image2d, 2, 2, 1, 0, 0, 0, None);
        // SAFETY: the mock takes any property, and there is no host data.
        let objects = unsafe {
            let (list, data) = (&core::MemProperties::new().raw(0x4242, 9), None::<&[f32]>);
            [
                core::create_buffer_with_properties(context, list, flags, 4, data)?,
                core::create_image_with_properties(context, list, flags, &format, &shape, data)?,
            ]
        };
        for object in objects {
            assert_eq!((object.properties()?, object.size_bytes()?), (vec![0x4242, 9, 0], 16));
        }
        Ok(())
    });
}

#[test]
fn a_device_is_divided_by_affinity_domain() {
    run(|_| {
        let device = core::default_device()?;
        let by_node = core::Partition::ByAffinityDomain(core::DeviceAffinityDomain::NUMA);
        let parts = core::create_sub_devices(device, by_node)?;
        assert_eq!(parts.len(), 2);
        for part in parts {
            assert_eq!(part.partition_type()?, [core::DevicePartitionProperty::ByAffinityDomain]);
            assert_eq!(part.max_compute_units()?, device.max_compute_units()? / 2);
            // SAFETY: it is not used again.
            unsafe { core::release_device(&part, None) }?;
        }
        Ok(())
    });
}
