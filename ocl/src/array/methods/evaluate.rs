//! Computing an expression: into an array, for the host, or for another queue.

use super::Array;
use crate::array::call::compound;
use crate::array::expr::{Input, Operand};
use crate::array::layout::Layout;
use crate::array::ops::map::map;
use crate::array::{Expr, Storable};
use crate::error::{Error, Result, ensure};
use crate::exec::Launcher;
use crate::internal::zeroed_vec;
use crate::objects::{Buffer, Queue};

impl<T: Storable> Expr<T> {
    /// Computes the elements into a new, contiguous array. For an array, that is a copy.
    ///
    /// # Errors
    /// If its shapes don't [fit together](Array#broadcasting), if it has no array or buffer, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn to_array(&self) -> Result<Array<T>> {
        self.evaluate("Array::to_array")
    }

    /// Reads the elements in row-major order, and blocks until they are there.
    ///
    /// # Errors
    /// As [`to_array`](Self::to_array), and if they come from a
    /// [failure on the device](crate::algo#failures-on-the-device).
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        const CALL: &str = "Array::to_vec";
        let array = self.contiguous(CALL)?;
        let offset = if array.is_empty() { 0 } else { array.offset() };
        Launcher::start(CALL, Some(&array.queue), |launcher| {
            let mut data = zeroed_vec::<T::Stored>("to_vec", array.len())?;
            launcher.read_into(&array.mem, offset, &mut data)?;
            Ok(T::from_stored(data))
        })
    }

    /// As [`to_vec`](Self::to_vec), but it starts the read and returns a future. The first use of a formula
    /// still blocks while it is compiled, which a [`Job`](crate::algo::Job) can do on another thread.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2], [2])?;
    /// let doubled = async { (&x * 2).to_vec_async().await };
    /// assert_eq!(futures::executor::block_on(doubled)?, [2, 4]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    #[track_caller]
    pub fn to_vec_async(&self) -> impl Future<Output = Result<Vec<T>>> + Send + use<T> {
        const CALL: &str = "Array::to_vec_async";
        let started = compound(CALL, || {
            let array = self.contiguous(CALL)?;
            if array.is_empty() {
                return Ok(None);
            }
            let buffer =
                Buffer::<T::Stored>::from_core(array.mem.clone(), Some(array.queue.clone()))?;
            Ok(Some(
                buffer.read_owned(zeroed_vec(CALL, array.len())?).offset(array.offset()).enq()?,
            ))
        });
        async {
            let Some(read) = started? else { return Ok(Vec::new()) };
            Ok(T::from_stored(read.await?))
        }
    }

    /// Reads the only element, and blocks until it is there. See [an example](Self::sum).
    ///
    /// # Errors
    /// If there is not exactly one, and as [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn to_scalar(&self) -> Result<T> {
        const CALL: &str = "Array::to_scalar";
        let shape = self.graph.shape(CALL)?;
        ensure!(self.len() == 1, CALL, "the shape {shape:?} has not just one element");
        Ok(self.to_vec()?[0])
    }

    /// A copy for another queue, which may be of any device and context. Between contexts, it goes through
    /// the host, and blocks.
    ///
    /// ```
    /// # use ocl::{Queue, array::Array};
    /// let (here, there) = (Queue::builder().build()?, Queue::builder().build()?);
    /// let x = Array::from_slice(&here, &[1, 2], [2])?;
    /// assert_eq!(x.to_queue(&there)?.queue(), &there);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    #[track_caller]
    pub fn to_queue(&self, queue: &Queue) -> Result<Array<T>> {
        const CALL: &str = "Array::to_queue";
        compound(CALL, || {
            if self.queue_for(CALL)?.context() != queue.context() {
                return Array::from_slice(queue, &self.to_vec()?, self.shape());
            }
            let copy = self.to_array()?;
            Ok(Array::of(copy.mem, queue, copy.layout))
        })
    }

    /// The queue of its leftmost array or buffer.
    pub(in crate::array) fn queue_for(&self, call: &str) -> Result<&Queue> {
        self.graph.queue().ok_or_else(|| Error::invalid(call, "no buffer has a default queue"))
    }

    /// The array that it is, or else a new one of its values. So the caller mustn't write to it.
    #[track_caller]
    pub(in crate::array) fn evaluated(&self, call: &'static str) -> Result<Array<T>> {
        match self.as_stored() {
            Some(own @ Operand { queue: Some(queue), .. })
                if own.len > 0 || own.layout.is_some() =>
            {
                Ok(Array::of(own.mem.clone(), queue, own.to_layout()))
            }
            _ => self.evaluate(call),
        }
    }

    /// As [`evaluated`](Self::evaluated), but one without any array is computed where `other` is.
    #[track_caller]
    pub(in crate::array) fn evaluated_beside<S: Storable>(
        &self,
        call: &'static str,
        other: &Array<S>,
    ) -> Result<Array<T>> {
        if self.graph.queue().is_some() {
            return self.evaluated(call);
        }
        let out = Array::unwritten(call, other, self.graph.shape(call)?)?;
        out.assign(self).map(|()| out)
    }

    /// As [`evaluated`](Self::evaluated), with the elements side by side in row-major order.
    #[track_caller]
    pub(in crate::array) fn contiguous(&self, call: &'static str) -> Result<Array<T>> {
        let is_scattered = |own: Operand| !own.layout.is_none_or(Layout::is_contiguous);
        if self.as_stored().is_some_and(is_scattered) {
            self.evaluate(call)
        } else {
            self.evaluated(call)
        }
    }

    #[track_caller]
    fn evaluate(&self, call: &'static str) -> Result<Array<T>> {
        let graph = self.stored();
        let input = Input::new(call, &graph, None)?;
        Launcher::run(call, &[], &input.buffers, |launcher| {
            Array::written(launcher, &input.shape, |launcher, out| map(launcher, &input, out))
        })
    }
}
