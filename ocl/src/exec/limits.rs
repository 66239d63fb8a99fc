//! How much one launch, and one work-item, may do.
//!
//! - A system resets a GPU that is busy with one launch for too long: Windows after 2 s, and Linux's
//!   panfrost after 0.5 s.
//! - AMD's driver refuses a launch of 2^32 work-items.
//! - llvmpipe silently ends a work-item's loops after 65,535 turns in all.
//!
//! So an algorithm gives a work-item no more than its [share](Launcher::item_share), and says what all
//! its work-groups do in a [`Grid`], which is then split into launches.

use std::ops::Range;

use super::{Launcher, Path, Program};

/// The steps of a launch for each compute unit of a GPU: about 0.1 s of a phone's.
const UNIT_STEPS: u64 = 1 << 28;
/// The units of NVIDIA's recent GPUs take under 20 ms for these.
const NVIDIA_UNIT_STEPS: u64 = 1 << 30;
/// The work-items of the largest group, which runs on one unit.
const UNIT_ITEMS: u64 = 256;
const LAUNCH_ITEMS: usize = 1 << 31;
const LLVMPIPE_TURNS: usize = 1 << 16;

/// What a piece of work takes, such as computing one element.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// A step is about one multiplication.
    pub steps: usize,
    /// The most turns of loops.
    pub turns: usize,
}

/// The work-groups of a kernel. They must not wait for each other.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub groups: usize,
    /// Of all groups together, which have about equal parts.
    pub steps: u64,
}

/// Groups that each move a tile of some thousand elements, or do less.
impl From<usize> for Grid {
    fn from(groups: usize) -> Grid {
        Grid { groups, steps: (groups as u64).saturating_mul(1 << 16) }
    }
}

impl Launcher<'_> {
    /// Whether either kind of [`Cost`] limits a work-item.
    pub fn limits_items(&self) -> bool {
        self.capabilities().has_watchdog || self.capabilities().cuts_loops_short
    }

    /// How many pieces of work one work-item may do. It is at least 1.
    pub fn item_share(&self, Cost { steps, turns }: Cost) -> usize {
        let by_steps = self.unit_steps() / UNIT_ITEMS / steps as u64;
        let by_turns = match self.capabilities().cuts_loops_short {
            true => LLVMPIPE_TURNS / turns,
            false => usize::MAX,
        };
        (by_steps.min(1 << 30) as usize).min(by_turns).max(1)
    }

    /// Whether so many steps may be one launch.
    pub fn fits_one_launch(&self, steps: u64) -> bool {
        steps / self.compute_units() as u64 <= self.unit_steps()
    }

    /// The work-groups of each launch.
    pub(super) fn split(
        &self,
        program: &Program,
        Grid { groups, steps }: Grid,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        // NVIDIA's own kernels count their groups, and may wait for them. Only CPUs fold launches.
        let most = if program.path == Path::Nvidia || program.is_folded {
            usize::MAX
        } else {
            let per_unit = self.unit_steps() / (steps / groups.max(1) as u64).max(1);
            let per_unit = usize::try_from(per_unit.max(1)).unwrap_or(usize::MAX);
            per_unit.saturating_mul(self.compute_units()).min(LAUNCH_ITEMS / program.group)
        };
        (0..groups).step_by(most).map(move |first| first..groups.min(first.saturating_add(most)))
    }

    fn unit_steps(&self) -> u64 {
        match self.capabilities() {
            on if !on.has_watchdog => u64::MAX,
            on if on.variant.path == Path::Nvidia => NVIDIA_UNIT_STEPS,
            _ => UNIT_STEPS,
        }
    }
}
