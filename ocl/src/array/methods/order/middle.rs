//! Two neighbouring elements of each sorted row of floats, without a sort. A CPU's item has a whole row.
//!
//! It counts the keys in buckets of equal width, keeps those of the bucket that has both, and goes on with them.

use ocl_macros::{function, kernel};

use super::keys::{Bits, reinterpreted};
use super::rows::{CACHED, SHORT};
use super::{Lines, item_share};
use crate::array::kernel::{Argument, launch_within};
use crate::array::{Array, Elements, Float};
use crate::error::Result;
use crate::exec::Cost;
use crate::lang::{Function, Integer, Number as _};

const BUCKET_BITS: u32 = 8;
const BUCKETS: usize = 1 << BUCKET_BITS;
/// One item finishes a row about as soon as this many sort it.
const GAIN: usize = 4;

/// Makes the bits of floats compare as those do, or undoes that. Unlike `key_of`, it loses nothing.
#[function]
fn flipped<K: Integer>(bits: K, is_negative: bool) -> K {
    bits ^ if is_negative { K::MAX } else { !(K::MAX >> 1) }
}

/// `found` gets the elements of these ranks, which differ by 1 at most, and the greatest magnitude.
#[kernel]
fn narrow_down<K: Integer>(
    ranks: [u32; 2],
    #[each] row: &[K],
    #[each] keys: &mut [K],
    #[each] found: &mut [K; 3],
) {
    let (magnitude, mut size) = (K::MAX >> 1, K::ZERO);
    let (mut len, mut least, mut most) = (row.len().min(keys.len()), K::MAX, K::ZERO);
    for at in 0..len {
        let key = flipped(row[at], row[at] > magnitude);
        keys[at] = key;
        (least, most, size) = (least.min(key), most.max(key), size.max(row[at] & magnitude));
    }

    let [mut low, mut high] = ranks;
    while least < most {
        let shift =
            (K::MAX.count_ones() - (most - least).leading_zeros()).saturating_sub(BUCKET_BITS);
        let mut counts = [0u32; BUCKETS];
        for at in 0..len.min(keys.len()) {
            counts[usize::from_number((keys[at] - least) >> shift) % BUCKETS] += 1;
        }
        let mut bucket = 0;
        while counts[bucket] <= low {
            (low, high) = (low - counts[bucket], high - counts[bucket]);
            bucket += 1;
        }
        let first = least + (K::from_number(bucket) << shift);
        let last = first + (most - first).min((K::ONE << shift) - K::ONE);
        if high >= counts[bucket] {
            // One is the last of its bucket, and the other is the first beyond.
            for at in 0..len.min(keys.len()) {
                least = least.max(if keys[at] <= last { keys[at] } else { K::ZERO });
                most = most.min(if keys[at] > last { keys[at] } else { K::MAX });
            }
            break;
        }
        let mut kept = 0;
        for at in 0..len.min(keys.len()) {
            let key = keys[at];
            keys[kept] = key;
            kept += (key.wrapping_sub(first) <= last - first) as usize;
        }
        (len, least, most) = (kept, K::MAX, K::ZERO);
        for at in 0..len.min(keys.len()) {
            (least, most) = (least.min(keys[at]), most.max(keys[at]));
        }
    }
    *found = [flipped(least, least <= magnitude), flipped(most, most <= magnitude), size];
}

/// A row for each line, with what `narrow_down` finds, unless a sort is better.
pub(super) fn find<T: Float, K: Bits>(
    lines: Lines<T>,
    ranks: [usize; 2],
) -> Result<Option<Array<T>>> {
    let (call, len) = (lines.call, lines.len());
    let suits = lines.with_launcher(|launcher| {
        // Each round has three loops and the buckets, and removes a byte.
        let share = item_share(launcher, Cost { steps: 256, turns: 2 + 12 * size_of::<K>() });
        let is_parallel = len <= CACHED || lines.count() * GAIN >= launcher.compute_units();
        let is_quick = !launcher.capabilities().needs_short_kernels;
        Ok(share.is_some_and(|share| len <= share) && len > SHORT && is_parallel && is_quick)
    })?;
    if !suits {
        return Ok(None);
    }
    let (rows, ranks) = (reinterpreted::<T, K>(&lines.rows()?), ranks.map(|rank| rank as u32));
    let (keys, found) = (lines.unwritten::<K>(len)?, lines.unwritten::<K>(3)?);
    let arguments = [Argument::value(&ranks), rows.argument(), keys.argument(), found.argument()];
    launch_within(1, call, narrow_down::<K>::callee(), &arguments)?;
    Ok(Some(reinterpreted(&found)))
}
