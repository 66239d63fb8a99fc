//! Writing into arrays and views.

use super::Array;
use crate::array::expr::{Aliasing, Graph, Input, Operand};
use crate::array::layout::Layout;
use crate::array::ops::map::{Mapping, map};
use crate::array::{Arithmetic, Expr, IntoExpr, Storable};
use crate::error::{Result, ensure};
use crate::exec::{Launcher, Mode};

impl<T: Storable> Array<T> {
    /// Sets the elements to a scalar, an array or an expression, which is
    /// [stretched](Array#broadcasting) to this shape. The values may read this array's memory in any
    /// way: they are those from before the assignment.
    ///
    /// In a loop of small steps, make the expression once, and pass a reference to it. Unless it can fail, it
    /// then keeps its launch, and a step takes the host hardly longer than launching a kernel of your own.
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
        self.assign_as("Array::assign", &values.into_expr())
    }

    #[track_caller]
    fn assign_as(&self, call: &'static str, values: &Expr<T>) -> Result<()> {
        let (out, layout) = (self.operand(), &self.layout);
        match repeat(call, &values.graph, out, layout)? {
            true => Ok(()),
            false => assign(call, &values.graph, values.stored(), out, layout),
        }
    }
}

macro_rules! compound {
    ($($method:ident: $operator:tt),*) => {
        impl<T: Arithmetic> Array<T> {$(
            #[doc = concat!("[Assigns](Self::assign) `self ", stringify!($operator), " values`, and fails as that does.")]
            #[track_caller]
            pub fn $method(&self, values: impl IntoExpr<T>) -> Result<()> {
                self.assign_as(concat!("Array::", stringify!($method)), &(self $operator values))
            }
        )*}
    };
}
compound!(add_assign: +, sub_assign: -, mul_assign: *, div_assign: /);

/// Assigns by the launch that the graph has kept, if it has one that suits.
#[inline]
#[track_caller]
fn repeat(call: &'static str, graph: &Graph, out: Operand, layout: &Layout) -> Result<bool> {
    let Some(kept) = graph.assignment(out.ty, layout) else { return Ok(false) };
    // The inputs have passed their checks, for the device that can repeat the step.
    Launcher::run(call, &[out], &[], |launcher| {
        if !launcher.can_repeat(&kept.step) || !kept.may_write(&out)? {
            return Ok(false);
        }
        kept.reads.iter().for_each(|(mem, bytes)| launcher.declare(mem, bytes.clone(), Mode::Read));
        launcher.overwrites(&out);
        // SAFETY: the step writes elements of this type at the places of this layout, which lie inside `out`.
        // It was built for at least this much aliasing.
        unsafe { launcher.repeat(&kept.step, out.mem) }.map(|()| true)
    })
}

/// `values` are those of `graph`, as `out` stores them.
#[inline]
#[track_caller]
fn assign(
    call: &'static str,
    graph: &Graph,
    values: Graph,
    out: Operand,
    layout: &Layout,
) -> Result<()> {
    let input = Input::stretched(call, &values, layout)?;
    ensure!(
        !layout.repeats(),
        call,
        "the array is a broadcast or has windows, and repeats its elements"
    );
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        launcher.overwrites(&out);
        let aliasing = out.aliasing(&input.buffers)?;
        if aliasing != Aliasing::Entangled {
            let Some(mapping) = Mapping::new(launcher, &input, out)? else { return Ok(()) };
            if graph.count_assignment() {
                if let Some(step) = mapping.keep(launcher)? {
                    graph.keep_assignment(step, aliasing, &input, out.ty, layout);
                }
            }
            return mapping.launch(launcher);
        }
        let (mem, plain) =
            (launcher.scratch(out.ty, out.len * out.width)?, Layout::contiguous(out.shape()));
        let copy = Operand { mem: &mem, queue: None, layout: Some(&plain), ..out };
        map(launcher, &input, copy)?;
        let copy = Graph::array(copy, values.ty().clone());
        map(launcher, &Input::new(call, &copy, None)?, out)
    })
}
