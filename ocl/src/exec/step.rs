//! A launch that is kept, so that making it again costs little more than the driver's own call.

use std::ptr;
use std::sync::{Arc, Mutex, Weak};

use ocl_core::{Kernel, Mem};

use super::launcher::Prepared;
use super::state::DeviceState;
use super::{Arg, Grid, Launcher, Program};
use crate::error::Result;
use crate::internal::lock;

/// A kernel of its own, with every argument but the first, which is its output. It keeps the others alive.
pub(crate) struct Step {
    program: Arc<Program>,
    kernel: Mutex<Kernel>,
    grid: Grid,
    /// The memory among those arguments, each once.
    inputs: Vec<Mem>,
    binds: bool,
    state: Weak<DeviceState>,
}

impl Launcher<'_> {
    /// Keeps a launch, with the arguments after its output. There is none if it can fail, since each such
    /// launch has a note of its own.
    ///
    /// # Safety
    /// The arguments suit those parameters.
    pub unsafe fn keep(
        &self,
        program: &Arc<Program>,
        name: &str,
        grid: Grid,
        args: &[&[Arg]],
    ) -> Result<Option<Step>> {
        let args = args.iter().copied().flatten();
        if args.clone().any(|arg| matches!(arg, Arg::Report(_))) {
            return Ok(None);
        }
        let kernel = ocl_core::create_kernel(&lock(program.kernel(name)).program()?, name)?;
        let mut inputs = Vec::new();
        for (index, arg) in (1..).zip(args) {
            // SAFETY: the caller's contract.
            unsafe { arg.set(&kernel, index, self.capabilities().has_longs, None) }?;
            match arg {
                Arg::Mem(mem) if !inputs.contains(*mem) => inputs.push(Mem::clone(mem)),
                _ => {}
            }
        }
        let (program, kernel, state) = (program.clone(), kernel.into(), Arc::downgrade(self.state));
        Ok(Some(Step { program, kernel, grid, inputs, binds: self.binds.get(), state }))
    }

    /// Whether the step was kept for this context and device.
    #[inline]
    pub fn can_repeat(&self, step: &Step) -> bool {
        ptr::eq(step.state.as_ptr(), Arc::as_ptr(self.state))
    }

    /// Launches a step that it [can repeat](Self::can_repeat).
    ///
    /// # Safety
    /// As for [`Launcher::launch`], with `out` before the step's arguments.
    #[inline]
    pub unsafe fn repeat(&mut self, step: &Step, out: &Mem) -> Result<()> {
        if step.binds {
            self.bind();
        }
        let Step { program, kernel, inputs, .. } = step;
        let prepared = Prepared { program, kernel, inputs };
        // SAFETY: the caller's contract.
        unsafe { self.launch_prepared(prepared, step.grid, &[&[Arg::Mem(out)]]) }
    }
}
