//! Results that are stored in a narrower type than they are computed in.

use crate::internal::Scalar;

use super::Stored;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::ops::map::map;
use crate::error::Result;
use crate::exec::Launcher;

/// Has `write` produce elements of `ty`, which end up in `out`. That has them side by side.
#[inline]
pub(in crate::array) fn narrowing(
    launcher: &mut Launcher,
    ty: Scalar,
    out: Operand,
    write: &mut dyn FnMut(&mut Launcher, Operand) -> Result<()>,
) -> Result<()> {
    if ty == out.ty {
        return write(launcher, out);
    }
    let wide = Stored::scratch(launcher, ty, out.len)?;
    write(launcher, wide.operand())?;
    store(launcher, Graph::buffer(wide.operand()), out)
}

/// Writes an expression to the start of `out`, as the type that it holds.
#[inline]
pub(in crate::array) fn store(launcher: &mut Launcher, values: Graph, out: Operand) -> Result<()> {
    let (values, out) = (values.narrowed(out.ty), Operand::new(out.mem, out.ty, out.len));
    map(launcher, &Input::new(launcher.call, &values, None)?, out)
}
