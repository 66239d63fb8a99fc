//! An expression as the input of a kernel: its formula, its data and its shape.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use ocl_core::Mem;

use crate::internal::{Scalar, mem_address};

use super::formula::{Formula, Kind, Term, position};
use super::graph::{Node, Step};
use super::walk::Name;
use super::{Graph, Operand, Walk, scalars};
use crate::array::layout::{Layout, common_shape};
use crate::error::{Error, Result};
use crate::exec::{Explain, Note, Value};

/// An expression whose buffers are known to fit together.
#[derive(Clone)]
pub(in crate::array) struct Input<'a> {
    pub(super) formula: Arc<Formula>,
    /// The values of the formula's scalars.
    pub(super) scalars: Vec<Value>,
    /// Holds the scalars of a formula that has a table, once there is a program for it.
    pub(super) table: OnceCell<Mem>,
    /// The words for what its kernel reports, if that can report.
    pub(super) explain: Option<Explain>,
    /// Each operand once, starting with the one whose queue is to be used.
    pub buffers: Vec<Operand<'a>>,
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

/// The words for the formula's failures, and those of its kernel's `own` checks.
fn explanation(formula: &Arc<Formula>, own: Option<Explain>) -> Option<Explain> {
    if !formula.can_fail() && !formula.has_users_loops() {
        return own;
    }
    let formula = formula.clone();
    Some(Arc::new(move |note: Note| {
        let known = formula.lower().module.explain(note.check, note.values);
        known.or_else(|| own.as_ref().map(|own| own(note))).unwrap_or_default()
    }))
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

    /// Two expressions of one shape.
    #[inline]
    pub fn paired(call: &str, kept: &'a Graph, value: &'a Graph) -> Result<Input<'a>> {
        Input::gather(call, Some(kept), value, false)?.in_row_major_order(call)
    }

    /// The two expressions of a compaction. An element that is not kept doesn't fail.
    #[inline]
    pub fn filtered(call: &str, values: &'a Graph, keep: &'a Graph) -> Result<Input<'a>> {
        let mut input = Input::paired(call, values, keep)?;
        Arc::make_mut(&mut input.formula).is_filter = true;
        input.explain = explanation(&input.formula, None);
        Ok(input)
    }

    /// For a kernel with checks of its own, whose numbers are from 1 to 15. Its `PARAMS` then have
    /// the `REPORT_PARAMS`, whether the expression can fail or not.
    #[inline]
    pub fn reporting(self, own: Explain) -> Input<'a> {
        Input { explain: explanation(&self.formula, Some(own)), ..self }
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

        let (mut scalars, mut scalar_types) = (Vec::new(), Vec::new());
        let mut slot = |node: &'a Node| match node.step {
            Step::Scalar(value) => {
                scalars.push(value);
                scalar_types.push(node.ty);
                scalars.len() - 1
            }
            _ => node.as_buffer().map_or(0, |buffer| slots[&identity(&buffer)]),
        };
        let mut terms = Vec::with_capacity(nodes.len());
        for node in &nodes {
            terms.push(Term::new(call, &nodes, node, || slot(node))?);
        }
        let mut formula = Formula {
            terms,
            buffers: buffers.iter().map(|buffer| buffer.ty).collect(),
            scalars: scalar_types,
            is_long: false,
            is_filter: false,
            value: position(&nodes, &graph.root),
            kept: kept.map(|kept| position(&nodes, &kept.root)),
        };
        if scalars.len() > scalars::MAX_ARGUMENTS {
            scalars = scalars::merge(&mut formula, &scalars);
        }
        let formula = Arc::new(formula);
        let (table, explain) = (OnceCell::new(), explanation(&formula, None));
        Ok(Input { formula, scalars, table, explain, buffers, shape, len: 0, walk: None })
    }

    #[inline]
    fn in_row_major_order(mut self, call: &str) -> Result<Input<'a>> {
        self.len = self.shape.iter().product();
        if u32::try_from(self.len).is_err() && self.formula.has_index() {
            Arc::make_mut(&mut self.formula).is_long = true;
        }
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
        if self.formula.has_index() {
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
        self.formula.terms[self.formula.value].ty
    }

    /// The buffer, if the expression is nothing more than its first elements.
    pub fn as_buffer(&self) -> Option<Operand<'a>> {
        let Kind::Buffer(slot) = self.formula.terms[self.formula.value].kind else { return None };
        self.walk.is_none().then(|| self.buffers[slot as usize])
    }

    /// How many operators and methods it applies. A shared part counts once.
    pub fn operators(&self) -> usize {
        self.formula.operators()
    }

    /// The most turns that a driver's loops may take to compute one element.
    pub fn loop_turns(&self) -> usize {
        self.formula.loop_turns()
    }

    /// How many elements of the value, and of every buffer, fit in a 16-byte access.
    pub fn pack(&self) -> usize {
        let sizes = self.buffers.iter().map(|buffer| buffer.ty.size_bytes());
        16 / sizes.fold(self.ty().size_bytes(), usize::max)
    }
}
