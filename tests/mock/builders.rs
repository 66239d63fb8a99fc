//! The standard layer: its defaults, its hot path, old platforms, and a fault in each call.

use futures::StreamExt;
use futures::executor::block_on;
use mock_driver::{Mock, cl};
use ocl::svm::SvmVec;
use ocl::{Buffer, Context, Device, DeviceType, Event, EventList, Platform, ProQue, Queue, Result};

use crate::awaiting::{Task, WAYS_TO_FAIL};
use crate::common::assert_err;
use crate::discovery::workstation;
use crate::faults::{always_excused, excused_on_1_0, fail_each_call};
use crate::harness::{Machine, run};
use crate::hot_path::assert_hot;
use crate::rig::SOURCE;
use crate::transfers::image;
use crate::versions::VERSIONS;

fn pro_que() -> Result<ProQue> {
    ProQue::builder().src(SOURCE).dims(4).build()
}

#[test]
fn without_opencl_lists_are_empty_and_builders_say_why() {
    let wrong_path = Machine::version((3, 0)).env("LIBOPENCL_SO", "/absent/libOpenCL.so");
    for (machine, cause) in [(wrong_path, "LIBOPENCL_SO"), (Machine::new([]), "no platform")] {
        machine.run(|_| {
            assert_eq!(Platform::list(), []);
            assert_err(Platform::first(), &[cause]);
            assert_err(Context::builder().build(), &[cause]);
            assert_err(Queue::builder().build(), &[cause]);
            assert_err(pro_que(), &[cause]);
            Ok(())
        });
    }
}

#[test]
fn builders_take_the_best_device_and_lists_keep_their_order() {
    for (setting, name) in [("", "Arc A770"), ("simul", "Simulator")] {
        workstation().env("OCL_DEVICE", setting).run(|_| {
            let best = Device::best()?;
            assert_eq!(best.name()?, name);
            assert_eq!(Platform::default(), best.platform()?);
            assert_eq!(pro_que()?.queue().device(), best);
            assert_eq!(Queue::builder().build()?.device(), best);
            let context = Context::builder().build()?;
            assert_eq!(Queue::builder().context(&context).build()?.device(), best);
            assert_eq!(Platform::first()?.name()?, "Empty");
            assert_eq!(Device::first(Platform::list()[3])?.name()?, "Iris Xe");
            Ok(())
        });
    }
}

#[test]
fn a_platform_or_a_type_narrows_the_choice_to_its_best() {
    workstation().run(|_| {
        let name = |builder: &mut ocl::builders::ProQueBuilder| {
            builder.src(SOURCE).build()?.queue().device().name()
        };
        assert_eq!(name(ProQue::builder().platform(Platform::list()[3]))?, "Arc A770");
        assert_eq!(name(ProQue::builder().device(DeviceType::GPU))?, "Arc A770");
        assert_eq!(name(ProQue::builder().device(DeviceType::CPU))?, "Ryzen");
        assert_err(name(ProQue::builder().platform(Platform::list()[0])), &["Empty"]);
        Ok(())
    });
}

#[test]
fn objects_never_reach_the_driver_of_another_platform() {
    workstation().run(|mock| {
        let (here, there) =
            (pro_que()?, ProQue::builder().device(DeviceType::CPU).src(SOURCE).build()?);
        let (ours, theirs) = (here.create_buffer()?, Buffer::from_slice(there.queue(), &[0; 4])?);
        let kernel = here.kernel_builder("add").arg(&ours).arg(1).build()?;
        let event = there.queue().enqueue_marker(None::<()>)?;
        let calls = mock.calls_during(|| {
            assert_err(kernel.set_arg(0, &theirs), &["platform"]);
            assert_err(ours.copy(&theirs, None, None).enq(), &["platform"]);
            assert_err(ours.write(&[1]).queue(there.queue()).enq(), &["platform"]);
            assert_err(ours.write(&[1]).ewait(&event).enq(), &["platform"]);
            // SAFETY: the mock runs no kernel code.
            assert_err(unsafe { kernel.cmd().queue(there.queue()).enq() }, &["platform"]);
        });
        assert!(!calls.iter().any(|call| call.name.starts_with("clEnqueue")), "{calls:?}");
        Ok(())
    });
}

#[test]
fn hot_path() {
    run(|mock| {
        let pq = pro_que()?;
        let (a, b) = (pq.create_buffer::<i32>()?, pq.create_buffer::<i32>()?);
        let kernel = pq.kernel_builder("add").arg(&a).arg_named("step", 1).build()?;
        let (mut buffers, mut data) = ([&a, &b].into_iter().cycle(), [0; 4]);
        assert_hot(mock, "clSetKernelArg", || kernel.set_arg(1, 2));
        assert_hot(mock, "clSetKernelArg", || kernel.set_arg(0, buffers.next().unwrap()));
        assert_hot(mock, "clSetKernelArg", || kernel.set_arg("step", 3));
        assert_hot(mock, "clSetKernelArg", || kernel.set_arg("data", buffers.next().unwrap()));
        // SAFETY: the mock runs no kernel code.
        let launch = |size: usize| unsafe { kernel.cmd().global_work_size(size).enq() };
        assert_hot(mock, "clEnqueueNDRangeKernel", || launch(2));
        assert_hot(mock, "clEnqueueReadBuffer", || a.read(&mut data).enq());
        assert_hot(mock, "clEnqueueWriteBuffer", || a.write(&data).enq());
        assert_hot(mock, "clEnqueueFillBuffer", || a.cmd().fill(1, None).enq());
        assert_hot(mock, "clEnqueueCopyBuffer", || a.copy(&b, None, None).enq());
        let image = image(pq.queue(), &data)?;
        assert_hot(mock, "clEnqueueReadImage", || image.read(&mut data).enq());
        assert_hot(mock, "clEnqueueWriteImage", || image.write(&data).enq());
        Ok(())
    });
}

/// The mock would record the number as a violation.
#[test]
fn without_argument_info_a_number_is_not_passed_for_a_pointer() {
    run(|mock| {
        mock.hide_arg_info();
        let pq = pro_que()?;
        let kernel = pq.kernel_builder("add").arg(0xbad_u64).arg(1).build()?;
        kernel.set_arg(0, 0.5f64)?;
        kernel.set_arg(0, ocl::prm::Int2::new(1, 2))?;
        assert_eq!(mock.count("clSetKernelArg"), 1);
        kernel.set_arg(0, &pq.create_buffer::<i32>()?)?;
        // SAFETY: the mock runs no kernel code.
        Ok(unsafe { kernel.enq() }?)
    });
}

#[test]
fn lists_streams_and_maps_report_a_failed_command() {
    for how in WAYS_TO_FAIL {
        run(|mock| {
            let buffer = pro_que()?.create_buffer::<i32>()?;
            let fill = || buffer.cmd().fill(1, None).enq_async();
            mock.failed_events(how);
            mock.hold();
            let events = EventList::from(vec![fill()?, fill()?]);
            let list = Task::asleep(&events);
            let stream = Task::asleep(events.clone().completions().collect::<Vec<_>>());
            // SAFETY: the mapping is never used.
            let map = Task::asleep(unsafe { buffer.map().enq_async() }?);
            mock.step(1);
            mock.fail_commands(cl::OUT_OF_RESOURCES);
            mock.resume();
            list.output_within_a_second().unwrap_err();
            map.output_within_a_second().unwrap_err();
            let mut ended = stream.output_within_a_second();
            ended.sort_by_key(|(index, _)| *index);
            assert!(matches!(ended[..], [(0, Ok(())), (1, Err(_))]), "{ended:?}");
            Ok(())
        });
    }
}

/// What OpenCL 1.0 can do, without awaiting.
fn blocking_workflow(_: Mock) -> Result<ProQue> {
    let pq = pro_que()?;
    let (zeroed, buffer) =
        (pq.create_buffer::<i32>()?, Buffer::from_slice(pq.queue(), &[1, 2, 3, 4])?);
    let kernel = pq.kernel_builder("add").arg(&buffer).arg_named("step", 1).build()?;
    kernel.set_arg("step", 2)?;
    let mut events = EventList::new();
    // SAFETY: the mock runs no kernel code.
    unsafe { kernel.cmd().enew(&mut events).enq() }?;
    buffer.copy(&zeroed, Some(1), Some(2)).ewait(&events).enq()?;
    zeroed.write(&[9]).offset(3).ewait(&events).enq()?;
    buffer.cmd().fill(5, Some(2)).enq()?;
    events.wait()?;
    assert_eq!((zeroed.to_vec()?, buffer.to_vec()?), (vec![0, 1, 2, 9], vec![5, 5, 3, 4]));

    // SAFETY: nothing else uses the buffer meanwhile.
    let mut mapped = unsafe { buffer.map().enq() }?;
    mapped.reverse();
    mapped.enqueue_unmap(None, None::<()>, Some(&mut events))?;
    let (image, mut pixels) = (image(pq.queue(), &[0; 2])?, [0; 2]);
    pq.queue().scope(|scope| {
        let copied = buffer.cmd().copy_to_image(&image, [0; 3], [2, 1, 1]).enq_async()?;
        scope.read(&image, &mut pixels).ewait(&copied).enq()
    })?;
    assert_eq!(pixels, [4, 3]);
    ocl::Sampler::with_defaults(pq.context())?;
    pq.queue().finish().map(|()| pq)
}

#[test]
fn a_workflow_runs_on_every_version() {
    for version in VERSIONS {
        Machine::version(version).run(|mock| Ok(blocking_workflow(mock).map(drop)?));
    }
}

#[test]
fn faults_in_a_blocking_workflow() {
    thorough!();
    fail_each_call((1, 0), excused_on_1_0, blocking_workflow);
    fail_each_call((3, 0), always_excused, blocking_workflow);
}

/// Each command ends at once, so that the calls come in the same order every time.
fn async_workflow(_: Mock) -> Result<(SvmVec<i32>, ocl::MemMap<i32>)> {
    block_on(async {
        let pq = pro_que()?;
        let buffer = pq.create_buffer::<i32>()?;
        let kernel = pq.kernel_builder("add").arg(&buffer).arg(1).build()?;
        let mut written = Event::empty();
        let data = buffer.write_owned(vec![1, 2, 3, 4]).enew(&mut written).enq()?.await?;
        // SAFETY: the mock runs no kernel code.
        unsafe { kernel.cmd().ewait(&written).enq_async() }?.await?;
        assert_eq!(buffer.read_owned(data).enq()?.await?, [1, 2, 3, 4]);
        // SAFETY: nothing else uses the buffer meanwhile.
        let future = unsafe { buffer.map().enq_async() }?;
        let mut unmapped = Event::empty();
        let mapped = future.enew_unmap(&mut unmapped).await?;
        assert_eq!(*mapped, [1, 2, 3, 4]);

        let mut shared = SvmVec::from_slice(pq.queue(), &[1, 2])?;
        shared.fill(7).offset(1).enq_async()?.await?;
        assert_eq!(shared.to_vec()?, [1, 7]);
        Ok((shared, mapped))
    })
}

#[test]
fn faults_in_an_async_workflow() {
    thorough!();
    // An owned transfer that is running can't fail to start, and awaiting it flushes again.
    fail_each_call((3, 0), |call| call.name == "clFlush" || always_excused(call), async_workflow);
}
