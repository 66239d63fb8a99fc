//! Setting an argument or enqueuing is one driver call, with no allocation and no event.

use mock_driver::{Mock, Reply, Value, cl};
use ocl::core::{self, ArgVal};

use crate::allocator::allocations_during;
use crate::harness::run;
use crate::rig::{NONE, Rig, names};

/// Checks the second run of `step`, since the first may fill a cache.
#[track_caller]
pub fn assert_hot<T, E: std::fmt::Debug>(
    mock: Mock,
    call: &str,
    mut step: impl FnMut() -> Result<T, E>,
) {
    step().unwrap();
    let mut allocations = 0;
    let calls = mock.calls_during(|| allocations = allocations_during(|| drop(step().unwrap())));
    assert_eq!((names(&calls), allocations), (vec![call], 0), "calls and allocations");
    if call.starts_with("clEnqueue") {
        assert_eq!(calls[0]["event"], Value::Number(0));
    }
}

#[test]
fn the_allocator_counts() {
    assert_eq!(allocations_during(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

#[test]
fn core_calls() {
    run(|mock| {
        let rig = Rig::new()?;
        let (kernel, a, b) = (rig.kernel()?, rig.buffer(&[0; 4])?, rig.buffer(&[0; 4])?);
        let mut buffers = [&a, &b].into_iter().cycle();
        let set = |index, value| core::set_kernel_arg(&kernel, index, value);
        assert_hot(mock, "clSetKernelArg", || set(0, ArgVal::mem(buffers.next().unwrap())));
        assert_hot(mock, "clSetKernelArg", || set(1, ArgVal::scalar(&1)));
        assert_hot(mock, "clEnqueueNDRangeKernel", || rig.launch(&kernel));
        assert_hot(mock, "clEnqueueReadBuffer", || rig.read::<4>(&a));
        assert_hot(mock, "clEnqueueWriteBuffer", || rig.write(&a, &[1; 4]));
        assert_hot(mock, "clEnqueueFillBuffer", || {
            core::enqueue_fill_buffer(&rig.queue, &a, 1, 0, 4, NONE, NONE, None)
        });
        assert_hot(mock, "clEnqueueCopyBuffer", || {
            core::enqueue_copy_buffer::<i32, _, _, _>(&rig.queue, &a, &b, 0, 0, 4, NONE, NONE)
        });
        Ok(())
    });
}

/// The driver would follow such a value as a handle, if the parameter were a pointer.
#[test]
fn without_argument_info_a_word_waits_for_the_launch() {
    run(|mock| {
        mock.hide_arg_info();
        let rig = Rig::new()?;
        let program = rig.program("kernel void seek(global int* data, ulong offset) {}")?;
        let (kernel, buffer) = (core::create_kernel(&program, "seek")?, rig.buffer(&[0])?);
        let set = |index, value| core::set_kernel_arg(&kernel, index, value).unwrap();

        let calls = mock.calls_during(|| {
            let allocations = allocations_during(|| {
                set(0, ArgVal::scalar(&0xbad_u64));
                set(1, ArgVal::scalar(&1u64));
                set(1, ArgVal::scalar(&2u64));
            });
            assert_eq!(allocations, 0);
        });
        assert_eq!(names(&calls), [""; 0]);

        set(0, ArgVal::mem(&buffer));
        assert_eq!(mock.count("clSetKernelArg"), 0);
        let calls = mock.calls_during(|| rig.launch(&kernel).unwrap());
        assert_eq!(names(&calls), ["clSetKernelArg", "clSetKernelArg", "clEnqueueNDRangeKernel"]);
        assert_eq!(calls[1]["index"], Value::Number(1));
        assert_eq!(calls[1]["value"], Value::Bytes(2u64.to_ne_bytes().into()));
        assert_hot(mock, "clEnqueueNDRangeKernel", || rig.launch(&kernel));
        Ok(())
    });
}

#[test]
fn a_kernel_keeps_its_argument_until_it_gets_another() {
    run(|mock| {
        let rig = Rig::new()?;
        let (kernel, buffer) = (rig.kernel()?, rig.buffer(&[0])?);
        let handle = buffer.as_ptr();
        core::set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
        core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
        drop(buffer);
        let copy = kernel.try_clone()?;
        drop(kernel);
        rig.launch(&copy)?;
        assert_eq!(mock.references(handle), 1);
        core::set_kernel_arg(&copy, 0, ArgVal::mem_null())?;
        assert_eq!(mock.references(handle), 0);
        Ok(())
    });
}

/// That driver aborts if one kernel runs on two queues with grids of different widths.
#[test]
fn on_old_pocl_only_a_change_of_queue_and_size_costs_more() {
    run(|mock| {
        for (query, text) in [
            (cl::PLATFORM_NAME, "Portable Computing Language\0"),
            (cl::PLATFORM_VERSION, "OpenCL 3.0 PoCL 3.1\0"),
        ] {
            mock.reply("clGetPlatformInfo", query, Reply::Bytes(text.into()));
        }
        let rig = Rig::new()?;
        let (kernel, other) = (rig.kernel()?, rig.another_queue()?);
        core::set_kernel_arg(&kernel, 0, ArgVal::mem_null())?;
        core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
        // SAFETY: the mock runs no kernel code.
        let launch = |queue, size| unsafe {
            core::enqueue_kernel(queue, &kernel, 1, None, &[size, 1, 1], None, NONE, NONE)
        };
        let waits = |queue, size| {
            let calls = mock.calls_during(|| launch(queue, size).unwrap());
            names(&calls).contains(&"clEnqueueBarrierWithWaitList")
        };
        mock.hold();
        launch(&rig.queue, 4)?;
        assert!(!waits(&other, 4));
        assert!(waits(&other, 8));
        let mut sizes = 9..;
        assert_hot(mock, "clEnqueueNDRangeKernel", || launch(&other, sizes.next().unwrap()));
        assert!(waits(&rig.queue, 4));
        mock.resume();
        core::finish(&rig.queue).and(core::finish(&other))?;
        Ok(())
    });
}
