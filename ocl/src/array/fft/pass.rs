//! What the kernels for a pass share.

use num_complex::Complex;

use super::plan::{Form, Pass};
use super::tables::{Table, fine_bits};
use crate::array::{Array, Real};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Launcher, ProgramKey, Template, Value, cl_file};
use crate::internal::Scalar;

pub static PASS_CL: ClFile = cl_file!("pass.cl");

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Inverse,
}

impl Direction {
    /// What turns the imaginary parts of a forward transform's roots into this one's.
    pub fn sign<T: Real>(self) -> T {
        if self == Direction::Forward { T::ONE } else { -T::ONE }
    }

    /// NumPy's factor for a transform of this length.
    pub fn scale(self, len: usize) -> f64 {
        if self == Direction::Forward { 1.0 } else { (len as f64).recip() }
    }
}

/// A built program that runs a pass.
pub trait Kernel {
    /// # Safety
    /// It was made for this pass, and `args` are the pass's `PASS_PARAMS`. Their buffers have all its elements.
    unsafe fn launch(&self, launcher: &mut Launcher, pass: &Pass, args: &[Arg]) -> Result<()>;
}

pub fn key(template: &'static Template, group: usize, ty: Scalar, width: usize) -> ProgramKey {
    ProgramKey::new(template, group)
        .define("T", ty)
        .define_some("SUFFIX", (ty == Scalar::Float).then_some("f"))
        .define("WIDTH", width)
}

/// Runs a pass over a contiguous array, into a new one. The kernel was made for that pass.
pub fn run<T: Real>(
    call: &'static str,
    z: &Array<Complex<T>>,
    (pass, kernel): (&Pass, &dyn Kernel),
    direction: Direction,
    scale: f64,
) -> Result<Array<Complex<T>>> {
    let len = pass.stages.len;
    let order = if pass.done == 1 { 1 } else { pass.done * len };
    let (read, shape, roots) = match pass.form {
        Form::Complex => (len, z.shape(), Table::Roots(order)),
        Form::ToHalf => (len, &[pass.pieces, len + 1][..], Table::HalfTurn(len)),
        Form::FromHalf => (len + 1, &[pass.pieces, len][..], Table::HalfTurn(len)),
    };
    assert!(z.is_standard_layout() && z.len() == pass.pieces * read);
    let twiddles = Table::Stages(pass.stages.clone()).on::<T>(z.queue())?;
    let roots = roots.on::<T>(z.queue())?;
    let real = |value: f64| match T::C_TYPE {
        Scalar::Float => Arg::Value(Value::Float(value as f32)),
        _ => Arg::Value(Value::Double(value)),
    };
    let inputs = [z, &twiddles, &roots].map(Array::operand);
    let out = Array::unwritten(call, z, shape)?;
    Launcher::run(call, &[out.operand()], &inputs, |launcher| {
        launcher.overwrites(&out.operand());
        let [from, twiddles, roots] = inputs.map(|input| Arg::Mem(input.mem));
        let buffers = [Arg::Mem(out.operand().mem), from, Arg::Len(z.offset()), twiddles, roots];
        let sizes = [pass.pieces, pass.read_step, pass.write_step(), pass.inner].map(Arg::Len);
        let factors = [direction.sign(), scale].map(real);
        let args =
            [&buffers[..], &[Arg::uint(fine_bits(order) as usize)], &sizes, &factors].concat();
        // SAFETY: both arrays have the lengths of the form, and the kernel and the tables are the pass's own.
        unsafe { kernel.launch(launcher, pass, &args) }
    })?;
    Ok(out)
}
