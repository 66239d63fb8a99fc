//! Random numbers that depend only on a seed and their index.

use ocl_core::prm::Scalar;

use super::element::{Value, unsigned};
use super::job::{Arg, Job};
use super::operand::Operand;
use super::program::{Source, files};
use super::{Float, Number};
use crate::{Buffer, Queue, Result};

/// `len` random numbers: floats in [0, 1), or integers of the type's whole range.
///
/// The generator is Philox4x32-10, which is not for cryptography. A seed gives the same bits on
/// every device, and a longer buffer starts as a shorter one does.
///
/// ```
/// use ocl::{Context, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let context = Context::builder().build()?;
/// # let queue = Queue::new(&context, context.devices()[0], None)?;
/// let words = algo::uniform::<u32>(&queue, 2, 0)?;
/// assert_eq!(words.to_vec()?, [0x6627e8d5, 0xe169c58d]);
/// # Ok(())
/// # }
/// ```
pub fn uniform<T: Number>(queue: &Queue, len: usize, seed: u64) -> Result<Buffer<T>> {
    create("uniform", queue, len, uniform_draw::<T>(), seed)
}

/// As [`uniform`], but normally distributed, with mean 0 and standard deviation 1.
pub fn normal<T: Float>(queue: &Queue, len: usize, seed: u64) -> Result<Buffer<T>> {
    create("normal", queue, len, "normal_reals", seed)
}

/// Fills `out` as [`uniform`] would.
pub fn uniform_into<T: Number>(out: &Buffer<T>, seed: u64) -> Result<()> {
    fill("uniform_into", out.into(), uniform_draw::<T>(), seed)
}

/// Fills `out` as [`normal`] would.
pub fn normal_into<T: Float>(out: &Buffer<T>, seed: u64) -> Result<()> {
    fill("normal_into", out.into(), "normal_reals", seed)
}

fn uniform_draw<T: Number>() -> &'static str {
    if T::C_TYPE.is_integer() { "integers" } else { "uniform_reals" }
}

fn create<T: Number>(
    call: &'static str,
    queue: &Queue,
    len: usize,
    draw: &str,
    seed: u64,
) -> Result<Buffer<T>> {
    let out = Buffer::builder().queue(queue.clone()).len(len).build()?;
    fill(call, (&out).into(), draw, seed)?;
    Ok(out)
}

/// `draw` is a function of random.cl.
fn fill(call: &'static str, out: Operand, draw: &str, seed: u64) -> Result<()> {
    let job = Job::over(call, &[out], &[])?;
    job.check_type(out.ty)?;
    let (group, per_block) = (job.target.free_group, 16 / out.ty.size_bytes());
    let mut source = Source::new(files![random], group);
    source
        .define("T", out.ty.c_name())
        .define("BITS", unsigned(out.ty.size_bytes()))
        .define("PER_BLOCK", per_block)
        .define("DRAW", draw);
    match out.ty {
        Scalar::Float => source.define("PRECISION", f32::MANTISSA_DIGITS),
        Scalar::Double => source.define("PRECISION", f64::MANTISSA_DIGITS),
        _ => &mut source,
    };
    let (program, groups) = (job.program(&source)?, out.len.div_ceil(group * per_block));
    let args = [Arg::Mem(out.mem), Arg::ulong(out.len), Arg::Value(Value::Ulong(seed))];
    // SAFETY: it writes only below `out.len`.
    unsafe { job.launch(&program, "draw", groups, &[&args]) }?;
    job.finish()
}
