//! Shared virtual memory, pipes and on-device queues.

use ocl::builders::ProgramBuilder;
use ocl::flags::DeviceSvmCapabilities;
use ocl::pipe::Pipe;
use ocl::svm::SvmVec;
use ocl::{Event, ProQue, Queue, Result};

use crate::common::{assert_err, device_id};
use crate::{pro_que, queue};

const TWICE: &str = "kernel void twice(global int* b) { b[get_global_id(0)] *= 2; }";

fn has_svm(capability: DeviceSvmCapabilities) -> bool {
    crate::common::has(device_id().svm_capabilities(), |svm| svm.contains(capability))
}

fn pro_que_2_0(source: &str, len: usize) -> Result<ProQue> {
    let mut program = ProgramBuilder::new();
    program.src(source).cmplr_opt("-cl-std=CL2.0");
    ProQue::builder().prog_bldr(program).dims(len).build()
}

#[test]
fn coarse_grained_memory_is_used_through_a_map() -> Result<()> {
    need!(has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER), "SVM");
    let pq = pro_que(TWICE, 4);
    let (mut vec, other) = (SvmVec::<i32>::new(&pq, 4)?, SvmVec::from_slice(&pq, &[8, 9])?);
    vec.fill(3).offset(1).enq()?;
    futures::executor::block_on(vec.copy_from(&other).offset(2).len(1).enq_async()?)?;
    vec.map()?[0] += 1;
    let kernel = pq.kernel_builder("twice").arg(&vec).build()?;
    // SAFETY: the vector has an element for each work-item, and is not mapped.
    unsafe { kernel.enq() }?;
    assert_eq!(vec.to_vec()?, [2, 6, 16, 6]);

    assert_err(vec.as_slice(), &["mapped"]);
    assert_err(vec.copy_from(&other).offset(3).enq(), &["2 elements at offset 3"]);
    assert_err(kernel.set_arg(0, &SvmVec::<f32>::new(&pq, 4)?), &["int* b", "f32"]);
    assert_err(SvmVec::<i32>::new(&pq, 0), &["can't be 0"]);
    let mut odd = SvmVec::<[u8; 3]>::new(&pq, 2)?;
    odd.fill([1, 2, 3]).enq()?;
    assert_eq!(*odd.map()?, [[1, 2, 3]; 2]);
    Ok(())
}

#[test]
fn fine_grained_memory_is_used_directly() -> Result<()> {
    need!(has_svm(DeviceSvmCapabilities::FINE_GRAIN_BUFFER), "fine-grained SVM");
    let pq = pro_que(TWICE, 3);
    let mut vec = SvmVec::fine_grained(&pq, 3)?;
    vec.fill(4).enq()?;
    vec.as_mut_slice()?[1] = 5;
    // SAFETY: the vector has an element for each work-item, and no slice of it is in use.
    unsafe { pq.kernel_builder("twice").arg(&vec).build()?.enq_async() }?.wait()?;
    assert_eq!(vec.as_slice()?, [8, 10, 8]);
    Ok(())
}

#[test]
fn shared_memory_outlives_the_launch_that_uses_it() -> Result<()> {
    need!(has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER), "SVM");
    const LEN: usize = 1 << 22;
    let pq = pro_que(
        "kernel void last(global int* from, global int* to) { *to = from[(1 << 22) - 1]; }",
        1,
    );
    let (gate, out) = (Event::user(pq.context())?, pq.create_buffer::<i32>()?);
    let vec = SvmVec::from_slice(&pq, &vec![7; LEN])?;
    // SAFETY: it reads the vector's last element.
    unsafe { pq.kernel_builder("last").arg(&vec).arg(&out).build()?.cmd().ewait(&gate).enq() }?;
    drop(vec);
    gate.set_complete()?;
    assert_eq!(out.to_vec()?, [7]);
    Ok(())
}

#[test]
fn a_pipe_carries_values_between_kernels() -> Result<()> {
    need!(crate::common::has(device_id().max_pipe_args(), |count| count > 0), "pipes");
    let pq = pro_que_2_0(
        "kernel void put(write_only pipe int p) { int id = get_global_id(0); write_pipe(p, &id); }
         kernel void take(read_only pipe int p, global int* out) { read_pipe(p, out + get_global_id(0)); }",
        8,
    )?;
    let (pipe, out) = (Pipe::<i32>::new(pq.context(), 8)?, pq.create_buffer::<i32>()?);
    assert_err(pq.kernel_builder("put").arg(&out).build(), &["pipe", "a buffer"]);
    // SAFETY: the pipe and the buffer have room for each work-item.
    unsafe {
        pq.kernel_builder("put").arg(&pipe).build()?.enq()?;
        pq.kernel_builder("take").arg(&pipe).arg(&out).build()?.enq()?;
    }
    let mut values = out.to_vec()?;
    values.sort();
    assert_eq!(values, [0, 1, 2, 3, 4, 5, 6, 7]);
    Ok(())
}

#[test]
fn a_kernel_enqueues_on_a_device_queue() -> Result<()> {
    need!(
        crate::common::has(device_id().max_on_device_queues(), |count| count > 0),
        "on-device queues"
    );
    need!(!crate::common::platform_is("cuda"), "a compiler for blocks");
    let pq = pro_que_2_0(
        "kernel void parent(queue_t q, global int* b) {
            enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), ^{ b[get_global_id(0)] = 6; });
        }",
        3,
    )?;
    let on_device =
        Queue::builder().context(pq.context()).on_device_default().size_bytes(16 << 10).build()?;
    ocl::core::set_default_device_command_queue(&on_device)?;
    assert_eq!(pq.device_default()?.as_ref(), Some(on_device.as_core()));
    let buffer = pq.create_buffer::<i32>()?;
    assert_err(buffer.cmd().fill(1, None).queue(&on_device).enq(), &["only kernels"]);
    assert_err(
        pq.kernel_builder("parent").arg(pq.queue()).arg(&buffer).build(),
        &["not an on-device queue"],
    );
    // SAFETY: the buffer has an element for each of the child's work-items.
    unsafe {
        pq.kernel_builder("parent").global_work_size(1).arg(&on_device).arg(&buffer).build()?.enq()
    }?;
    assert_eq!(buffer.to_vec()?, [6; 3]);
    Ok(())
}

#[test]
fn a_missing_feature_is_an_error_that_names_it() {
    let (queue, device) = (queue(), device_id());
    let on_device = Queue::builder().context(&queue.context()).on_device().build();
    let outcomes = [
        (
            on_device.err(),
            crate::common::has(device.max_on_device_queues(), |n| n > 0),
            "on-device queues",
        ),
        (
            Pipe::<u8>::new(&queue.context(), 4).err(),
            crate::common::has(device.max_pipe_args(), |n| n > 0),
            "pipes",
        ),
        (
            SvmVec::<u8>::new(&queue, 4).err(),
            has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER),
            "SVM",
        ),
        (
            SvmVec::<u8>::fine_grained(&queue, 4).err(),
            has_svm(DeviceSvmCapabilities::FINE_GRAIN_BUFFER),
            "needs",
        ),
    ];
    for (error, supported, name) in outcomes {
        assert_eq!(error.is_none(), supported, "{name}: {error:?}");
        assert!(error.is_none_or(|error| error.to_string().contains(name)));
    }
}
