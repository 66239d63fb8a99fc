//! The checks and the output of an algorithm that yields an element for each of its input's.

use crate::array::Number;
use crate::array::expr::{Graph, Input, Operand};
use crate::error::Result;
use crate::exec::Launcher;
use crate::objects::Buffer;

/// Enqueues the algorithm. The output is as long as the input.
type Algorithm<'a> = &'a dyn Fn(&mut Launcher, &Input, Operand) -> Result<()>;

/// Runs the algorithm into a new buffer.
#[track_caller]
pub(in crate::array::ops) fn element_wise<T: Number>(
    call: &'static str,
    graph: Graph,
    algorithm: Algorithm,
) -> Result<Buffer<T>> {
    let input = Input::new(call, &graph, None)?;
    Launcher::run(call, &[], &input.buffers, |launcher| {
        let out = launcher.output(input.len)?;
        algorithm(launcher, &input, (&out).into())?;
        Ok(out)
    })
}

/// Runs the algorithm into `out`, which may be one of the input's buffers.
#[inline]
#[track_caller]
pub(in crate::array::ops) fn element_wise_into(
    call: &'static str,
    graph: Graph,
    out: Operand,
    algorithm: Algorithm,
) -> Result<()> {
    let input = Input::new(call, &graph, Some(out.len))?;
    Launcher::run(call, &[out], &input.buffers, |launcher| {
        Operand { len: input.len, ..out }.check_same_len(call, &out)?;
        for buffer in &input.buffers {
            out.check_same_or_disjoint(call, buffer)?;
        }
        launcher.overwrites(&out);
        algorithm(launcher, &input, out)
    })
}
