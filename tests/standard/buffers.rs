//! Creating buffers, and the commands on them.

use ocl::enums::CommandType;
use ocl::prm::Float16;
use ocl::{Buffer, Event, EventList, MemFlags, OclPrm, Queue, Result};

use crate::common::assert_err;
use crate::queue;

fn counting(queue: &Queue, len: i32) -> Buffer<i32> {
    Buffer::from_slice(queue, &(0..len).collect::<Vec<_>>()).unwrap()
}

#[test]
fn random_commands_agree_with_a_vec() -> Result<()> {
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(4));
    let (buffer, other) = (counting(&queue, 100), counting(&queue, 100));
    let mut model = buffer.to_vec()?;
    for step in 0..300 {
        let (offset, len, from) = (rng.usize(..110), rng.usize(..30), rng.usize(..70));
        let data: Vec<_> = (0..100).map(|i| i + step * 1000).collect();
        let (result, expected) = match rng.u8(..3) {
            0 => (
                buffer.write(&data).offset(offset).src_offset(from).len(len).enq(),
                data[from..][..len].to_vec(),
            ),
            1 => (buffer.cmd().offset(offset).fill(-step, Some(len)).enq(), vec![-step; len]),
            _ => (
                other.copy(&buffer, Some(offset), Some(len)).offset(from).enq(),
                (from as i32..).take(len).collect(),
            ),
        };
        assert_eq!(result.is_ok(), offset + len <= 100, "{len} at {offset}");
        if result.is_ok() {
            model[offset..][..len].copy_from_slice(&expected);
        }
        let mut part = [0; 12];
        buffer.read(&mut part).offset(from).dst_offset(2).enq()?;
        assert_eq!(part[2..], model[from..][..10]);
    }
    assert_eq!(buffer.to_vec()?, model);
    Ok(())
}

#[test]
fn rectangles_count_elements_in_x_and_bytes_in_pitches() -> Result<()> {
    let queue = queue();
    let grid = counting(&queue, 4 * 3 * 2);
    let mut corner = [0; 8];
    grid.read(&mut corner).rect([2, 1, 0], [0; 3], [2, 2, 2], 16, 48, 0, 0).enq()?;
    assert_eq!(corner, [6, 7, 10, 11, 18, 19, 22, 23]);

    let small = counting(&queue, 6);
    small.write(&[-1, -2, -3, -4]).rect([1, 0, 0], [1, 0, 0], [1, 2, 1], 12, 0, 8, 0).enq()?;
    assert_eq!(small.to_vec()?, [0, -2, 2, 3, -4, 5]);
    grid.copy(&small, None, None).rect([3, 1, 0], [0; 3], [1, 2, 1], 16, 0, 12, 0).enq()?;
    assert_eq!(small.to_vec()?, [7, -2, 2, 11, -4, 5]);
    Ok(())
}

#[test]
fn a_rectangle_never_overruns_a_short_slice() {
    let buffer = counting(&queue(), 64);
    let mut guarded = [-1; 64];
    let read = buffer.read(&mut guarded[..4]).rect([0; 3], [0; 3], [8, 8, 1], 0, 0, 0, 0).enq();
    assert_err(read, &["256 bytes", "16"]);
    assert_eq!(guarded, [-1; 64]);
    let write = buffer.write(&guarded[..4]).rect([0; 3], [0; 3], [8, 8, 1], 0, 0, 0, 0).enq();
    assert_err(write, &["256 bytes", "16"]);
    assert_eq!(buffer.to_vec().unwrap()[0], 0);
}

#[test]
fn fill_takes_elements_of_any_size() -> Result<()> {
    fn check<T: OclPrm>(queue: &Queue, value: T, len: usize) -> Result<()> {
        let buffer =
            Buffer::builder().queue(queue.clone()).len(len + 2).fill_val(T::default()).build()?;
        buffer.cmd().offset(1).fill(value, Some(len)).enq_async()?.wait()?;
        let expected = [&[T::default()][..], &vec![value; len], &[T::default()]].concat();
        assert!(buffer.to_vec()? == expected);
        Ok(())
    }
    let is_unordered = crate::common::has_out_of_order_queues();
    let queue = if is_unordered { Queue::builder().out_of_order().build()? } else { queue() };
    check(&queue, [1.0f32, 2.0, 3.0], 40_001)?;
    check(&queue, [7u8; 3], 1)?;
    check(&queue, [7u8; 3], 0)?;
    check(&queue, [Float16::one(); 4], 300)?;
    check(&queue, Float16::one(), 300)
}

#[test]
fn a_builder_refuses_what_makes_no_sense() {
    let queue = queue();
    let builder = || Buffer::<u64>::builder().queue(queue.clone());
    let limit = queue.device().max_mem_alloc_size_bytes().unwrap();
    assert_err(builder().len(0).build(), &["can't be 0"]);
    assert_err(builder().len(-1).build(), &["overflow"]);
    assert_err(builder().len(usize::MAX / 8 + 2).build(), &["overflow"]);
    assert_err(builder().len(limit as usize / 8 + 1).build(), &[&limit.to_string(), "limit"]);
    assert_err(builder().build(), &["`len`"]);
    assert_err(builder().len(3).copy_host_slice(&[1, 2]).build(), &["3", "2 elements"]);
    assert_err(builder().copy_host_slice(&[1]).fill_val(2).build(), &["overwrite"]);
    assert_err(
        builder().copy_host_slice(&[1]).flags(MemFlags::USE_HOST_PTR).build(),
        &["use_host_slice"],
    );
    assert_err(builder().len(1).context(&crate::queue().context()).build(), &["another context"]);
    assert_err(Buffer::<u8>::builder().len(1).build(), &["`queue`"]);
    assert_err(Buffer::<[u8; 0]>::builder().queue(queue.clone()).len(1).build(), &["no size"]);
}

#[test]
fn a_command_refuses_what_makes_no_sense() {
    let queue = queue();
    let buffer = counting(&queue, 4);
    let boxed = || buffer.cmd().rect([0; 3], [0; 3], [1; 3], 0, 0, 0, 0);
    assert_err(buffer.cmd().enq(), &["nothing to do"]);
    assert_err(buffer.cmd().fill(0, None).fill(1, None).enq(), &["several"]);
    assert_err(buffer.cmd().fill(0, None).read(&mut [0]).enq(), &["several"]);
    assert_err(boxed().fill(0, None).enq(), &["`rect`"]);
    assert_err(boxed().offset(1).read(&mut [0]).enq(), &["not both"]);
    assert_err(buffer.read(&mut [0; 5]).enq(), &["5 elements", "length of 4"]);
    assert_err(buffer.read(&mut [0; 2]).dst_offset(3).enq(), &["slice of 2"]);
    assert_err(buffer.write(&[0]).offset(usize::MAX).enq(), &["overflow"]);
    assert_eq!(buffer.to_vec().unwrap(), [0, 1, 2, 3]);

    let homeless = Buffer::builder().context(&queue.context()).len(2).fill_val(9).build().unwrap();
    assert_err(homeless.to_vec(), &["no queue"]);
    let mut data = [0; 2];
    homeless.read(&mut data).queue(&queue).enq().unwrap();
    assert_eq!(data, [9, 9]);
}

#[test]
fn events_are_replaced_collected_and_made_for_empty_work() -> Result<()> {
    let queue = queue();
    let (mut event, mut list) = (Event::empty(), EventList::new());
    let buffer =
        Buffer::builder().queue(queue).len(4).fill_val(5).fill_event(&mut event).build()?;
    event.wait_for()?;
    buffer.write(&[6]).ewait(Event::empty()).enew(&mut event).enq()?;
    assert_eq!(event.command_type()?, CommandType::WriteBuffer);
    buffer.write(&[0; 0]).ewait(&[Event::empty(), event]).enew(&mut list).enq()?;
    assert!(buffer.write(&[0; 9]).enew(&mut list).enq().is_err());
    assert_eq!(list.len(), 1);
    list.wait_for()?;
    list.clear_completed()?;
    assert!(list.is_empty());
    assert_eq!(buffer.to_vec()?, [6, 5, 5, 5]);
    Ok(())
}

#[test]
fn a_sub_buffer_is_an_aligned_view_that_keeps_its_parent() -> Result<()> {
    let queue = queue();
    let align_bytes = queue.device().mem_base_addr_align()? as usize / 8;
    let start = align_bytes / 4;
    let parent = counting(&queue, 4096);
    assert_err(parent.create_sub_buffer(None, 1, 4), &["byte 4", &format!("{align_bytes} bytes")]);
    assert_err(parent.create_sub_buffer(None, start, 4096), &["4096"]);
    let view = parent.create_sub_buffer(None, start, 2)?;
    assert_eq!((view.offset(), view.len(), parent.is_sub_buffer()), (Some(start), 2, false));
    // NVIDIA goes beyond the specification here.
    match view.create_sub_buffer(None, 0, 1) {
        Ok(nested) => assert_eq!(nested.to_vec()?, [start as i32]),
        refused => assert_err(refused, &["can't have sub-buffers"]),
    }
    view.write(&[-1]).enq()?;
    assert_eq!(parent.to_vec()?[start], -1);
    drop(parent);
    assert_eq!(view.to_vec()?, [-1, start as i32 + 1]);
    Ok(())
}

#[test]
fn a_mapping_is_a_slice_until_it_is_unmapped() -> Result<()> {
    let buffer = counting(&queue(), 6);
    // SAFETY: nothing else uses the buffer meanwhile.
    let mut mapped = unsafe { buffer.map().offset(2).len(3).enq() }?;
    assert_eq!(*mapped, [2, 3, 4]);
    mapped[0] = -2;
    mapped.unmap().enq_async()?.wait()?;
    assert!(mapped.is_unmapped() && mapped.is_empty());
    assert_err(mapped.unmap().enq(), &["already unmapped"]);
    assert_eq!(buffer.to_vec()?, [0, 1, -2, 3, 4, 5]);
    // SAFETY: as above.
    assert!(unsafe { buffer.map().offset(6).enq() }?.is_empty());
    Ok(())
}

#[test]
fn a_host_slice_can_be_the_storage() -> Result<()> {
    let storage = vec![3u32; 1024];
    // SAFETY: the slice outlives the buffer, and is not used meanwhile.
    let buffer = unsafe { Buffer::builder().queue(queue()).use_host_slice(&storage) }.build()?;
    assert!(buffer.flags()?.contains(MemFlags::USE_HOST_PTR));
    assert_eq!(buffer.to_vec()?, storage);
    Ok(())
}
