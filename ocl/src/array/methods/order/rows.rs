//! Stable sorts of each row of a contiguous matrix.
//!
//! - In a short row, an element's place is the number of those that belong before it.
//! - On a CPU, an item gives a row that fits the cache a radix sort of its own.
//! - Anything else goes through the radix sort of a whole buffer: by the values, and then by their rows.

use ocl_macros::{function, kernel};

use super::keys::{Bits, format_of, key_of, reinterpreted, with_bits};
use super::{GROUP, Ordered, item_share, was_accepted};
use crate::array::expr::Graph;
use crate::array::kernel::{Argument, launch_within};
use crate::array::ops::sort::{argsort, sort, sort_by_key};
use crate::array::{Array, Elements, Expr, Number, expr};
use crate::error::Result;
use crate::exec::{Cost, Launcher};
use crate::internal::Scalar;
use crate::lang::group::{Group, Own};
use crate::lang::{Function, Integer, Number as _};
use crate::objects::Buffer;

/// The longest row that one item ranks. For longer ones, the radix sort's tables pay.
const SHORT: usize = 64;
/// The longest row that one item sorts.
const CACHED: usize = 1 << 16;

/// An item for each element. The rows have at most `COLUMNS`.
#[kernel]
fn rank_together<K: Integer, const ROWS: usize, const COLUMNS: usize>(
    group: Group<ROWS, COLUMNS>,
    format: [K; 3],
    #[each] value: &Own<K>,
    #[each] sorted: &mut Own<K>,
    #[each] place: &mut Own<u32>,
) {
    let mut keys: [[K; COLUMNS]; ROWS] = group.shared();
    let mut values: [[K; COLUMNS]; ROWS] = group.shared();
    let mut places: [[u32; COLUMNS]; ROWS] = group.shared();
    group.each(|item| {
        let key = if item.is_inside { key_of(value[item], format) } else { K::MAX };
        keys[item.local[0]][item.local[1]] = key;
    });
    group.each(|item| {
        let [row, column] = item.local;
        let (key, mut rank) = (keys[row][column], 0u32);
        for at in 0..COLUMNS {
            let other = keys[row][at];
            rank += ((other < key) | (other == key) & (at < column)) as u32;
        }
        values[row][rank as usize % COLUMNS] = value[item];
        places[row][rank as usize % COLUMNS] = column as u32;
    });
    group.each(|item| {
        sorted[item] = values[item.local[0]][item.local[1]];
        place[item] = places[item.local[0]][item.local[1]];
    });
}

/// The row has at most `N` elements.
#[kernel]
fn rank_alone<K: Integer, const N: usize>(
    format: [K; 3],
    #[each] row: &[K],
    #[each] sorted: &mut [K],
    #[each] places: &mut [u32],
) {
    let (len, mut keys) = (row.len().min(N), [K::MAX; N]);
    for at in 0..len {
        keys[at] = key_of(row[at], format);
    }
    // Equal keys get one rank, and `taken` tells them apart. That keeps the inner loop simple enough for vectors.
    let (mut ranks, mut taken) = ([0u32; N], [0u32; N]);
    for column in 0..len {
        let key = keys[column];
        for at in 0..N {
            ranks[at] += (key < keys[at]) as u32;
        }
    }
    for column in 0..len {
        let rank = ranks[column] as usize % N;
        let place = rank + taken[rank] as usize;
        taken[rank] += 1;
        (sorted[place], places[place]) = (row[column], column as u32);
    }
}

/// Moves the places of the keys into the order of one byte of those.
#[function]
fn by_byte<K: Integer>(keys: &[K], shift: u32, from: &[u32], to: &mut [u32]) {
    let mut next = [0u32; 256];
    for &key in keys {
        next[usize::from_number(key >> shift) % 256] += 1;
    }
    let mut start = 0;
    for count in &mut next {
        (*count, start) = (start, start + *count);
    }
    for &place in from {
        let digit = usize::from_number(keys[place as usize] >> shift) % 256;
        to[next[digit] as usize] = place;
        next[digit] += 1;
    }
}

/// Until the end, `sorted` holds the keys.
#[kernel]
fn radix_alone<K: Integer>(
    format: [K; 3],
    #[each] row: &[K],
    #[each] sorted: &mut [K],
    #[each] places: &mut [u32],
    #[each] spare: &mut [u32],
) {
    for at in 0..row.len() {
        sorted[at] = key_of(row[at], format);
        places[at] = at as u32;
    }
    let bits = K::MAX.count_ones();
    for shift in (0..bits).step_by(16) {
        by_byte(sorted, shift, places, spare);
        by_byte(sorted, (shift + 8) % bits, spare, places);
    }
    for at in 0..row.len() {
        sorted[at] = row[places[at] as usize];
    }
}

/// The matrix isn't empty.
pub(super) fn sort_rows<T: Number>(call: &'static str, rows: &Array<T>) -> Result<Array<T>> {
    if let Some((sorted, _)) = with_bits!(one_by_one::<T>(call, rows))? {
        return Ok(sorted);
    }
    let sorted = rows.to_array()?;
    let values = sorted.storage()?;
    if let [count @ (2..), len] = *rows.shape() {
        let numbers = Graph::coordinates(count, 1, count).cast(Scalar::Uint);
        let numbers = Expr::<u32>::of(numbers).broadcast([count, len])?;
        match count <= 1 << 16 {
            true => sort_in_rows(&values, &stored_beside(call, rows, numbers.cast::<u16>())?)?,
            false => sort_in_rows(&values, &stored_beside(call, rows, numbers)?)?,
        }
    } else {
        sort(&values)?;
    }
    Ok(sorted)
}

fn stored_beside<T: Number, N: Number>(
    call: &'static str,
    rows: &Array<T>,
    numbers: Expr<N>,
) -> Result<Buffer<N>> {
    numbers.evaluated_beside(call, rows)?.storage()
}

fn sort_in_rows<T: Number, N: Number>(values: &Buffer<T>, numbers: &Buffer<N>) -> Result<()> {
    sort_by_key(values, numbers).and_then(|()| sort_by_key(numbers, values))
}

/// As [`sort_rows`], with the place that each element had in its row. The results may yet have to be computed.
pub(super) fn argsort_rows<T: Number>(call: &'static str, rows: &Array<T>) -> Result<Ordered<T>> {
    if let Some((sorted, places)) = with_bits!(one_by_one::<T>(call, rows))? {
        return Ok((sorted.into(), places.into()));
    }
    let (order, count, len) = (argsort(rows)?, rows.shape()[0], rows.shape()[1] as u32);
    let mut places = Expr::from(Array::from_buffer(&order, rows.shape())?);
    if count > 1 {
        let numbers = expr(&order) / len;
        match count <= 1 << 16 {
            true => sort_by_key(&stored_beside(call, rows, numbers.cast::<u16>())?, &order)?,
            false => sort_by_key(&stored_beside(call, rows, numbers)?, &order)?,
        }
        places = places % len;
    }
    Ok((rows.take_along_axis(&places, 1)?, places))
}

/// Sorts with one launch, if the rows are short enough for that.
fn one_by_one<T: Number, K: Bits>(
    call: &'static str,
    rows: &Array<T>,
) -> Result<Option<(Array<T>, Array<u32>)>> {
    let (shape, len) = (rows.shape(), rows.shape()[1]);
    // For each element, two loops and two for each byte; as much again leaves room for the tables.
    let share = item_share(call, rows, Cost { steps: 256, turns: 4 + 4 * size_of::<K>() })?;
    // Their tables are cleared by hundreds of stores.
    let are_too_long = Launcher::start(call, Some(rows.queue()), |launcher| {
        Ok(launcher.capabilities().needs_short_kernels)
    })?;
    if are_too_long || len > share.map_or(GROUP, |share| share.min(CACHED)) {
        return Ok(None);
    }
    let (format, bits) = (format_of::<T, K>(), &reinterpreted::<T, K>(rows));
    let sorted = &Array::<K>::unwritten(call, rows, shape)?;
    let places = Array::<u32>::unwritten(call, rows, shape)?;
    let alone = |kernel, spare: Option<Array<u32>>| {
        let mut arguments =
            vec![Argument::value(&format), bits.argument(), sorted.argument(), places.argument()];
        arguments.extend(spare.as_ref().map(Elements::argument));
        launch_within(1, call, kernel, &arguments)
    };
    let launched = match (share, len) {
        (None, ..=16) => rank_together::<K, 16, 16>::launch(format, bits, sorted, &places),
        (None, ..=64) => rank_together::<K, 4, 64>::launch(format, bits, sorted, &places),
        (None, _) => rank_together::<K, 1, GROUP>::launch(format, bits, sorted, &places),
        (_, ..=16) => alone(rank_alone::<K, 16>::callee(), None),
        (_, ..=SHORT) => alone(rank_alone::<K, SHORT>::callee(), None),
        _ => alone(radix_alone::<K>::callee(), Some(Array::unwritten(call, rows, shape)?)),
    };
    Ok(was_accepted(launched)?.then(|| (reinterpreted(sorted), places)))
}
