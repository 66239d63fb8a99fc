//! Inputs that a kernel reads at any place, or many times.

use crate::internal::Scalar;
use ocl_core::Mem;

use crate::array::expr::{Graph, Input, Operand};
use crate::array::ops::map::map;
use crate::error::Result;
use crate::exec::{Arg, Launcher};

/// The elements of an input, side by side in memory. There may be none.
pub(in crate::array) struct Stored {
    pub mem: Mem,
    pub len: usize,
    pub ty: Scalar,
}

impl Stored {
    /// The input's own buffer if it is just that, or else its values in scratch memory, as `ty`.
    #[inline]
    pub fn new(launcher: &mut Launcher, input: &Input, ty: Scalar) -> Result<Stored> {
        // Kernels move and compare such elements as bits, so they need no doubles.
        launcher.check_type(if ty == Scalar::Double { Scalar::Ulong } else { ty })?;
        if input.len == 0 {
            // Kernels take the memory all the same, and nothing may have written it yet.
            return Ok(Stored { mem: launcher.zeroed(2)?, len: 0, ty });
        }
        if let Some(buffer) = input.as_buffer() {
            return Ok(Stored { mem: buffer.mem.clone(), len: input.len, ty });
        }
        let stored = Stored::scratch(launcher, ty, input.len)?;
        map(launcher, input, stored.operand())?;
        Ok(stored)
    }

    /// Room with arbitrary contents.
    #[inline]
    pub fn scratch(launcher: &mut Launcher, ty: Scalar, len: usize) -> Result<Stored> {
        Ok(Stored { mem: launcher.scratch(ty, len.max(1))?, len, ty })
    }

    pub fn operand(&self) -> Operand<'_> {
        Operand::new(&self.mem, self.ty, self.len)
    }

    /// The arguments for a pointer and a `Len`.
    pub fn args(&self) -> [Arg<'_>; 2] {
        [Arg::Mem(&self.mem), Arg::Len(self.len)]
    }
}

/// Runs an algorithm whose two inputs each have their own length.
#[track_caller]
pub(in crate::array::ops) fn with_two_inputs<R>(
    call: &'static str,
    [first, second]: [Graph; 2],
    work: impl FnOnce(&mut Launcher, &Input, &Input) -> Result<R>,
) -> Result<R> {
    let (first, second) = (Input::new(call, &first, None)?, Input::new(call, &second, None)?);
    let buffers = [&first.buffers[..], &second.buffers].concat();
    Launcher::run(call, &[], &buffers, |launcher| work(launcher, &first, &second))
}
