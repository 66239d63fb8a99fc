//! What an expression remembers of being assigned, so that a loop of small steps is quick.
//!
//! A graph never changes. So its launch depends only on the device, and on the output's layout and
//! aliasing. The memory that the launch keeps alive is the graph's own.

use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use ocl_core::Mem;

use super::graph::Memory;
use super::{Aliasing, Graph, Input, Operand};
use crate::array::layout::Layout;
use crate::error::Result;
use crate::exec::Step;
use crate::internal::{Scalar, standing};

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
    /// Each of its buffers, and the bytes that it reads there.
    pub reads: Vec<(Mem, Range<usize>)>,
    /// The most that it was built for.
    aliasing: Aliasing,
    buffers: Vec<(Memory, bool)>,
    /// The graph's, since one root may have several.
    shape: Vec<usize>,
    ty: Scalar,
    out: Layout,
}

impl Assignment {
    /// Whether `out` has no more in common with the inputs than the launch allows.
    #[inline]
    pub fn may_write(&self, out: &Operand) -> Result<bool> {
        let whole = standing(out.mem)?.whole;
        for (mem, _) in &self.reads {
            if standing(mem)?.whole == whole {
                let inputs =
                    self.buffers.iter().map(|(memory, is_table)| memory.as_operand(*is_table));
                return Ok(out.aliasing(&Vec::from_iter(inputs))? <= self.aliasing);
            }
        }
        Ok(true)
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
        let mut reads = Vec::<(Mem, Range<usize>)>::new();
        for buffer in &input.buffers {
            let bytes = buffer.span_bytes();
            match reads.iter_mut().find(|(mem, _)| mem == buffer.mem) {
                Some((_, all)) => *all = all.start.min(bytes.start)..all.end.max(bytes.end),
                None => reads.push((buffer.mem.clone(), bytes)),
            }
        }
        let kept = Assignment {
            step,
            reads,
            aliasing,
            buffers,
            shape: shape.to_vec(),
            ty,
            out: out.clone(),
        };
        self.root.memo.kept.get_or_init(|| kept.into());
    }
}
