//! Arrays of evenly spaced numbers.

use crate::internal::Scalar;

use super::Array;
use crate::array::expr::{Graph, Input};
use crate::array::ops::map::map;
use crate::array::{Expr, Float, Number, expr, index};
use crate::error::{Result, ensure};
use crate::objects::Queue;

impl<T: Number> Array<T> {
    /// The numbers from `start` on, `step` apart, that come before `end`. A float that is rounded to
    /// `end` is left out too. For a fixed length, use [`linspace`](Self::linspace).
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// assert_eq!(Array::arange(&queue, 10, 0, -4)?.to_vec()?, [10, 6, 2]);
    /// assert_eq!(Array::arange(&queue, 0.0f32, 1.0, 0.01)?.len(), 100);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `step` is 0, a number is not finite, or memory runs out.
    #[track_caller]
    pub fn arange(queue: &Queue, start: T, end: T, step: T) -> Result<Array<T>> {
        const CALL: &str = "Array::arange";
        let reals = [start, end, step].map(real);
        let is_sound = reals.iter().all(|number| number.is_finite()) && reals[2] != 0.0;
        ensure!(is_sound, CALL, "there is no range from {start} to {end} in steps of {step}");
        match [start, end, step].map(|number| number.to_i128()) {
            [Some(first), Some(end), Some(by)] if T::C_TYPE.is_integer() => {
                let len = (end - first + by - by.signum()) / by;
                let len = usize::try_from(len.max(0)).unwrap_or(usize::MAX);
                Array::series(CALL, queue, len, index::<T>() * step + start)
            }
            _ => {
                let line = Line::new(start, end, |_, scale| real(step) / scale);
                Array::series(CALL, queue, line.len_before(end), line.terms())
            }
        }
    }

    /// The first `len` values of an expression of the index.
    #[track_caller]
    fn series(call: &'static str, queue: &Queue, len: usize, term: Expr<T>) -> Result<Array<T>> {
        let graph = term.stored();
        Array::create(call, queue, &[len], |launcher, out| {
            map(launcher, &Input::new(call, &graph, Some(len))?, out)
        })
    }
}

impl<T: Float> Array<T> {
    /// `len` evenly spaced numbers. The first is `start`, and if there are more, the last is `end`.
    /// None lies beyond those two.
    ///
    /// # Errors
    /// If there are too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn linspace(queue: &Queue, start: T, end: T, len: usize) -> Result<Array<T>> {
        let last = len.saturating_sub(1);
        let line = Line::new(start, end, |span, _| span / last.max(1) as f64);
        let (low, high) = if end < start { (end, start) } else { (start, end) };
        let is_at = |place: usize| match u32::try_from(last) {
            Ok(_) => index::<u32>().eq(place as u32),
            Err(_) => index::<usize>().eq(place),
        };
        let inner = line.terms::<T>().clamp(low, high);
        let terms = is_at(0).select(expr(start), is_at(last).select(expr(end), inner));
        Array::series("Array::linspace", queue, len, terms)
    }
}

/// The floats `(index * step + start) * scale`.
struct Line {
    start: f64,
    step: f64,
    /// 4 if the ends are so far apart that their distance could overflow, and else 1.
    scale: f64,
}

impl Line {
    /// `step` gets the distance between the ends, which has been divided by the scale, and the scale.
    fn new<T: Number>(start: T, end: T, step: impl Fn(f64, f64) -> f64) -> Line {
        let most = if T::C_TYPE == Scalar::Double { f64::MAX } else { f32::MAX.into() };
        let scale = if (real(end) - real(start)).abs() > most / 2.0 { 4.0 } else { 1.0 };
        let (start, end) = (real(start) / scale, real(end) / scale);
        Line { start, step: step(end - start, scale), scale }
    }

    fn terms<T: Number>(&self) -> Expr<T> {
        let [start, step, scale] =
            [self.start, self.step, self.scale].map(|x| Expr::<T>::of(Graph::real(T::C_TYPE, x)));
        (index::<T>() * step + start) * scale
    }

    /// One of the terms, rounded just as on the device.
    fn term<T: Number>(&self, index: usize) -> f64 {
        let Line { start, step, scale } = *self;
        if T::C_TYPE == Scalar::Double {
            return (index as f64 * step + start) * scale;
        }
        T::from_f32((index as f32 * step as f32 + start as f32) * scale as f32)
            .map_or(f64::NAN, real)
    }

    /// How many of the terms come before `end`, both exactly and as they are rounded.
    fn len_before<T: Number>(&self, end: T) -> usize {
        let (end, is_rising) = (real(end), self.step.is_sign_positive());
        let (mut len, mut most) =
            (0, ((end / self.scale - self.start) / self.step).ceil() as usize);
        while len < most {
            let middle = len + (most - len) / 2;
            let term = self.term::<T>(middle);
            match if is_rising { term < end } else { term > end } {
                true => len = middle + 1,
                false => most = middle,
            }
        }
        len
    }
}

fn real<T: Number>(number: T) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}
