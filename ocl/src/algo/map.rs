//! Evaluating an expression into a buffer.

use super::expr::{Graph, Input};
use super::job::{Arg, Job};
use super::operand::Operand;
use super::program::{Source, files};
use super::target::{GROUP, Path};
use super::{Expr, Number};
use crate::{Buffer, Result};

impl<T: Number> Expr<'_, T> {
    /// Computes the expression into a new buffer. All its buffers must have one length.
    pub fn eval(self) -> Result<Buffer<T>> {
        element_wise("Expr::eval", self.graph, map)
    }

    /// Computes the expression into `out`, which may be one of its own buffers.
    pub fn eval_into(self, out: &Buffer<T>) -> Result<()> {
        element_wise_into("Expr::eval_into", self.graph, out.into(), map)
    }
}

/// Runs an algorithm that yields an element for each of its input's, into a new buffer.
pub(super) fn element_wise<T: Number>(
    call: &'static str,
    graph: Graph,
    run: impl FnOnce(&mut Job, &Input, Operand) -> Result<()>,
) -> Result<Buffer<T>> {
    let input = Input::new(call, graph, None)?;
    let mut job = Job::over(call, &[], &input.buffers)?;
    let out = job.output(input.len)?;
    run(&mut job, &input, (&out).into())?;
    job.finish()?;
    Ok(out)
}

/// As [`element_wise`], into `out`.
pub(super) fn element_wise_into(
    call: &'static str,
    graph: Graph,
    out: Operand,
    run: impl FnOnce(&mut Job, &Input, Operand) -> Result<()>,
) -> Result<()> {
    let input = Input::new(call, graph, Some(out.len))?;
    let mut job = Job::over(call, &[out], &input.buffers)?;
    for buffer in &input.buffers {
        buffer.check_same_len(call, &out)?;
        out.check_same_or_disjoint(call, buffer)?;
    }
    run(&mut job, &input, out)?;
    job.finish()
}

fn map(job: &mut Job, input: &Input, out: Operand) -> Result<()> {
    let (mut source, tile) = if job.target.path == Path::Cpu {
        let group = job.target.free_group;
        (Source::new(files![ops, expr, map_cpu], group), group)
    } else {
        let mut source = Source::new(files![ops, expr, tile, map_gpu], GROUP);
        source.define("PACK", input.pack()).define("ROWS", 1);
        (source, GROUP * input.pack())
    };
    input.define(job, &mut source)?;
    let (program, groups) = (job.program(&source)?, input.len.div_ceil(tile));
    // SAFETY: it touches only indices below `input.len`, the length of every buffer.
    unsafe { job.launch(&program, "map", groups, &[&[Arg::Mem(out.mem)], &input.args()]) }
}
