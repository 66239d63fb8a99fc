//! Making, viewing, computing, assigning and printing arrays, against `ndarray`.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Zip};
use ocl::array::{Array, Slice, concatenate};
use ocl::{Buffer, ProQue, algo};

use crate::common::assert_err;
use crate::support::*;
use crate::views::*;

fn counting(shape: &[usize]) -> (Array<i32>, ArrayD<i32>) {
    contiguous(&mut Rng::new(), shape, |_, len| (0..len as i32).collect())
}

#[test]
fn expressions_of_views_agree_with_ndarray() {
    fn check<T: Sample>(rng: &mut Rng) {
        let shape = shape(rng);
        let small = squeezed(rng, &shape);
        let ((a, x), (b, y)) = (view::<T>(rng, &shape, wild), view::<T>(rng, &small, wild));
        let pairs = || Zip::from(&x).and_broadcast(&y);
        match rng.u8(..3) {
            0 => assert_array("a copy", a.to_array(), &x),
            1 => {
                let expected = pairs().map_collect(|&x, &y| if y < x { y } else { x });
                assert_array(
                    "a choice",
                    algo::expr(&b).lt(&a).select(&b, &a).to_array(),
                    &expected,
                );
            }
            _ => {
                let ((a, x), (b, y)) =
                    (view(rng, &shape, summable::<T>), view(rng, &small, summable));
                let mut expected = Zip::from(&x).and_broadcast(&y).map_collect(|&x, &y| x.times(y));
                for (index, value) in expected.iter_mut().enumerate() {
                    *value = value.plus(T::from_usize(index % 7).unwrap());
                }
                let turns = (algo::index::<u32>() % 7).cast::<T>();
                assert_array("a product", (&b * &a + turns).to_array(), &expected);
            }
        }
    }
    for_seeds(|rng| {
        [check::<f32>, check::<f32>, check::<u8>, check::<i16>, check::<i64>][rng.usize(..5)](rng)
    });
}

pub fn check_assignment(rng: &mut Rng, shape: &[usize]) {
    let (way, small) = (Way::to(rng, shape), squeezed(rng, shape));
    let ((whole, mut host), (values, y)) =
        (contiguous(rng, &way.whole, summable::<f32>), view(rng, &small, summable::<f32>));
    if rng.bool() {
        way.on_device(&whole).assign(&values).unwrap();
        way.on_host(&mut host).assign(&y);
    } else {
        way.on_device(&whole).sub_assign(&values).unwrap();
        way.on_host(&mut host).zip_mut_with(&y, |x, y| *x -= y);
    }
    assert_array("an assignment", Ok(whole), &host);
}

/// Copies windows of bytes, each with its first column, its width and its height.
pub fn check_bytes(windows: &[(usize, usize, usize)]) {
    let (whole, host) = contiguous(&mut Rng::with_seed(3), &[80, 1072], wild::<u8>);
    for &(left, width, height) in windows {
        let window = whole.slice_axis(0, ..height).unwrap().slice_axis(1, left..left + width);
        let expected = host.slice(ndarray::s![..height, left..left + width]);
        assert_array("a window", window.unwrap().to_array(), &expected.to_owned().into_dyn());
    }
}

#[test]
fn windows_of_any_width_and_height_are_copied() {
    let widths = [2, 7, 16, 33, 48, 255, 257, 1056];
    let sizes = widths.into_iter().flat_map(|width| [2, 3, 17, 80].map(|height| (width, height)));
    check_bytes(&Vec::from_iter(sizes.flat_map(|(w, h)| [(1, w, h), (16, w, h)])));
}

#[test]
fn assignments_change_only_their_view() {
    for_seeds(|rng| {
        let shape = shape(rng);
        check_assignment(rng, &shape);
    });
}

#[test]
fn an_assignment_reads_the_values_from_before_it() -> ocl::Result<()> {
    let (a, mut x) = counting(&[150, 150]);
    a.add_assign(a.t())?;
    x = &x + &x.t();
    a.slice_axis(0, 1..)?.assign(a.slice_axis(0, ..-1)?)?;
    let above = x.slice_axis(Axis(0), (..-1).into()).to_owned();
    x.slice_axis_mut(Axis(0), (1..).into()).assign(&above);
    a.mul_assign(a.index_axis(0, 3)?)?;
    a.div_assign(2)?;
    x = &x * &x.index_axis(Axis(0), 3) / 2;
    assert_array("overlapping assignments", Ok(a.view()), &x);

    // A buffer has no shape to copy through, so it refuses.
    assert_err(algo::expr(a.t()).eval_into(&a.buffer()?), &["overlaps"]);
    assert_err(a.index_axis(0, 0)?.broadcast([2, 150])?.assign(1), &["repeats"]);
    Ok(())
}

#[test]
fn a_reshape_is_a_view_or_an_error() {
    let (rng, mut views) = (&mut Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let shape =
            Vec::from_iter((0..rng.usize(..4)).map(|_| *rng.choice(&[1, 2, 3, 4, 6]).unwrap()));
        let way = Way::to(rng, &shape);
        let (whole, mut host) = counting(&way.whole);
        let (mut left, mut new) = (shape.iter().product::<usize>(), Vec::new());
        while left > 1 || rng.u8(..4) == 0 {
            new.push(rng.choice(Vec::from_iter((1..=left).filter(|len| left % len == 0))).unwrap());
            left /= new[new.len() - 1];
        }
        let host = way.on_host(&mut host);
        let expected = host.to_shape(&new[..]).unwrap();
        match way.on_device(&whole).reshape(&new) {
            Ok(view) => {
                // Each element is its own place.
                for (index, &place) in expected.indexed_iter() {
                    let steps =
                        (0..new.len()).map(|axis| index[axis] as isize * view.strides()[axis]);
                    assert_eq!(view.offset() as isize + steps.sum::<isize>(), place as isize);
                }
                views += 1;
            }
            Err(error) => assert!(expected.is_owned(), "{error}"),
        }
    }
    assert!(views > 1000);
}

#[allow(clippy::reversed_empty_ranges, reason = "a negative end counts from the back")]
#[test]
fn slices_count_as_ndarrays_do() -> ocl::Result<()> {
    let (a, x) = counting(&[5]);
    for (start, end, step) in
        (-5..=5isize).flat_map(|s| (-5..=5).flat_map(move |e| [1, -1, 3, -2].map(|t| (s, e, t))))
    {
        let view = a.slice_axis(0, Slice::from(start..end).step_by(step))?;
        let places = (0..view.len() as isize)
            .map(|k| (view.offset() as isize + k * view.strides()[0]) as i32);
        let expected = x.slice_axis(Axis(0), ndarray::Slice::new(start, Some(end), step));
        assert!(places.eq(expected.iter().copied()), "{start}..{end} by {step}");
    }
    assert_eq!(a.slice_axis(0, 3..=-1)?.to_vec()?, [3, 4]);
    assert_eq!(a.slice_axis(0, Slice::from(..).step_by(isize::MIN))?.to_vec()?, [4]);
    Ok(())
}

#[test]
fn new_arrays_have_their_values() -> ocl::Result<()> {
    thorough!();
    let queue = queue();
    assert_eq!(Array::<i16>::zeros(queue, [3, 1])?.to_vec()?, [0; 3]);
    assert_eq!(Array::full(queue, [2], true)?.to_vec()?, [true; 2]);
    assert_eq!(Array::full(queue, [], 2.5f32)?.to_scalar()?, 2.5);
    assert_eq!(Array::arange(queue, -128i8, 127, 100)?.to_vec()?, [-128, -28, 72]);
    assert_eq!(Array::arange(queue, 1.0f32, 0.0, -0.25)?.to_vec()?, [1.0, 0.75, 0.5, 0.25]);
    assert_eq!(Array::arange(queue, 5, 5, 1)?.shape(), [0]);
    assert_eq!(Array::arange(queue, 5, 0, 1)?.to_vec()?, []);
    assert_eq!(Array::linspace(queue, 1.0f32, 2.0, 1)?.to_vec()?, [1.0]);
    let line = Array::linspace(queue, 0.1f32, 0.7, 50)?.to_vec()?;
    assert_eq!((line[0], line[49]), (0.1, 0.7));
    assert!(line.iter().zip(0..).all(|(x, k)| (x - (0.1 + 0.6 * k as f32 / 49.0)).abs() < 1e-6));
    assert_eq!(
        Array::<u32>::uniform(queue, [2, 3], 4)?.to_vec()?,
        algo::uniform::<u32>(queue, 6, 4)?.to_vec()?
    );
    assert_eq!(
        Array::<f32>::normal(queue, [2, 3], 4)?.to_vec()?,
        algo::normal::<f32>(queue, 6, 4)?.to_vec()?
    );
    Ok(())
}

#[test]
fn a_range_of_floats_stays_before_its_end() -> ocl::Result<()> {
    let rng = &mut Rng::with_seed(4);
    let mut ranges = vec![(0.0, 1.0, 0.01, 100), (20.0, 25.1, 0.1, 51), (1.0, 0.0, -0.01, 100)];
    ranges.extend([(f32::MIN, f32::MAX, 2f32.powi(126), 8), (0.0, 1.0, -1.0, 0)]);
    for (start, end, step, len) in ranges {
        assert_eq!(Array::arange(queue(), start, end, step)?.len(), len, "to {end}");
    }
    for _ in 0..200 {
        let [start, step, count] = [rng.i32(-300..300), rng.i32(1..30), rng.i32(1..300)];
        let [first, end, by] = [start, start + count * step, step].map(|x| x as f32 / 100.0);
        let range = Array::arange(queue(), first, end, by)?.to_vec()?;
        assert!(range[0] == first && range[range.len() - 1] < end, "{first}..{end} by {by}");
        assert!((0..=1).contains(&(range.len() as i32 - count)), "{first}..{end} by {by}");
    }
    if has_doubles() {
        assert_eq!(Array::arange(queue(), 20.0, 25.1, 0.1)?.len(), 51);
        let widest = Array::arange(queue(), f64::MIN, f64::MAX, f64::MAX)?;
        assert_eq!(widest.to_vec()?, [f64::MIN, 0.0]);
    }
    Ok(())
}

#[test]
fn a_line_has_its_exact_ends() -> ocl::Result<()> {
    let line = |start: f32, end, len| Array::linspace(queue(), start, end, len)?.to_vec();
    let widest = line(f32::MIN, f32::MAX, 5)?;
    assert_eq!([widest[0], widest[2], widest[4]], [f32::MIN, 0.0, f32::MAX]);
    assert!(widest.iter().zip(-2..).all(|(x, k)| (x / f32::MAX - k as f32 / 2.0).abs() < 1e-6));
    assert_eq!(line(f32::MAX, f32::MIN, 2)?, [f32::MAX, f32::MIN]);
    assert_eq!(line(1.0, f32::INFINITY, 3)?, [1.0, f32::INFINITY, f32::INFINITY]);
    assert_values("a line to NaN", &line(1.0, f32::NAN, 2)?, &[1.0, f32::NAN]);
    assert!(line(-0.0, 1.0, 3)?[0].is_sign_negative());
    Ok(())
}

#[test]
fn a_mask_says_whether_it_is_of_rows_or_of_columns() -> ocl::Result<()> {
    let (a, mask) = (counting(&[2, 2]).0, Array::from_slice(queue(), &[true, false], [2])?);
    assert_err(algo::compact(&a, &mask), &["[2] has fewer axes", "[2, 2]", "insert_axis"]);
    assert_err(algo::compact_into(&a, &mask, &zeros(4)), &["fewer axes"]);
    assert_eq!(algo::compact(&a, mask.insert_axis(1)?)?.unwrap().to_vec()?, [0, 1]);
    assert_eq!(algo::compact(&a, mask.insert_axis(0)?)?.unwrap().to_vec()?, [0, 2]);
    Ok(())
}

#[test]
fn arrays_are_joined_along_any_axis() {
    let rng = &mut Rng::with_seed(2);
    for (axis, lens) in [(0, [2, 0, 3]), (1, [1, 70, 4])] {
        let pieces =
            lens.map(|len| view::<i32>(rng, &if axis == 0 { [len, 9] } else { [9, len] }, wild));
        let expected =
            ndarray::concatenate(Axis(axis), &pieces.each_ref().map(|(_, x)| x.view())).unwrap();
        assert_array(
            "concatenate",
            concatenate(axis, &pieces.each_ref().map(|(a, _)| a)),
            &expected,
        );
    }
}

#[test]
fn an_array_shares_its_buffer_with_kernels() -> ocl::Result<()> {
    let pq = ProQue::builder()
        .src("kernel void negate(global int* x) { x[get_global_id(0)] *= -1; }")
        .build()?;
    let row = pq.device().mem_base_addr_align()? as usize / 32;
    let buffer = Buffer::from_slice(pq.queue(), &vec![1; 3 * row])?;
    let rows = Array::from_buffer(&buffer, [3, row])?;
    assert_eq!(rows.buffer()?.as_core(), buffer.as_core());

    // The second is a sub-buffer of a sub-buffer.
    let lower = Array::from_buffer(&rows.slice_axis(0, 1..)?.buffer()?, [2, row])?;
    let kernel =
        pq.kernel_builder("negate").global_work_size(row).arg(&lower.index_axis(0, 1)?).build()?;
    // SAFETY: each work-item has an element.
    unsafe { kernel.enq()? };
    assert_eq!(buffer.to_vec()?, [vec![1; 2 * row], vec![-1; row]].concat());

    assert_err(kernel.set_arg(0, &rows.t()), &["not contiguous", "to_array"]);
    let ragged = rows.index_axis(0, 0)?.slice_axis(0, 1..)?;
    assert_err(pq.kernel_builder("negate").arg(&ragged).build(), &["starts at byte 4"]);
    assert_eq!((ragged.storage()?.len(), ragged.offset()), (3 * row, 1));
    Ok(())
}

#[test]
fn the_flat_algorithms_see_a_view_in_row_major_order() -> ocl::Result<()> {
    thorough!();
    let (a, x) = counting(&[70, 90]);
    let (a, values) = (a.t(), Vec::from_iter(x.t().iter().copied()));
    assert_eq!(algo::sum(&a)?, x.sum());
    assert_bits("a scan", &algo::inclusive_scan(&a)?, &running_sums(&values));
    let odd = algo::compact(&a, (&a % 2).eq(1))?.unwrap();
    assert_bits("compact", &odd, &Vec::from_iter(values.iter().copied().filter(|x| x % 2 == 1)));
    assert_eq!(algo::gather(&a, &upload(&[1, 70]))?.to_vec()?, [90, 1]);

    let none = a.slice_axis(0, ..0)?;
    assert_eq!(algo::sum(&none)?, 0);
    assert!(algo::compact(&none, true)?.is_none());
    assert_eq!(algo::histogram(&none, 2)?.to_vec()?, [0, 0]);
    assert_eq!(algo::gather_or(&none, &upload(&[0]), 7)?.to_vec()?, [7]);
    assert_err(algo::gather(&none, &upload(&[0]))?.to_vec(), &["out of range for 0 elements"]);
    assert_eq!(algo::searchsorted(&none, &upload(&[7]))?.to_vec()?, [0]);
    assert_eq!(algo::sum_segments(&none, &upload(&[0, 0]))?.to_vec()?, [0]);
    assert_err(algo::min(&none), &["empty"]);
    assert_err(algo::argsort(&none), &["empty"]);
    Ok(())
}

#[test]
fn an_array_prints_as_an_ndarray_does() {
    thorough!();
    for shape in
        [&[][..], &[0, 3], &[4], &[2, 3, 2], &[499], &[500], &[11, 50], &[12, 50], &[7, 12, 2, 12]]
    {
        let (a, x) = counting(shape);
        assert_eq!(format!("{a} {a:#} {a:>5}"), format!("{x} {x:#} {x:>5}"));
    }
    let a = Array::from_slice(queue(), &[1.0f32, 0.5], [2, 1]).unwrap();
    assert_eq!(format!("{:.2?}", a.t()), "[[1.00, 0.50]], shape=[1, 2], strides=[1, 1]");
}

#[test]
fn host_arrays_of_any_layout_go_there_and_back() -> ocl::Result<()> {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..50 {
        let shape = shape(rng);
        let way = Way::to(rng, &shape);
        let (_, mut host) = counting(&way.whole);
        let host = way.on_host(&mut host);
        assert_eq!(Array::from_ndarray(queue(), &host)?.to_ndarray()?, host);
    }
    Ok(())
}

#[test]
fn bad_shapes_are_errors_that_show_them() -> ocl::Result<()> {
    let (queue, (a, _), (b, _)) = (queue(), counting(&[2, 3]), counting(&[4]));
    assert_err((&a + &b).to_array(), &["[2, 3]", "[4]"]);
    assert_err(b.assign(&a), &["[2, 3]", "[4]"]);
    assert_err(a.broadcast([4]), &["[2, 3]", "[4]"]);
    assert_err(a.reshape([4]), &["[2, 3]", "[4]"]);
    assert_err(concatenate(0, &[&a, &b]), &["[2, 3]", "[4]"]);
    assert_err(concatenate(0, &[&a; 0]), &["no arrays"]);
    assert_err(a.t().reshape([6]), &["to_array"]);
    assert_err(a.sum_axis(2), &["[2, 3] has no axis 2"]);
    assert_err(a.slice_axis(1, 1..4), &["1..4", "axis 1", "[2, 3]"]);
    assert_err(a.slice_axis(1, ..=usize::MAX), &["not within"]);
    assert_err(a.slice_axis(1, Slice::from(..).step_by(0)), &["step"]);
    assert_err(a.index_axis(0, 2), &["no index 2"]);
    assert_err(a.insert_axis(3), &["axis 3"]);
    assert_err(a.permuted_axes([1, 1]), &["[1, 1]"]);
    assert_err(a.to_scalar(), &["[2, 3]"]);
    assert_err(Array::from_slice(queue, &[1, 2], [3]), &["[3] has 3 elements, but there are 2"]);
    assert_err(Array::<u8>::zeros(queue, [1; 17]), &["16 axes"]);
    assert_err(Array::<u8>::zeros(queue, [0, usize::MAX, 2]), &["too many"]);
    assert_err(Array::arange(queue, 0.0f32, f32::NAN, 1.0), &["no range"]);
    assert_err(Array::arange(queue, 0, 9, 0), &["no range"]);
    assert_err((&upload(&[1]) + &upload(&[1, 2]) + &a.index_axis(1, 0)?).to_array(), &["1 and 2"]);
    let huge = b.index_axis(0, 0)?.broadcast([isize::MAX as usize])?;
    assert_err(huge.to_array(), &["limit"]);
    assert_err(huge.to_vec(), &["limit"]);
    Ok(())
}

/// PoCL 7 has miscompiled a kernel that worked in place and could report a failure.
#[test]
fn a_division_in_place_is_made_once() -> ocl::Result<()> {
    let (a, x) = counting(&[40, 50]);
    let twos = Array::full(queue(), [40, 50], 2)?;
    a.div_assign(&twos)?;
    a.slice_axis(1, ..49)?.div_assign(twos.slice_axis(1, 1..)?)?;
    let expected = x.mapv(|x| if x % 50 == 49 { x / 2 } else { x / 4 });
    assert_array("a division", Ok(a), &expected);
    Ok(())
}
