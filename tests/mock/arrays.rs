//! What arrays ask of the driver: programs, memory, and what happens when it runs out.

use mock_driver::Mock;
use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE;
use ocl::{Buffer, Queue, Result, algo};

use crate::algo_scratch::live_buffers;
use crate::common::assert_err;
use crate::harness::run;

/// An array, in a context whose pool holds a dropped result of another size.
fn stocked(mock: Mock) -> Result<Array<f32>> {
    let x = Array::from_slice(&Queue::builder().build()?, &[0.0; 1000], [1000])?;
    drop(Array::<f32>::zeros(x.queue(), [5000])?);
    x.queue().finish()?;
    assert_eq!(live_buffers(mock), 2);
    Ok(x)
}

#[test]
fn new_sizes_strides_and_scalars_build_nothing() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let work = |n: usize| -> Result<_> {
            let x = Array::<f32>::zeros(&queue, [n, n + 9])?.slice_axis(1, n..)?;
            (&x * n as f32 - x.sum_axis(0)?).to_array()?.t().matmul(&x)?.argmin_axis(1)
        };
        work(20)?;
        let built = mock.count("clBuildProgram");
        work(37)?;
        assert_eq!(mock.count("clBuildProgram"), built);
        Ok(())
    });
}

#[test]
fn results_are_recycled_until_the_scratch_is_released() {
    run(|mock| {
        let x = stocked(mock)?;
        let created = mock.count("clCreateBuffer");
        mock.hold();
        (0..10).try_for_each(|_| (&x + 1.0).to_array().map(drop))?;
        assert_eq!(mock.count("clCreateBuffer"), created + 1, "even while the queue is busy");
        let other = Queue::new(&x.queue().context(), x.queue().device(), None)?;
        drop(Array::<f32>::zeros(&other, [1000])?);
        assert_eq!(mock.count("clCreateBuffer"), created + 2, "but not for another queue");
        mock.resume();
        algo::release_scratch(&other.context());
        assert_eq!(live_buffers(mock), 1);
        Ok(())
    });
}

#[test]
fn spare_memory_makes_way_for_any_buffer_or_command() {
    run(|mock| {
        let x = stocked(mock)?;
        mock.fail_once("clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE);
        let plain = Buffer::from_slice(x.queue(), &[1u8])?;
        assert_eq!(live_buffers(mock), 2, "`x` and the new one");

        drop(x.to_array()?);
        mock.fail_once("clEnqueueWriteBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE);
        plain.write(&[2][..]).enq()?;
        assert_eq!((plain.to_vec()?, live_buffers(mock)), (vec![2], 2));
        Ok(())
    });
}

#[test]
fn a_lack_of_memory_at_any_stage_empties_the_pool_and_says_so() {
    for stage in ["clCreateBuffer", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"] {
        run(|mock| {
            let x = stocked(mock)?;
            mock.fail(stage, CL_MEM_OBJECT_ALLOCATION_FAILURE);
            let error = (&x + 1.0).to_array().and_then(|y| y.to_vec()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::OutOfMemory);
            assert_err(Err::<(), _>(error), &["out of memory", stage]);
            mock.behave();
            x.queue().finish()?;
            // A result that was alive at the failure has gone back since.
            assert!(live_buffers(mock) <= 2);
            let created = mock.count("clCreateBuffer");
            drop(Array::<f32>::zeros(x.queue(), [5000])?);
            assert_eq!(mock.count("clCreateBuffer"), created + 1);
            Ok(())
        });
    }
}

#[test]
fn a_result_never_gets_memory_that_a_kernel_uses_as_scratch() {
    run(|mock| {
        let x = Buffer::from_slice(&Queue::builder().build()?, &[0u32; 1000])?;
        mock.hold();
        algo::sort(&x)?;
        let created = mock.count("clCreateBuffer");
        drop((&x + 1).eval()?);
        assert_eq!(mock.count("clCreateBuffer"), created + 1);
        mock.resume();
        Ok(())
    });
}
