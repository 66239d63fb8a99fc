//! Naming the axes of an array.

use crate::error::{Error, Result, ensure};

/// The number of an axis: a `usize`, an `isize` or an `i32`. A negative one counts from the end, so -1
/// is the last axis.
///
/// ```
/// # let queue = ocl::Queue::builder().build()?;
/// let x = ocl::array::Array::<f32>::zeros(&queue, [2, 3, 4])?;
/// assert_eq!(x.index_axis(-1, 0)?.shape(), [2, 3]);
/// # Ok::<(), ocl::Error>(())
/// ```
pub trait Axis: Axes + Copy + sealed::One {}

/// One [`Axis`], or an array, a slice or a `Vec` of different ones.
pub trait Axes: sealed::Several {}

/// An index along an axis. It has the types of an [`Axis`], and counts from the end in the same way.
pub trait AxisIndex: Axis {}

impl<A: Axis> AxisIndex for A {}

mod sealed {
    pub trait One {
        fn number(self) -> i128;
    }

    pub trait Several {
        fn numbers(&self) -> Vec<i128>;
    }
}

macro_rules! single {
    ($($t:ty),*) => {$(
        impl Axis for $t {}
        impl Axes for $t {}

        impl sealed::One for $t {
            fn number(self) -> i128 {
                self as i128
            }
        }

        impl sealed::Several for $t {
            fn numbers(&self) -> Vec<i128> {
                vec![*self as i128]
            }
        }
    )*};
}
single!(usize, isize, i32);

macro_rules! lists {
    ($([$($generics:tt)*] $t:ty),*) => {$(
        impl<A: Axis, $($generics)*> Axes for $t {}

        impl<A: Axis, $($generics)*> sealed::Several for $t {
            fn numbers(&self) -> Vec<i128> {
                self.iter().map(|axis| axis.number()).collect()
            }
        }
    )*};
}
lists!([const N: usize] [A; N], [] [A], [] Vec<A>);

impl<A: Axes + ?Sized> Axes for &A {}

impl<A: Axes + ?Sized> sealed::Several for &A {
    fn numbers(&self) -> Vec<i128> {
        A::numbers(self)
    }
}

/// Which of `len` places a number names.
fn among(len: usize, number: i128) -> Option<usize> {
    let place = if number < 0 { number + len as i128 } else { number };
    usize::try_from(place).ok().filter(|&place| place < len)
}

fn numbered(call: &str, shape: &[usize], number: i128) -> Result<usize> {
    let problem = || format!("the shape {shape:?} has no axis {number}");
    among(shape.len(), number).ok_or_else(|| Error::invalid(call, problem()))
}

/// The axis of the shape, counted from the first.
pub(super) fn axis_of(call: &str, shape: &[usize], axis: impl Axis) -> Result<usize> {
    numbered(call, shape, axis.number())
}

/// The axes of the shape, in the order in which they were named.
pub(super) fn axes_of(call: &str, shape: &[usize], axes: &impl Axes) -> Result<Vec<usize>> {
    let (numbers, mut axes) = (axes.numbers(), Vec::new());
    for &number in &numbers {
        let axis = numbered(call, shape, number)?;
        ensure!(!axes.contains(&axis), call, "{numbers:?} names axis {axis} of {shape:?} twice");
        axes.push(axis);
    }
    Ok(axes)
}

/// The number that a new axis will have.
pub(super) fn new_axis_of(call: &str, shape: &[usize], axis: impl Axis) -> Result<usize> {
    let problem = || format!("the shape {shape:?} has no place for an axis {}", axis.number());
    among(shape.len() + 1, axis.number()).ok_or_else(|| Error::invalid(call, problem()))
}

/// The index along one of the shape's axes, counted from the first.
pub(super) fn index_of(
    call: &str,
    shape: &[usize],
    axis: usize,
    index: impl AxisIndex,
) -> Result<usize> {
    let problem = || format!("axis {axis} of the shape {shape:?} has no index {}", index.number());
    among(shape[axis], index.number()).ok_or_else(|| Error::invalid(call, problem()))
}
