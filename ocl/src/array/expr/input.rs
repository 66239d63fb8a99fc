//! An expression as the input of a kernel: its steps in order, its buffers and its shape.

use std::collections::HashMap;

use crate::internal::{Scalar, mem_address};

use super::graph::{Node, Step};
use super::walk::Name;
use super::{Graph, Operand, Walk};
use crate::array::layout::{Layout, common_shape};
use crate::error::{Error, Result};
use crate::exec::Value;

/// An expression whose buffers are known to fit together.
#[derive(Clone)]
pub(in crate::array) struct Input<'a> {
    /// Each follows its operands.
    pub(super) nodes: Vec<&'a Node>,
    pub(super) value: &'a Node,
    /// A second expression of the same shape, such as the element that a compaction keeps.
    pub(super) kept: Option<&'a Node>,
    /// Each operand once, starting with the one whose queue is to be used.
    pub buffers: Vec<Operand<'a>>,
    /// Where each operand is in `buffers`.
    slots: HashMap<Identity<'a>, usize>,
    /// What all operands are stretched to.
    pub shape: Vec<usize>,
    pub len: usize,
    /// The walk and its argument, unless element `i` is at `i` in every buffer.
    walk: Option<(Walk, Vec<u8>)>,
}

/// A memory object's address, and how it is read.
type Identity<'a> = (usize, Scalar, Option<&'a Layout>);

fn identity<'a>(buffer: &Operand<'a>) -> Identity<'a> {
    (mem_address(buffer.mem), buffer.ty, buffer.layout)
}

impl<'a> Input<'a> {
    /// `len` is used if the expression has no axis of its own.
    #[inline]
    pub fn new(call: &str, graph: &'a Graph, len: Option<usize>) -> Result<Input<'a>> {
        let mut input = Input::gather(call, None, graph, len.is_some())?;
        if let (Some(len), []) = (len, &input.shape[..]) {
            input.shape = vec![len];
        }
        input.in_row_major_order(call)
    }

    /// The two expressions of a compaction.
    #[inline]
    pub fn filtered(call: &str, values: &'a Graph, keep: &'a Graph) -> Result<Input<'a>> {
        Input::gather(call, Some(values), keep, false)?.in_row_major_order(call)
    }

    /// The expression, stretched to the shape of a layout.
    #[inline]
    pub fn stretched(call: &str, graph: &'a Graph, to: &Layout) -> Result<Input<'a>> {
        let input = Input::gather(call, None, graph, true)?;
        Layout::contiguous(&input.shape).broadcast(call, to.shape())?;
        Input { shape: to.shape().to_vec(), ..input }.in_row_major_order(call)
    }

    /// It has no length and no walk yet.
    #[inline]
    fn gather(
        call: &str,
        kept: Option<&'a Graph>,
        graph: &'a Graph,
        may_be_bare: bool,
    ) -> Result<Input<'a>> {
        let graphs = || kept.into_iter().chain([graph]);
        let nodes = Node::in_order(graphs().map(|graph| &*graph.root));
        let lead = graphs().find_map(|graph| graph.lead.as_deref());

        let (mut buffers, mut slots) = (Vec::<Operand>::new(), HashMap::new());
        let (mut shape, mut plain) = (Vec::new(), None::<Operand>);
        for buffer in lead.iter().chain(&nodes).filter_map(|&node| node.as_buffer()) {
            // Unlike an array, a buffer of one element isn't stretched to match another.
            if buffer.layout.is_none() {
                plain.get_or_insert(buffer).check_same_len(call, &buffer)?;
            }
            if shape.is_empty() {
                shape = buffer.shape().to_vec();
            } else if shape != buffer.shape() {
                shape = common_shape(call, &shape, buffer.shape())?;
            }
            slots.entry(identity(&buffer)).or_insert_with(|| {
                buffers.push(buffer);
                buffers.len() - 1
            });
        }
        if buffers.is_empty() && !may_be_bare {
            return Err(Error::invalid(call, "the expression has no buffer to set its length"));
        }
        let (value, kept) = (&*graph.root, kept.map(|kept| &*kept.root));
        Ok(Input { nodes, value, kept, buffers, slots, shape, len: 0, walk: None })
    }

    #[inline]
    fn in_row_major_order(mut self, call: &str) -> Result<Input<'a>> {
        self.len = self.shape.iter().product();
        if self.buffers.iter().all(|buffer| buffer.is_flat() && buffer.len == self.len) {
            return Ok(self);
        }
        let order = Vec::from_iter(0..self.shape.len());
        let walk = self.walk_along(call, &order, None)?;
        Ok(self.walking(walk))
    }

    /// A walk along these axes, from the outermost on. `out` has the input's shape.
    #[inline]
    pub fn walk_along(&self, call: &str, order: &[usize], out: Option<&Layout>) -> Result<Walk> {
        let mut layouts = Vec::from_iter((0..).map(Name::Buffer).zip(self.layouts(call)?));
        if self.nodes.iter().any(|node| matches!(node.step, Step::Index)) {
            layouts.push((Name::Index, Layout::contiguous(&self.shape)));
        }
        layouts.extend(out.map(|out| (Name::Out, out.clone())));
        Ok(Walk::new(&self.shape, &layouts, order))
    }

    /// The same elements, in the order of a walk along all its axes.
    #[inline]
    pub fn walking(self, walk: Walk) -> Input<'a> {
        let bytes = (!walk.is_flat()).then(|| walk.to_bytes());
        Input { walk: bytes.map(|bytes| (walk, bytes)), ..self }
    }

    /// Each buffer's layout, stretched to the shape.
    #[inline]
    pub fn layouts(&self, call: &str) -> Result<Vec<Layout>> {
        self.buffers.iter().map(|buffer| buffer.to_layout().broadcast(call, &self.shape)).collect()
    }

    /// For each axis, how far the buffers are from having its neighbours in one cache line.
    #[inline]
    pub fn spreads(&self, call: &str) -> Result<Vec<usize>> {
        let layouts = self.layouts(call)?;
        let spread = |axis: usize| {
            layouts.iter().map(|layout| layout.strides()[axis].unsigned_abs().min(32)).sum()
        };
        Ok((0..self.shape.len()).map(spread).collect())
    }

    pub fn walk(&self) -> Option<&Walk> {
        self.walk.as_ref().map(|(walk, _)| walk)
    }

    /// The argument for the walk, if there is one.
    pub fn walk_bytes(&self) -> Option<&[u8]> {
        self.walk.as_ref().map(|(_, bytes)| &bytes[..])
    }

    /// How many elements in a row a kernel can reach from one place: see walk.cl.
    pub fn run(&self) -> usize {
        self.walk().map_or(self.len, Walk::run)
    }

    /// The type of the value.
    pub fn ty(&self) -> Scalar {
        self.value.ty
    }

    /// The buffer, if the expression is nothing more than its first elements.
    pub fn as_buffer(&self) -> Option<Operand<'a>> {
        self.value.as_buffer().filter(|_| self.walk.is_none())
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
    pub(super) fn slot(&self, buffer: &Operand<'a>) -> usize {
        self.slots[&identity(buffer)]
    }
}
