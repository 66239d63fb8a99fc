//! The pool under faults, and what it costs.

use mock_driver::{Device, Platform};
use ocl::ffi::{CL_INVALID_VALUE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES};
use ocl::memory::Pool;
use ocl::{ProQue, Queue};

use crate::common::assert_err;
use crate::harness::{Machine, run};
use crate::hot_path::assert_hot;
use crate::rig::{SOURCE, names};

/// On a discrete device, allocating would wait for a write that the mock holds back.
fn on_a_cpu(version: mock_driver::Version) -> Machine {
    Machine::new([Platform::new("mock", [Device::cpu("cpu")]).version(version)])
}

/// Some drivers refuse at creation, others at first use.
#[test]
fn out_of_memory_frees_the_pool_and_tries_again() {
    run(|mock| {
        let pool = Pool::new(&Queue::builder().build()?)?;
        for call in ["clCreateBuffer", "clEnqueueWriteBuffer", "clFinish"] {
            let spare = pool.buffer::<u8>(1000)?.as_ptr();
            assert_eq!(mock.references(spare), 1);
            mock.fail_once(call, CL_INVALID_VALUE);
            assert_err(pool.buffer::<u8>(5000), &[call]);
            assert_eq!(pool.stats().held_bytes, 1024);

            mock.fail_once(call, CL_MEM_OBJECT_ALLOCATION_FAILURE);
            let buffer = pool.buffer::<u8>(5000)?;
            assert_eq!(
                (buffer.len(), pool.stats().held_bytes, mock.references(spare)),
                (5000, 0, 0)
            );

            mock.fail(call, CL_OUT_OF_RESOURCES);
            assert_err(pool.buffer::<u8>(5000), &[call, "(-5)"]);
            mock.behave();
            drop(buffer);
            pool.trim(0);
        }
        assert_eq!(pool.stats().lent_bytes, 0);
        Ok(())
    });
}

#[test]
fn memory_whose_commands_cannot_be_followed_goes_back_to_the_driver() {
    on_a_cpu((3, 0)).run(|mock| {
        let pool = Pool::new(&Queue::builder().build()?)?;
        let (first, second) = (pool.buffer::<u8>(256)?, pool.buffer::<u8>(256)?);
        let handles = [second.as_ptr(), first.as_ptr()];
        mock.hold();
        first.copy(&second, None, None).enq()?;
        drop((second, first));
        mock.fail_once("clEnqueueMarkerWithWaitList", CL_OUT_OF_RESOURCES);
        let _third = pool.buffer::<u8>(256)?;
        assert_eq!(handles.map(|handle| mock.references(handle)), [0, 1]);

        let _fourth = pool.buffer::<u8>(256)?;
        mock.fail_commands(CL_OUT_OF_RESOURCES);
        mock.resume();
        let _fifth = pool.buffer::<u8>(256)?;
        assert_eq!((mock.references(handles[1]), pool.stats().hits), (0, 0));
        Ok(())
    });
}

#[test]
fn a_finish_that_fails_proves_nothing() {
    on_a_cpu((3, 0)).run(|mock| {
        let queue = Queue::builder().build()?;
        let pool = Pool::new(&queue)?;
        let buffer = pool.buffer::<u8>(256)?;
        mock.hold();
        buffer.cmd().fill(1, None).enq()?;
        mock.fail_once("clFinish", CL_OUT_OF_RESOURCES);
        assert!(queue.finish().is_err());
        drop(buffer);
        pool.buffer::<u8>(256)?;
        assert_eq!(pool.stats().hits, 0);
        mock.resume();
        Ok(())
    });
}

#[test]
fn commands_on_a_pooled_buffer_stay_one_call() {
    run(|mock| {
        let pq = ProQue::builder().src(SOURCE).dims(4).build()?;
        let pool = Pool::new(pq.queue())?;
        let buffer = pool.buffer::<i32>(4)?;
        let kernel = pq.kernel_builder("add").arg(&buffer).arg(1).build()?;
        // SAFETY: the mock runs no kernel code.
        assert_hot(mock, "clEnqueueNDRangeKernel", || unsafe { kernel.enq() });
        assert_hot(mock, "clEnqueueWriteBuffer", || buffer.write(&[1; 4]).enq());
        assert_hot(mock, "clEnqueueReadBuffer", || buffer.read(&mut [0; 4]).enq());

        pq.finish()?;
        drop(kernel);
        let calls = mock.calls_during(|| {
            drop(buffer);
            drop(pool.buffer::<i32>(4).unwrap());
        });
        assert_eq!(
            names(&calls),
            ["clReleaseMemObject", "clRetainMemObject", "clReleaseMemObject"]
        );
        Ok(())
    });
}

#[test]
fn it_works_on_opencl_1_0() {
    on_a_cpu((1, 0)).run(|mock| {
        let pool = Pool::new(&Queue::builder().build()?)?;
        let (a, b) = (pool.buffer::<u8>(4)?, pool.buffer::<u8>(4)?);
        a.skip_zeros();
        mock.hold();
        a.copy(&b, None, None).enq()?;
        drop((a, b));
        let _new = pool.buffer::<u8>(4)?;
        mock.resume();
        let _recycled = pool.buffer::<u8>(4)?;
        assert_eq!((pool.stats().misses, pool.stats().hits), (3, 1));
        Ok(())
    });
}

#[test]
fn a_pooled_buffer_that_replaces_an_ordinary_argument_is_followed_to_its_queue() {
    run(|mock| {
        let pq = ProQue::builder().src(SOURCE).dims(4).build()?;
        let pool = Pool::new(&Queue::new(pq.context(), pq.device(), None)?)?;
        let (plain, pooled) = (pq.create_buffer::<i32>()?, pool.buffer::<i32>(4)?);
        let kernel = pq.kernel_builder("add").arg(&plain).arg(1).build()?;
        kernel.set_arg(0, &plain)?;
        kernel.set_arg(0, &pooled)?;
        mock.hold();
        // SAFETY: the mock runs no kernel code.
        unsafe { kernel.enq()? };
        drop(pooled);
        assert_eq!(pool.stats().lent_bytes, 256, "the kernel keeps it");
        kernel.set_arg(0, &plain)?;
        assert_eq!((pool.stats().lent_bytes, mock.pending()), (0, 2), "the zeros and the launch");
        mock.resume();
        Ok(())
    });
}
