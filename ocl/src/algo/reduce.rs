//! Reductions, and the chunked first pass that scans and compaction share with them.

use std::sync::Arc;

use ocl_core::Mem;
use ocl_core::prm::Scalar;

use super::element::{family, wide};
use super::expr::{Graph, Input};
use super::job::{Arg, Job};
use super::operand::Operand;
use super::program::{File, Program, Source, files};
use super::target::{GROUP, Path};
use super::{Expr, Number, expr};
use crate::{Buffer, Result};

/// The sum of a buffer or an expression. Integers wrap: [`cast`](Expr::cast) them for a wider sum.
///
/// Floats are added in a tree, whose shape depends only on the length and the device.
///
/// ```
/// use ocl::{Buffer, Context, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let context = Context::builder().build()?;
/// # let queue = Queue::new(&context, context.devices()[0], None)?;
/// let bytes = Buffer::from_slice(&queue, &[200u8, 100])?;
/// assert_eq!(algo::sum(algo::expr(&bytes).cast::<u64>())?, 300);
/// # Ok(())
/// # }
/// ```
pub fn sum<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("sum", Combine::Add, values.into().graph)
}

/// The least value. NaN is ignored, unless there is nothing else.
pub fn min<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("min", Combine::Min, values.into().graph)
}

/// The greatest value. NaN is ignored, unless there is nothing else.
pub fn max<'a, T: Number>(values: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("max", Combine::Max, values.into().graph)
}

/// The [`sum`] of `a * b`.
pub fn dot<'a, T: Number>(a: impl Into<Expr<'a, T>>, b: impl Into<Expr<'a, T>>) -> Result<T> {
    to_host("dot", Combine::Add, (expr(a) * b).graph)
}

/// Writes the [`sum`] to the first element of `out`, without blocking.
pub fn sum_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("sum_into", Combine::Add, values.into().graph, out.into())
}

/// Writes the [`min`] to the first element of `out`, without blocking.
pub fn min_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("min_into", Combine::Min, values.into().graph, out.into())
}

/// Writes the [`max`] to the first element of `out`, without blocking.
pub fn max_into<'a, T: Number>(values: impl Into<Expr<'a, T>>, out: &Buffer<T>) -> Result<()> {
    to_buffer("max_into", Combine::Max, values.into().graph, out.into())
}

/// Writes the [`dot`] product to the first element of `out`, without blocking.
pub fn dot_into<'a, T: Number>(
    a: impl Into<Expr<'a, T>>,
    b: impl Into<Expr<'a, T>>,
    out: &Buffer<T>,
) -> Result<()> {
    to_buffer("dot_into", Combine::Add, (expr(a) * b).graph, out.into())
}

fn to_host<T: Number>(call: &'static str, combine: Combine, graph: Graph) -> Result<T> {
    let input = Input::new(call, graph, None)?;
    let mut job = Job::over(call, &[], &input.buffers)?;
    let out = job.scratch(size_of::<T>())?;
    reduce(&mut job, combine, &input, &out)?;
    job.finish_with(&out)
}

fn to_buffer(call: &'static str, combine: Combine, graph: Graph, out: Operand) -> Result<()> {
    let input = Input::new(call, graph, None)?;
    let mut job = Job::over(call, &[out], &input.buffers)?;
    reduce(&mut job, combine, &input, out.mem)?;
    job.finish()
}

fn reduce(job: &mut Job, combine: Combine, input: &Input, out: &Mem) -> Result<()> {
    let cpu = files![ops, expr, reduce_cpu];
    let gpu = files![ops, expr, tile, group, reduce_gpu];
    let chunks = Chunks::new(job, combine, input, cpu, gpu)?;
    if chunks.count == 1 {
        return chunks.write_totals(job, out);
    }
    let totals = chunks.totals(job)?;
    chunks.combine(job, &totals, out)
}

/// An associative operation.
#[derive(Clone, Copy)]
pub(super) enum Combine {
    Add,
    Min,
    Max,
}

impl Combine {
    pub fn define(self, ty: Scalar, source: &mut Source) {
        let (name, identity) = match (self, ty.is_integer()) {
            (Combine::Add, _) => ("ADD", "0"),
            (Combine::Min, true) => ("MIN_OF", "HIGHEST(T, WIDE)"),
            (Combine::Max, true) => ("MAX_OF", "LOWEST(T, WIDE)"),
            (Combine::Min, false) => ("MIN_OF", "NAN"),
            (Combine::Max, false) => ("MAX_OF", "NAN"),
        };
        source
            .define("WIDE", wide(ty))
            .define("COMBINE(a, b)", format_args!("{}_{name}(T, WIDE, a, b)", family(ty)))
            .define("IDENTITY", identity);
    }
}

/// An input cut into chunks, one for each work-group, and a program to work on them.
pub(super) struct Chunks<'a> {
    pub program: Arc<Program>,
    pub count: usize,
    /// The chunk's length, then the expression's arguments: how each kernel's parameters end.
    pub args: Vec<Arg<'a>>,
    ty: Scalar,
}

impl<'a> Chunks<'a> {
    /// `cpu` and `gpu` are the program's files on each path.
    pub fn new(
        job: &Job,
        combine: Combine,
        input: &Input<'a>,
        cpu: &'static [File],
        gpu: &'static [File],
    ) -> Result<Chunks<'a>> {
        let (len, units) = (input.len, job.target.compute_units);
        let (mut source, chunk) = if job.target.path == Path::Cpu {
            // Long enough to repay a work-group; short enough for llvmpipe, which ends a
            // work-item's loops after 65,535 turns. In a scan each chunk adds up all earlier
            // totals, so there are never more chunks than elements in one.
            let chunk = (len / (8 * units)).clamp(1 << 12, 1 << 15).max(len.isqrt());
            (Source::new(cpu, 1), chunk.next_multiple_of(64))
        } else {
            const ITEMS: usize = 16;
            let mut source = Source::new(gpu, GROUP);
            source.define("PACK", input.pack()).define("ROWS", ITEMS / input.pack());
            (source, len.div_ceil(32 * units).next_multiple_of(GROUP * ITEMS))
        };
        input.define(job, &mut source)?;
        combine.define(input.ty(), &mut source);
        let mut args = input.args();
        args.insert(0, Arg::ulong(chunk));
        Ok(Chunks {
            program: job.program(&source)?,
            count: len.div_ceil(chunk),
            args,
            ty: input.ty(),
        })
    }

    /// Each chunk's total, in scratch memory.
    pub fn totals(&self, job: &mut Job) -> Result<Mem> {
        let totals = job.scratch(self.count * self.ty.size_bytes())?;
        self.write_totals(job, &totals)?;
        Ok(totals)
    }

    /// `totals` has room for `self.count` elements.
    fn write_totals(&self, job: &Job, totals: &Mem) -> Result<()> {
        let args = [&[Arg::Mem(totals)][..], &self.args];
        // SAFETY: it reads below the input's length, and writes one total for each group.
        unsafe { job.launch(&self.program, "reduce_chunks", self.count, &args) }
    }

    /// Combines the result of [`Chunks::totals`] into the first element of `out`.
    pub fn combine(&self, job: &Job, totals: &Mem, out: &Mem) -> Result<()> {
        let args = [Arg::Mem(out), Arg::Mem(totals), Arg::uint(self.count)];
        // SAFETY: it reads `count` totals, and no buffer is empty.
        unsafe { job.launch(&self.program, "reduce_totals", 1, &[&args]) }
    }
}
