//! An expression as the input of a kernel: its steps in order, its buffers and its length.

use std::collections::HashMap;

use ocl_core::__private::Scalar;

use super::graph::{Node, Step};
use super::{Graph, Operand};
use crate::algo::element::Value;
use crate::{Error, Result};

/// An expression whose buffers are known to fit together.
pub(in crate::algo) struct Input<'a> {
    /// Each follows its operands.
    pub(super) nodes: Vec<&'a Node>,
    pub(super) value: &'a Node,
    /// In a compaction, the element to keep. `value` is then the predicate.
    pub(super) kept: Option<&'a Node>,
    /// Each buffer once, starting with the one whose queue is to be used.
    pub buffers: Vec<Operand<'a>>,
    /// Where each buffer is in `buffers`.
    slots: HashMap<Identity, usize>,
    pub len: usize,
}

/// A memory object's address, and the type that it is read as.
type Identity = (usize, &'static str);

fn identity(buffer: &Operand) -> Identity {
    (buffer.mem.as_ptr().addr(), buffer.ty.c_name())
}

impl<'a> Input<'a> {
    /// `len` is used if the expression reads no buffer.
    #[inline]
    pub fn new(call: &str, graph: &'a Graph, len: Option<usize>) -> Result<Input<'a>> {
        Input::gather(call, None, graph, len)
    }

    /// The two expressions of a compaction.
    #[inline]
    pub fn filtered(call: &str, values: &'a Graph, keep: &'a Graph) -> Result<Input<'a>> {
        Input::gather(call, Some(values), keep, None)
    }

    #[inline]
    fn gather(
        call: &str,
        kept: Option<&'a Graph>,
        graph: &'a Graph,
        len: Option<usize>,
    ) -> Result<Input<'a>> {
        let graphs = || kept.into_iter().chain([graph]);
        let nodes = Node::in_order(graphs().map(|graph| &*graph.root));
        let lead = graphs().find_map(|graph| graph.lead.as_deref());

        let (mut buffers, mut slots) = (Vec::<Operand>::new(), HashMap::new());
        for buffer in lead.iter().chain(&nodes).filter_map(|&node| node.as_buffer()) {
            buffers.first().map_or(Ok(()), |first| first.check_same_len(call, &buffer))?;
            slots.entry(identity(&buffer)).or_insert_with(|| {
                buffers.push(buffer);
                buffers.len() - 1
            });
        }
        let Some(len) = buffers.first().map(|first| first.len).or(len) else {
            return Err(Error::invalid(call, "the expression has no buffer to set its length"));
        };
        let (value, kept) = (&*graph.root, kept.map(|kept| &*kept.root));
        Ok(Input { nodes, value, kept, buffers, slots, len })
    }

    /// The type of the value.
    pub fn ty(&self) -> Scalar {
        self.value.ty
    }

    /// The buffer, if the expression is nothing more.
    pub fn as_buffer(&self) -> Option<Operand<'a>> {
        self.value.as_buffer()
    }

    /// The type of each step.
    pub fn types(&self) -> impl Iterator<Item = Scalar> {
        self.nodes.iter().map(|node| node.ty)
    }

    /// The scalars, in the order of their parameters.
    pub fn scalars(&self) -> impl Iterator<Item = Value> {
        self.nodes.iter().filter_map(|node| match node.step {
            Step::Scalar(value) => Some(value),
            _ => None,
        })
    }

    /// How many operators and methods it applies. A shared part counts once.
    #[inline]
    pub fn operators(&self) -> usize {
        self.nodes.iter().filter(|node| matches!(node.step, Step::Apply(_))).count()
    }

    /// How many elements of the value, and of every buffer, fit in a 16-byte access.
    pub fn pack(&self) -> usize {
        let sizes = self.buffers.iter().map(|buffer| buffer.ty.size_bytes());
        16 / sizes.fold(self.ty().size_bytes(), usize::max)
    }

    /// Where one of the expression's buffers is in `buffers`.
    #[inline]
    pub(super) fn slot(&self, buffer: &Operand) -> usize {
        self.slots[&identity(buffer)]
    }
}
