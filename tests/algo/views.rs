//! Random views that exist on the device and, as `ndarray`s, on the host.

use std::env;
use std::time::{Duration, Instant};

use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewMutD, Axis, IxDyn};
use ocl::algo::Number;
use ocl::array::{Array, Slice};

use crate::support::*;

/// Calls `check` with a few seeds, or with new ones for `OCL_TEST_SECONDS`.
pub fn for_seeds(check: impl Fn(&mut Rng)) {
    let time = env::var("OCL_TEST_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (start, least) = (Instant::now(), if is_exhaustive() { 16 } else { 3 });
    for seed in
        (0..).take_while(|&seed| seed < least || start.elapsed() < Duration::from_secs(time))
    {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// Up to seven axes. Some are empty, and some long enough for several work-groups.
pub fn shape(rng: &mut Rng) -> Vec<usize> {
    let axes = *rng.choice(&[0, 1, 2, 2, 2, 3, 3, 4, 7]).unwrap();
    let (mut room, mut shape) = (40_000, Vec::new());
    for _ in 0..axes {
        let len = match rng.u8(..32) {
            0 => 0,
            1..4 => 1,
            4..14 => rng.usize(2..8),
            14..22 => 4 << rng.u8(..5),
            22..29 => rng.usize(8..200),
            _ => rng.usize(200..40_000),
        };
        shape.push(len.min(room));
        room /= len.clamp(1, room);
    }
    rng.shuffle(&mut shape);
    shape
}

/// A shape that can be stretched to this one.
pub fn squeezed(rng: &mut Rng, shape: &[usize]) -> Vec<usize> {
    let skipped = if rng.bool() { 0 } else { rng.usize(..=shape.len()) };
    shape[skipped..].iter().map(|&len| if rng.u8(..3) == 0 { 1 } else { len }).collect()
}

/// A way from a contiguous array to a view.
pub struct Way {
    pub whole: Vec<usize>,
    slices: Vec<(usize, usize, isize)>,
    order: Vec<usize>,
}

impl Way {
    pub fn to(rng: &mut Rng, shape: &[usize]) -> Way {
        let mut order = Vec::from_iter(0..shape.len());
        if rng.bool() {
            rng.shuffle(&mut order);
        }
        let (mut whole, mut slices) = (shape.to_vec(), vec![(0, 0, 1); shape.len()]);
        for (&axis, &len) in order.iter().zip(shape) {
            let is_plain = rng.usize(..shape.len() + 1) > 1;
            let (start, step) = match is_plain {
                true => (0, 1),
                false => (
                    *rng.choice(&[0, 1, 4]).unwrap(),
                    *rng.choice(&[1isize, 1, -1, 2, -3]).unwrap(),
                ),
            };
            let end = start + len * step.unsigned_abs();
            (whole[axis], slices[axis]) =
                (if is_plain { end } else { end + start }, (start, end, step));
        }
        Way { whole, slices, order }
    }

    pub fn on_device<T: Number>(&self, whole: &Array<T>) -> Array<T> {
        let mut view = whole.view();
        for (axis, &(start, end, step)) in self.slices.iter().enumerate() {
            view = view.slice_axis(axis, Slice::from(start..end).step_by(step)).unwrap();
        }
        view.permuted_axes(&self.order).unwrap()
    }

    pub fn on_host<'a, T>(&self, whole: &'a mut ArrayD<T>) -> ArrayViewMutD<'a, T> {
        let mut view = whole.view_mut();
        for (axis, &(start, end, step)) in self.slices.iter().enumerate() {
            view.slice_axis_inplace(Axis(axis), ndarray::Slice::from(start..end).step_by(step));
        }
        view.permuted_axes(IxDyn(&self.order))
    }
}

pub type Values<T> = fn(&mut Rng, usize) -> Vec<T>;

pub fn contiguous<T: Number>(
    rng: &mut Rng,
    shape: &[usize],
    values: Values<T>,
) -> (Array<T>, ArrayD<T>) {
    let data = values(rng, shape.iter().product());
    (
        Array::from_slice(queue(), &data, shape).unwrap(),
        ArrayD::from_shape_vec(shape, data).unwrap(),
    )
}

pub fn view<T: Number>(rng: &mut Rng, shape: &[usize], values: Values<T>) -> (Array<T>, ArrayD<T>) {
    let way = Way::to(rng, shape);
    let (device, mut host) = contiguous(rng, &way.whole, values);
    let device = way.on_device(&device);
    println!("a view of {shape:?} with strides {:?} from {}", device.strides(), device.offset());
    (device, way.on_host(&mut host).to_owned())
}

#[track_caller]
pub fn assert_array<T: Number>(what: &str, got: ocl::Result<Array<T>>, expected: &ArrayD<T>) {
    let got = got.unwrap();
    assert_eq!(got.shape(), expected.shape(), "{what}");
    assert_values(what, &got.to_vec().unwrap(), &Vec::from_iter(expected.iter().copied()));
}
