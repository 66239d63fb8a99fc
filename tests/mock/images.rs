//! Images on drivers that lack something, or that refuse more than the real ones at hand.

use mock_driver::{Device, Platform};
use ocl::{Buffer, MemFlags, Queue};

use crate::common::assert_err;
use crate::harness::{Machine, run};
use crate::profiles::rgba;

#[test]
fn a_2_d_view_of_a_buffer_needs_opencl_2_or_the_extension() {
    const EXTENSION: &str = "cl_khr_image2d_from_buffer";
    for (version, extensions) in
        [((1, 2), ""), ((1, 2), EXTENSION), ((2, 2), ""), ((3, 0), ""), ((3, 0), EXTENSION)]
    {
        Machine::new([Platform::default().version(version).extensions(extensions)]).run(|mock| {
            let queue = Queue::builder().build()?;
            let buffer = Buffer::from_slice(&queue, &[1u32, 2, 3, 4])?;
            let view = rgba(&queue).dims((2, 2)).buffer_sync(buffer.as_core().clone()).build();
            if version.0 == 2 || extensions == EXTENSION {
                assert_eq!(view?.to_vec()?, [1, 2, 3, 4]);
            } else {
                assert_err(view, &[EXTENSION]);
                assert_eq!(mock.count("clCreateImage"), 0);
            }
            Ok(())
        });
    }
}

#[test]
fn flags_may_narrow_the_access_of_a_view_but_not_widen_it() {
    run(|_| {
        let queue = Queue::builder().build()?;
        let view = |of| {
            let buffer = Buffer::<u32>::builder().queue(queue.clone()).flags(of).len(2).build();
            rgba(&queue).dims(2).buffer_sync(buffer.unwrap().as_core().clone())
        };
        let (read, both) = (MemFlags::READ_ONLY, MemFlags::READ_WRITE);
        assert_eq!(view(read).build()?.flags()?, read);
        assert_eq!(view(both).flags(read).build()?.flags()?, read);
        assert_err(view(read).flags(both).build(), &["CL_INVALID_VALUE"]);
        Ok(())
    });
}

#[test]
fn on_nvidia_no_buffer_is_copied_to_a_1_d_array() {
    Machine::new([Platform::new("NVIDIA CUDA", [Device::gpu("GPU")])]).run(|mock| {
        let queue = Queue::builder().build()?;
        for flags in [MemFlags::READ_WRITE, MemFlags::HOST_READ_ONLY] {
            let layers = rgba(&queue).dims(2).array_size(2).flags(flags);
            let image = layers.copy_host_slice(&[1, 2, 3, 4]).build()?;
            image.cmd().fill(9).origin((1, 1)).enq_async()?.wait()?;
            assert_eq!(image.to_vec()?, [1, 2, 3, 9]);
        }
        assert_eq!(mock.count("clEnqueueCopyBufferToImage"), 0);
        Ok(())
    });
}
