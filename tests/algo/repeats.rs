//! An expression that is assigned often keeps its launch, which must change no result.

use std::sync::mpsc;
use std::time::Duration;

use ocl::algo::Job;
use ocl::array::{Array, Expr};
use ocl::core::{Partition, set_mem_object_destructor_callback};
use ocl::{Context, Queue, Result};

use crate::common::assert_err;
use crate::support::*;

const OFTEN: i32 = 20;

fn line(queue: &Queue, values: &[i32]) -> Result<Array<i32>> {
    Array::from_slice(queue, values, [values.len()])
}

fn assign_often(out: &Array<i32>, values: &Expr<i32>) -> Result<()> {
    (0..OFTEN).try_for_each(|_| out.assign(values))
}

#[test]
fn each_step_sees_the_last() -> Result<()> {
    let [x, y] = [line(queue(), &[1, 2, 3])?, line(queue(), &[0; 3])?];
    // They share a program, but not its arguments.
    let (there, back) = (&x + 1, &y + 100);
    (0..OFTEN).try_for_each(|_| y.assign(&there).and_then(|()| x.assign(&back)))?;
    assert_eq!(x.to_vec()?, [1, 2, 3].map(|x| x + 101 * OFTEN));
    assign_often(&x, &there)?;
    assert_eq!(x.to_vec()?, [1, 2, 3].map(|x| x + 102 * OFTEN));
    Ok(())
}

#[test]
fn the_output_may_change() -> Result<()> {
    let [x, y, z] = [[1, 2, 3, 4], [0; 4], [0; 4]].map(|values| line(queue(), &values).unwrap());
    let values = x.slice_axis(0, ..3)? + 10;
    assign_often(&y.slice_axis(0, 1..)?, &values)?;
    z.slice_axis(0, 1..)?.assign(&values)?;
    assert_eq!(z.to_vec()?, [0, 11, 12, 13]);
    z.slice_axis(0, ..3)?.assign(&values)?;
    assert_eq!(z.to_vec()?, [11, 12, 13, 13]);
    assert_err(z.assign(&values), &["can't be stretched"]);
    let foreign = line(&own_context(), &[0; 4])?;
    assert_err(foreign.slice_axis(0, 1..)?.assign(&values), &["different contexts"]);
    x.slice_axis(0, 1..)?.assign(&values)?;
    assert_eq!(x.to_vec()?, [1, 11, 12, 13]);
    let values = x.slice_axis(0, 1..)? + 10;
    assign_often(&y.slice_axis(0, 1..)?, &values)?;
    x.slice_axis(0, 1..)?.assign(&values)?;
    assert_eq!(x.to_vec()?, [1, 21, 22, 23]);
    Ok(())
}

#[test]
fn failures_come_and_go_with_the_data() -> Result<()> {
    let [x, y, divisors] = [[6; 3], [0; 3], [2; 3]].map(|values| line(queue(), &values).unwrap());
    let (quotients, sums) = (12 / &divisors, &x + 1);
    assign_often(&x, &quotients).and_then(|()| assign_often(&y, &sums))?;
    for divisor in [0, 3] {
        divisors.assign(divisor)?;
        x.assign(&quotients).and_then(|()| y.assign(&sums))?;
        match divisor {
            0 => assert_err(y.to_vec(), &["division by zero"]),
            _ => assert_eq!(y.to_vec()?, [5; 3]),
        }
    }
    Ok(())
}

#[test]
fn a_failure_does_not_stay_with_a_formula_of_many_scalars() -> Result<()> {
    let [x, y, divisors] = [[6; 3], [0; 3], [0; 3]].map(|values| line(queue(), &values).unwrap());
    let sums = (2..=120).fold(&x + 1, |sum, term| sum + term);
    assign_often(&y, &sums)?;
    x.assign(12 / &divisors).and_then(|()| y.assign(&sums))?;
    assert_err(y.to_vec(), &["division by zero"]);
    x.assign(40).and_then(|()| y.assign(&sums))?;
    assert_eq!(y.to_vec()?, [7300; 3]);
    Ok(())
}

#[test]
fn a_job_may_move_it_to_another_device() -> Result<()> {
    need!(crate::common::has_sub_devices(), "sub-devices");
    let parts = queue().device().sub_devices(Partition::Equally(1))?;
    let context = Context::builder().devices(&parts[..2]).build()?;
    let [here, there] = [0, 1].map(|at| Queue::new(&context, parts[at], None).unwrap());
    let x = line(&here, &[1, 2, 3])?;
    let next = &x + 1;
    assign_often(&x, &next)?;
    Job::on(&there).run(|| assign_often(&x, &next))?;
    assert_eq!(x.to_vec()?, [1, 2, 3].map(|x| x + 2 * OFTEN));
    Ok(())
}

#[test]
fn it_keeps_no_other_memory_alive() -> Result<()> {
    let (sender, freed) = mpsc::channel();
    let [x, y] = ["input", "output"].map(|name| {
        let (buffer, sender) = (upload(&[7; 3]), sender.clone());
        set_mem_object_destructor_callback(buffer.as_core(), move || sender.send(name).unwrap())
            .unwrap();
        Array::from_buffer(&buffer, [3]).unwrap()
    });
    let values = x + 1;
    assign_often(&y, &values)?;
    assert_eq!(y.to_vec()?, [8; 3]);
    drop(y);
    assert_eq!(freed.recv_timeout(Duration::from_secs(20)), Ok("output"));
    drop(values);
    assert_eq!(freed.recv_timeout(Duration::from_secs(20)), Ok("input"));
    Ok(())
}
