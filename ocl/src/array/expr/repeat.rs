//! What an expression remembers of being assigned, so that a loop of small steps is quick.
//!
//! A graph never changes. So its launch depends only on the device, and on the output's layout and
//! aliasing. The memory that the launch keeps alive is the graph's own.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::graph::Memory;
use super::{Aliasing, Graph, Input, Operand};
use crate::array::layout::Layout;
use crate::exec::Step;
use crate::internal::Scalar;

/// Keeping a launch costs about as much as preparing it so many times.
const KEPT_AFTER: u8 = 4;

/// The part of a graph's root that remembers.
#[derive(Default)]
pub(super) struct Memo {
    assignments: AtomicU8,
    kept: OnceLock<Box<Assignment>>,
}

// What is kept is whole from the start, and its kernel changes only under a lock.
impl UnwindSafe for Memo {}
impl RefUnwindSafe for Memo {}

/// A launch that writes a graph's values to any array of one type and layout.
pub(in crate::array) struct Assignment {
    pub step: Step,
    /// The most that it allows.
    pub aliasing: Aliasing,
    buffers: Vec<(Memory, bool)>,
    /// The graph's, since one root may have several.
    shape: Vec<usize>,
    ty: Scalar,
    out: Layout,
}

impl Assignment {
    /// As [`Input::buffers`].
    #[inline]
    pub fn buffers(&self) -> Vec<Operand<'_>> {
        self.buffers.iter().map(|(memory, is_table)| memory.as_operand(*is_table)).collect()
    }
}

impl Graph {
    /// The launch that was kept, if it suits this output.
    #[inline]
    pub fn assignment(&self, ty: Scalar, out: &Layout) -> Option<&Assignment> {
        let kept = self.root.memo.kept.get()?;
        (kept.ty == ty && kept.out == *out && self.shape.as_deref() == Ok(&kept.shape))
            .then_some(kept)
    }

    /// Counts an assignment, and says whether to keep its launch.
    #[inline]
    pub fn count_assignment(&self) -> bool {
        let Memo { assignments, kept } = &self.root.memo;
        kept.get().is_none() && assignments.fetch_add(1, Relaxed) == KEPT_AFTER - 1
    }

    /// `step` writes the input, which has this graph's values as `ty`, to the places of `out`.
    pub fn keep_assignment(
        &self,
        step: Step,
        aliasing: Aliasing,
        input: &Input,
        ty: Scalar,
        out: &Layout,
    ) {
        let Ok(shape) = &self.shape else { return };
        let buffers =
            input.buffers.iter().map(|&buffer| (buffer.into(), buffer.is_table)).collect();
        let kept =
            Assignment { step, aliasing, buffers, shape: shape.to_vec(), ty, out: out.clone() };
        self.root.memo.kept.get_or_init(|| kept.into());
    }
}
