//! Reductions and running sums along an axis.
//!
//! The kernels see any input as `[outer, n, inner]`, and work along `n`.

mod reduce;
mod scan;

pub(super) use reduce::reduce_by;
pub(in crate::array) use reduce::{Reduction, reduce};
pub(in crate::array) use scan::scan;

use crate::exec::Arg;

/// The parameters of these kernels besides those of their expression.
const OWN_PARAMETERS: usize = 12;

#[derive(Clone, Copy)]
struct Sizes {
    outer: usize,
    n: usize,
    inner: usize,
}

impl Sizes {
    fn len(self) -> usize {
        self.outer * self.n * self.inner
    }

    /// The sizes of one result for each `chunk` terms.
    fn in_chunks(self, chunk: usize) -> Sizes {
        Sizes { n: self.n.div_ceil(chunk).max(1), ..self }
    }

    fn args(self) -> [Arg<'static>; 3] {
        [self.outer, self.n, self.inner].map(Arg::Len)
    }
}
