//! Older platforms get newer calls through extensions.

use mock_driver::Value;
use ocl::Queue;
use ocl::core::{self, DeviceAffinityDomain, KernelSubGroupInfo, MemMigrationFlags, Partition};
use ocl::ext::{QueuePriority, QueueThrottle};

use super::{list, machine, numbers, property, queue};
use crate::common::assert_err;
use crate::rig::{NONE, Rig};

const HINTS: &str = "cl_khr_priority_hints cl_khr_throttle_hints";

#[test]
fn hints_reach_the_driver_and_are_queried_back() {
    for (version, call) in [
        ((1, 2), "clCreateCommandQueueWithPropertiesKHR"),
        ((2, 1), "clCreateCommandQueueWithProperties"),
        ((3, 0), "clCreateCommandQueueWithProperties"),
    ] {
        machine(version, &format!("{HINTS} cl_khr_create_command_queue")).run(|mock| {
            let builder = Queue::builder().profiling().priority(QueuePriority::High);
            let hinted = builder.throttle(QueueThrottle::Low).build()?;
            let given = [0x1096, 0x1097, 0x1093].map(|key| property(&mock.last(call), key));
            assert_eq!(given, [Some(1), Some(4), Some(2)]);
            assert_eq!(hinted.priority()?, Some(QueuePriority::High));
            assert_eq!(hinted.throttle()?, Some(QueueThrottle::Low));
            assert_eq!(queue().priority()?, None);
            Ok(())
        });
    }
    machine((1, 2), HINTS).run(|_| {
        let hinted = Queue::builder().priority(QueuePriority::Low).build();
        assert_err(hinted, &["OpenCL 2.0", "cl_khr_create_command_queue"]);
        Ok(())
    });
}

#[test]
fn il_and_sub_groups() {
    machine((2, 0), "cl_khr_il_program cl_khr_subgroups").run(|mock| {
        let rig = Rig::new()?;
        let program = core::create_program_with_il(&rig.context, b"module")?;
        assert_eq!(program.source()?, "module");
        assert_eq!(numbers(&mock.last("clCreateProgramWithILKHR"), ["length"]), [6]);
        let query = KernelSubGroupInfo::SubGroupCountForNdrange;
        assert_eq!(
            core::get_kernel_sub_group_info(&rig.kernel()?, rig.device, query, &[8, 6])?,
            [3]
        );
        Ok(())
    });
}

#[test]
fn fission() {
    machine((1, 1), "cl_ext_device_fission").run(|mock| {
        let device = core::default_device()?;
        for (partition, expected) in [
            (Partition::Equally(4), &[0x4050, 4][..]),
            (Partition::ByCounts(&[3, 5]), &[0x4051, 3, 5]),
            (Partition::ByAffinityDomain(DeviceAffinityDomain::NUMA), &[0x4053, 0x10]),
            (Partition::ByAffinityDomain(DeviceAffinityDomain::L3_CACHE), &[0x4053, 3]),
        ] {
            let parts = core::create_sub_devices(device, partition)?;
            assert_eq!(list(&mock.last("clCreateSubDevicesEXT"), "properties"), expected);
            assert_eq!((parts.len(), parts[0].max_compute_units()?), (2, 4));
            // SAFETY: each reference is released once, and the parts are not used again.
            unsafe {
                core::retain_device(&parts[0], None)?;
                [0, 0, 1].iter().try_for_each(|&part| core::release_device(&parts[part], None))?;
            }
        }
        let two = Partition::ByAffinityDomain(
            DeviceAffinityDomain::NUMA | DeviceAffinityDomain::L1_CACHE,
        );
        assert_err(core::create_sub_devices(device, two), &["not one domain"]);
        Ok(())
    });
}

#[test]
fn migration() {
    machine((1, 1), "cl_ext_migrate_memobject").run(|mock| {
        let rig = Rig::new()?;
        let buffers = [rig.buffer(&[1])?];
        core::enqueue_migrate_mem_objects(
            &rig.queue,
            &buffers,
            MemMigrationFlags::all(),
            NONE,
            NONE,
            None,
        )?;
        let call = mock.last("clEnqueueMigrateMemObjectEXT");
        assert_eq!(list(&call, "objects"), [buffers[0].as_ptr() as u64]);
        assert_eq!(call["flags"], Value::Number(1));
        Ok(())
    });
}

#[test]
fn without_the_extensions_errors_name_them() {
    machine((1, 1), "").run(|_| {
        let (rig, flags) = (Rig::new()?, MemMigrationFlags::empty());
        assert_err(core::create_program_with_il(&rig.context, b"x"), &["cl_khr_il_program"]);
        assert_err(
            core::create_sub_devices(rig.device, Partition::Equally(1)),
            &["cl_ext_device_fission"],
        );
        let migrated = core::enqueue_migrate_mem_objects(
            &rig.queue,
            &[rig.buffer(&[1])?],
            flags,
            NONE,
            NONE,
            None,
        );
        assert_err(migrated, &["cl_ext_migrate_memobject"]);
        assert_err(rig.queue.throttle(), &["cl_khr_throttle_hints"]);
        Ok(())
    });
}
