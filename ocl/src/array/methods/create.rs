//! Making arrays.

use super::Array;
use crate::array::expr::Operand;
use crate::array::layout::checked_len;
use crate::array::ops::random;
use crate::array::{Element, Float, Number};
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
        Launcher::start_on(CALL, queue, |launcher| {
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
        Launcher::start_on(call, queue, |launcher| Array::written(launcher, shape, write))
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

#[inline]
fn check_fits(call: &str, shape: &[usize], len: usize) -> Result<()> {
    let wanted = checked_len(call, shape)?;
    ensure!(len == wanted, call, "the shape {shape:?} has {wanted} elements, but there are {len}");
    Ok(())
}
