//! Making arrays.

use super::Array;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::checked_len;
use crate::array::ops::map::map;
use crate::array::ops::random;
use crate::array::{Element, Expr, Float, Number, index};
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::exec::Launcher;
use crate::objects::{Buffer, Queue};

impl<T: Element> Array<T> {
    /// A copy of `data`, which is in row-major order.
    ///
    /// # Errors
    /// If the shape has another number of elements, or memory runs out.
    #[track_caller]
    pub fn from_slice(queue: &Queue, data: &[T], shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        const CALL: &str = "Array::from_slice";
        let shape = shape.as_ref();
        check_fits(CALL, shape, data.len())?;
        Launcher::run_on(CALL, Some(queue), &[], &[], |launcher| {
            let mem = match data {
                [] => launcher.allocate(T::STORED_C_TYPE, 1)?,
                _ => Buffer::from_slice(launcher.queue, &T::to_stored(data))?.as_core().clone(),
            };
            Ok(Array::whole(mem, launcher.queue, shape))
        })
    }

    /// An array of zeros, or of `false`.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn zeros(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        Array::create("Array::zeros", queue, shape.as_ref(), |launcher, out| {
            launcher.fill(out.mem, T::Stored::default(), out.len)
        })
    }

    /// An array whose elements are all `value`.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn full(queue: &Queue, shape: impl AsRef<[usize]>, value: T) -> Result<Array<T>> {
        Array::create("Array::full", queue, shape.as_ref(), |launcher, out| {
            launcher.fill(out.mem, T::to_stored(&[value])[0], out.len)
        })
    }

    #[track_caller]
    pub(super) fn create(
        call: &'static str,
        queue: &Queue,
        shape: &[usize],
        write: impl FnOnce(&mut Launcher, Operand) -> Result<()>,
    ) -> Result<Array<T>> {
        Launcher::run_on(call, Some(queue), &[], &[], |launcher| {
            Array::written(launcher, shape, write)
        })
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

impl<T: Number> Array<T> {
    /// A view of a buffer's elements, in row-major order. Nothing is copied.
    ///
    /// # Errors
    /// If the shape has another number of elements, or the buffer has no default queue.
    pub fn from_buffer(buffer: &Buffer<T>, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        const CALL: &str = "Array::from_buffer";
        let shape = shape.as_ref();
        check_fits(CALL, shape, buffer.as_core().buffer_len::<T>()?)?;
        let queue = buffer.default_queue();
        let queue = queue.ok_or_else(|| Error::invalid(CALL, "the buffer has no default queue"))?;
        Ok(Array::whole(buffer.as_core().clone(), queue, shape))
    }

    /// The numbers from `start` on, `step` apart, that come before `end`. With floats, rounding can
    /// add or drop the last one; [`linspace`](Self::linspace) has a fixed length.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// assert_eq!(ocl::array::Array::arange(&queue, 10, 0, -4)?.to_vec()?, [10, 6, 2]);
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
        let len = match [start, end, step].map(|number| number.to_i128()) {
            [Some(start), Some(end), Some(step)] if T::C_TYPE.is_integer() => {
                let len = (end - start + step - step.signum()) / step;
                usize::try_from(len.max(0)).unwrap_or(usize::MAX)
            }
            _ => ((reals[1] - reals[0]) / reals[2]).ceil() as usize,
        };
        Array::series(CALL, queue, len, index::<T>() * step + start)
    }

    /// The numbers of [`algo::uniform`](crate::algo::uniform): floats in [0, 1), or integers of the
    /// type's whole range.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn uniform(queue: &Queue, shape: impl AsRef<[usize]>, seed: u64) -> Result<Array<T>> {
        Array::create("Array::uniform", queue, shape.as_ref(), |launcher, out| {
            random::write(launcher, out, random::uniform_draw::<T>(), seed)
        })
    }
}

impl<T: Float> Array<T> {
    /// `len` evenly spaced numbers. The first is `start`, and if there are more, the last is `end`.
    ///
    /// # Errors
    /// If there are too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn linspace(queue: &Queue, start: T, end: T, len: usize) -> Result<Array<T>> {
        let step = if len > 1 { (real(end) - real(start)) / (len - 1) as f64 } else { 0.0 };
        let step = Expr::<T>::of(Graph::real(T::C_TYPE, step));
        let all = Array::series("Array::linspace", queue, len, index::<T>() * step + start)?;
        if len > 1 {
            all.index_axis(0, len - 1)?.assign(end)?;
        }
        Ok(all)
    }

    /// The numbers of [`algo::normal`](crate::algo::normal): their mean is 0, and their standard
    /// deviation 1.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn normal(queue: &Queue, shape: impl AsRef<[usize]>, seed: u64) -> Result<Array<T>> {
        Array::create("Array::normal", queue, shape.as_ref(), |launcher, out| {
            random::write(launcher, out, random::NORMAL_DRAW, seed)
        })
    }
}

fn real<T: Number>(number: T) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}

#[inline]
fn check_fits(call: &str, shape: &[usize], len: usize) -> Result<()> {
    let wanted = checked_len(call, shape)?;
    ensure!(len == wanted, call, "the shape {shape:?} has {wanted} elements, but there are {len}");
    Ok(())
}
