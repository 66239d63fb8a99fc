//! Reading many elements of an expression in each work-item, within the device's limits.

use super::Stored;
use crate::array::expr::{Graph, Input, Operand};
use crate::array::layout::Layout;
use crate::error::Result;
use crate::exec::{Cost, Grid, Launcher};

/// What it takes to find an element, to load it, and to do the algorithm's part.
const OVERHEAD: Cost = Cost { steps: 8, turns: 2 };

impl Input<'_> {
    /// That of one element.
    pub(in crate::array) fn cost(&self) -> Cost {
        Cost { steps: OVERHEAD.steps + self.operators(), turns: OVERHEAD.turns + self.loop_turns() }
    }

    /// Work-groups that between them compute each element once.
    pub(in crate::array) fn grid(&self, groups: usize) -> Grid {
        Grid { groups, steps: (self.len as u64).saturating_mul(self.cost().steps as u64) }
    }

    /// Whether its own loops would leave a work-item too few turns for the algorithm's.
    pub(in crate::array::ops) fn must_be_stored(&self, launcher: &Launcher) -> bool {
        launcher.capabilities().cuts_loops_short && self.loop_turns() > 0
    }
}

/// Calls `work` with the input, or if that can't be read in bulk, with its stored elements.
pub(in crate::array) fn in_bulk<R>(
    launcher: &mut Launcher,
    input: &Input,
    work: impl FnOnce(&mut Launcher, &Input) -> Result<R>,
) -> Result<R> {
    let (graph, plain);
    let input = if input.must_be_stored(launcher) {
        graph = stored(launcher, input)?;
        plain = Input::new(launcher.call, &graph, None)?;
        &plain
    } else {
        input
    };
    work(launcher, input)
}

/// As [`in_bulk`], for an input that pairs these two.
pub(in crate::array) fn both_in_bulk<R>(
    launcher: &mut Launcher,
    input: &Input,
    graphs: [&Graph; 2],
    work: impl FnOnce(&mut Launcher, &Input) -> Result<R>,
) -> Result<R> {
    let (kept, value, plain);
    let input = if input.must_be_stored(launcher) {
        let (call, layout) = (launcher.call, Layout::contiguous(&input.shape));
        kept = stored(launcher, &Input::stretched(call, graphs[0], &layout)?)?;
        value = stored(launcher, &Input::stretched(call, graphs[1], &layout)?)?;
        plain = Input::paired(call, &kept, &value)?;
        &plain
    } else {
        input
    };
    work(launcher, input)
}

#[inline]
fn stored(launcher: &mut Launcher, input: &Input) -> Result<Graph> {
    let (stored, layout) =
        (Stored::new(launcher, input, input.ty())?, Layout::contiguous(&input.shape));
    Ok(Graph::buffer(Operand { layout: Some(&layout), ..stored.operand() }))
}
