//! Sorting, with or without values.

mod network;
mod order;
mod radix;
mod rank;
mod task;

pub(in crate::array) use network::{Network, RowSort};
pub(in crate::array) use order::infinity_of;
pub(super) use order::{ORDER_CL, define_order};
pub(super) use task::Sort;

use crate::internal::Scalar;

use super::parts::Stored;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::{IntoExpr, Number, index};
use crate::error::Result;
use crate::exec::{ClFile, Launcher, cl_file};
use crate::objects::Buffer;

static DIGITS_CL: ClFile = cl_file!("digits.cl", ORDER_CL);

/// Sorts a buffer of up to `u32::MAX` elements in ascending order.
///
/// Every NaN comes last, whatever its sign. -0.0 equals 0.0, and equal elements keep their order.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let x = Buffer::from_slice(&queue, &[2.5f32, -1.0, 0.0])?;
/// algo::sort(&x)?;
/// assert_eq!(x.to_vec()?, [-1.0, 0.0, 2.5]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If the buffer is longer than that, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn sort<K: Number>(keys: &Buffer<K>) -> Result<()> {
    run("algo::sort", &[keys.into()], &[keys.into()])
}

/// As [`sort`], but leaves `keys` alone and writes to `out`.
#[track_caller]
pub fn sort_into<K: Number>(keys: &Buffer<K>, out: &Buffer<K>) -> Result<()> {
    run("algo::sort_into", &[keys.into()], &[out.into()])
}

/// Sorts `keys` as [`sort`] does, and moves each value with its key. Equal keys keep their order.
///
/// ```
/// use ocl::{Buffer, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let queue = Queue::builder().build()?;
/// let keys = Buffer::from_slice(&queue, &[0.5f32, -1.0, 0.5, 0.0])?;
/// let order = Buffer::from_slice(&queue, &[0u32, 1, 2, 3])?;
/// algo::sort_by_key(&keys, &order)?;
/// assert_eq!(order.to_vec()?, [1, 3, 0, 2]);
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If the two buffers overlap, and as [`sort`].
#[track_caller]
pub fn sort_by_key<K: Number, V: Number>(keys: &Buffer<K>, values: &Buffer<V>) -> Result<()> {
    let both = [keys.into(), values.into()];
    run("algo::sort_by_key", &both, &both)
}

/// As [`sort_by_key`], but leaves the inputs alone and writes to `keys_out` and `values_out`.
#[track_caller]
pub fn sort_by_key_into<K: Number, V: Number>(
    keys: &Buffer<K>,
    values: &Buffer<V>,
    keys_out: &Buffer<K>,
    values_out: &Buffer<V>,
) -> Result<()> {
    run(
        "algo::sort_by_key_into",
        &[keys.into(), values.into()],
        &[keys_out.into(), values_out.into()],
    )
}

/// The positions of the `keys`, in the order in which [`sort`] would put them. Equal keys keep
/// their order. [`gather`](crate::algo::gather) puts any buffer in that order.
///
/// ```
/// # use ocl::{Buffer, Queue, algo};
/// # let queue = Queue::builder().build()?;
/// let scores = Buffer::from_slice(&queue, &[0.5f32, 2.0, -1.0, 0.5])?;
/// assert_eq!(algo::argsort(&scores)?.to_vec()?, [2, 0, 3, 1]);
/// assert_eq!(algo::argsort(-&scores)?.to_vec()?, [1, 0, 3, 2]);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are no keys or over `u32::MAX`, and as [any algorithm](crate::algo#errors).
#[track_caller]
pub fn argsort<K: Number>(keys: impl IntoExpr<K>) -> Result<Buffer<u32>> {
    sorted_positions(keys.into_expr().stored(), K::STORED_C_TYPE)
}

#[inline]
#[track_caller]
fn sorted_positions(keys: Graph, ty: Scalar) -> Result<Buffer<u32>> {
    const CALL: &str = "algo::argsort";
    let (keys, positions) = (Input::new(CALL, &keys, None)?, index::<u32>().graph);
    let positions = Input::new(CALL, &positions, Some(keys.len))?;
    Launcher::run(CALL, &[], &keys.buffers, |launcher| {
        launcher.check_len(keys.len, u32::MAX.into())?;
        let out = launcher.output(keys.len)?;
        let keys = Stored::new(launcher, &keys, ty)?;
        let sorted = Stored::scratch(launcher, ty, keys.len)?;
        let order = Operand::from(&out);
        super::map::map(launcher, &positions, order)?;
        let (inputs, outputs) = (&[keys.operand(), order], &[sorted.operand(), order]);
        Sort { inputs, outputs }.run(launcher)?;
        Ok(out)
    })
}

/// Each slice has the keys, then any values.
#[inline]
#[track_caller]
fn run(call: &'static str, inputs: &[Operand], outputs: &[Operand]) -> Result<()> {
    Launcher::run(call, outputs, inputs, |launcher| {
        let keys = inputs[0];
        launcher.check_len(keys.len, u32::MAX.into())?;
        for (input, out) in inputs.iter().zip(outputs) {
            keys.check_same_len(call, input)?;
            keys.check_same_len(call, out)?;
            out.check_readable(call)?;
            launcher.overwrites(out);
            // Keys and values are moved as bits, so a device needs no doubles to sort them.
            launcher.check_type(if input.ty == Scalar::Double {
                Scalar::Ulong
            } else {
                input.ty
            })?;
        }
        if let [keys_out, values_out] = outputs {
            keys_out.check_disjoint(call, values_out)?;
        }
        Sort { inputs, outputs }.run(launcher)
    })
}
