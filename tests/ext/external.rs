//! Semaphores and external memory. Two contexts import each Vulkan object, and meet through it.

use ocl::builders::{ImageDescriptor, ImageFormat};
use ocl::core::ext::khr_semaphore::{SemaphoreInfo, SemaphoreType, get_semaphore_info};
use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl::ext::{ExternalMemory, ExternalSemaphore, ExternalSemaphoreType, Semaphore};
use ocl::{Buffer, Image, MemFlags, Queue, Result};

use crate::common::device_id;
use crate::vulkan::Vulkan;
use crate::{queue, step, step_kernel};

const LEN: usize = 1 << 20;

macro_rules! vulkan {
    () => {{
        let vulkan = Vulkan::of(device_id().uuid()?);
        need!(vulkan.is_some(), "Vulkan on the same device");
        vulkan.unwrap()
    }};
}

/// Steps `produced` many times on one queue, and reads `consumed`, the same memory, on another.
fn relay(
    signal: &Semaphore,
    wait: &Semaphore,
    produced: &Buffer<i32>,
    consumed: &Buffer<i32>,
) -> Result<()> {
    let kernel = step_kernel(produced.default_queue().unwrap(), LEN)?;
    kernel.set_arg(0, produced)?;
    for round in 0..3 {
        produced.cmd().fill(round, None).enq()?;
        // SAFETY: each work-item touches its own element.
        (0..200).try_for_each(|_| unsafe { kernel.enq() })?;
        signal.signal().enq()?;
        wait.wait().queue(consumed.default_queue().unwrap()).enq()?;
        let expected = (0..200).fold(round, |x, _| step(x, 1));
        assert!(consumed.to_vec()?.iter().all(|&x| x == expected), "round {round}");
    }
    Ok(())
}

/// Relays through one buffer between two queues of a context.
fn relay_within(queue: &Queue, signal: &Semaphore, wait: &Semaphore) -> Result<()> {
    let produced = Buffer::builder().queue(queue.clone()).len(LEN).build()?;
    let mut consumed = produced.clone();
    consumed.set_default_queue(Queue::builder().context(&queue.context()).build()?);
    relay(signal, wait, &produced, &consumed)
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn binary_semaphores_are_listed() -> Result<()> {
    fails!(binary_semaphores_are_listed, Nvidia => "SEMAPHORE_TYPES");
    need_extensions!("cl_khr_semaphore");
    assert!(device_id().semaphore_types()?.contains(&SemaphoreType::Binary));
    Ok(())
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn a_semaphore_orders_two_queues() -> Result<()> {
    need_extensions!("cl_khr_semaphore");
    let queue = queue();
    let semaphore = Semaphore::new(&queue)?;
    relay_within(&queue, &semaphore, &semaphore)
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn an_exported_semaphore_can_be_imported() -> Result<()> {
    need_extensions!("cl_khr_external_semaphore_opaque_fd");
    let (queue, kind) = (queue(), ExternalSemaphoreType::OpaqueFd);
    need!(device_id().semaphore_export_types()?.contains(&kind), "exportable semaphores");
    let exported = Semaphore::exportable(&queue, kind)?;
    let fd = exported.export_fd(kind)?.unwrap();
    relay_within(&queue, &exported, &Semaphore::import(&queue, ExternalSemaphore::opaque_fd(fd))?)
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn vulkans_semaphore_orders_two_queues() -> Result<()> {
    need_extensions!("cl_khr_external_semaphore_opaque_fd", "cl_khr_device_uuid");
    let (vulkan, queue) = (vulkan!(), queue());
    let [signal, wait] =
        vulkan.semaphore().map(|fd| Semaphore::import(&queue, ExternalSemaphore::opaque_fd(fd)));
    let (signal, wait) = (signal?, wait?);
    relay_within(&queue, &signal, &wait)?;
    for &query in SemaphoreInfo::ALL {
        println!("{query}: {:?}", get_semaphore_info(&signal, query));
    }
    assert_eq!(signal.semaphore_type()?, SemaphoreType::Binary);
    Ok(())
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn two_contexts_share_vulkans_memory() -> Result<()> {
    need_extensions!("cl_khr_external_memory_opaque_fd", "cl_khr_device_uuid");
    let [writer, reader] = vulkan!().memory(LEN * 4).map(|fd| {
        // SAFETY: the memory has that size.
        unsafe {
            Buffer::<i32>::from_external(
                queue(),
                MemFlags::READ_WRITE,
                ExternalMemory::opaque_fd(fd),
                LEN,
            )
        }
    });
    let (writer, reader, data) = (writer?, reader?, Vec::from_iter(0..LEN as i32));
    let kernel = step_kernel(writer.default_queue().unwrap(), LEN)?;
    kernel.set_arg(0, &writer)?;
    writer.cmd().external_acquire().enq()?;
    writer.write(&data).enq()?;
    // SAFETY: each work-item touches its own element.
    unsafe { kernel.enq() }?;
    writer.cmd().external_release().enq_async()?.wait()?;
    reader.cmd().external_acquire().enq()?;
    assert!(reader.to_vec()?.into_iter().eq(data.iter().map(|&x| step(x, 1))));
    reader.cmd().external_release().enq_async()?.wait()
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn two_contexts_share_an_image_in_vulkans_memory() -> Result<()> {
    need_extensions!("cl_khr_external_memory_opaque_fd", "cl_khr_device_uuid");
    let [writer, reader] = vulkan!().memory(LEN * 4).map(|fd| {
        let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
        let shape = ImageDescriptor::new(MemObjectType::Image2d, 64, 64, 1, 0, 0, 0, None);
        let memory = ExternalMemory::opaque_fd(fd);
        // SAFETY: the memory is far larger than any layout of the image.
        unsafe { Image::<u8>::from_external(queue(), MemFlags::READ_WRITE, memory, format, shape) }
    });
    let (writer, reader) = (writer?, reader?);
    let pixels = Vec::from_iter((0..64 * 64 * 4).map(|i| (i % 251) as u8));
    writer.cmd().external_acquire().enq()?;
    writer.write(&pixels).enq()?;
    writer.cmd().external_release().enq_async()?.wait()?;
    reader.cmd().external_acquire().enq()?;
    assert!(reader.to_vec()? == pixels);
    reader.cmd().external_release().enq_async()?.wait()
}
