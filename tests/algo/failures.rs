//! A kernel's failure travels with its data to the next read, and no further.

use futures::executor::block_on;
use ocl::algo::{self, expr};
use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::{Buffer, ProQue, Queue, Result};

use crate::common::{assert_err, has_out_of_order_queues};
use crate::support::*;

/// The result of a launch that has failed.
fn spoilt(queue: &Queue) -> Result<Buffer<i32>> {
    quotients(queue, &[1, 1, 0, 1])
}

fn quotients(queue: &Queue, divisors: &[i32]) -> Result<Buffer<i32>> {
    let [x, y] = [&[20; 4], divisors].map(|data| Buffer::from_slice(queue, data));
    (&x? / &y?).eval()
}

#[track_caller]
fn assert_failed<T>(result: Result<T, impl Into<ocl::Error>>) {
    let error = result.err().expect("the data is spoilt").into();
    assert_eq!(error.kind(), ErrorKind::KernelFailed, "{error}");
}

/// The shared queue, another, and an out-of-order one if the device has those.
fn queues() -> Vec<Queue> {
    let context = queue().context();
    let unordered = has_out_of_order_queues()
        .then(|| Queue::builder().context(&context).out_of_order().build());
    let others = [Queue::builder().context(&context).build()].into_iter().chain(unordered);
    [queue().clone()].into_iter().chain(others.map(Result::unwrap)).collect()
}

#[test]
fn the_error_has_the_values_and_the_callers_line() -> Result<()> {
    let (x, y) = (upload(&[10, 20, 30]), upload(&[5, 0, 1]));
    let (picked, line) = (algo::gather(&x, &upload(&[0, 7]))?, line!());
    assert_err(picked.to_vec(), &["algo::gather", "7", "3", &format!("failures.rs:{line})")]);
    let (quotients, line) = ((&x / &y).eval()?, line!());
    assert_err(quotients.to_vec(), &["20", "zero", &format!("failures.rs:{line})")]);
    Ok(())
}

#[test]
fn every_way_of_reading_fails_every_time() -> Result<()> {
    for (own, reader) in queues().into_iter().zip(queues().into_iter().rev()) {
        let x = || spoilt(&own).map(|mut x| x.set_default_queue(reader.clone()).clone());
        let twice = x()?;
        assert_failed(twice.to_vec());
        assert_failed(twice.read(&mut [0]).offset(2).enq());
        assert_failed(block_on(x()?.read_owned(vec![0; 4]).enq()?));
        assert_failed(x()?.read_owned(vec![0; 4]).enq()?.wait());
        let (scoped, mut data) = (x()?, [0; 4]);
        assert_failed(reader.scope(|scope| scope.read(&scoped, &mut data).enq()));
        assert_failed(algo::max(&x()?));
        let mapped = x()?;
        // SAFETY: nothing else uses the buffer.
        unsafe {
            assert_failed(mapped.map().read().enq());
            assert_failed(block_on(mapped.map().enq_async()?));
        }
        // No mapping is left behind.
        reader.finish()?;
        mapped.cmd().fill(1, None).enq()?;
        assert_eq!(mapped.to_vec()?, [1; 4]);
    }
    Ok(())
}

#[test]
fn it_passes_through_expressions_copies_and_kernels() -> Result<()> {
    let source = "kernel void copy(global const int* from, global int* to) { *to = *from; }";
    let pq = ProQue::builder().context(queue().context()).src(source).dims(1).build()?;
    let (clean, copy, out) = (upload(&[1; 4]), upload(&[0; 4]), upload(&[0]));
    let sums = (&spoilt(queue())? + &clean).eval()?;
    sums.copy(&copy, Some(2), Some(2)).enq()?;
    // SAFETY: it touches one element of each.
    unsafe { pq.kernel_builder("copy").arg(&copy).arg(&out).build()?.enq()? };
    assert_err(out.to_vec(), &["20", "zero"]);

    // Neither an operand nor the rest of a buffer is affected.
    let mut start = [9; 2];
    copy.read(&mut start).enq()?;
    assert_eq!((clean.to_vec()?, start), (vec![1; 4], [0; 2]));
    Ok(())
}

#[test]
fn other_data_on_the_queue_reads_normally_and_swallows_nothing() -> Result<()> {
    for queue in queues() {
        let good = || quotients(&queue, &[4, 5, 4, 5]);
        let (before, bad, after) = (good()?, spoilt(&queue)?, good()?);
        // This one's scratch memory and result are used again.
        drop(algo::inclusive_scan(&bad)?);
        assert_eq!((before.to_vec()?, after.to_vec()?), (vec![5, 4, 5, 4], vec![5, 4, 5, 4]));
        assert_eq!(algo::inclusive_scan(&after)?.to_vec()?, [5, 9, 14, 18]);
        queue.finish()?;
        assert_failed(bad.to_vec());
    }
    Ok(())
}

#[test]
fn overwriting_ends_it() -> Result<()> {
    let clean = upload(&[1; 4]);
    type Overwrite<'a> = &'a dyn Fn(&Buffer<i32>) -> Result<()>;
    let overwrites: [Overwrite<'_>; 5] = [
        &|x| x.cmd().fill(1, None).enq(),
        &|x| x.write(&[1; 2]).enq().and_then(|()| x.write(&[1; 2]).offset(2).enq()),
        &|x| clean.copy(x, None, None).enq(),
        &|x| expr(&clean).eval_into(x),
        &|x| Array::from_buffer(x, [4])?.assign(1),
    ];
    for overwrite in overwrites {
        let x = spoilt(queue())?;
        x.cmd().fill(1, Some(3)).enq()?;
        (&x + &clean).eval_into(&x)?;
        assert_failed(x.to_vec());
        overwrite(&x)?;
        assert_eq!(x.to_vec()?, [1; 4]);
    }
    Ok(())
}

/// It is several pages of notes long.
#[test]
fn a_long_loop_reports_its_first_failure() -> Result<()> {
    need!(!is_simulated(), "a device that runs at full speed");
    for queue in queues() {
        let [x, one, zero] = [7, 1, 0].map(|value| Buffer::from_slice(&queue, &[value]).unwrap());
        let steps = |count, by: &Buffer<i32>| (0..count).try_for_each(|_| (&x / by).eval_into(&x));
        steps(1100, &one)?;
        let halfway = expr(&x).eval()?;
        steps(1, &zero).and(steps(1100, &one)).and(steps(1, &zero))?;
        assert_err(x.to_vec(), &["7", "zero"]);
        assert_eq!(halfway.to_vec()?, [7]);
    }
    Ok(())
}
