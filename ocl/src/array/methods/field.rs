//! The fields of structs.

use std::any::type_name;

use ocl_core::OclPrm;

use super::Array;
use crate::array::expr::layout_of_part;
use crate::array::{Expr, Storable};
use crate::error::{Error, Result};

const CALL: &str = "Array::field";

/// Where in a `T` the field starts, if `pick` gives one.
fn start_bytes<T: OclPrm, F>(pick: impl FnOnce(&T) -> &F) -> usize {
    let sample = T::default();
    std::ptr::from_ref(pick(&sample)).addr().wrapping_sub((&raw const sample).addr())
}

fn no_field<T, F>() -> Error {
    let [whole, part] = [type_name::<T>(), type_name::<F>()];
    Error::invalid(CALL, format!("the closure gives a `{part}` that is no field of its `{whole}`"))
}

impl<T: Storable + OclPrm> Array<T> {
    /// A view of one field of each struct. The closure runs once, on the host, to say which.
    ///
    /// ```
    /// #[derive(ocl::OclPrm, Clone, Copy, Debug, Default, PartialEq)]
    /// #[repr(C)]
    /// struct Ball { place: [f32; 2], hits: u32 }
    ///
    /// # let queue = ocl::Queue::builder().build()?;
    /// let balls = ocl::array::Array::<Ball>::zeros(&queue, [1])?;
    /// balls.field(|ball| &ball.place[1])?.assign(2.5)?;
    /// assert_eq!(balls.to_vec()?, [Ball { place: [0.0, 2.5], hits: 0 }]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the closure gives something else, or a struct whose size doesn't divide its place and the size of
    /// the whole. An expression has no such limit.
    pub fn field<F: Storable>(&self, pick: impl FnOnce(&T) -> &F) -> Result<Array<F>> {
        let start = start_bytes(pick);
        let _: Expr<F> = self.graph.part(start).ok_or_else(no_field::<T, F>)?;
        let layout = layout_of_part(&self.layout, [size_of::<T>(), size_of::<F>()], start);
        let problem = "no view steps through such fields; take their own fields, or use `expr(&array).field(..)`";
        Ok(Array::of(
            self.mem.clone(),
            &self.queue,
            layout.ok_or_else(|| Error::invalid(CALL, problem))?,
        ))
    }
}

impl<T: Storable + OclPrm> Expr<T> {
    /// As [`Array::field`].
    pub fn field<F: Storable>(&self, pick: impl FnOnce(&T) -> &F) -> Result<Expr<F>> {
        self.graph.part(start_bytes(pick)).ok_or_else(no_field::<T, F>)
    }
}
