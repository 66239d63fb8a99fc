//! Devices give their limits in 64 bits, however wide the host's `usize` is.

use mock_driver::{Device, Platform, cl};
use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl::memory::{PinnedVec, Pool};
use ocl::svm::SvmVec;
use ocl::{Buffer, Image, Queue, algo};

use crate::harness::Machine;

/// A device whose sizes, cut to 32 bits, are all 0.
fn roomy() -> Machine {
    let bytes = (u64::MAX << 40).to_ne_bytes();
    let device = Device::gpu("Roomy")
        .info(cl::DEVICE_MAX_MEM_ALLOC_SIZE, bytes)
        .info(cl::DEVICE_GLOBAL_MEM_SIZE, bytes)
        .info(cl::DEVICE_LOCAL_MEM_SIZE, bytes);
    Machine::new([Platform::new("Mock", [device])])
}

#[test]
fn a_size_above_usize_max_is_an_error_before_it_reaches_the_driver() {
    roomy().run(|mock| {
        // In bytes these wrap around to 8, and the side's square to a small number too.
        let (len, side) = (usize::MAX / 8 + 2, (1usize << (usize::BITS / 2)) + 1);
        let queue = Queue::builder().build()?;
        let (small, pool) = (Buffer::from_slice(&queue, &[0u64; 4])?, Pool::new(&queue)?);
        let buffer = || Buffer::<u64>::builder().queue(queue.clone());
        let image = Image::<u32>::builder()
            .queue(queue.clone())
            .channel_order(ImageChannelOrder::Rgba)
            .channel_data_type(ImageChannelDataType::UnsignedInt8);
        let calls = mock.calls_during(|| {
            assert!(buffer().len(len).build().is_err());
            assert!(buffer().len((side, side)).build().is_err());
            assert!(image.dims((side, side)).build().is_err());
            assert!(pool.buffer::<u64>(len).is_err());
            assert!(PinnedVec::<u64>::new(&queue, len).is_err());
            assert!(SvmVec::<u64>::new(&queue, len).is_err());
            assert!(algo::uniform::<u64>(&queue, len, 0).is_err());
            assert!(small.create_sub_buffer(None, 0, len).is_err());
            assert!(small.cmd().fill(0, Some(len)).enq().is_err());
            assert!(small.cmd().offset(len).fill(0, Some(1)).enq().is_err());
        });
        let mut names = calls.iter().map(|call| call.name);
        assert_eq!(names.find(|name| !["clGet", "clRe"].iter().any(|s| name.starts_with(s))), None);
        Ok(())
    });
}

#[test]
fn a_limit_above_usize_max_is_not_cut_short() {
    roomy().run(|_| {
        let queue = Queue::builder().build()?;
        assert_eq!(queue.device().global_mem_size_bytes()?, u64::MAX << 40);
        let pool = Pool::new(&queue)?;
        for _ in 0..2 {
            let buffer = pool.buffer::<u32>(1000)?;
            buffer.write(&PinnedVec::from_slice(&queue, &[7; 1000])?).enq()?;
            assert_eq!(SvmVec::from_slice(&queue, &buffer.to_vec()?)?.to_vec()?, [7; 1000]);
            queue.finish()?;
        }
        assert_eq!(pool.stats().hits, 1);
        Ok(())
    });
}
