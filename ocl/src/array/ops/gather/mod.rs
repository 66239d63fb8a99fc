//! Reading elements by their indices.

use super::parts::{SPACED_CL, Stored, with_two_inputs};
use crate::array::element::unsigned;
use crate::array::expr::{Input, Operand, VALUE_CL};
use crate::array::{Expr, Integer, Number};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};
use crate::objects::Buffer;

static CPU: Template =
    Template::new(Path::Cpu, &cl_file!("gather.cl", VALUE_CL, SPACED_CL), &["gather"]);
static GPU: Template = Template { path: Path::Gpu, ..CPU };

/// For each of the `indices`, the element of `values` at that index. An index that is negative, or
/// beyond the last element, gives 0.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let prices = Buffer::from_slice(&queue, &[0.5f32, 2.0, 8.0])?;
/// let items = Buffer::from_slice(&queue, &[2, 0, 2, -1])?;
/// assert_eq!(algo::gather(&prices, &items)?.to_vec()?, [8.0, 0.5, 8.0, 0.0]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no indices, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn gather<'a, T: Number, I: Integer>(
    values: impl Into<Expr<'a, T>>,
    indices: impl Into<Expr<'a, I>>,
) -> Result<Buffer<T>> {
    let inputs = [values.into().stored(), indices.into().graph];
    with_two_inputs("algo::gather", inputs, |launcher, values, indices| {
        let out = launcher.output(indices.len)?;
        pick(launcher, values, indices, (&out).into())?;
        Ok(out)
    })
}

/// The elements for each work-item. A GPU has that many of its loads in flight.
fn items(path: Path) -> usize {
    if path == Path::Cpu { 1 } else { 4 }
}

/// `out` is as long as `indices`.
#[inline]
fn pick(launcher: &mut Launcher, values: &Input, indices: &Input, out: Operand) -> Result<()> {
    let table = Stored::new(launcher, values, out.ty)?;
    let program = launcher.program_reading(indices, &|Variant { path, group }| {
        ProgramKey::new(if path == Path::Cpu { &CPU } else { &GPU }, group)
            .define("ITEMS", items(path))
            .define("BITS", unsigned(out.ty.size_bytes()))
    })?;
    let groups = indices.len.div_ceil(program.group * items(program.path));
    let args = [&[Arg::Mem(out.mem)][..], &table.args(), &Arg::for_input(indices)];
    // SAFETY: it checks each index against the table's length, and stays below `indices.len`
    // elsewhere.
    unsafe { launcher.launch(&program, "gather", groups, &args) }
}
