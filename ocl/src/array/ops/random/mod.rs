//! Random numbers that depend only on a seed and their index.

use crate::internal::Scalar;

use super::parts::narrowing;
use crate::array::element::unsigned;
use crate::array::expr::Operand;
use crate::array::{Float, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Value, cl_file};
use crate::objects::{Buffer, Queue};

/// Its work-items share nothing, so it suits every device.
static PHILOX: Template = Template::new(Path::Cpu, &cl_file!("philox.cl"), &["draw"]);

/// `len` random numbers: floats in [0, 1), or integers of the type's whole range.
///
/// The generator is Philox4x32-10, which is not for cryptography. A seed gives the same bits on
/// every device, and a longer buffer starts as a shorter one does.
///
/// ```
/// use ocl::{Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let words = algo::uniform::<u32>(&queue, 2, 0)?;
/// assert_eq!(words.to_vec()?, [0x6627e8d5, 0xe169c58d]);
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If `len` is 0, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn uniform<T: Number>(queue: &Queue, len: usize, seed: u64) -> Result<Buffer<T>> {
    create("algo::uniform", queue, len, uniform_draw::<T>(), seed)
}

/// As [`uniform`], but normally distributed, with mean 0 and standard deviation 1.
#[track_caller]
pub fn normal<T: Float>(queue: &Queue, len: usize, seed: u64) -> Result<Buffer<T>> {
    create("algo::normal", queue, len, NORMAL_DRAW, seed)
}

/// Fills `out` as [`uniform`] would.
///
/// # Errors
/// As [any algorithm](crate::algo#errors).
#[track_caller]
pub fn uniform_into<T: Number>(out: &Buffer<T>, seed: u64) -> Result<()> {
    fill("algo::uniform_into", out.into(), uniform_draw::<T>(), seed)
}

/// Fills `out` as [`normal`] would. See [an example](uniform).
///
/// # Errors
/// As [any algorithm](crate::algo#errors).
#[track_caller]
pub fn normal_into<T: Float>(out: &Buffer<T>, seed: u64) -> Result<()> {
    fill("algo::normal_into", out.into(), NORMAL_DRAW, seed)
}

pub(in crate::array) fn uniform_draw<T: Number>() -> &'static str {
    match T::STORED_C_TYPE {
        Scalar::Half => "uniform_halves",
        Scalar::Bfloat => "uniform_bfloats",
        Scalar::Float | Scalar::Double => "uniform_reals",
        _ => "integers",
    }
}

pub(in crate::array) const NORMAL_DRAW: &str = "normal_reals";

#[track_caller]
fn create<T: Number>(
    call: &'static str,
    queue: &Queue,
    len: usize,
    draw: &'static str,
    seed: u64,
) -> Result<Buffer<T>> {
    Launcher::start_on(call, queue, |launcher| {
        let out = launcher.output(len)?;
        write(launcher, (&out).into(), draw, seed).map(|()| out)
    })
}

#[inline]
#[track_caller]
fn fill(call: &'static str, out: Operand, draw: &'static str, seed: u64) -> Result<()> {
    Launcher::run(call, &[out], &[], |launcher| {
        launcher.overwrites(&out);
        write(launcher, out, draw, seed)
    })
}

/// `draw` is a function of philox.cl. `out` is flat, and not empty.
#[inline]
pub(in crate::array) fn write(
    launcher: &mut Launcher,
    out: Operand,
    draw: &'static str,
    seed: u64,
) -> Result<()> {
    let ty = if out.ty.is_short_float() { Scalar::Float } else { out.ty };
    let per_block = 16 / ty.size_bytes();
    launcher.check_type(ty)?;
    let program = launcher.program(&|variant| {
        let key = ProgramKey::new(&PHILOX, variant.group)
            .define("T", ty)
            .define("BITS", unsigned(ty.size_bytes()))
            .define("PER_BLOCK", per_block)
            .define("DRAW", draw);
        match ty {
            Scalar::Float => key.define("PRECISION", f32::MANTISSA_DIGITS as usize),
            Scalar::Double => key.define("PRECISION", f64::MANTISSA_DIGITS as usize),
            _ => key,
        }
    })?;
    let groups = out.len.div_ceil(program.group * per_block);
    let seed = [seed, seed >> 32].map(|half| Arg::Value(Value::Uint(half as u32)));
    narrowing(launcher, ty, out, &mut |launcher, out| {
        let args = [Arg::Mem(out.mem), Arg::Len(out.len)];
        // SAFETY: it writes only below `out.len`.
        unsafe { launcher.launch(&program, "draw", groups, &[&args, &seed]) }
    })
}
