//! Every version from 1.0 to 3.1, and loaders that are older than their platform.

use std::ffi::CString;

use futures::executor::block_on;
use mock_driver::{Device, Platform, Version, cl};
use ocl::core::{
    self, AddressingMode, ArgVal, BufferRegion, CommandQueueProperties, Event, FilterMode,
    KernelSubGroupInfo, MemFlags, MemMigrationFlags, MemObjectType, MemProperties, Partition,
    Result,
};

use crate::common::assert_err;
use crate::harness::Machine;
use crate::rig::{ALL_DEVICES, NONE, Rig, SOURCE, marker};

pub const VERSIONS: [Version; 8] = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)];

type Use = fn(&Rig) -> Result<()>;

/// Each entry point that has no older equivalent, with the version that has it and a use of it.
const NEWER_CALLS: &[(&str, Version, Use)] = &[
    ("clCreateSubBuffer", (1, 1), |rig| {
        let region = BufferRegion::<i32>::new(32, 8);
        core::create_sub_buffer(&rig.buffer(&[0; 64])?, MemFlags::READ_WRITE, &region).map(drop)
    }),
    ("clSetMemObjectDestructorCallback", (1, 1), |rig| {
        core::set_mem_object_destructor_callback(&rig.buffer(&[0])?, || ())
    }),
    ("clCreateUserEvent", (1, 1), |rig| Event::user(&rig.context).map(drop)),
    ("clEnqueueReadBufferRect", (1, 1), |rig| {
        let (queue, buffer, at, data) = (&rig.queue, rig.buffer(&[0])?, [0; 3], &mut [0i32]);
        // SAFETY: the call blocks.
        unsafe {
            core::enqueue_read_buffer_rect(
                queue, &buffer, true, at, at, [1; 3], 0, 0, 0, 0, data, NONE, NONE,
            )
        }
    }),
    ("clEnqueueWriteBufferRect", (1, 1), |rig| {
        let (queue, buffer, at, data) = (&rig.queue, rig.buffer(&[0])?, [0; 3], &[0i32]);
        // SAFETY: the call blocks.
        unsafe {
            core::enqueue_write_buffer_rect(
                queue, &buffer, true, at, at, [1; 3], 0, 0, 0, 0, data, NONE, NONE,
            )
        }
    }),
    ("clEnqueueCopyBufferRect", (1, 1), |rig| {
        let (from, to, at) = (rig.buffer(&[0])?, rig.buffer(&[0])?, [0; 3]);
        core::enqueue_copy_buffer_rect::<i32, _, _, _>(
            &rig.queue, &from, &to, at, at, [1; 3], 0, 0, 0, 0, NONE, NONE,
        )
    }),
    ("clCreateSubDevices", (1, 2), |rig| {
        let parts = core::create_sub_devices(rig.device, Partition::Equally(4))?;
        // SAFETY: the parts are not used again.
        parts.iter().try_for_each(|part| unsafe { core::release_device(part, None) })
    }),
    // SAFETY: references to a whole device are not counted.
    ("clRetainDevice", (1, 2), |rig| unsafe { core::retain_device(&rig.device, None) }),
    ("clCreateImage", (1, 2), |rig| {
        rig.image(MemObjectType::Image1d, [2, 1, 1], &[0; 2]).map(drop)
    }),
    ("clCreateProgramWithBuiltInKernels", (1, 2), |rig| {
        core::create_program_with_built_in_kernels(&rig.context, &[rig.device], &["mock.copy"])
            .map(drop)
    }),
    ("clCompileProgram", (1, 2), |rig| {
        let (program, options) = (rig.unbuilt(SOURCE)?, CString::default());
        core::compile_program(&program, ALL_DEVICES, &options, &[], &[], None, None, None)
    }),
    ("clLinkProgram", (1, 2), |rig| {
        let (input, options) = (rig.program(SOURCE)?, CString::default());
        core::link_program(&rig.context, ALL_DEVICES, &options, &[&input], None, None, None)
            .map(drop)
    }),
    ("clUnloadPlatformCompiler", (1, 2), |rig| {
        core::unload_platform_compiler(rig.device.platform()?)
    }),
    ("clEnqueueFillBuffer", (1, 2), |rig| {
        core::enqueue_fill_buffer(&rig.queue, &rig.buffer(&[0])?, 1, 0, 1, NONE, NONE, None)
    }),
    ("clEnqueueFillImage", (1, 2), |rig| {
        let image = rig.image(MemObjectType::Image2d, [1; 3], &[0])?;
        core::enqueue_fill_image(&rig.queue, &image, &[1; 4], [0; 3], [1; 3], NONE, NONE, None)
    }),
    ("clEnqueueMigrateMemObjects", (1, 2), |rig| {
        let (buffers, flags) = ([rig.buffer(&[0])?], MemMigrationFlags::empty());
        core::enqueue_migrate_mem_objects(&rig.queue, &buffers, flags, NONE, NONE, None)
    }),
    ("clCreateCommandQueueWithProperties", (2, 0), |rig| device_queue(rig).map(drop)),
    ("clCreatePipe", (2, 0), |rig| {
        core::create_pipe::<_, i32>(&rig.context, MemFlags::READ_WRITE, 8).map(drop)
    }),
    ("clSVMAlloc", (2, 0), |rig| svm(rig).map(drop)),
    ("clSetKernelExecInfo", (2, 0), |rig| {
        core::set_kernel_exec_info_fine_grain_system(&rig.kernel()?, true)
    }),
    ("clEnqueueSVMMemcpy", (2, 0), |rig| {
        // SAFETY: the call blocks, and both values outlive it.
        unsafe { core::enqueue_svm_memcpy(&rig.queue, true, &mut 0, &1, 1, NONE, NONE) }
    }),
    ("clSetDefaultDeviceCommandQueue", (2, 1), |rig| {
        core::set_default_device_command_queue(&device_queue(rig)?)
    }),
    ("clGetDeviceAndHostTimer", (2, 1), |rig| {
        core::get_device_and_host_timer(rig.device).map(drop)
    }),
    ("clGetHostTimer", (2, 1), |rig| core::get_host_timer(rig.device).map(drop)),
    ("clCreateProgramWithIL", (2, 1), |rig| {
        core::create_program_with_il(&rig.context, b"module").map(drop)
    }),
    ("clCloneKernel", (2, 1), |rig| rig.kernel()?.try_clone().map(drop)),
    ("clGetKernelSubGroupInfo", (2, 1), |rig| {
        let request = KernelSubGroupInfo::MaxNumSubGroups;
        core::get_kernel_sub_group_info(&rig.kernel()?, rig.device, request, &[]).map(drop)
    }),
    ("clEnqueueSVMMigrateMem", (2, 1), |rig| {
        let flags = MemMigrationFlags::empty();
        core::enqueue_svm_migrate_mem(&rig.queue, &[svm(rig)?], flags, NONE, NONE)
    }),
    ("clSetProgramSpecializationConstant", (2, 2), |rig| {
        let program = core::create_program_with_il(&rig.context, b"module")?;
        core::set_program_specialization_constant(&program, 0, 1)
    }),
    ("clSetProgramReleaseCallback", (2, 2), |rig| {
        core::set_program_release_callback(&rig.unbuilt(SOURCE)?, || ())
    }),
    ("clSetContextDestructorCallback", (3, 0), |rig| {
        core::set_context_destructor_callback(&rig.context, || ())
    }),
    ("clCreateBufferWithProperties", (3, 0), |rig| {
        // SAFETY: the mock takes any property, and there is no host data.
        unsafe {
            let (properties, flags) = (MemProperties::new().raw(7, 7), MemFlags::READ_WRITE);
            core::create_buffer_with_properties::<_, i32>(&rig.context, &properties, flags, 1, None)
        }
        .map(drop)
    }),
    ("clGetKernelSuggestedLocalWorkSize", (3, 1), |rig| {
        core::get_kernel_suggested_local_work_size(&rig.queue, &rig.kernel()?, 1, None, &[8; 3])
            .map(drop)
    }),
];

fn device_queue(rig: &Rig) -> Result<core::CommandQueue> {
    use CommandQueueProperties as Flags;
    let flags = Flags::ON_DEVICE | Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    core::create_command_queue(&rig.context, rig.device, Some(flags))
}

fn svm(rig: &Rig) -> Result<core::Svm<i32>> {
    core::svm_alloc(&rig.context, MemFlags::READ_WRITE, 4)
}

/// Whether an error says that it needs a version after `has`, and no later than `needs`. A use may
/// fail at an earlier step, whose version is lower.
fn asks_for_version(error: &core::Error, has: Version, needs: Version) -> bool {
    let between = VERSIONS.iter().filter(|&&version| has < version && version <= needs);
    let mut phrases = between.map(|(major, minor)| format!("OpenCL {major}.{minor}"));
    matches!(error, core::Error::Unsupported(text) if phrases.any(|it| text.contains(&it)))
}

#[test]
fn a_call_works_from_its_version_on_and_names_it_before() {
    for version in VERSIONS {
        Machine::version(version).run(|mock| {
            let rig = Rig::new()?;
            for &(name, since, attempt) in NEWER_CALLS {
                let before = mock.count(name);
                match attempt(&rig) {
                    Ok(()) => assert!(mock.count(name) > before, "{name} was not called"),
                    Err(error) => {
                        assert!(asks_for_version(&error, version, since), "{name}: {error}");
                    }
                }
                assert_eq!(mock.count(name) > 0, version >= since, "{name} on {version:?}");
            }
            Ok(())
        });
    }
}

#[test]
fn a_device_that_is_older_than_its_platform_sets_the_limit() {
    let device = Device::gpu("Old").info(cl::DEVICE_VERSION, *b"OpenCL 1.2 old\0");
    Machine::new([Platform::new("New", [device])]).run(|mock| {
        let rig = Rig::new()?;
        for &(name, since, attempt) in NEWER_CALLS.iter().filter(|row| row.1 > (1, 2)) {
            let error = attempt(&rig).expect_err(name);
            assert!(asks_for_version(&error, (1, 2), since), "{name}: {error}");
            assert_eq!(mock.count(name), 0);
        }
        Ok(())
    });
}

/// OpenCL 3.0 made these optional, and some drivers end the process if they are called anyway.
#[test]
fn a_call_for_an_absent_feature_names_it_and_is_not_made() {
    let (zero, empty) = (&[0; 4][..], &b"\0"[..]);
    for (query, answer, call, feature) in [
        (cl::DEVICE_IMAGE_SUPPORT, zero, "clCreateImage", "image support"),
        (cl::DEVICE_PARTITION_PROPERTIES, &[0; 8], "clCreateSubDevices", "sub-devices"),
        (cl::DEVICE_BUILT_IN_KERNELS, empty, "clCreateProgramWithBuiltInKernels", "built-in"),
        (cl::DEVICE_SVM_CAPABILITIES, &[0; 8], "clSVMAlloc", "SVM"),
        (cl::DEVICE_SVM_CAPABILITIES, &[0; 8], "clSetKernelExecInfo", "SVM"),
        (cl::DEVICE_MAX_PIPE_ARGS, zero, "clCreatePipe", "pipes"),
        (cl::DEVICE_MAX_ON_DEVICE_QUEUES, zero, "clCreateCommandQueueWithProperties", "on-device"),
        (cl::DEVICE_IL_VERSION, empty, "clCreateProgramWithIL", "SPIR-V"),
        (cl::DEVICE_MAX_NUM_SUB_GROUPS, zero, "clGetKernelSubGroupInfo", "sub-groups"),
    ] {
        Machine::new([Platform::new("New", [Device::gpu("Plain").info(query, answer)])]).run(
            |mock| {
                let (rig, row) =
                    (Rig::new()?, NEWER_CALLS.iter().find(|row| row.0 == call).unwrap());
                let before = mock.count(call);
                assert_err(row.2(&rig), &[feature, "Plain"]);
                assert_eq!(mock.count(call), before);
                Ok(())
            },
        );
    }
}

#[test]
fn a_missing_symbol_is_an_error_that_names_its_version() {
    thorough!();
    for &(name, (major, minor), attempt) in NEWER_CALLS {
        Machine::version((3, 1)).without_symbols(&[name]).run(|_| {
            assert_err(attempt(&Rig::new()?), &[name, &format!("OpenCL {major}.{minor}")]);
            Ok(())
        });
    }
}

/// Does each job that has an older and a newer call, and checks what came of it.
fn jobs_with_two_calls() -> Result<()> {
    let rig = Rig::new()?;
    let profiling = CommandQueueProperties::PROFILING_ENABLE;
    let queue = core::create_command_queue(&rig.context, rig.device, Some(profiling))?;
    assert_eq!(queue.properties()?, profiling);

    let (repeat, linear) = (AddressingMode::Repeat, FilterMode::Linear);
    let sampler = core::create_sampler(&rig.context, true, repeat, linear)?;
    assert_eq!((sampler.addressing_mode()?, sampler.filter_mode()?), (repeat, linear));

    let pixels: Vec<i32> = (0..24).collect();
    let flat = rig.image(MemObjectType::Image2d, [6, 4, 1], &pixels)?;
    assert_eq!(rig.read_image(&flat, [1, 2, 0], [2, 2, 1])?, [13, 14, 19, 20]);
    let solid = rig.image(MemObjectType::Image3d, [4, 3, 2], &pixels)?;
    assert_eq!(rig.read_image(&solid, [3, 1, 0], [1, 1, 2])?, [7, 19]);

    let (kernel, buffer) = (rig.kernel()?, rig.buffer(&[1, 2])?);
    core::set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
    core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
    rig.launch(&kernel)?;
    let first = marker(&rig.queue, None)?;
    core::enqueue_barrier_with_wait_list(&queue, NONE, NONE, None)?;
    block_on(marker(&queue, Some(&first))?)
}

/// Each older call, the call that replaces it, and the version that has that.
const REPLACED: [(&str, &str, Version); 7] = [
    ("clCreateCommandQueue", "clCreateCommandQueueWithProperties", (2, 0)),
    ("clCreateSampler", "clCreateSamplerWithProperties", (2, 0)),
    ("clCreateImage2D", "clCreateImage", (1, 2)),
    ("clCreateImage3D", "clCreateImage", (1, 2)),
    ("clEnqueueMarker", "clEnqueueMarkerWithWaitList", (1, 2)),
    ("clEnqueueWaitForEvents", "clEnqueueMarkerWithWaitList", (1, 2)),
    ("clEnqueueBarrier", "clEnqueueBarrierWithWaitList", (1, 2)),
];

#[test]
fn older_platforms_get_the_older_call() {
    for version in VERSIONS {
        Machine::version(version).run(|mock| {
            jobs_with_two_calls()?;
            for (older, newer, since) in REPLACED {
                let used = (mock.count(older) > 0, mock.count(newer) > 0);
                assert_eq!(used, (version < since, version >= since), "{older} on {version:?}");
            }
            Ok(())
        });
    }
}

/// Some GPU vendors ship a 1.2 loader, which then serves every other driver on the machine.
#[test]
fn an_old_loader_serves_a_new_platform() {
    let newer =
        core::__private::audit::CORE_FUNCTIONS.iter().filter(|row| row.1 > (1, 2)).map(|row| row.0);
    Machine::version((3, 0)).without_symbols(&Vec::from_iter(newer)).run(|mock| {
        jobs_with_two_calls()?;
        assert_eq!((mock.count("clCreateCommandQueue"), mock.count("clCreateSampler")), (2, 1));
        Ok(())
    });
}
