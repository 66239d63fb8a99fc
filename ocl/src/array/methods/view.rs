//! Views: the same elements under other indices. None copies anything, or calls the driver.

use super::{Array, Slice};
use crate::array::axes::{axes_of, axis_of, index_of, new_axis_of};
use crate::array::layout::{Layout, checked_len};
use crate::array::{Axes, Axis, AxisIndex, Expr, Storable};
use crate::error::{Result, ensure};

type View<'a> = &'a dyn Fn(&Layout) -> Result<Layout>;

impl<T: Storable> Array<T> {
    pub(in crate::array) fn viewed(&self, call: &str, view: View) -> Result<Array<T>> {
        let layout = view(&self.layout)?;
        checked_len(call, layout.shape()).map(|_| self.with_layout(layout))
    }

    /// A view of all the elements, such as for another thread. For a copy, use
    /// [`to_array`](Expr::to_array).
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2], [2])?;
    /// let (shared, before) = (x.view(), x.to_array()?);
    /// x.add_assign(10)?;
    /// assert_eq!((shared.to_vec()?, before.to_vec()?), (vec![11, 12], vec![1, 2]));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// ```compile_fail,E0277
    /// fn copy(x: ocl::array::Array<f32>) { x.clone(); }
    /// ```
    #[must_use]
    pub fn view(&self) -> Array<T> {
        self.with_layout(self.layout.clone())
    }

    /// A view with the axes in reverse order: the transpose. See [an example](Array::reshape).
    #[must_use]
    pub fn t(&self) -> Array<T> {
        self.with_layout(self.layout.reversed_axes())
    }

    /// A view of the same elements in the same row-major order, with another shape.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[0, 1, 2, 3, 4, 5], [6])?.reshape([2, 3])?;
    /// assert_eq!(x.t().to_vec()?, [0, 3, 1, 4, 2, 5]);
    /// assert_eq!(x.index_axis(0, -1)?.to_vec()?, x.unstack(0)?[1].to_vec()?);
    /// assert_eq!(x.insert_axis(0)?.broadcast([4, 2, 3])?.len(), 24);
    /// assert!(x.t().reshape([6]).is_err() && x.t().flatten().is_ok());
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape has another number of elements, or would need a copy, as flattening a transpose
    /// does. Any shape of the same size suits an expression, and the result of [`to_array`](Expr::to_array).
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Result<Array<T>> {
        Ok(self.with_layout(self.layout.reshaped("Array::reshape", shape.as_ref())?))
    }
}

impl<T: Storable> Expr<T> {
    pub(in crate::array) fn viewed(&self, call: &str, view: View) -> Result<Expr<T>> {
        self.graph.viewed(call, view).map(Expr::of)
    }

    /// As [`Array::view`], which for an expression is its clone.
    pub fn view(&self) -> Expr<T> {
        self.clone()
    }

    /// As [`Array::t`]. See [an example](Array::reshape).
    pub fn t(&self) -> Expr<T> {
        Expr::of(self.graph.transposed())
    }

    /// As [`Array::reshape`], but for any shape of the same size.
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Result<Expr<T>> {
        self.graph.reshaped("Array::reshape", shape.as_ref()).map(Expr::of)
    }

    /// The elements in row-major order, as one axis.
    ///
    /// # Errors
    /// If its shapes don't [fit together](Array#broadcasting).
    pub fn flatten(&self) -> Result<Expr<T>> {
        self.graph.reshaped("Array::flatten", &[self.len()]).map(Expr::of)
    }
}

/// Gives both types a method that makes several views.
macro_rules! unstack {
    ($($holder:ident),*) => {$(
        impl<T: Storable> $holder<T> {
            /// The [`index_axis`](Self::index_axis) of each index of an axis. It fails if there is no such axis.
            /// See [an example](Array::reshape).
            pub fn unstack(&self, axis: impl Axis) -> Result<Vec<$holder<T>>> {
                const CALL: &str = "Array::unstack";
                let axis = axis_of(CALL, self.graph.shape(CALL)?, axis)?;
                (0..self.shape()[axis]).map(|index| self.index_axis(axis, index)).collect()
            }
        }
    )*};
}
unstack!(Array, Expr);

/// Gives each view to both types. A body has the name of the call and a layout, and makes another layout.
macro_rules! views {
    ($($(#[$doc:meta])* $method:ident($($name:ident: $ty:ty $(as $into:ty)?),*) = |$call:ident, $layout:ident| $body:expr;)*) => {
        impl<T: Storable> Array<T> {$(
            $(#[$doc])*
            pub fn $method(&self $(, $name: $ty)*) -> Result<Array<T>> {
                $($(let $name: $into = $name.into();)?)*
                views!(@body self, $method, |$call, $layout| $body)
            }
        )*}

        impl<T: Storable> Expr<T> {$(
            #[doc = concat!("As [`Array::", stringify!($method), "`]. [`Array::reshape`] has an example of views.")]
            pub fn $method(&self $(, $name: $ty)*) -> Result<Expr<T>> {
                $($(let $name: $into = $name.into();)?)*
                views!(@body self, $method, |$call, $layout| $body)
            }
        )*}
    };
    (@body $self:ident, $method:ident, |$call:ident, $layout:ident| $body:expr) => {{
        let $call = concat!("Array::", stringify!($method));
        $self.viewed($call, &|$layout| $body)
    }};
}

views! {
    /// A view of a range of one axis.
    ///
    /// ```
    /// use ocl::array::{Array, Slice};
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::arange(&queue, 0, 8, 1)?.reshape([2, 4])?;
    /// assert_eq!(x.slice_axis(1, 1..3)?.to_vec()?, [1, 2, 5, 6]);
    /// assert_eq!(x.slice_axis(1, Slice::from(..).step_by(-2))?.to_vec()?, [3, 1, 7, 5]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, the range reaches beyond it, or the step is 0.
    slice_axis(axis: impl Axis, slice: impl Into<Slice> as Slice) = |call, layout| {
        slice.of(call, layout, axis_of(call, layout.shape(), axis)?)
    };

    /// A view of the elements with this index on an axis, without that axis. On axis 0 of a matrix, it
    /// is a row. See [an example](Array::reshape).
    ///
    /// # Errors
    /// If there is no such axis or index.
    index_axis(axis: impl Axis, index: impl AxisIndex) = |call, layout| {
        let axis = axis_of(call, layout.shape(), axis)?;
        Ok(layout.at(axis, index_of(call, layout.shape(), axis, index)?))
    };

    /// A view whose axis `k` is this array's axis `order[k]`.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::<u8>::zeros(&queue, [480, 640, 3])?;
    /// assert_eq!(x.permuted_axes([2, 0, 1])?.shape(), [3, 480, 640]);
    /// assert_eq!(x.move_axis(-1, 0)?.shape(), [3, 480, 640]);
    /// assert_eq!(x.swap_axes(0, 1)?.insert_axis(-1)?.shape(), [640, 480, 3, 1]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `order` names each axis once.
    permuted_axes(order: impl Axes) = |call, layout| {
        let (shape, order) = (layout.shape(), axes_of(call, layout.shape(), &order)?);
        ensure!(order.len() == shape.len(), call, "{order:?} doesn't name each axis of the shape {shape:?} once");
        Ok(layout.permuted(&order))
    };

    /// A view in which two axes have [changed places](Self::permuted_axes). `swap_axes(-1, -2)` transposes
    /// each matrix of a batch.
    ///
    /// # Errors
    /// If there is no such axis.
    swap_axes(first: impl Axis, second: impl Axis) = |call, layout| {
        let (shape, mut order) = (layout.shape(), Vec::from_iter(0..layout.shape().len()));
        order.swap(axis_of(call, shape, first)?, axis_of(call, shape, second)?);
        Ok(layout.permuted(&order))
    };

    /// A view in which one axis has [another place](Self::permuted_axes). The others keep their order.
    ///
    /// # Errors
    /// If there is no such axis.
    move_axis(from: impl Axis, to: impl Axis) = |call, layout| {
        Ok(layout.moved(axis_of(call, layout.shape(), from)?, axis_of(call, layout.shape(), to)?))
    };

    /// A view with a new axis of length 1, which has the number `axis`. See [an example](Array::permuted_axes).
    ///
    /// # Errors
    /// If `axis` exceeds the number of axes, or there are 16 already.
    insert_axis(axis: impl Axis) = |call, layout| {
        Ok(layout.with_axis(new_axis_of(call, layout.shape(), axis)?))
    };

    /// A view without these axes, which have the length 1. See [an example](Array::permuted_axes).
    ///
    /// # Errors
    /// If there is no such axis, or it has another length.
    remove_axis(axes: impl Axes) = |call, layout| {
        let (shape, mut axes) = (layout.shape(), axes_of(call, layout.shape(), &axes)?);
        axes.sort_unstable();
        axes.into_iter().rev().try_fold(layout.clone(), |view, axis| {
            ensure!(shape[axis] == 1, call, "axis {axis} of the shape {shape:?} has not the length 1");
            Ok(view.at(axis, 0))
        })
    };

    /// A view that goes backwards along these axes. See [an example](Array::diagonal).
    ///
    /// # Errors
    /// If there is no such axis.
    flip(axes: impl Axes) = |call, layout| {
        let axes = axes_of(call, layout.shape(), &axes)?;
        Ok(axes.into_iter().fold(layout.clone(), |view, axis| view.flipped(axis)))
    };

    /// A view of a diagonal of the last two axes, as one axis. It lies `above` the main diagonal, or if that
    /// is negative, below.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
    /// assert_eq!(x.flip(-1)?.diagonal(0)?.to_vec()?, [2, 3]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are fewer than two axes.
    diagonal(above: isize) = |call, layout| {
        let rows = axis_of(call, layout.shape(), -2)?;
        Ok(layout.diagonal([rows, rows + 1], above))
    };

    /// A view of each run of `len` neighbours along an axis, as a new last axis. The old axis says where
    /// the run starts. The runs overlap, so they can't be assigned to.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::from_slice(&queue, &[1.0f32, 3.0, 7.0, 9.0], [4])?;
    /// assert_eq!(x.windows(2, 0)?.mean_axis(-1)?.to_vec()?, [2.0, 5.0, 8.0]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, or `len` is 0 or exceeds its length.
    windows(len: usize, axis: impl Axis) = |call, layout| {
        let (shape, axis) = (layout.shape(), axis_of(call, layout.shape(), axis)?);
        ensure!((1..=shape[axis]).contains(&len), call, "axis {axis} of the shape {shape:?} has no window of {len}");
        Ok(layout.windows(axis, len))
    };

    /// A view that is [stretched](Array#broadcasting) to a shape. It can't be assigned to if it repeats
    /// elements. See [an example](Array::reshape).
    ///
    /// # Errors
    /// If the array can't be stretched to that shape.
    broadcast(shape: impl AsRef<[usize]>) = |call, layout| {
        checked_len(call, shape.as_ref()).and_then(|_| layout.broadcast(call, shape.as_ref()))
    };
}
