//! The steps that a GPU does with work-groups. Each returns `false` or `None` if the device or the sizes don't
//! suit it, and then its caller has another way.
//!
//! They are in OpenCL C because they work in place, on blocks of one buffer, and keep tiles in registers.

mod blocks;
mod panels;
mod teams;

pub(super) use blocks::{substitute, subtract_product, swap_rows};
pub(super) use panels::{eliminate_panel, reflect_panel};
pub(super) use teams::{cholesky_in_teams, solve_in_teams};

use super::target::Target;
use crate::array::Real;
use crate::array::expr::Operand;
use crate::error::Result;
use crate::exec::{Arg, ClFile, Grid, Launcher, ProgramKey, Template, cl_file};

static STACK_CL: ClFile = cl_file!("stack.cl");

/// The items of a work-group.
pub(super) const GROUP: usize = 256;
/// The most columns of a panel.
pub(super) const PANEL: usize = 32;

/// A launch. Its parameters are the arrays that it updates, those that it only reads, and the `sizes`. An array
/// is one of stack.cl's stacks, unless it has one axis: then it is a whole buffer, and just a pointer.
struct Launch<'a> {
    template: &'static Template,
    kernel: &'static str,
    definitions: &'a [(&'static str, usize)],
    grid: Grid,
    updated: &'a [Operand<'a>],
    read: &'a [Operand<'a>],
    sizes: &'a [Arg<'a>],
}

impl Launch<'_> {
    /// # Safety
    /// With these arguments, the kernel ends and stays inside the arrays.
    unsafe fn run<T: Real>(&self, target: &Target) -> Result<bool> {
        if !target.has_groups || self.grid.groups == 0 {
            return Ok(false);
        }
        let (least, epsilon) = match size_of::<T>() {
            4 => ("FLT_MIN", "FLT_EPSILON"),
            _ => ("DBL_MIN", "DBL_EPSILON"),
        };
        let key = |_| {
            let key = ProgramKey::new(self.template, GROUP).define("T", T::C_TYPE);
            let key =
                key.define("T_MIN", least).define("T_EPSILON", epsilon).define("PANEL", PANEL);
            self.definitions.iter().fold(key, |key, &(name, value)| key.define(name, value))
        };
        let (arrays, mut args) = ([self.updated, self.read].concat(), Vec::with_capacity(16));
        for array in &arrays {
            args.push(Arg::Mem(array.mem));
            if let Some(layout) = array.layout.filter(|layout| layout.shape().len() == 3) {
                args.push(Arg::Len(layout.offset()));
                args.extend(layout.strides().iter().copied().map(Arg::Stride));
            }
        }
        Launcher::run(target.call, self.updated, &arrays, |launcher| {
            launcher.check_type(T::C_TYPE)?;
            let Some(program) = launcher.gpu_program(&key)? else { return Ok(false) };
            // SAFETY: the caller's contract.
            unsafe { launcher.launch(&program, self.kernel, self.grid, &[&args, self.sizes]) }?;
            Ok(true)
        })
    }
}
