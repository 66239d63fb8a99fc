//! Stable sorts of each row of a contiguous matrix.
//!
//! - On a GPU, a work-group puts the rows that it can hold through a sorting network.
//! - On a CPU, in a short row, an element's place is the number of those that belong before it. An item
//!   gives a longer row that fits the cache a radix sort of its own.
//! - Anything else goes through the radix sort of a whole buffer: by the values, and then by their rows.

use ocl_macros::{function, kernel};

use super::keys::{Bits, format_of, key_of, reinterpreted, with_bits};
use super::{Lines, Ordered, item_share};
use crate::array::expr::Graph;
use crate::array::kernel::{Argument, launch_within};
use crate::array::ops::sort::{Network, RowSort, argsort, sort, sort_by_key};
use crate::array::{Array, Elements, Expr, Number, expr};
use crate::error::Result;
use crate::exec::{Cost, Launcher};
use crate::internal::Scalar;
use crate::lang::{Function, Integer, Number as _};
use crate::objects::Buffer;

/// The longest row that one item ranks. For longer ones, the radix sort's tables pay.
pub(super) const SHORT: usize = 64;
/// The longest row that one item sorts.
pub(super) const CACHED: usize = 1 << 16;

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

/// How rows of some length are sorted.
enum Method {
    Network(Network),
    ItemForEach,
    AllTogether,
}

/// The direction of a sort. Either way, equal elements keep their order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Ascending,
    Descending,
}

/// Sorts each of the lines of some values, which aren't empty. The results are rows, and may yet have to be
/// computed.
pub(super) struct Sorter<'a, T> {
    pub lines: Lines<'a, T>,
    pub direction: Direction,
}

impl<T: Number> Sorter<'_, T> {
    fn method(&self, has_places: bool) -> Result<Method> {
        let lines = self.lines;
        lines.with_launcher(|launcher| {
            if let Some(network) = Network::of(launcher, T::STORED_C_TYPE, lines.len(), has_places)?
            {
                return Ok(Method::Network(network));
            }
            // For each element, two loops and two for each byte; as much again leaves room for the tables.
            let share = item_share(launcher, Cost { steps: 256, turns: 4 + 4 * size_of::<T>() });
            let fits = share.is_some_and(|share| lines.len() <= share.min(CACHED));
            // An item's tables are cleared by hundreds of stores.
            let is_alone = fits && !launcher.capabilities().needs_short_kernels;
            Ok(if is_alone { Method::ItemForEach } else { Method::AllTogether })
        })
    }

    pub fn values(&self) -> Result<Expr<T>> {
        let Lines { call, .. } = self.lines;
        let ascending = match &self.method(false)? {
            Method::Network(network) => {
                let sorted = self.lines.unwritten(self.lines.len())?;
                return self.launch(network, Some(&sorted), None).map(|()| sorted.into());
            }
            Method::ItemForEach => with_bits!(one_by_one::<T>(call, &self.turned_rows()?))?.0,
            Method::AllTogether => sort_together(call, &self.turned_rows()?)?.into(),
        };
        if self.direction == Direction::Ascending { Ok(ascending) } else { ascending.flip(1) }
    }

    /// The place that each element had in its line.
    pub fn places(&self) -> Result<Expr<u32>> {
        let len = self.lines.len();
        let Method::Network(network) = &self.method(true)? else { return Ok(self.first(len)?.1) };
        let places = self.lines.unwritten(len)?;
        self.launch(network, None, Some(&places)).map(|()| places.into())
    }

    /// The first `kept` of each line, which is at least 1, and their places.
    pub fn first(&self, kept: usize) -> Result<Ordered<T>> {
        let Lines { call, .. } = self.lines;
        let (mut sorted, mut places) = match &self.method(true)? {
            Method::Network(network) => {
                let (sorted, places) = (self.lines.unwritten(kept)?, self.lines.unwritten(kept)?);
                self.launch(network, Some(&sorted), Some(&places))?;
                return Ok((sorted.into(), places.into()));
            }
            Method::ItemForEach => with_bits!(one_by_one::<T>(call, &self.turned_rows()?))?,
            Method::AllTogether => argsort_together(call, &self.turned_rows()?)?,
        };
        if self.direction == Direction::Descending {
            (sorted, places) = (sorted.flip(1)?, self.lines.len() as u32 - 1 - places.flip(1)?);
        }
        if kept < self.lines.len() {
            // A view would keep all the memory.
            sorted = sorted.slice_axis(1, ..kept)?.to_array()?.into();
            places = places.slice_axis(1, ..kept)?.to_array()?.into();
        }
        Ok((sorted, places))
    }

    /// Only the network can descend. The others get the rows backwards, and their results are reversed.
    fn turned_rows(&self) -> Result<Array<T>> {
        match self.direction {
            Direction::Ascending => self.lines.rows(),
            Direction::Descending => {
                Lines { values: &self.lines.values.flip(self.lines.axis)?, ..self.lines }.rows()
            }
        }
    }

    /// The outputs, of which there is at least one, are new and alike, and come from [`Lines::unwritten`].
    fn launch(
        &self,
        network: &Network,
        sorted: Option<&Array<T>>,
        places: Option<&Array<u32>>,
    ) -> Result<()> {
        let rows = self.lines.rows()?;
        let (rows, sorted, places) =
            (rows.operand(), sorted.map(Array::operand), places.map(Array::operand));
        let outputs = Vec::from_iter(sorted.into_iter().chain(places));
        let (kept, descends) = (outputs[0].shape()[1], self.direction == Direction::Descending);
        assert!(kept <= self.lines.len());
        Launcher::run(self.lines.call, &outputs, &[rows], |launcher| {
            outputs.iter().for_each(|output| launcher.overwrites(output));
            // SAFETY: the network is for these lines, and each output has a row of `kept` for each.
            unsafe { network.sort(launcher, &RowSort { rows, descends, kept, sorted, places }) }
        })
    }
}

fn sort_together<T: Number>(call: &'static str, rows: &Array<T>) -> Result<Array<T>> {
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

fn argsort_together<T: Number>(call: &'static str, rows: &Array<T>) -> Result<Ordered<T>> {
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

fn one_by_one<T: Number, K: Bits>(call: &'static str, rows: &Array<T>) -> Result<Ordered<T>> {
    let (shape, len) = (rows.shape(), rows.shape()[1]);
    let (format, bits) = (format_of::<T, K>(), &reinterpreted::<T, K>(rows));
    let sorted = &Array::<K>::unwritten(call, rows, shape)?;
    let places = Array::<u32>::unwritten(call, rows, shape)?;
    let alone = |kernel, spare: Option<Array<u32>>| {
        let mut arguments =
            vec![Argument::value(&format), bits.argument(), sorted.argument(), places.argument()];
        arguments.extend(spare.as_ref().map(Elements::argument));
        launch_within(1, call, kernel, &arguments)
    };
    match len {
        ..=16 => alone(rank_alone::<K, 16>::callee(), None),
        17..=SHORT => alone(rank_alone::<K, SHORT>::callee(), None),
        _ => alone(radix_alone::<K>::callee(), Some(Array::unwritten(call, rows, shape)?)),
    }?;
    Ok((reinterpreted::<K, T>(sorted).into(), places.into()))
}
