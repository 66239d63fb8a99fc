//! The device of a call, and how to share the work among its items.

use super::batch::{sizes, transposed};
use super::groups::{GROUP, PANEL};
use super::{Array, Expr};
use crate::array::{Number, Real, Storable};
use crate::error::Result;
use crate::exec::{Launcher, Path};
use crate::objects::Queue;

/// A pass over this many elements for each panel takes a GPU about as long as the launches that it saves.
const MOST_UNHALVED: usize = 1 << 23;

pub(super) struct Target {
    pub call: &'static str,
    pub queue: Queue,
    pub compute_units: usize,
    /// Whether it should try the kernels of [`groups`](super::groups).
    pub has_groups: bool,
    is_cpu: bool,
    limits_items: bool,
}

/// The arguments of one launch of a [sweep](Target::sweep).
pub(super) struct Step<'a, T, M> {
    /// The launch finishes the column before this one, and prepares this one.
    pub next: usize,
    /// The panel and the notes, as the launch before left them.
    pub panel: &'a Array<T>,
    pub notes: &'a Array<T>,
    /// For each item, its piece of a column. The last piece may reach beyond the panel.
    pub pieces: &'a Array<T>,
    /// For each item, what it tells the next launch.
    pub new_notes: &'a Array<T>,
    /// For each item, what it keeps from the launch that finishes its column.
    pub marks: &'a Array<M>,
}

impl Target {
    pub fn of<T: Storable>(call: &'static str, a: &Array<T>) -> Result<Target> {
        Launcher::start(call, Some(a.queue()), |launcher| {
            let on = launcher.capabilities();
            let is_cpu = on.variant.path == Path::Cpu;
            Ok(Target {
                call,
                queue: launcher.queue.clone(),
                compute_units: on.compute_units,
                has_groups: !is_cpu && on.variant.group == GROUP && !on.cuts_loops_short,
                is_cpu,
                limits_items: launcher.limits_items(),
            })
        })
    }

    /// Whether each of `count` matrices should go to one item, whose loops then take about the product of
    /// these `factors` in turns.
    pub fn suits_one_item(&self, count: usize, factors: [usize; 3]) -> bool {
        let most = match self.is_cpu {
            true if !self.limits_items => 1 << 20,
            // Alone, an item of a GPU is slower than many launches.
            false if count < 1024 => 1 << 13,
            // Half of what llvmpipe allows.
            _ => 1 << 15,
        };
        factors.into_iter().fold(1, usize::saturating_mul) <= most
    }

    /// How many columns a panel has. A launch costs a GPU more than wider panels do.
    pub fn panel_width(&self) -> usize {
        if self.is_cpu { 16 } else { PANEL }
    }

    /// How many of `len` rows or columns to finish first, and then to pass on to about so many `elements`. It is
    /// a multiple of `grain`, which `len` exceeds. Halves make the largest products, but one grain at a time
    /// takes the fewest launches.
    pub fn first_part(&self, len: usize, grain: usize, elements: usize) -> usize {
        if self.has_groups && elements <= MOST_UNHALVED {
            grain
        } else {
            (len / 2).next_multiple_of(grain)
        }
    }

    pub fn unwritten<T: Storable>(&self, shape: &[usize]) -> Result<Array<T>> {
        Launcher::start_on(self.call, &self.queue, |launcher| {
            Array::written(launcher, shape, |_, _| Ok(()))
        })
    }

    /// A row of arbitrary elements for each of `count` items. On a GPU they interleave, so that neighbours
    /// read neighbours.
    pub fn rows<T: Storable>(&self, count: usize, len: usize) -> Result<Array<T>> {
        match self.is_cpu {
            true => self.unwritten(&[count, len]),
            false => Ok(self.unwritten(&[len, count])?.t()),
        }
    }

    /// A stack of arbitrary elements, to be factorised in place. Work-groups need its columns in order.
    pub fn matrices<T: Storable>(&self, [count, rows, columns]: [usize; 3]) -> Result<Array<T>> {
        match self.has_groups {
            true => transposed(&self.unwritten(&[count, columns, rows])?),
            false => self.unwritten(&[count, rows, columns]),
        }
    }

    /// As [`matrices`](Self::matrices), with these elements.
    pub fn copy_of<T: Real>(&self, stack: &Expr<T>) -> Result<Array<T>> {
        let copy = self.matrices([0, 1, 2].map(|axis| stack.shape()[axis]))?;
        copy.assign(stack).map(|()| copy)
    }

    /// A stack with ones on the diagonals, and zeros elsewhere.
    pub fn identities<T: Number>(&self, shape: [usize; 3]) -> Result<Array<T>> {
        let stack = Array::zeros(&self.queue, shape)?;
        stack.diagonal(0)?.assign(T::one())?;
        Ok(stack)
    }

    /// Works through a panel from left to right, with one launch for each column, and one to begin. An item
    /// has a piece of one column, and its index is `[matrix, piece, column]`. Since it may not read what
    /// another writes, each launch makes a new copy of the panel.
    ///
    /// Returns the last copy, and each column's mark. The panel isn't empty.
    pub fn sweep<T: Real, M: Storable>(
        &self,
        panel: &Array<T>,
        launch: impl Fn(Step<T, M>) -> Result<()>,
    ) -> Result<(Array<T>, Array<M>)> {
        let [count, rows, width] = sizes(panel);
        // An item reads a note of each piece, and then the rows of its own.
        let len = if self.is_cpu { rows.isqrt() * 2 } else { rows.isqrt() / 2 };
        let len = len.max(16).min(rows);
        let pieces = rows.div_ceil(len);
        let room = || -> Result<[Array<T>; 3]> {
            let copy = self.unwritten(&[count, pieces * len, width])?;
            Ok([
                copy.slice_axis(1, ..rows)?,
                copy.reshape([count, pieces, len, width])?.swap_axes(2, 3)?,
                transposed(&self.unwritten(&[count, width, pieces])?)?,
            ])
        };
        let (rooms, marks) = ([room()?, room()?], self.unwritten(&[count, pieces, width])?);
        for next in 0..=width {
            let ([old, _, notes], [_, pieces, new_notes]) =
                (&rooms[(next + 1) % 2], &rooms[next % 2]);
            let panel = if next == 0 { panel } else { old };
            launch(Step { next, panel, notes, pieces, new_notes, marks: &marks })?;
        }
        Ok((rooms[width % 2][0].view(), marks.index_axis(1, 0)?))
    }
}
