//! The less used options of commands and builders take effect.

use ocl::builders::{ClWaitListPtrEnum, ImageDescriptor};
use ocl::core::{self, ArgVal};
use ocl::enums::{CacheOutcome, CommandType, ImageChannelDataType, MemObjectType};
use ocl::{
    Buffer, Event, EventArray, EventList, FutureMemMap, Image, MapFlags, ProQue, Queue, Result,
    SpatialDims,
};

use crate::{pro_que, queue};

const MARK: &str = "kernel void mark(global int* b, int v) { b[get_global_id(0)] = v; }";

fn sibling(queue: &Queue) -> Result<Queue> {
    Queue::new(&queue.context(), queue.device(), None)
}

#[test]
fn lists_of_events() -> Result<()> {
    let queue = queue();
    let [a, b, c] = [(); 3].map(|()| Event::user(&queue).unwrap());
    let mut array = EventArray::new();
    for event in [&a, &b, &c, &a] {
        array.push(event.clone()).unwrap();
    }
    assert_eq!([array.remove(0), array.swap_remove(0)], [a.clone(), b.clone()]);
    assert_eq!(array.as_slice(), [a.clone(), c.clone()]);

    let mut list = EventList::with_capacity(2);
    list.push(a.clone());
    list.push(b.clone());
    list.as_mut_slice().reverse();
    assert_eq!(list.pop(), Some(a.clone()));
    assert_eq!(ClWaitListPtrEnum::from(&list).to_list().as_slice(), std::slice::from_ref(&b));

    // On queues of their own, so that only its wait list holds each one up.
    let queues = [sibling(&queue)?, sibling(&queue)?];
    let after = [
        list.enqueue_marker(&queue)?,
        ClWaitListPtrEnum::from(&a).into_marker(&queues[0])?,
        queues[1].enqueue_barrier(Some(&c))?,
    ];
    list.clear();
    assert!(list.is_empty());
    for (gate, event) in [b, a, c].iter().zip(after) {
        assert!(!event.is_complete()?);
        gate.set_complete()?;
        event.wait()?;
    }
    Ok(())
}

#[test]
fn a_kernels_defaults() -> Result<()> {
    let pq = pro_que(MARK, 6);
    let (buffer, mut builder) = (pq.create_buffer::<i32>()?, pq.kernel_builder("mark"));
    builder.arg(&buffer).arg(1).global_work_offset(4).global_work_size(1);
    // SAFETY: the buffer outlives the kernel.
    let mut kernel = unsafe { builder.disable_mem_arg_retention() }.build()?;
    let defaults = [kernel.default_global_work_offset(), kernel.default_global_work_size()];
    assert_eq!(defaults, [SpatialDims::One(4), SpatialDims::One(1)]);
    // SAFETY: both ranges are within the buffer, and the parameter is an `int`.
    unsafe {
        kernel.enq()?;
        kernel.set_default_global_work_offset(1.into()).set_default_global_work_size(2.into());
        kernel.set_default_local_work_size(2.into()).set_arg_unchecked(1, ArgVal::scalar(&2))?;
        kernel.enq()?;
    }
    assert_eq!(kernel.default_local_work_size(), SpatialDims::One(2));
    assert_eq!(buffer.to_vec()?, [0, 2, 2, 0, 1, 0]);
    Ok(())
}

#[test]
fn a_pro_que_takes_the_caches_cap() -> Result<()> {
    let cache = tempfile::tempdir()?;
    let pq = ProQue::builder().src(MARK).cache_dir(&cache).cache_max_bytes(1).build()?;
    assert_eq!(pq.program().cache_outcome(), CacheOutcome::NotStored);
    Ok(())
}

#[test]
fn transfers_that_do_not_block() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[0; 2])?, Event::user(&queue)?);
    let (written, mut read, mut done) = ([1, 2], [0; 2], Event::empty());
    // SAFETY: the arrays are left alone until the commands have ended.
    unsafe {
        buffer.write(&written[..]).ewait(&gate).block(false).enq()?;
        buffer.cmd().block(false).read(&mut read[..]).enew(&mut done).enq()?;
    }
    assert!(!done.is_complete()?);
    gate.set_complete()?;
    done.wait()?;
    assert_eq!(read, written);
    Ok(())
}

#[test]
fn maps_of_a_buffer() -> Result<()> {
    let queue = queue();
    let (buffer, other) = (Buffer::from_slice(&queue, &[1, 2])?, sibling(&queue)?);
    let (mut mapped, mut unmapped) = (Event::empty(), Event::empty());
    // SAFETY: there is one map at a time, and nothing else uses the buffer meanwhile.
    unsafe {
        let mut map = buffer.map().queue(&other).write_invalidate().enew(&mut mapped).enq()?;
        assert_eq!(mapped.command_type()?, CommandType::MapBuffer);
        assert_eq!(map.queue().as_core(), other.as_core());
        assert_eq!(map.as_ptr(), map[..].as_ptr());
        map.as_mut_ptr().copy_from([3, 4].as_ptr(), 2);
        map.unmap().queue(&queue).enew(&mut unmapped).enq()?;
        assert_eq!(&unmapped.queue_core()?, queue.as_core());
        buffer.map().write().enq()?[0] += 10;
        buffer.map().flags(MapFlags::READ | MapFlags::WRITE).enq()?[1] += 20;
    }
    assert_eq!(buffer.to_vec()?, [13, 24]);
    Ok(())
}

#[test]
fn a_future_of_a_map_that_the_core_made() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[1, 2])?, Event::user(&queue)?);
    let (mut mapped, flags, none) = (Event::empty(), MapFlags::WRITE, None::<()>);
    // SAFETY: nothing else uses the buffer while it is mapped, and the future gets the only map.
    let mut future = unsafe {
        let event = Some(&mut mapped);
        let mut map = core::enqueue_map_buffer::<i32, _, _, _>(
            &queue, &buffer, false, flags, 0, 2, none, event,
        )?;
        assert_eq!(map.as_ptr(), core::MemMap::from_raw(map.as_mut_ptr()).as_ptr());
        FutureMemMap::new(map, 2, mapped.clone(), buffer.as_core().clone(), queue.clone())
    }
    .ewait_unmap(gate.clone());
    assert_eq!((future.event(), future.unmap_event()), (&mapped, None));
    let unmapped = future.create_unmap_event()?.clone();
    let mut map = future.wait()?;
    assert_eq!(map.unmap_event(), Some(&unmapped));
    assert_eq!(map.unmap_wait_events().unwrap().as_slice(), std::slice::from_ref(&gate));
    map[1] = 5;
    drop(map);
    assert!(!unmapped.is_complete()?);
    gate.set_complete()?;
    unmapped.wait()?;
    assert_eq!(buffer.to_vec()?, [1, 5]);
    Ok(())
}

#[test]
fn an_image_on_host_memory() -> Result<()> {
    let (queue, host) = (queue(), [0_u32, 1, 2, 3, 4, 5]);
    let (context, other) = (queue.context(), sibling(&queue)?);
    let shape = ImageDescriptor::new(MemObjectType::Image2d, 3, 2, 1, 0, 0, 0, None);
    let builder = Image::builder().context(&context);
    let builder = builder.channel_data_type(ImageChannelDataType::UnsignedInt8);
    // SAFETY: the array is left alone until the image has gone, and nothing writes to the image.
    let mut image = unsafe { builder.image_desc(shape).use_host_slice(&host).build() }?;
    image.set_default_queue(queue.clone());

    let (gate, mut read, mut done) = (Event::user(&queue)?, [0; 6], Event::empty());
    // SAFETY: the array is left alone until the command has ended.
    unsafe { image.read(&mut read).ewait(&gate).enew(&mut done).block(false).enq() }?;
    assert!(!done.is_complete()?);
    gate.set_complete()?;
    done.wait()?;
    assert_eq!(read, host);

    // SAFETY: nothing else uses the image meanwhile.
    let cmd = unsafe { image.map() }.read().origin([1, 1]).region([2, 1]);
    let map = cmd.queue(&other).ewait(&gate).enew(&mut done).enq()?;
    assert_eq!((&map[..2], done.command_type()?), (&[4, 5][..], CommandType::MapImage));
    assert_eq!(&done.queue_core()?, other.as_core());
    drop(map);
    other.finish()?;
    Ok(())
}

#[test]
fn maps_that_write_to_an_image() -> Result<()> {
    let builder = Image::<u32>::builder().queue(queue()).dims([2, 1]);
    let image = builder.channel_data_type(ImageChannelDataType::UnsignedInt8).build()?;
    // SAFETY: there is one map at a time, and nothing else uses the image meanwhile.
    let cmd = || unsafe { image.map() };
    cmd().write_invalidate().enq()?[..2].copy_from_slice(&[1, 2]);
    cmd().write().enq()?[0] += 10;
    cmd().flags(MapFlags::READ | MapFlags::WRITE).enq()?[1] += 20;
    assert_eq!(image.to_vec()?, [11, 22]);
    Ok(())
}
