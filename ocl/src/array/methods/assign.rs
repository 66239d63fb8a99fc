//! Writing into arrays and views.

use super::Array;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::Layout;
use crate::array::ops::map::map;
use crate::array::{Arithmetic, IntoExpr, Storable};
use crate::error::{Result, ensure};
use crate::exec::Launcher;

impl<T: Storable> Array<T> {
    /// Sets the elements to a scalar, an array or an expression, which is
    /// [stretched](Array#broadcasting) to this shape. The values may read this array's memory in any
    /// way: they are those from before the assignment.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = Array::from_slice(&queue, &[1, 2, 3, 4], [2, 2])?;
    /// x.assign(x.t())?;
    /// x.index_axis(0, 1)?.mul_assign(10)?;
    /// assert_eq!(x.to_vec()?, [1, 3, 20, 40]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the values can't be stretched to this shape, if this is a view that repeats elements, such as
    /// a [broadcast](Self::broadcast), and as [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn assign(&self, values: impl IntoExpr<T>) -> Result<()> {
        assign("Array::assign", values.into_expr().stored(), self.operand(), &self.layout)
    }
}

macro_rules! compound {
    ($($method:ident: $operator:tt),*) => {
        impl<T: Arithmetic> Array<T> {$(
            #[doc = concat!("[Assigns](Self::assign) `self ", stringify!($operator), " values`, and fails as that does.")]
            #[track_caller]
            pub fn $method(&self, values: impl IntoExpr<T>) -> Result<()> {
                let result = self $operator values;
                assign(concat!("Array::", stringify!($method)), result.stored(), self.operand(), &self.layout)
            }
        )*}
    };
}
compound!(add_assign: +, sub_assign: -, mul_assign: *, div_assign: /);

#[inline]
#[track_caller]
fn assign(call: &'static str, values: Graph, out: Operand, layout: &Layout) -> Result<()> {
    let input = Input::stretched(call, &values, layout)?;
    ensure!(
        !layout.repeats(),
        call,
        "the array is a broadcast or has windows, and repeats its elements"
    );
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        launcher.overwrites(&out);
        let mut is_entangled = false;
        for buffer in &input.buffers {
            is_entangled |= !out.is_same(buffer) && out.overlap(buffer)?.is_some();
        }
        if !is_entangled {
            return map(launcher, &input, out);
        }
        let (mem, plain) =
            (launcher.scratch(out.ty, out.len * out.width)?, Layout::contiguous(out.shape()));
        let copy = Operand { mem: &mem, queue: None, layout: Some(&plain), ..out };
        map(launcher, &input, copy)?;
        let copy = Graph::array(copy, values.ty().clone());
        map(launcher, &Input::new(call, &copy, None)?, out)
    })
}
