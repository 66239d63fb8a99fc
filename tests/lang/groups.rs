//! Work-groups, with phases and shared memory.

use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::lang::group::{self, Group, Own};
use ocl::lang::{Atomic, AtomicNumber, Number, View};

use crate::common::{assert_err, platform_is};
use crate::*;

pub fn has_sound_barriers() -> bool {
    !platform_is("PoCL 7")
        || std::env::var_os("POCL_PREGION_VALUE_REMAT").is_some_and(|on| on == "0")
}

#[ocl::kernel]
fn product(group: Group<4, 4>, a: View<i32, 2>, b: View<i32, 2>, #[each] out: &mut Own<i32>) {
    let mut left: [[i32; 4]; 4] = group.shared();
    let mut right: [[i32; 4]; 4] = group.shared();
    let ([rows, inner], [_, columns]) = (a.shape(), b.shape());
    let mut sum = group.own(0);
    for start in (0..inner).step_by(4) {
        group.each(|item| {
            let ([y, x], [row, column]) = (item.local, item.index);
            left[y][x] = if row < rows && start + x < inner { a[[row, start + x]] } else { 0 };
            right[y][x] =
                if start + y < inner && column < columns { b[[start + y, column]] } else { 0 };
        });
        group.each(|item| {
            if !item.is_inside {
                return;
            }
            for k in 0..4 {
                sum[item] += left[item.local[0]][k] * right[k][item.local[1]];
            }
        });
    }
    group.each(|item| out[item] = sum[item]);
}

#[test]
fn a_tiled_product_of_ragged_shapes() -> ocl::Result<()> {
    let out = Array::full(queue(), [7, 6], -1)?;
    let launched = product::launch(counting(&[6, 9]), counting(&[9, 7]), out.t());
    if !has_sound_barriers() {
        assert_eq!(launched.unwrap_err().kind(), ErrorKind::Unsupported);
        return Ok(());
    }
    launched?;
    let element = |at: i32| (0..9).map(|k| (at / 7 * 9 + k) * (k * 7 + at % 7)).sum::<i32>();
    assert_eq!(out.t().to_vec()?, Vec::from_iter((0..42).map(element)));

    let (numbers, mut on_host) = (Vec::from_iter(0..63), Own(vec![0; 16]));
    let (a, b) = (View::new(&numbers[..54], [6, 9]), View::new(&numbers, [9, 7]));
    product(Group::new([4, 4], [6, 7]), a, b, &mut on_host);
    assert_eq!(on_host.0[5], element(5 * 7 + 5));
    Ok(())
}

#[ocl::kernel]
fn sums(
    group: Group<1, 24>,
    #[each] x: &Own<i32>,
    #[each] running: &mut Own<i32>,
    total: &Atomic<i32>,
) {
    group.each(|item| running[item] = x[item]);
    group::cumsum(group, running);
    let sum = group::sum(group, x);
    group.each(|item| {
        if item.local[1] == 0 {
            total.fetch_add(sum);
        }
    });
}

#[test]
fn sums_across_a_group() -> ocl::Result<()> {
    thorough!();
    need!(has_sound_barriers(), "a driver that compiles barriers rightly");
    let (running, total) = (upload(&[0; 100]), upload(&[0]));
    sums::launch(counting(&[100]), &running, &total)?;
    assert_eq!(
        running.to_vec()?,
        Vec::from_iter((0..100).map(|at| (at / 24 * 24..=at).sum::<i32>()))
    );
    assert_eq!(total.to_vec()?, [4950]);
    Ok(())
}

#[ocl::function]
fn count(counts: &[Atomic<u32>], at: usize) {
    counts[at].fetch_add(1);
}

#[ocl::kernel]
fn histogram<T: AtomicNumber>(
    group: Group<1, 16>,
    #[each] x: &mut Own<i32>,
    totals: &[Atomic<u32>],
) {
    let counts: [Atomic<u32>; 5] = group.shared();
    let sum: Atomic<T> = group.shared();
    group.each(|item| {
        if item.is_inside {
            count(&counts, x[item] as usize % 5);
            sum.fetch_add(T::from_number(x[item]));
        }
    });
    group.each(|item| {
        x[item] = i32::from_number(sum.load());
        if let at @ 0..5 = item.local[1] {
            totals[at].fetch_add(counts[at].load());
        }
    });
}

fn check_histogram<T: AtomicNumber>() -> ocl::Result<()> {
    let (x, totals) = (counting(&[43]), upload(&[0; 5]));
    histogram::<T>::launch(&x, &totals)?;
    assert_eq!(totals.to_vec()?, [9, 9, 9, 8, 8]);
    assert_eq!(x.to_vec()?, [&[120; 16][..], &[376; 16], &[407; 11]].concat());
    Ok(())
}

#[test]
fn atomics_in_shared_memory() -> ocl::Result<()> {
    thorough!();
    need!(has_sound_barriers(), "a driver that compiles barriers rightly");
    check_histogram::<i32>()?;
    // It takes the first guess of a compare-and-swap for a race.
    need!(!platform_is("Oclgrind"), "a driver that adds floats atomically");
    check_histogram::<f32>()
}

#[ocl::kernel]
fn count_down(group: Group<1, 8>, #[each] x: &mut Own<u32>) {
    // If a failed item's value stayed as it is, and the group went on, this would never end.
    while group::sum(group, x) > 0 {
        group.each(|item| {
            assert!(x[item] != 13, "unlucky {}", item.index[1]);
            x[item] = x[item].saturating_sub(1);
        });
    }
}

#[ocl::kernel]
fn shuffle(group: Group<1, 8>, #[each] x: &mut Own<u32>) {
    let mut all: [u32; 9] = group.shared();
    group.each(|item| all[x[item] as usize] = item.local[1] as u32 + 1);
    group.each(|item| x[item] = all[item.local[1]] + all[8]);
}

#[test]
fn an_item_that_fails_keeps_no_other_waiting() -> ocl::Result<()> {
    thorough!();
    need!(has_sound_barriers(), "a driver that compiles barriers rightly");
    let (good, bad) = (upload(&[5; 11]), upload(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 1]));
    count_down::launch(&good)?;
    count_down::launch(&bad)?;
    assert_eq!(good.to_vec()?, [0; 11]);
    assert_err(bad.to_vec(), &["unlucky 9"]);

    let (good, bad) = (upload(&[7, 6, 5, 4, 3, 2, 0, 1]), upload(&[0, 1, 2, u32::MAX, 4, 5, 6, 7]));
    shuffle::launch(&good)?;
    shuffle::launch(&bad)?;
    assert_eq!(good.to_vec()?, [7, 8, 6, 5, 4, 3, 2, 1]);
    assert_err(bad.to_vec(), &["index 4294967295 is out of range for a length of 9"]);
    Ok(())
}

#[ocl::kernel]
fn stride_on(group: Group<1, 4>, steps: &[u32], #[each] out: &mut Own<u32>) {
    let mut step = group.own(0u32);
    group.each(|item| step[item] = steps[item.local[1]]);
    group.each(|item| {
        let mut x = 0;
        // It has the shape of a counted loop, but never ends for an item whose step is still 0.
        loop {
            if x >= 100 {
                break;
            }
            let by = step[item];
            x += by;
        }
        out[item] = x;
    });
}

#[test]
fn an_item_that_has_failed_enters_no_loop_that_needs_its_values() -> ocl::Result<()> {
    fails!(
        an_item_that_has_failed_enters_no_loop_that_needs_its_values,
        Rusticl22 => "cut an item's loops short"
    );
    // The source is checked first, so that a fault here hangs no GPU.
    assert_eq!(stride_on::source()?.matches("if (!lapse->check)").count(), 2);
    need!(has_sound_barriers(), "a driver that compiles barriers rightly");
    let out = upload(&[0; 4]);
    stride_on::launch(upload(&[7, 50, 30]), &out)?;
    assert_err(out.to_vec(), &["index 3 is out of range for a length of 3"]);
    Ok(())
}

#[ocl::function]
fn set(target: &mut usize, value: usize) {
    *target = value;
}

#[ocl::kernel]
fn leaks_through_a_call(group: Group<1, 2>, #[each] _x: &mut Own<u32>) {
    let mut turns = 0;
    group.each(|item| set(&mut turns, item.local[1]));
}

#[ocl::kernel]
fn leaks_through_a_reference(group: Group<1, 2>, #[each] _x: &mut Own<u32>) {
    let turns = &mut [0];
    group.each(|item| turns[0] = item.local[1]);
}

#[ocl::kernel]
fn takes_a_ticket(group: Group<1, 2>, #[each] _x: &Own<u32>, next: &Atomic<u32>) {
    if next.fetch_add(1) == 0 {
        group.each(|_| {});
    }
}

#[ocl::kernel]
fn nests(group: Group<1, 2>, #[each] x: &Own<u32>, #[each] _out: &mut Own<u32>) {
    let mut sums = group.own(0);
    group.each(|item| sums[item] = group::sum(group, x));
}

#[test]
fn what_could_part_the_items_before_a_barrier_is_refused() {
    let x = || upload(&[0]);
    assert_err(leaks_through_a_call::launch(x()), &["a phase writes a variable of its group"]);
    assert_err(leaks_through_a_reference::launch(x()), &["a phase writes a variable of its group"]);
    assert_err(takes_a_ticket::launch(x(), x()), &["only a phase can"]);
    assert_err(nests::launch(x(), x()), &["a phase is inside another"]);
}
