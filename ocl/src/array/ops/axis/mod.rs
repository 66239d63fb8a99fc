//! Reductions, running sums and normalisations along an axis.
//!
//! The kernels see any input as `[outer, n, inner]`, and work along `n`.
//!
//! A reduction is one of three kernels (a CPU's, a GPU's, or a GPU's for a short `n`), over one of two kinds of
//! partial results (totals or moments). Where `inner` is 1, a GPU's other kernels keep each line in registers: see
//! held.cl.

mod held;
mod normalize;
mod reduce;
mod scan;

pub(in crate::array) use normalize::{Normalization, Normalizer};
pub(super) use reduce::reduce_by;
pub(in crate::array) use reduce::{Reduction, reduce};
pub(in crate::array) use scan::scan;

use crate::exec::{Arg, Value};
use crate::internal::Scalar;

/// The parameters of these kernels besides those of their expression.
const OWN_PARAMETERS: usize = 14;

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

/// The argument for a float of the type `ty`.
fn real(ty: Scalar, value: f64) -> Arg<'static> {
    Arg::Value(if ty == Scalar::Double { Value::Double(value) } else { Value::Float(value as f32) })
}
