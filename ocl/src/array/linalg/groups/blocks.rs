//! Passing a finished panel on to the rest of its matrix.

use super::super::batch::sizes;
use super::super::target::Target;
use super::super::triangle::{Diagonal, Part};
use super::{GROUP, Launch, PANEL, STACK_CL};
use crate::array::{Array, Real};
use crate::error::Result;
use crate::exec::{Arg, Grid, Path, Template, cl_file};

static SWAP: Template = Template::new(Path::Gpu, &cl_file!("swap.cl", STACK_CL), &["swap_rows"]);
static SUBSTITUTE: Template =
    Template::new(Path::Gpu, &cl_file!("substitute.cl", STACK_CL), &["substitute"]);
static SUBTRACT: Template =
    Template::new(Path::Gpu, &cl_file!("subtract.cl", STACK_CL), &["subtract_product"]);

/// With a longer inner axis, `matmul` gains more than another pass over the result costs.
const MOST_INNER: usize = 128;
/// The rows and the columns of a product for each item.
const TALL: usize = 8;
const WIDE: usize = 2;

/// Makes the swaps of one panel.
///
/// # Safety
/// No swap leads beyond the rows of `x`.
pub(in super::super) unsafe fn swap_rows<T: Real>(
    target: &Target,
    swaps: &Array<u32>,
    x: &Array<T>,
) -> Result<bool> {
    const TURNS: usize = 4;
    let swaps = swaps.insert_axis(2)?;
    let ([count, _, columns], [swapped, steps, _]) = (sizes(x), sizes(&swaps));
    assert!(swapped == count);
    let launch = Launch {
        template: &SWAP,
        kernel: "swap_rows",
        definitions: &[("TURNS", TURNS)],
        grid: Grid::from(count * columns.div_ceil(GROUP / (2 * PANEL) * TURNS)),
        updated: &[x.operand()],
        read: &[swaps.operand()],
        sizes: &[Arg::uint(steps), Arg::Len(columns)],
    };
    // SAFETY: it moves only the rows that the swaps name, in columns below `columns`.
    Ok(steps <= PANEL && unsafe { launch.run::<T>(target) }?)
}

/// Replaces the right-hand sides `x` by the solutions.
pub(in super::super) fn substitute<T: Real>(
    target: &Target,
    lower: &Array<T>,
    diagonal: Diagonal,
    x: &Array<T>,
) -> Result<bool> {
    let [count, rows, columns] = sizes(x);
    assert!(sizes(lower) == [count, rows, rows]);
    let divides = diagonal == Diagonal::Stored;
    let launch = Launch {
        template: &SUBSTITUTE,
        kernel: "substitute",
        definitions: &[],
        grid: Grid::from(count * columns.div_ceil(GROUP / PANEL)),
        updated: &[x.operand()],
        read: &[lower.operand()],
        sizes: &[Arg::uint(rows), Arg::Len(columns), Arg::uint(divides.into())],
    };
    // SAFETY: it checks each index against these sizes.
    Ok(rows <= PANEL && unsafe { launch.run::<T>(target) }?)
}

/// Subtracts the products of `a` and `b` from a part of `c`, which has none of their elements.
pub(in super::super) fn subtract_product<T: Real>(
    target: &Target,
    c: &Array<T>,
    part: Part,
    [a, b]: [&Array<T>; 2],
) -> Result<bool> {
    let ([count, rows, columns], [.., inner]) = (sizes(c), sizes(a));
    assert!(sizes(a) == [count, rows, inner] && sizes(b) == [count, inner, columns]);
    let (height, width) = (GROUP / 32 * TALL, 32 * WIDE);
    let groups = count * rows.div_ceil(height) * columns.div_ceil(width);
    let skips_upper = part == Part::Lower;
    let launch = Launch {
        template: &SUBTRACT,
        kernel: "subtract_product",
        definitions: &[("TALL", TALL), ("WIDE", WIDE), ("DEPTH", 128 / size_of::<T>())],
        grid: Grid {
            groups,
            steps: (groups as u64).saturating_mul((height * width * inner) as u64),
        },
        updated: &[c.operand()],
        read: &[a.operand(), b.operand()],
        sizes: &[
            Arg::Len(rows),
            Arg::Len(columns),
            Arg::uint(inner),
            Arg::uint(skips_upper.into()),
        ],
    };
    // SAFETY: it checks each index against these sizes.
    Ok(inner <= MOST_INNER && unsafe { launch.run::<T>(target) }?)
}
