//! Finding where values belong among sorted ones.

use std::sync::Arc;

use crate::internal::Scalar;

use super::parts::{LEVELS_CL, SPACED_CL, Stored, with_two_inputs};
use super::sort::{ORDER_CL, define_order};
use crate::array::expr::Graph;
use crate::array::{IntoExpr, Number};
use crate::error::Result;
use crate::exec::{Arg, Explain, Note, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static CPU: Template = Template::new(
    Path::Cpu,
    &cl_file!("search.cl", ORDER_CL, SPACED_CL, LEVELS_CL),
    &["sample_table", "search"],
);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// The entries of a level of the tree for each one of the next.
const FAN: usize = 16;

/// For each of the `values`, how many elements of `sorted` are less. That is the first place at
/// which the value could be inserted, keeping the order.
///
/// `sorted` must ascend, as after [`sort`](crate::algo::sort) or [`unique`](crate::algo::unique). As in
/// a sort, -0.0 equals 0.0, and NaN is greater than any number.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let sorted = Buffer::from_slice(&queue, &[10, 20, 20, 30])?;
/// let values = Buffer::from_slice(&queue, &[5, 20, 99])?;
/// assert_eq!(algo::searchsorted(&sorted, &values)?.to_vec()?, [0, 1, 4]);
/// assert_eq!(algo::searchsorted_right(&sorted, &values)?.to_vec()?, [0, 3, 4]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no `values`, if `sorted` has over `u32::MAX` elements, and as
/// [any algorithm](crate::algo#errors). If `sorted` doesn't ascend,
/// [reading the result fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn searchsorted<T: Number>(
    sorted: impl IntoExpr<T>,
    values: impl IntoExpr<T>,
) -> Result<Buffer<u32>> {
    let inputs = [sorted.into_expr().stored(), values.into_expr().stored()];
    search("algo::searchsorted", inputs, T::STORED_C_TYPE, Side::Left, Order::Checked)
}

/// As [`searchsorted`], but counts the equal elements too, and so gives the last place.
///
/// # Errors
/// As [`searchsorted`].
#[track_caller]
pub fn searchsorted_right<T: Number>(
    sorted: impl IntoExpr<T>,
    values: impl IntoExpr<T>,
) -> Result<Buffer<u32>> {
    let inputs = [sorted.into_expr().stored(), values.into_expr().stored()];
    search("algo::searchsorted_right", inputs, T::STORED_C_TYPE, Side::Right, Order::Checked)
}

/// As [`searchsorted`], but doesn't read all of `sorted` to check its order, which is most of the work
/// if it is long and the `values` are few. If it doesn't ascend, each result is some number up to its
/// length.
#[track_caller]
pub fn searchsorted_unchecked<T: Number>(
    sorted: impl IntoExpr<T>,
    values: impl IntoExpr<T>,
) -> Result<Buffer<u32>> {
    let inputs = [sorted.into_expr().stored(), values.into_expr().stored()];
    search("algo::searchsorted_unchecked", inputs, T::STORED_C_TYPE, Side::Left, Order::Trusted)
}

/// As [`searchsorted_unchecked`], but gives the last place, like [`searchsorted_right`].
/// See [an example](searchsorted).
#[track_caller]
pub fn searchsorted_right_unchecked<T: Number>(
    sorted: impl IntoExpr<T>,
    values: impl IntoExpr<T>,
) -> Result<Buffer<u32>> {
    let inputs = [sorted.into_expr().stored(), values.into_expr().stored()];
    search(
        "algo::searchsorted_right_unchecked",
        inputs,
        T::STORED_C_TYPE,
        Side::Right,
        Order::Trusted,
    )
}

/// Where a value goes among its equals.
#[derive(PartialEq)]
enum Side {
    Left,
    Right,
}

#[derive(PartialEq)]
enum Order {
    Checked,
    Trusted,
}

#[cold]
fn explain_fall(Note { values: [at, ..], .. }: Note) -> String {
    let at = at as u32;
    format!("`sorted` doesn't ascend: the element at position {at} is less than the one before it")
}

/// The searches that a work-item makes at a time, and how often it does so.
fn items_and_tiles(path: Path) -> (usize, usize) {
    if path == Path::Cpu { (16, 64) } else { (4, 1) }
}

#[inline]
#[track_caller]
fn search(
    call: &'static str,
    inputs: [Graph; 2],
    ty: Scalar,
    side: Side,
    order: Order,
) -> Result<Buffer<u32>> {
    with_two_inputs(call, inputs, |launcher, sorted, values| {
        launcher.check_len(sorted.len, u32::MAX.into())?;
        let out = launcher.output::<u32>(values.len)?;
        let (table, keys) =
            (Stored::new(launcher, sorted, ty)?, Stored::new(launcher, values, ty)?);
        let program = launcher.program(&|Variant { path, group }| {
            let (items, tiles) = items_and_tiles(path);
            let key = if path == Path::Cpu {
                ProgramKey::new(&CPU, 1)
            } else {
                ProgramKey::new(&GPU, group)
            };
            let key = key.define("ITEMS", items).define("TILES", tiles);
            define_order(ty, key.define("FAN", FAN).define("FAN_BITS", FAN.ilog2() as usize))
        })?;

        // A short table stays in the cache anyway, and a few searches don't repay a tree.
        let (blocks, (items, tiles)) = (table.len / FAN, items_and_tiles(program.path));
        let has_tree = table.len >= 4096 && keys.len >= blocks;
        let tree = if has_tree { launcher.scratch(ty, 2 * blocks)? } else { table.mem.clone() };
        if has_tree {
            let groups = blocks.div_ceil(program.group * tiles);
            let args = [&[Arg::Mem(&tree)][..], &table.args()];
            // SAFETY: it reads whole blocks of the table, and every level ends below `2 * blocks`.
            unsafe { launcher.launch(&program, "sample_table", groups, &args) }?;
        }
        let pairs = if order == Order::Checked { table.len.saturating_sub(1) } else { 0 };
        let groups = keys.len.max(pairs).div_ceil(program.group * items * tiles);
        let table = [Arg::Mem(&table.mem), Arg::uint(table.len)];
        let tree = [Arg::Mem(&tree), Arg::uint(has_tree.into())];
        let first_args = [Arg::Mem(out.as_core())];
        let explain: Explain = Arc::new(explain_fall);
        let last_args =
            [Arg::uint((side == Side::Right).into()), Arg::Len(pairs), Arg::Report(&explain)];
        let args = [&first_args[..], &keys.args(), &table, &tree, &last_args];
        // SAFETY: `out` is as long as `keys`, and the table has the pairs. Whatever it holds, a search
        // takes a step for each bit of its length, and caps each place at the length of its level.
        unsafe { launcher.launch(&program, "search", groups, &args) }?;
        Ok(out)
    })
}
