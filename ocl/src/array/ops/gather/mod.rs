//! Reading elements by their indices.

use std::slice;

use super::parts::{CHECKS_CL, Checks, SPACED_CL, Stored, with_two_inputs};
use crate::array::element::unsigned;
use crate::array::expr::{Graph, Input, Operand, VALUE_CL};
use crate::array::{Integer, IntoExpr, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("gather.cl", VALUE_CL, SPACED_CL, CHECKS_CL), &["gather"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// For each of the `indices`, the element of `values` at that index.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let prices = Buffer::from_slice(&queue, &[0.5f32, 2.0, 8.0])?;
/// let items = Buffer::from_slice(&queue, &[2, 0, 2])?;
/// assert_eq!(algo::gather(&prices, &items)?.to_vec()?, [8.0, 0.5, 8.0]);
/// assert!(algo::gather(&prices, &items + 1)?.to_vec().is_err());
/// assert_eq!(algo::gather_or(&prices, &items + 1, -1.0)?.to_vec()?, [-1.0, 2.0, -1.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no indices, and as [any algorithm](crate::algo#errors). If an index is negative, or
/// beyond the last element, [reading the result fails](crate::algo#failures-on-the-device).
#[track_caller]
pub fn gather<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
) -> Result<Buffer<T>> {
    run("algo::gather", [values.into_expr().stored(), indices.into_expr().graph], None)
}

/// As [`gather`], but an index that is out of range gives `fill`.
#[track_caller]
pub fn gather_or<T: Number, I: Integer>(
    values: impl IntoExpr<T>,
    indices: impl IntoExpr<I>,
    fill: T,
) -> Result<Buffer<T>> {
    run("algo::gather_or", [values.into_expr().stored(), indices.into_expr().graph], Some(fill))
}

#[track_caller]
fn run<T: Number>(call: &'static str, inputs: [Graph; 2], fill: Option<T>) -> Result<Buffer<T>> {
    let (is_checked, fill) = (fill.is_none(), fill.unwrap_or_default());
    // SAFETY: a number has no padding.
    let fill = unsafe { slice::from_raw_parts((&raw const fill).cast(), size_of::<T>()) };
    with_two_inputs(call, inputs, |launcher, values, indices| {
        let out = launcher.output(indices.len)?;
        pick(launcher, values, indices, (is_checked, fill), (&out).into())?;
        Ok(out)
    })
}

/// The elements for each work-item. A GPU has that many of its loads in flight.
fn items(path: Path) -> usize {
    if path == Path::Cpu { 1 } else { 4 }
}

/// `out` is as long as `indices`, and `fill` has the bytes of one element.
#[inline]
fn pick(
    launcher: &mut Launcher,
    values: &Input,
    indices: &Input,
    (is_checked, fill): (bool, &[u8]),
    out: Operand,
) -> Result<()> {
    let table = Stored::new(launcher, values, out.ty)?;
    let checks = Checks { indices: is_checked.then_some(indices.ty()), ..Checks::default() };
    let indices = &*checks.on(launcher, indices);
    let program = launcher.program_reading(indices, &|Variant { path, group }| {
        ProgramKey::new(if path == Path::Cpu { &CPU } else { &GPU }, group)
            .define("ITEMS", items(path))
            .define("BITS", unsigned(out.ty.size_bytes()))
            .define("CHECKS_INDICES", is_checked)
    })?;
    let groups = indices.len.div_ceil(program.group * items(program.path));
    let args =
        [&[Arg::Mem(out.mem)][..], &table.args(), &[Arg::Bytes(fill)], &Arg::for_input(indices)];
    // SAFETY: it checks each index against the table's length, and stays below `indices.len`
    // elsewhere.
    unsafe { launcher.launch(&program, "gather", indices.grid(groups), &args) }
}
