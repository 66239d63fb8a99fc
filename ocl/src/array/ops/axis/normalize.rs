//! Scaling each line by totals over that line, in one kernel.

use std::sync::Arc;

use ocl_core::Mem;

use super::held::{HELD_CL, Holding};
use super::{OWN_PARAMETERS, real};
use crate::array::expr::Input;
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, Program, Template, cl_file};
use crate::internal::Scalar;

static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("normalize.cl", HELD_CL), &["normalize_lines"]);

/// The most packs for each work-item. More would not stay in registers.
const MOST_ROWS: usize = 16;

#[derive(Clone, Copy)]
pub(in crate::array) enum Normalization {
    Softmax,
    LogSoftmax,
    LayerNorm { epsilon: f64 },
}

/// The kernel for an input whose lines are `n` elements that follow each other in row-major order.
pub(in crate::array) struct Normalizer<'a> {
    program: Arc<Program>,
    input: &'a Input<'a>,
    n: usize,
    groups: usize,
    epsilon: f64,
}

impl<'a> Normalizer<'a> {
    /// There is none unless the device can hold a line. The input is of floats, and not empty. If the results are
    /// `stored` as another type, it is paired with its cast to that, so that the program has the function for it.
    #[inline]
    pub fn new(
        launcher: &Launcher,
        how: Normalization,
        input: &'a Input<'a>,
        n: usize,
        stored: Scalar,
    ) -> Result<Option<Normalizer<'a>>> {
        let (best, holding) =
            (launcher.capabilities().variant, |group| Holding::of(input, n, group, MOST_ROWS));
        if best.path == Path::Cpu || holding(best.group).span < n || input.must_be_stored(launcher)
        {
            return Ok(None);
        }
        let (name, padding, epsilon) = match how {
            Normalization::Softmax => ("softmax", "(-INFINITY)", 0.0),
            Normalization::LogSoftmax => ("log_softmax", "(-INFINITY)", 0.0),
            Normalization::LayerNorm { epsilon } => ("layer_norm", "0", epsilon),
        };
        let narrowed = match stored {
            Scalar::Half => Some("float_to_half"),
            Scalar::Bfloat => Some("float_to_bfloat"),
            _ => None,
        };
        launcher.check_parameters(input, OWN_PARAMETERS)?;
        let program = launcher.program_reading(input, &|variant| {
            holding(variant.group)
                .key(&GPU)
                .define("NORMALIZE", name)
                .define("PADDING", padding)
                .define_some("NARROWED", narrowed)
        })?;
        let holding = holding(program.group);
        let groups = holding.groups(input.len / n);
        Ok((holding.span >= n).then_some(Normalizer { program, input, n, groups, epsilon }))
    }

    /// `out` has room for the input's elements.
    #[inline]
    pub fn write(self, launcher: &mut Launcher, out: &Mem) -> Result<()> {
        let Normalizer { program, input, n, groups, epsilon } = self;
        let [share, epsilon] = [1.0 / n as f64, epsilon].map(|value| real(input.ty(), value));
        let own = [Arg::Mem(out), Arg::uint(n), share, epsilon];
        let args = [&own[..], &Arg::for_input(input)];
        // SAFETY: it reads and writes only indices below `input.len`.
        unsafe { launcher.launch(&program, "normalize_lines", input.grid(groups), &args) }
    }
}
