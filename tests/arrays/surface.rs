//! Arrays and expressions have the same methods.

use std::sync::Arc;

use ocl::algo::{Job, expr};
use ocl::array::{Array, Expr, concatenate, stack};
use ocl::{Buffer, Queue, Result};

use crate::support::*;

fn matrix() -> Array<f32> {
    Array::from_slice(queue(), &[1.0, 2.0, 3.0, 4.0, 5.0, 9.0], [2, 3]).unwrap()
}

/// It borrows nothing from `x`.
fn squared(x: Array<f32>) -> Expr<f32> {
    &x * &x
}

#[test]
fn calls_chain_as_numpy_users_type_them() -> Result<()> {
    let (x, b) = (matrix(), line(&[10.0, 20.0]));
    let w = Arc::new(x.t());
    assert_eq!((x.matmul(&w)? + &b).to_vec()?, [24.0, 61.0, 51.0, 142.0]);
    assert_eq!((&x.sum_axis(0)? - &x).to_vec()?, [4.0, 5.0, 9.0, 1.0, 2.0, 3.0]);

    let e = squared(matrix());
    assert_eq!((e.shape(), e.t().shape(), e.len()), (&[2, 3][..], &[3, 2][..], 6));
    assert_eq!(e.t().to_vec()?, [1.0, 16.0, 4.0, 25.0, 9.0, 81.0]);
    assert_eq!(e.to_string(), "[[1, 4, 9],\n [16, 25, 81]]");

    let e = (&x - x.max_axis(-1)?.insert_axis(-1)?).exp();
    let softmax = &e / e.sum_axis(-1)?.insert_axis(-1)?;
    assert_close("softmax", &softmax.sum_axis(-1)?, &ndarray::arr1(&[1.0; 2]).into_dyn(), 1e-6);
    Ok(())
}

#[test]
fn shapes_that_dont_fit_fail_in_the_call_that_takes_them() {
    let wrong = matrix() + line(&[0.0; 2]);
    assert_eq!(wrong.t().exp().shape(), [0]);
    let words = "the shapes [2, 3] and [2] don't fit together";
    assert_err(wrong.t().exp().to_vec(), &["Array::to_vec", words]);
    assert_err(wrong.roll(1, 0), &["Array::roll", words]);
    assert_err(wrong.flatten(), &[words]);
    assert_err(wrong.product(), &[words]);
    assert_err(wrong.var(0.0), &[words]);
    assert_err(wrong.to_scalar(), &[words]);
}

#[test]
fn bad_axes_are_errors() {
    let x = matrix();
    assert_err(x.sum_axis(-3), &["Array::sum_axis", "[2, 3] has no axis -3"]);
    assert_err(x.mean_axis([1, -1]), &["[1, -1] names axis 1 of [2, 3] twice"]);
    assert_err(x.insert_axis(-4), &["no place for an axis -4"]);
    assert_err(x.index_axis(0, -3), &["axis 0 of the shape [2, 3] has no index -3"]);
    assert_err(x.remove_axis(0), &["has not the length 1"]);
    assert_err(x.windows(4, 1), &["no window of 4"]);
    assert_err(x.windows(2, 1).unwrap().assign(0.0), &["repeats its elements"]);
    assert_err(x.repeat(usize::MAX, 0), &["too many elements"]);
    assert_err(x.vecdot(line(&[1.0]), -1), &["differ on an axis that is summed"]);
    assert_err(stack(0, &[&x, &x.t()]), &["array::stack", "[2, 3] and [3, 2] differ"]);
}

#[test]
fn an_expression_that_doubles_with_each_step_is_refused() {
    let step = |x: Expr<f32>, _| Ok::<_, ocl::Error>(x.roll(1, 0)? + x.roll(-1, 0)?);
    assert_err((0..100).try_fold(expr(matrix()), step), &["Array::roll", "the limit is 65536"]);
    let square = Array::<f32>::zeros(queue(), [2, 2]).unwrap();
    assert_err((0..100).fold(expr(square), |x, _| x.t() + x).to_vec(), &["the limit is 65536"]);
}

#[test]
fn joins_take_expressions() -> Result<()> {
    thorough!();
    let x = matrix();
    let joined = concatenate(-1, &[x.slice_axis(1, ..1)? * 2.0, x.flip(0)? + 0.0])?;
    assert_eq!(joined.to_vec()?, [2.0, 4.0, 5.0, 9.0, 8.0, 1.0, 2.0, 3.0]);
    let buffer = Buffer::from_slice(queue(), &[1, 2])?;
    assert_eq!(stack(-1, &[expr(&buffer), -&buffer])?.to_vec()?, [1, -1, 2, -2]);
    Ok(())
}

#[test]
fn one_call_copies_to_another_queue_or_awaits_the_elements() -> Result<()> {
    let x = matrix();
    let beside = Queue::builder().context(&queue().context()).build()?;
    for other in [beside, Queue::builder().build()?] {
        let copy = x.to_queue(&other)?;
        assert_eq!((copy.queue(), copy.shape()), (&other, x.shape()));
        assert_eq!(futures::executor::block_on(copy.to_vec_async())?, x.to_vec()?);
        // Inside a job too, the copy is for the queue that was named.
        assert_eq!(Job::on(queue()).run(|| x.to_queue(&other))?.queue(), &other);
    }
    assert_err(futures::executor::block_on(expr(1).to_vec_async()), &["has no buffer"]);
    Ok(())
}

#[test]
fn an_awaited_read_comes_before_later_writes() -> Result<()> {
    let x = line(&[0; 1 << 16]);
    for round in 1..20 {
        x.buffer()?.cmd().fill(round, None).enq()?;
        let read = x.slice_axis(0, 5..)?.to_vec_async();
        x.buffer()?.cmd().fill(-1, None).enq()?;
        assert!(futures::executor::block_on(read)? == vec![round; x.len() - 5]);
    }
    assert!(futures::executor::block_on(line::<i32>(&[]).to_vec_async())?.is_empty());
    Ok(())
}

/// Complex numbers have these methods too.
#[test]
fn the_element_type_may_be_inferred_later() -> Result<()> {
    thorough!();
    let x = Array::uniform(queue(), [1], 1)?;
    let (_, mean) = (x.exp().abs().eq(&x), x.mean()?);
    assert!((0.0f32..1.0).contains(&mean.to_scalar()?));
    Ok(())
}

#[test]
fn an_empty_array_without_memory_for_one_element_has_no_border() -> Result<()> {
    let (mut long, short) =
        (Buffer::from_slice(queue(), &[0u64])?, Buffer::from_slice(queue(), &[0u8])?);
    *AsMut::<ocl::core::Mem>::as_mut(&mut long) = short.as_core().clone();
    let padded = Array::from_buffer(&long, [0])?.pad([[1, 0]], ocl::array::Padding::Constant(5))?;
    assert_err(padded.to_vec(), &["holds no `ulong`"]);
    Ok(())
}
