//! New memory reads as zeros.

use std::cell::RefCell;

use ocl::core::{self, ImageDescriptor, MemObjectType};
use ocl::memory::Pool;
use ocl::{Buffer, MemFlags, ProQue, Queue, Result};

use crate::{queue, queue_in};

const LEN: usize = 4099;
const SOURCE: &str = "kernel void bump(global uchar* x) { x[get_global_id(0)]++; }";

/// Leaves other contents in the memory that a driver on a CPU will use next.
fn soil(queue: &Queue) -> Result<()> {
    drop(Buffer::from_slice(queue, &[0xa5u8; LEN])?.to_vec());
    drop(std::hint::black_box(vec![0xa5u8; 2 * LEN]));
    Ok(())
}

#[test]
fn whatever_the_first_command() -> Result<()> {
    let pq = ProQue::builder().src(SOURCE).dims(2).build()?;
    let (pool, other) = (Pool::new(pq.queue())?, queue_in(pq.context()));
    // PoCL 7 can abort if a sub-buffer goes just as its parent gets a command.
    let parts = RefCell::new(Vec::new());
    let fill_part = |x: &Buffer<u8>| {
        let part = x.create_sub_buffer(None, 0, 2)?;
        part.cmd().fill(1, None).enq().map(|()| parts.borrow_mut().push(part))
    };
    type First<'a> = &'a dyn Fn(&Buffer<u8>) -> Result<()>;
    let firsts: [(First<'_>, [u8; 3]); 8] = [
        (&|_| Ok(()), [0; 3]),
        (&|x| x.write(&[1]).offset(1).enq(), [0, 1, 0]),
        (&|x| x.cmd().fill(1, Some(1)).queue(&other).enq(), [1, 0, 0]),
        (&fill_part, [1, 1, 0]),
        (&|x| x.write(&[1, 1]).rect([0; 3], [0; 3], [1, 2, 1], 2, 0, 0, 0).enq(), [1, 0, 1]),
        // SAFETY: the buffer has an element for each work-item.
        (&|x| unsafe { pq.kernel_builder("bump").arg(x).build()?.enq() }, [1, 1, 0]),
        // SAFETY: nothing else uses the buffer.
        (&|x| unsafe { x.map().enq() }.map(|mut map| map[2] += 1), [0, 0, 1]),
        (
            // No later fill may undo what other code does with the C handle.
            &|x| {
                let (queue, one, none) = (other.as_ptr(), &1u8 as *const u8, std::ptr::null());
                // SAFETY: the write blocks, and has its byte.
                let status = unsafe {
                    let event = std::ptr::null_mut();
                    core::ffi::clEnqueueWriteBuffer(
                        queue,
                        x.as_ptr(),
                        1,
                        0,
                        1,
                        one.cast(),
                        0,
                        none,
                        event,
                    )
                };
                assert_eq!(status, 0);
                other.finish()
            },
            [1, 0, 0],
        ),
    ];
    for (index, (first, start)) in firsts.into_iter().enumerate() {
        soil(pq.queue())?;
        let plain = Buffer::builder().queue(pq.queue().clone()).len(LEN).build()?;
        pool.buffer::<u8>(LEN)?.cmd().fill(0xa5, None).enq()?;
        pq.finish()?;
        for x in [plain, pool.buffer::<u8>(LEN)?] {
            first(&x)?;
            let data = x.to_vec()?;
            assert_eq!(data[..3], start, "case {index}");
            assert!(data[3..] == [0; LEN - 3], "case {index}");
        }
    }
    assert!(pool.stats().hits > 0);
    Ok(())
}

/// The two queues need no order by OpenCL's rules, so the fill must not come between their commands.
#[test]
fn unordered_commands_follow_the_zeros() -> Result<()> {
    let first = queue();
    let (second, half) = (queue_in(&first.context()), 1 << 20);
    for _ in 0..10 {
        let x = Buffer::<u32>::builder().queue(first.clone()).len(2 * half).build()?;
        x.cmd().fill(1, Some(1)).unordered().enq()?;
        x.cmd().offset(2 * half - 1).fill(2, None).queue(&second).unordered().enq()?;
        second.finish().and(first.finish())?;
        let data = x.to_vec()?;
        assert_eq!([data[0], data[half], data[2 * half - 1]], [1, 0, 2]);
    }
    Ok(())
}

#[test]
fn skipping_them_keeps_a_pools_old_contents() -> Result<()> {
    let queue = queue();
    let pool = Pool::new(&queue)?;
    pool.buffer::<u8>(256)?.cmd().fill(9, None).enq()?;
    queue.finish()?;
    let again = pool.buffer::<u8>(256)?;
    again.skip_zeros();
    assert_eq!(again.to_vec()?, [9; 256]);
    Ok(())
}

#[test]
fn images_of_every_type_and_format() -> Result<()> {
    use MemObjectType::*;
    let queue = queue();
    need!(queue.device().image_support()?, "images");
    let (context, flags, none) = (queue.context(), MemFlags::READ_WRITE, None::<()>);
    for kind in [Image1d, Image1dArray, Image2d, Image2dArray, Image3d] {
        for format in
            core::get_supported_image_formats(&context, flags, kind)?.into_iter().flatten()
        {
            soil(&queue)?;
            let shape = ImageDescriptor::new(kind, 16, 4, 4, 4, 0, 0, None);
            // SAFETY: there is no host data.
            let image = unsafe {
                core::create_image::<_, u8>(&context, flags, &format, &shape, None, None)
            }?;
            let all = shape.extent();
            let mut bytes =
                vec![1u8; all.iter().product::<usize>() * image.image_element_size_bytes()?];
            // SAFETY: it blocks.
            unsafe {
                core::enqueue_read_image(
                    &queue, &image, true, [0; 3], all, 0, 0, &mut bytes, none, none,
                )
            }?;
            assert!(bytes.iter().all(|&byte| byte == 0), "{kind:?} of {format}");
        }
    }
    Ok(())
}
