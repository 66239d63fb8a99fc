//! Whole matrices in local memory, each with a team of items.

use super::super::batch::sizes;
use super::super::solve::{PROBES, Solved, probes};
use super::super::target::Target;
use super::{GROUP, Launch, STACK_CL};
use crate::array::expr::Operand;
use crate::array::{Array, Real};
use crate::error::Result;
use crate::exec::{Arg, Grid, Path, Template, cl_file};

static TEAMS: Template = Template::new(
    Path::Gpu,
    &cl_file!("teams.cl", STACK_CL),
    &["solve_in_teams", "cholesky_in_teams"],
);

/// The local memory of a work-group.
const ROOM_BYTES: usize = 30 << 10;
/// The items that keep a compute unit busy.
const UNIT_ITEMS: usize = 1024;

/// How a stack is shared out. The fields are teams.cl's `TEAM_PARAMS`.
struct Teams {
    count: usize,
    side: usize,
    pitch: usize,
    lanes: usize,
}

impl Teams {
    /// For matrices of `side` rows and `width` columns, if they fit.
    fn of<T: Real>(target: &Target, [count, side, width]: [usize; 3]) -> Option<Teams> {
        let pitch = width | 1;
        let fitting = (ROOM_BYTES / size_of::<T>() / pitch).checked_div(side)?;
        // A larger team has more items idle, so it is only for a device that would be idle anyway.
        let to_fill = (target.compute_units * UNIT_ITEMS).checked_div(count)?.min(GROUP);
        let lanes = (GROUP >> fitting.min(GROUP).checked_ilog2()?).max(side).max(to_fill);
        target.has_groups.then_some(Teams { count, side, pitch, lanes: lanes.next_power_of_two() })
    }

    /// # Safety
    /// As [`Launch::run`], given that each team has room for its matrix.
    unsafe fn run<T: Real>(
        &self,
        target: &Target,
        kernel: &'static str,
        [updated, read]: [&[Operand]; 2],
        more: &[Arg],
    ) -> Result<bool> {
        let Teams { count, side, pitch, lanes } = *self;
        let steps = (count as u64).saturating_mul((8 * side * side * pitch) as u64);
        let launch = Launch {
            template: &TEAMS,
            kernel,
            definitions: &[("ROOM", ROOM_BYTES / size_of::<T>()), ("PROBES", PROBES)],
            grid: Grid { groups: count.div_ceil(GROUP / lanes), steps },
            updated,
            read,
            sizes: &[&[Arg::Len(count)][..], &[side, pitch, lanes].map(Arg::uint), more].concat(),
        };
        // SAFETY: the caller's contract. A group has no more teams than fit.
        unsafe { launch.run::<T>(target) }
    }
}

/// Solves each system, and does the same for the probes.
pub(in super::super) fn solve_in_teams<T: Real>(
    target: &Target,
    a: &Array<T>,
    b: &Array<T>,
) -> Result<Option<Solved<T>>> {
    let [count, side, given] = sizes(b);
    assert!(sizes(a) == [count, side, side]);
    let Some(teams) = Teams::of::<T>(target, [count, side, side + given + PROBES]) else {
        return Ok(None);
    };
    let flat = |each: usize| target.unwritten::<T>(&[count * each]);
    let (x, pivots, units, squares) = (flat(side * given)?, flat(side)?, flat(side)?, flat(1)?);
    let (swaps, probes) = (target.unwritten(&[count * side])?, probes::<T>(target, side)?);
    let outputs =
        [x.operand(), pivots.operand(), units.operand(), swaps.operand(), squares.operand()];
    let inputs = [a.operand(), b.operand(), probes.operand()];
    // SAFETY: these are the lengths that it reads and writes.
    if !unsafe {
        teams.run::<T>(target, "solve_in_teams", [&outputs, &inputs], &[Arg::uint(given)])
    }? {
        return Ok(None);
    }
    Ok(Some(Solved {
        x: x.reshape(b.shape())?,
        pivots: pivots.reshape([count, side])?,
        units: units.reshape([count, side])?,
        swaps: swaps.reshape([count, side])?,
        squares,
    }))
}

/// Writes Cholesky's factors to `lower`, which may be `a`.
pub(in super::super) fn cholesky_in_teams<T: Real>(
    target: &Target,
    a: &Array<T>,
    lower: &Array<T>,
) -> Result<bool> {
    let [count, side, _] = sizes(a);
    assert!([sizes(a), sizes(lower)] == [[count, side, side]; 2]);
    let Some(teams) = Teams::of::<T>(target, sizes(a)) else { return Ok(false) };
    // SAFETY: it stays within the matrices.
    unsafe {
        teams.run::<T>(target, "cholesky_in_teams", [&[lower.operand()], &[a.operand()]], &[])
    }
}
