//! Unified shared memory.

use std::time::{Duration, Instant};
use std::{ptr, thread};

use ocl::core::ext::intel_unified_shared_memory as usm;
use ocl::ext::{ExtensionFunctions, UsmType, UsmVec};
use ocl::{Event, Queue, Result, core, ffi};

use crate::common::{assert_err, device_id};
use crate::{queue, step, step_kernel};

/// The type that the driver gives an address.
fn driver_type(queue: &Queue, address: *mut i32) -> Result<u32> {
    let ask = ExtensionFunctions::of_device(device_id())?.clGetMemAllocInfoINTEL()?;
    let (context, query, mut kind) = (queue.context_ptr()?, ffi::CL_MEM_ALLOC_TYPE_INTEL, 0u32);
    // SAFETY: the room has the size given, and the address is not followed.
    let status =
        unsafe { ask(context, address.cast(), query, 4, (&raw mut kind).cast(), ptr::null_mut()) };
    assert_eq!(status, ffi::CL_SUCCESS);
    Ok(kind)
}

#[test]
fn every_type_matches_the_host() -> Result<()> {
    need_extensions!("cl_intel_unified_shared_memory");
    const LEN: usize = 40;
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(7));
    let kernel = step_kernel(&queue, LEN)?;
    for &kind in UsmType::ALL {
        let (mut vec, mut host) = (UsmVec::<i32>::new(&queue, kind, LEN)?, [0; LEN]);
        assert_eq!(driver_type(&queue, vec.as_ptr())?, kind as u32);
        kernel.set_arg(0, &vec)?;
        for _ in 0..30 {
            let data = Vec::from_iter((0..rng.usize(1..LEN)).map(|_| rng.i32(..)));
            let offset = rng.usize(..=LEN - data.len());
            match rng.u8(..3) {
                0 => vec.write(offset, &data)?,
                1 => {
                    let other = *rng.choice(UsmType::ALL).unwrap();
                    vec.copy_from(offset, &UsmVec::from_slice(&queue, other, &data)?)?;
                }
                _ if kind == UsmType::Device => vec.write(offset, &data)?,
                _ => vec.as_mut_slice()?[offset..][..data.len()].copy_from_slice(&data),
            }
            host[offset..][..data.len()].copy_from_slice(&data);
            // SAFETY: each work-item touches its own element, and there is no host slice.
            unsafe { kernel.enq() }?;
            host = host.map(|x| step(x, 1));
            assert_eq!(vec.to_vec()?, host);
        }
    }
    Ok(())
}

#[test]
fn memory_outlives_its_pending_kernel_and_is_then_freed() -> Result<()> {
    need_extensions!("cl_intel_unified_shared_memory");
    let queue = queue();
    let (vec, kernel) =
        (UsmVec::<i32>::new(&queue, UsmType::Shared, 64)?, step_kernel(&queue, 64)?);
    let (address, gate) = (vec.as_ptr(), Event::user(&queue.context())?);
    kernel.set_arg(0, &vec)?;
    // SAFETY: each work-item touches its own element.
    unsafe { kernel.cmd().ewait(&gate).enq() }?;
    drop((vec, kernel));
    thread::sleep(Duration::from_millis(50));
    assert_eq!(driver_type(&queue, address)?, UsmType::Shared as u32);
    gate.set_complete()?;
    let start = Instant::now();
    while driver_type(&queue, address)? != ffi::CL_MEM_TYPE_UNKNOWN_INTEL {
        assert!(start.elapsed() < Duration::from_secs(20), "it was never freed");
        thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

#[test]
fn the_core_fills_migrates_and_allows_indirect_access() -> Result<()> {
    need_extensions!("cl_intel_unified_shared_memory");
    let (queue, none) = (queue(), None::<()>);
    let memory = usm::usm_alloc::<_, _, i32>(&queue, device_id(), UsmType::Shared, 4)?;
    usm::enqueue_usm_mem_fill(&queue, &memory, 1, 0, 4, none, none)?;
    usm::enqueue_usm_migrate_mem(&queue, &memory, core::MemMigrationFlags::empty(), none, none)?;
    usm::enqueue_usm_mem_fill(&queue, &memory, 2, 1, 2, none, none)?;
    let kernel = step_kernel(&queue, 4)?;
    usm::set_kernel_indirect_access(&kernel, UsmType::Shared, true)?;
    kernel.set_arg(0, core::ArgVal::usm(&memory))?;
    // SAFETY: each work-item touches its own element, and the host reads once they have ended.
    let data = unsafe {
        kernel.enq_async()?.wait()?;
        memory.as_ptr().cast::<[i32; 4]>().read()
    };
    assert_eq!(data, [1, 2, 2, 1].map(|x| step(x, 1)));
    Ok(())
}

#[test]
fn misuse_is_refused() -> Result<()> {
    need_extensions!("cl_intel_unified_shared_memory");
    let queue = queue();
    let mut vec = UsmVec::from_slice(&queue, UsmType::Device, &[[1.0f32; 3]; 2])?;
    vec.fill([2.0; 3])?;
    assert_eq!(vec.to_vec()?, [[2.0; 3]; 2]);
    assert_err(vec.as_slice(), &["can't reach device memory"]);
    assert_err(vec.write(1, &[[0.0; 3]; 2]), &["2 elements at offset 1", "length of 2"]);
    let foreign = UsmVec::new(&crate::queue(), UsmType::Host, 1)?;
    assert_err(vec.copy_from(0, &foreign), &["different contexts"]);
    assert_err(UsmVec::<i32>::new(&queue, UsmType::Host, 0), &["can't be 0"]);
    assert_err(UsmVec::<i32>::new(&queue, UsmType::Host, usize::MAX / 8), &["limit"]);
    let (kernel, floats) = (step_kernel(&queue, 1)?, UsmVec::<f32>::new(&queue, UsmType::Host, 1)?);
    assert_err(kernel.set_arg(0, &floats), &["int*", "f32"]);
    assert_err(kernel.set_arg(1, &floats), &["can't take"]);
    Ok(())
}

#[test]
fn another_device_gets_only_the_memory_that_it_can_reach() -> Result<()> {
    need_extensions!("cl_intel_unified_shared_memory");
    let mut devices =
        core::get_device_ids(device_id().platform()?, Some(core::DeviceType::ALL), None)?;
    if devices.len() < 2 && crate::common::has_sub_devices() {
        devices = core::create_sub_devices(device_id(), core::Partition::Equally(1))?;
    }
    need!(devices.len() >= 2, "two devices or sub-devices");
    let (context, none) = (core::create_context(None, &devices[..2], None, None)?, None::<()>);
    // For sub-devices, PoCL reports their parent.
    let (owner, user) = (context.devices()?[0], devices[1]);
    let is_part = user.parent_device()? == Some(owner);
    let crosses = user.usm_cross_device_capabilities()?.contains(usm::UsmCapabilities::ACCESS);
    let queue = core::create_command_queue(&context, user, None)?;
    for (kind, reaches) in
        [(UsmType::Host, true), (UsmType::Device, is_part), (UsmType::Shared, is_part || crosses)]
    {
        let memory = usm::usm_alloc::<_, _, i32>(&context, owner, kind, 4)?;
        let filled = usm::enqueue_usm_mem_fill(&queue, &memory, 1, 0, 4, none, none);
        if reaches {
            filled?
        } else {
            assert_err(filled, &["can't reach it"])
        }
        core::finish(&queue)?;
    }
    Ok(())
}

#[test]
fn out_of_order_a_read_waits_for_no_unrelated_command() -> Result<()> {
    let device = crate::common::device_id();
    need!(device.has_extension("cl_intel_unified_shared_memory")?, "unified shared memory");
    need!(!crate::common::platform_is("PoCL"), "markers and blocking copies that overtake");
    let unordered = ocl::flags::QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let queue = ocl::Queue::new(
        &ocl::Context::builder().devices(ocl::Device::from(device)).build()?,
        device.into(),
        Some(unordered),
    )?;
    let source = UsmVec::from_slice(&queue, UsmType::Host, &[1, 2])?;
    let mut target = UsmVec::from_slice(&queue, UsmType::Shared, &[0; 3])?;
    let (buffer, gate) = (ocl::Buffer::from_slice(&queue, &[0])?, ocl::Event::user(&queue)?);
    buffer.cmd().fill(1, None).ewait(&gate).enq()?;
    target.copy_from(1, &source)?;
    assert_eq!(target.to_vec()?, [0, 1, 2]);
    gate.set_complete()?;
    queue.finish()
}
