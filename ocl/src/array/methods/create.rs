//! Making arrays.

use ocl_core::OclPrm;

use super::Array;
use crate::array::call::compound;
use crate::array::expr::{Input, Operand};
use crate::array::layout::{Layout, checked_len};
use crate::array::ops::map::map;
use crate::array::ops::random;
use crate::array::{Expr, Float, Number, Storable};
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::exec::Launcher;
use crate::lang::ir::Type;
use crate::objects::{Buffer, Queue};

impl<T: Storable> Array<T> {
    /// A copy of `data`, which is in row-major order. See [an example](Array).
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
                [] => launcher.allocate(T::STORED_C_TYPE, T::WIDTH)?,
                _ => Buffer::from_slice(launcher.queue, &T::to_stored(data))?.as_core().clone(),
            };
            Ok(Array::of(mem, launcher.queue, Layout::contiguous(shape)))
        })
    }

    /// An array of zeros, of `false`, or of structs whose numbers are all zeros.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn zeros(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        Array::create("Array::zeros", queue, shape.as_ref(), |launcher, out| {
            match T::stored_type() {
                Type::Number(_) => launcher.fill(out.mem, T::Stored::default(), out.len),
                _ => launcher.fill(out.mem, 0u8, out.size_bytes()),
            }
        })
    }

    /// An array whose elements are all `value`.
    ///
    /// # Errors
    /// If there are over 16 axes or too many elements, and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn full(queue: &Queue, shape: impl AsRef<[usize]>, value: T) -> Result<Array<T>> {
        Array::create("Array::full", queue, shape.as_ref(), |launcher, out| {
            if T::WIDTH == 1 {
                return launcher.fill(out.mem, T::to_stored(&[value])[0], out.len);
            }
            let value = Expr::from(value).graph;
            map(launcher, &Input::new(launcher.call, &value, Some(out.len))?, out)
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

impl<T: Storable + OclPrm> Array<T> {
    /// A view of a buffer's elements, in row-major order. Nothing is copied.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let buffer = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
    /// ocl::array::Array::from_buffer(&buffer, [2, 2])?.index_axis(1, 0)?.assign(0)?;
    /// assert_eq!(buffer.to_vec()?, [0, 2, 0, 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape has another number of elements, or the buffer has no default queue.
    pub fn from_buffer(buffer: &Buffer<T>, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        const CALL: &str = "Array::from_buffer";
        let shape = shape.as_ref();
        check_fits(CALL, shape, buffer.as_core().buffer_len::<T>()?)?;
        let queue = buffer.default_queue();
        let queue = queue.ok_or_else(|| Error::invalid(CALL, "the buffer has no default queue"))?;
        Ok(Array::of(buffer.as_core().clone(), queue, Layout::contiguous(shape)))
    }
}

impl<T: Number> Array<T> {
    /// An array of ones. It fails as [`full`](Self::full) does. See [an example](Array).
    #[track_caller]
    pub fn ones(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        compound("Array::ones", || Array::full(queue, shape, T::one()))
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
