//! When the algorithms reuse their scratch memory, how much they keep, and what that costs.

use mock_driver::{Device, Mock, Platform};
use ocl::ffi::{CL_DEVICE_GLOBAL_MEM_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES};
use ocl::{Buffer, Queue, Result, algo};

use crate::harness::{Machine, run};
use crate::rig::names;

fn keys(queue: &Queue, len: usize) -> Result<Buffer<u8>> {
    Buffer::builder().queue(queue.clone()).len(len).build()
}

/// How many blocks a sort allocates. It needs two: for the keys, and for their digits' counts.
fn allocations(mock: Mock, keys: &Buffer<u8>) -> usize {
    let calls = mock.calls_during(|| algo::sort(keys).unwrap());
    calls.iter().filter(|call| call.name == "clCreateBuffer").count()
}

pub fn live_buffers(mock: Mock) -> usize {
    mock.unreleased().get("memory object").copied().unwrap_or(0)
}

#[test]
fn the_same_queue_reuses_it_at_once_and_another_only_once_it_is_idle() {
    run(|mock| {
        let first = Queue::builder().build()?;
        let another = || keys(&Queue::new(&first.context(), first.device(), None)?, 9000);
        let (a, shorter, b, c) = (keys(&first, 9000)?, keys(&first, 5000)?, another()?, another()?);
        mock.hold();
        assert_eq!(
            [&a, &a, &shorter, &b, &b, &a].map(|x| allocations(mock, x)),
            [2, 0, 0, 2, 0, 0]
        );
        mock.resume();
        assert_eq!(allocations(mock, &c), 0);
        Ok(())
    });
}

#[test]
fn it_costs_no_driver_call() {
    run(|mock| {
        let x = keys(&Queue::builder().build()?, 9000)?;
        let other_calls = |work: &dyn Fn()| {
            work();
            let mut calls = names(&mock.calls_during(work));
            let asks = |name: &str| name.starts_with("clGet") && name != "clGetEventInfo";
            calls.retain(|name| !name.contains("Kernel") && !asks(name));
            calls
        };
        let sort = other_calls(&|| algo::sort(&x).unwrap());
        assert_eq!(sort, ["clEnqueueCopyBuffer"]);
        assert_eq!(other_calls(&|| _ = algo::sum(&x).unwrap()), ["clEnqueueReadBuffer"]);
        Ok(())
    });
}

#[test]
fn growing_inputs_replace_it_and_release_scratch_frees_it() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        for n in 5..15 {
            algo::sort(&keys(&queue, n * 1000)?)?;
        }
        queue.finish()?;
        assert_eq!(live_buffers(mock), 2);
        algo::release_scratch(&queue.context());
        assert_eq!(live_buffers(mock), 0);
        Ok(())
    });
}

#[test]
fn at_most_a_quarter_of_the_memory_is_kept() {
    let device = Device::gpu("gpu").info(CL_DEVICE_GLOBAL_MEM_SIZE, (64u64 << 10).to_ne_bytes());
    Machine::new([Platform::new("mock", [device])]).run(|mock| {
        let queue = Queue::builder().build()?;
        let (small, large) = (keys(&queue, 9000)?, keys(&queue, 17_000)?);
        assert_eq!([&small, &small].map(|x| allocations(mock, x)), [2, 0]);
        algo::sort(&large)?;
        assert!(allocations(mock, &large) > 0);
        Ok(())
    });
}

#[test]
fn a_lack_of_memory_frees_it_and_a_failed_call_keeps_none() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let (small, large) = (keys(&queue, 9000)?, keys(&queue, 10_000)?);
        algo::sort(&small)?;
        mock.fail_once("clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE);
        // One that fails, and then both blocks anew.
        assert_eq!(allocations(mock, &large), 3);

        mock.fail_once("clEnqueueCopyBuffer", CL_OUT_OF_RESOURCES);
        assert!(algo::sort(&large).is_err());
        queue.finish()?;
        assert_eq!(live_buffers(mock), 2, "the two inputs");
        Ok(())
    });
}
