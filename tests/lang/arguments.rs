//! Each kind of parameter, and what a launch takes for it.

use ocl::algo::Job;
use ocl::array::Array;
use ocl::lang::{Atomic, Float, View, random};
use ocl::{OclPrm, Queue};

use crate::common::assert_err;
use crate::*;

#[ocl::kernel]
fn saxpy(a: f32, #[each] x: f32, #[each] y: &mut f32) {
    *y += a * x;
}

#[ocl::kernel]
fn blur(#[index] [row, column]: [usize; 2], image: View<f32, 2>, #[each] out: &mut f32) {
    let [_, width] = image.shape();
    *out = 0.5 * (image[[row, column]] + image[[row, (column + 1) % width]]);
}

#[ocl::kernel]
fn count(#[each] pixel: &[u8; 3], counts: &[Atomic<u32>]) {
    counts[pixel[1] as usize].fetch_add(1);
}

#[test]
fn buffers_and_arrays_of_any_length() -> ocl::Result<()> {
    for len in [1, 255, 256, 257, 5000] {
        let x = Vec::from_iter((0..len).map(|at| at as f32));
        let y = upload(&vec![1.0; len]);
        saxpy::launch(2.0, array(&x, &[len]), &y)?;
        assert_eq!(y.to_vec()?, Vec::from_iter(x.iter().map(|x| 2.0 * x + 1.0)));
    }
    let none = array(&[], &[0, 3]);
    saxpy::launch(2.0, array(&[1.0; 3], &[3]), &none)
}

/// A GPU's work-items then run several items each.
#[test]
fn launches_that_fill_the_device() -> ocl::Result<()> {
    thorough!();
    let len = 8192 * queue().device().max_compute_units()?.max(2) as usize + 777;
    let x = Vec::from_iter((0..len).map(|at| (at % 1009) as f32));
    let y = upload(&vec![1.0; len]);
    saxpy::launch(2.0, upload(&x), &y)?;
    saxpy::launch(1.0, &y, &y)?;
    assert!(y.to_vec()? == Vec::from_iter(x.iter().map(|x| 4.0 * x + 2.0)));

    for width in [2000, 300] {
        let shape = [len.div_ceil(width), width];
        let pixels = Vec::from_iter((0..shape[0] * width).map(|at| (at % 1009) as f32));
        let (image, out) = (array(&pixels, &shape), Array::full(queue(), shape, -1.0)?);
        blur::launch(&image, &out)?;
        for (at, got) in out.to_vec()?.into_iter().enumerate() {
            let mut expected = 0.0;
            blur([at / width, at % width], View::new(&pixels, shape), &mut expected);
            assert_eq!(got, expected);
        }
        blur::launch(image.slice_axis(0, 1..)?, &out)?;
        assert_err(out.to_vec(), &["is out of range"]);
    }
    Ok(())
}

#[test]
fn a_view_is_read_at_any_index() -> ocl::Result<()> {
    let shapes: &[_] = if common::is_thorough() { &[[3, 5], [3, 500], [1, 1]] } else { &[[3, 5]] };
    for &[height, width] in shapes {
        let pixels = Vec::from_iter((0..height * width).map(|at| (at * at % 17) as f32));
        let out = Array::full(queue(), [height, width], -1.0)?;
        blur::launch(array(&pixels, &[height, width]), &out)?;
        for (at, got) in out.to_vec()?.into_iter().enumerate() {
            let mut expected = 0.0;
            blur([at / width, at % width], View::new(&pixels, [height, width]), &mut expected);
            assert_eq!(got, expected);
        }
    }
    Ok(())
}

#[test]
fn chunks_take_the_last_axis_and_atomics_count() -> ocl::Result<()> {
    let bytes = Vec::from_iter((0..3000u32).map(|at| (at * 7 % 5) as u8));
    let (counts, on_host) = (upload(&[0; 5]), [0; 5].map(Atomic::new));
    count::launch(array(&bytes, &[10, 100, 3]), &counts)?;
    count::launch(upload(&bytes), &counts)?;
    bytes.chunks(3).for_each(|pixel| count(pixel.try_into().unwrap(), &on_host));
    assert_eq!(counts.to_vec()?, on_host.map(|count| 2 * count.load()));
    Ok(())
}

#[ocl::kernel]
fn mix(
    #[index] at: usize,
    #[each] a: i32,
    #[each] b: &i32,
    #[each] out: &mut i32,
    #[each] is_odd: &mut bool,
) {
    *out = 10_000 * at as i32 + 100 * a + b;
    *is_odd = b % 2 == 1;
}

#[test]
fn inputs_are_broadcast_and_outputs_may_be_views() -> ocl::Result<()> {
    let (whole, is_odd) =
        (Array::full(queue(), [4, 3, 3], -1)?, Array::full(queue(), [2, 3, 4], false)?);
    let out = whole.slice_axis(2, 1..3)?.t();
    mix::launch(counting(&[2, 1, 1]), counting(&[4, 3]).t(), &out, &is_odd)?;
    let b = |at: i32| at % 4 * 3 + at / 4 % 3;
    assert_eq!(
        out.to_vec()?,
        Vec::from_iter((0..24).map(|at| 10_000 * at + 100 * (at / 12) + b(at)))
    );
    assert_eq!(is_odd.to_vec()?, Vec::from_iter((0..24).map(|at| b(at) % 2 == 1)));
    assert_eq!(whole.index_axis(2, 0)?.to_vec()?, [-1; 12]);
    Ok(())
}

#[ocl::kernel]
fn normalise<T: Float>(#[each] row: &mut [T], #[each] ends: &mut [T; 2]) {
    let mut total = T::ZERO;
    for x in row.iter() {
        total += *x;
    }
    *ends = [row[0], row[row.len() - 1]];
    for x in row {
        *x /= total;
    }
}

#[test]
fn rows_of_a_generic_type() -> ocl::Result<()> {
    thorough!();
    let (x, ends) = (array(&[1.0f32, 4.0, 1.0, 2.0, 2.0, 2.0], &[3, 2]), array(&[0.0; 4], &[2, 2]));
    normalise::launch(x.t(), ends.t())?;
    assert_eq!(x.to_vec()?, [0.25, 0.5, 0.25, 0.25, 0.5, 0.25]);
    assert_eq!(ends.to_vec()?, [1.0, 4.0, 2.0, 2.0]);
    Ok(())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Particle {
    place: [f32; 2],
    kind: u16,
    age: i16,
}

#[ocl::kernel]
fn follow(
    wind: Particle,
    gains: &[f32; 2],
    ages: bool,
    leaders: &[Particle],
    #[each] p: &mut Particle,
) {
    let leader = &leaders[p.kind as usize];
    for axis in 0..2 {
        p.place[axis] += gains[axis] * leader.place[axis] + wind.place[axis];
    }
    p.age += ages as i16 * wind.age;
}

#[test]
fn structs_by_value_and_in_buffers() -> ocl::Result<()> {
    let new = |at: u16| Particle { place: [at.into(), 0.5], kind: at % 3, age: -1 };
    let (mut all, wind) = (Vec::from_iter((0..40).map(new)), new(7));
    let (leaders, on_device) = (all[4..7].to_vec(), upload(&all));
    follow::launch(wind, &[2.0, 4.0], true, upload(&leaders), &on_device)?;
    all.iter_mut().for_each(|p| follow(wind, &[2.0, 4.0], true, &leaders, p));
    assert_eq!(on_device.to_vec()?, all);
    Ok(())
}

#[ocl::kernel]
fn gather_all(#[each] n: i32, ints: &[Atomic<i32>], sum: &Atomic<f32>) {
    ints[0].fetch_min(n);
    ints[1].fetch_max(n);
    ints[2].fetch_sub(n);
    ints[3].fetch_xor(n * n);
    ints[4].fetch_or(n & 0x55);
    ints[5].fetch_and(n | 0x30);
    if ints[6].compare_and_swap(0, 9) == 0 {
        ints[7].store(ints[7].swap(1) + ints[6].load());
    }
    sum.fetch_add(n as f32);
}

#[ocl::kernel]
fn gather_long(#[each] n: u64, cells: View<Atomic<u64>, 2>, sum: &Atomic<f64>) {
    cells[[0, n as usize % 2]].fetch_add(n);
    cells[[1, n as usize % 2]].fetch_max(n);
    sum.fetch_sub(n as f64);
}

#[test]
fn every_atomic_operation_over_a_range() -> ocl::Result<()> {
    thorough!();
    let start = [0, 0, 0, 0, 0, -1, 0, 5];
    let (ints, sum, on_host) = (upload(&start), upload(&[0.5]), start.map(Atomic::new));
    gather_all::launch(-300..700, &ints, &sum)?;
    (-300..700).for_each(|n| gather_all(n, &on_host, &Atomic::new(0.0)));
    assert_eq!(
        (ints.to_vec()?, sum.to_vec()?),
        (on_host.map(|int| int.load()).to_vec(), vec![199_500.5])
    );
    Ok(())
}

#[test]
fn atomics_of_64_bits() -> ocl::Result<()> {
    thorough!();
    let (cells, sum, first) = (array(&[0; 4], &[2, 2]), upload(&[0.0]), 1 << 40);
    let launched = gather_long::launch(first..first + 4, &cells, &sum);
    if !has_extension("cl_khr_int64_base_atomics") {
        assert_eq!(launched.unwrap_err().kind(), ocl::error::ErrorKind::Unsupported);
        return Ok(());
    }
    launched?;
    assert_eq!(cells.to_vec()?, [2 * first + 2, 2 * first + 4, first + 2, first + 3]);
    assert_eq!(sum.to_vec()?, [-(4.0 * first as f64 + 6.0)]);
    Ok(())
}

#[ocl::kernel]
fn draw(#[index] at: usize, #[each] bits: &mut [u32; 4], #[each] normal: &mut [f32; 4]) {
    (*bits, *normal) = (random::bits(0, at as u64), random::normal(5, at as u64));
}

#[test]
fn random_numbers_are_philox_and_normal() -> ocl::Result<()> {
    thorough!();
    let (bits, normal) = (upload(&[0; 4000]), upload(&[0.0; 4000]));
    draw::launch(&bits, &normal)?;
    let (bits, normal) = (bits.to_vec()?, normal.to_vec()?);
    assert_eq!(bits[..4], [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert!(bits.into_iter().eq((0..1000).flat_map(|at| random::bits(0, at))));
    let mean = |power| normal.iter().map(|x| x.powi(power)).sum::<f32>() / 4000.0;
    assert!(mean(1).abs() < 0.06 && (mean(2) - 1.0).abs() < 0.08, "{} {}", mean(1), mean(2));
    Ok(())
}

#[test]
fn a_launch_is_ordered_across_queues_and_runs_in_a_job() -> ocl::Result<()> {
    let other = Queue::new(&queue().context(), queue().device(), None)?;
    let (x, y) = (upload(&[1.0; 999]), Array::full(&other, [999], 0.0)?);
    (0..20).try_for_each(|_| saxpy::launch(1.0, &x, &x))?;
    Job::on(&other).run(|| saxpy::launch(3.0, &x, &y))?;
    assert_eq!(y.to_vec()?, [3.0 * (1 << 20) as f32; 999]);
    Ok(())
}

#[test]
fn arguments_that_do_not_fit_are_refused() -> ocl::Result<()> {
    let zeros = |shape: &[usize]| Array::full(queue(), shape, 0.0);
    let (x, bytes) = (zeros(&[4, 4])?, upload(&[0u8; 4]));
    assert_err(saxpy::launch(1.0, &x, zeros(&[5])?), &["saxpy::launch", "[4, 4] and [5]"]);
    assert_err(saxpy::launch(1.0, &x, zeros(&[4])?), &["`y` is written", "from [4] to [4, 4]"]);
    assert_err(saxpy::launch(1.0, &x, zeros(&[4])?.broadcast([4, 4])?), &["`y`", "broadcast"]);
    assert_err(saxpy::launch(1.0, x.t(), &x), &["`y` is written, and overlaps `x`"]);
    assert_err(blur::launch(&x, &x), &["`out` is written, and overlaps `image`"]);
    assert_err(blur::launch(zeros(&[16])?, &x), &["`image` has the shape [16], but needs 2 axes"]);
    assert_err(blur::launch(&x, zeros(&[16])?), &["`#[index]` has 2 axes"]);
    assert_err(count::launch(&bytes, upload(&[0])), &["4 elements", "chunks of 3"]);
    assert_err(count::launch(array(&[0; 6], &[6]), upload(&[0])), &["a last axis of 3"]);
    assert_err(count::launch(upload(&[0; 3]), array(&[0; 4], &[2, 2])), &["`counts`", "one axis"]);
    assert_err(
        gather_all::launch(0..1, upload(&[0; 8]), upload(&[0.0; 2])),
        &["exactly one element"],
    );
    Ok(())
}
