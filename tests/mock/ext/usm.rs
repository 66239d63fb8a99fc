//! Unified shared memory on a device that may not use it while the host does.

use mock_driver::{Device, Platform, Value};
use ocl::ext::{UsmType, UsmVec};

use super::queue;
use crate::harness::Machine;

#[test]
fn the_device_never_reads_memory_of_which_the_host_may_hold_a_slice() {
    let access = 1u64.to_ne_bytes();
    let device = Device::gpu("GPU").extensions("cl_intel_unified_shared_memory");
    let device = device.info(0x4191, access).info(0x4192, access);
    Machine::new([Platform::new("Mock", [device])]).run(|mock| {
        let queue = queue();
        let source = UsmVec::from_slice(&queue, UsmType::Shared, &[1, 2])?;
        let slice = source.as_slice()?;
        for kind in [UsmType::Device, UsmType::Shared] {
            let mut target = UsmVec::from_slice(&queue, kind, &[0; 3])?;
            target.copy_from(1, &source)?;
            assert_eq!(target.to_vec()?, [0, 1, 2]);
        }
        assert_eq!(source.to_vec()?, slice);
        let mut copies = mock.log().into_iter().filter(|call| call.name == "clEnqueueMemcpyINTEL");
        assert!(copies.all(|copy| copy["src"] != Value::Number(slice.as_ptr().addr() as u64)));
        Ok(())
    });
}
