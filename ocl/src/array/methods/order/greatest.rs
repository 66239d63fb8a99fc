//! The greatest few of each row of a contiguous matrix, without a sort.
//!
//! A long row is cut into pieces, each of which gives its `k` best. Side by side, those are a shorter row, in
//! which equal values still have the order of their places.

use ocl_macros::{function, kernel};

use super::keys::{Bits, format_of, key_of, reinterpreted};
use super::{GROUP, Lines, Ordered, item_share, was_accepted};
use crate::array::kernel::{Argument, launch_within};
use crate::array::{Array, Elements, Number};
use crate::error::Result;
use crate::exec::Cost;
use crate::lang::group::{Group, Own};
use crate::lang::{Atomic, Function, Integer, View};

/// The most elements for each item of a group.
const DEALT: usize = 32;
/// The greatest `k` whose candidates fit a group's memory.
const FEW: usize = 64;
/// A GPU sorts rows of this length as fast as it selects from them.
const SORTED: usize = 512;
/// The longest piece for one item.
const PIECE: usize = 1 << 16;
/// The elements that it first looks at together, with vectors. Most blocks have none of the best.
const BLOCK: usize = 64;

/// Each is a key and its place.
#[function]
fn beats<K: Integer>(one: (K, u32), other: (K, u32)) -> bool {
    (one.0 > other.0) | (one.0 == other.0) & (one.1 < other.1)
}

/// The row of a piece, its start and its end. The pieces of a row differ in length by one at most.
#[function]
fn span(number: usize, pieces: usize, len: usize) -> [usize; 3] {
    let (piece, least, longer) = (number % pieces, len / pieces, len % pieces);
    let start = piece * least + piece.min(longer);
    [number / pieces, start, start + least + (piece < longer) as usize]
}

/// The place that an element had at first. `earlier` has those, unless this is the first round.
#[function]
fn first_place(earlier: View<u32, 2>, row: usize, at: u32) -> u32 {
    if earlier.is_empty() { at } else { earlier[[row, at as usize]] }
}

/// A group for each piece, whose elements are dealt to the items. Only the `k` items with the best elements
/// can have any of the `k` best, and none of those is worse than the last such item's best.
#[kernel]
fn select_together<K: Integer>(
    group: Group<1, GROUP>,
    format: [K; 3],
    pieces: u32,
    rows: View<K, 2>,
    earlier: View<u32, 2>,
    #[each] value: &mut Own<K>,
    #[each] place: &mut Own<u32>,
) {
    let [row, start, end] = span(group.origin[0], pieces as usize, rows.shape()[1]);
    let k = group.shape[1] as u32;
    let mut keys: [K; GROUP] = group.shared();
    let mut places: [u32; GROUP] = group.shared();
    group.each(|item| {
        let mut best = (K::ZERO, u32::MAX);
        for at in (start + item.local[1]..end).step_by(GROUP) {
            let next = (key_of(rows[[row, at]], format), at as u32);
            best = if beats(next, best) { next } else { best };
        }
        (keys[item.local[1]], places[item.local[1]]) = best;
    });

    let mut ranks = group.own(0u32);
    let mut last: u32 = group.shared();
    group.each(|item| {
        let own = (keys[item.local[1]], places[item.local[1]]);
        for other in 0..GROUP {
            ranks[item] += beats((keys[other], places[other]), own) as u32;
        }
        if ranks[item] + 1 == k {
            last = item.local[1] as u32;
        }
    });

    let count: Atomic<u32> = group.shared();
    let mut found_keys: [K; FEW * DEALT] = group.shared();
    let mut found_places: [u32; FEW * DEALT] = group.shared();
    group.each(|item| {
        let bar = (keys[last as usize % GROUP], places[last as usize % GROUP]);
        if ranks[item] < k {
            for at in (start + item.local[1]..end).step_by(GROUP) {
                let next = (key_of(rows[[row, at]], format), at as u32);
                if !beats(bar, next) {
                    let slot = count.fetch_add(1) as usize % (FEW * DEALT);
                    (found_keys[slot], found_places[slot]) = next;
                }
            }
        }
    });
    group.each(|item| {
        let found = (count.load() as usize).min(FEW * DEALT);
        for slot in (item.local[1]..found).step_by(GROUP) {
            let (own, mut rank) = ((found_keys[slot], found_places[slot]), 0);
            for other in 0..found {
                rank += beats((found_keys[other], found_places[other]), own) as u32;
            }
            if rank < k {
                places[rank as usize % GROUP] = own.1;
            }
        }
    });
    group.each(|item| {
        if item.is_inside {
            let at = places[item.local[1]];
            value[item] = rows[[row, at as usize]];
            place[item] = first_place(earlier, row, at);
        }
    });
}

/// The first `len` keys and places are a heap, with the worst at its root. `new` replaces that.
#[function]
fn replace_worst<K: Integer>(keys: &mut [K], places: &mut [u32], len: usize, new: (K, u32)) {
    let mut hole = 0;
    while 2 * hole + 1 < len {
        let (left, right) = (2 * hole + 1, (2 * hole + 2).min(len - 1));
        let worse = left + beats((keys[left], places[left]), (keys[right], places[right])) as usize;
        if !beats(new, (keys[worse], places[worse])) {
            break;
        }
        (keys[hole], places[hole]) = (keys[worse], places[worse]);
        hole = worse;
    }
    (keys[hole], places[hole]) = new;
}

/// An item for each piece. Until the end, `values` holds the keys of the best so far.
#[kernel]
fn select_alone<K: Integer>(
    #[index] number: usize,
    format: [K; 3],
    pieces: u32,
    rows: View<K, 2>,
    earlier: View<u32, 2>,
    #[each] values: &mut [K],
    #[each] places: &mut [u32],
) {
    let [row, start, end] = span(number, pieces as usize, rows.shape()[1]);
    let (k, mut worst) = (values.len(), K::ZERO);
    for at in 0..k {
        (values[at], places[at]) = (K::ZERO, u32::MAX);
    }
    for first in (start..end).step_by(BLOCK) {
        let (stop, mut greatest) = ((first + BLOCK).min(end).min(rows.shape()[1]), K::ZERO);
        for at in first..stop {
            greatest = greatest.max(key_of(rows[[row, at]], format));
        }
        if greatest <= worst && first >= start + k {
            continue;
        }
        for at in first..stop {
            let key = key_of(rows[[row, at]], format);
            if (key > worst) | (at < start + k) {
                replace_worst(values, places, k, (key, at as u32));
                worst = values[0];
            }
        }
    }
    for len in (0..k).rev() {
        let (at, last) = (places[0], (values[len], places[len]));
        replace_worst(values, places, len, last);
        (values[len], places[len]) = (rows[[row, at as usize]], first_place(earlier, row, at));
    }
}

/// The `k` greatest of each row and their places, unless a sort is better. `k` is at least 1.
pub(super) fn select<T: Number, K: Bits>(lines: Lines<T>, k: usize) -> Result<Option<Ordered<T>>> {
    let (call, count, len, format) = (lines.call, lines.count(), lines.len(), format_of::<T, K>());
    // Any element may go through the whole heap, and the heap is sorted at the end.
    let turns = 2 * (k.ilog2() as usize + 3);
    let share = lines
        .with_launcher(|launcher| Ok(item_share(launcher, Cost { steps: 16 * turns, turns })))?;
    let longest = match share {
        None if k <= FEW && len > SORTED => GROUP * DEALT,
        Some(share) if k <= len.min(share).min(PIECE) / 16 => share.min(PIECE),
        _ => return Ok(None),
    };
    let rows = &lines.rows()?;
    let mut bits = reinterpreted::<T, K>(rows);
    let mut earlier = Array::zeros(rows.queue(), [0, 0])?;
    while bits.shape()[1] > k {
        let pieces = bits.shape()[1].div_ceil(longest);
        let values = Array::<K>::unwritten(call, rows, &[count * pieces, k])?;
        let places = Array::<u32>::unwritten(call, rows, &[count * pieces, k])?;
        let (kernel, widest) = match share {
            None => (select_together::<K>::callee(), GROUP),
            Some(_) => (select_alone::<K>::callee(), 1),
        };
        let (format, cuts) = (Argument::value(&format), pieces as u32);
        let arguments = [
            format,
            Argument::value(&cuts),
            bits.argument(),
            earlier.argument(),
            values.argument(),
            places.argument(),
        ];
        if !was_accepted(launch_within(widest, call, kernel, &arguments))? {
            return Ok(None);
        }
        (bits, earlier) =
            (values.reshape([count, pieces * k])?, places.reshape([count, pieces * k])?);
    }
    Ok(Some((reinterpreted::<K, T>(&bits).into(), earlier.into())))
}
