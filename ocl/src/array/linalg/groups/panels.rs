//! Factorising a whole panel in one launch, with a work-group for each matrix.

use super::super::batch::sizes;
use super::super::target::Target;
use super::{GROUP, Launch, PANEL, STACK_CL};
use crate::array::expr::Operand;
use crate::array::{Array, Real};
use crate::error::Result;
use crate::exec::{Arg, ClFile, Grid, Path, Template, cl_file};

static STRIPS_CL: ClFile = cl_file!("strips.cl", STACK_CL);
static ELIMINATE: Template =
    Template::new(Path::Gpu, &cl_file!("eliminate.cl", STRIPS_CL), &["eliminate_panel"]);
static REFLECT: Template =
    Template::new(Path::Gpu, &cl_file!("reflect.cl", STRIPS_CL), &["reflect_panel"]);

/// The rows that an item may have. Each number is another program.
const ROWS: [usize; 5] = [1, 4, 8, 16, 32];
/// The registers that an item has for a strip.
const STRIP_BYTES: usize = 512;
/// The widest strip. The kernels need an item for each element of a strip's square.
const MOST_BYTES: usize = 64;

/// Eliminates in place, but doesn't make the swaps. None leads beyond the panel.
pub(in super::super) fn eliminate_panel<T: Real>(
    target: &Target,
    panel: &Array<T>,
    swaps: &Array<u32>,
) -> Result<bool> {
    let ([count, _, width], swaps) = (sizes(panel), swaps.insert_axis(2)?);
    assert!(sizes(&swaps) == [count, width, 1]);
    // SAFETY: it writes a swap for each column.
    unsafe { in_strips(target, &ELIMINATE, panel, swaps.operand()) }
}

/// Leaves the upper triangle of `r` in the panel, and returns the mirrors as columns.
pub(in super::super) fn reflect_panel<T: Real>(
    target: &Target,
    panel: &Array<T>,
) -> Result<Option<Array<T>>> {
    if !target.has_groups {
        return Ok(None);
    }
    let mirrors = target.matrices(sizes(panel))?;
    // SAFETY: the mirrors have the panel's shape, and are column-major.
    Ok(unsafe { in_strips(target, &REFLECT, panel, mirrors.operand()) }?.then_some(mirrors))
}

/// # Safety
/// `out` suits the kernel's second stack.
unsafe fn in_strips<T: Real>(
    target: &Target,
    template: &'static Template,
    panel: &Array<T>,
    out: Operand,
) -> Result<bool> {
    let [count, height, width] = sizes(panel);
    let is_column_major = panel.strides()[1] == 1 || height == 1;
    let rows = ROWS.into_iter().find(|rows| rows * GROUP >= height);
    let Some(rows) = rows.filter(|_| is_column_major && width <= PANEL.min(height)) else {
        return Ok(false);
    };
    let strip = (STRIP_BYTES / rows).min(MOST_BYTES) / size_of::<T>();
    let launch = Launch {
        template,
        kernel: template.kernels[0],
        definitions: &[("ROWS", rows), ("STRIP", strip)],
        grid: Grid { groups: count, steps: count as u64 * (rows * GROUP * PANEL * PANEL) as u64 },
        updated: &[panel.operand(), out],
        read: &[],
        sizes: &[Arg::uint(height), Arg::uint(width)],
    };
    // SAFETY: it stays within `height` and `width`, whatever the elements: each step finds a row that is free.
    unsafe { launch.run::<T>(target) }
}
