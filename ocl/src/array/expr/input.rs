//! An expression as the input of a kernel: its formula, its data and its shape.

use std::cell::OnceCell;
use std::hash::Hash;
use std::sync::Arc;

use ocl_core::Mem;
use rustc_hash::FxHashMap;

use crate::internal::{Scalar, mem_address};

use super::formula::{Formula, Kind, Slot, Term};
use super::graph::{Listed, Node, Step};
use super::walk::Name;
use super::{Graph, Operand, Walk, scalars};
use crate::array::layout::{Layout, PerAxis};
use crate::error::{Result, ensure};
use crate::exec::{Explain, Note, Value};
use crate::lang::ir::Type;

/// An expression whose buffers are known to fit together.
#[derive(Clone)]
pub(in crate::array) struct Input<'a> {
    pub(super) formula: Arc<Formula>,
    /// The values of the formula's scalars.
    pub(super) scalars: Vec<Value>,
    /// The layouts of the formula's places.
    places: Vec<&'a Layout>,
    /// Holds the scalars if they are too many for arguments, once there is a program for them.
    pub(super) spilled: OnceCell<Mem>,
    /// The words for what its kernel reports, if that can report.
    pub(super) explain: Option<Explain>,
    /// Each operand once, starting with the one whose queue is to be used.
    pub buffers: Vec<Operand<'a>>,
    /// What all operands are stretched to.
    pub shape: Vec<usize>,
    pub len: usize,
    /// The walk and its argument, unless element `i` is at `i` in every buffer. One in row-major order is
    /// made only when it is asked for, since many algorithms choose another order.
    walk: OnceCell<Option<(Walk, Vec<u8>)>>,
}

/// Numbers things in the order in which they first come. The first few are searched, which is quicker
/// than hashing them.
struct Numbering<K> {
    first: Vec<K>,
    later: FxHashMap<K, usize>,
}

impl<K: Eq + Hash> Numbering<K> {
    const SEARCHED: usize = 8;

    fn new() -> Self {
        Numbering { first: Vec::new(), later: FxHashMap::default() }
    }

    /// Calls `add` if the key is new.
    fn number(&mut self, key: K, add: impl FnOnce()) -> usize {
        if let Some(known) = self.first.iter().position(|known| *known == key) {
            return known;
        }
        let next = self.first.len() + self.later.len();
        if next < Self::SEARCHED {
            self.first.push(key);
            add();
            return next;
        }
        *self.later.entry(key).or_insert_with(|| {
            add();
            next
        })
    }
}

/// Unlike an array, a buffer of one element isn't stretched to match another.
pub(super) fn check_buffer_lens(call: &str, nodes: &[Listed]) -> Result<()> {
    let buffers = nodes.iter().filter_map(|listed| listed.node.as_buffer());
    let mut plain = buffers.filter(|buffer| buffer.layout.is_none() && !buffer.is_table);
    let Some(first) = plain.next() else { return Ok(()) };
    plain.try_for_each(|buffer| first.check_same_len(call, &buffer))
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

fn with_bytes(walk: Walk) -> Option<(Walk, Vec<u8>)> {
    (!walk.is_flat()).then(|| walk.to_bytes()).map(|bytes| (walk, bytes))
}

impl<'a> Input<'a> {
    /// `len` is used if the expression has no axis of its own.
    #[inline]
    pub fn new(call: &str, graph: &'a Graph, len: Option<usize>) -> Result<Input<'a>> {
        let mut input = Input::gather(call, None, graph, len.is_some())?;
        if let (Some(len), []) = (len, &input.shape[..]) {
            input.shape = vec![len];
        }
        Ok(input.counted())
    }

    /// Two expressions of one shape.
    #[inline]
    pub fn paired(call: &str, kept: &'a Graph, value: &'a Graph) -> Result<Input<'a>> {
        Input::gather(call, Some(kept), value, false).map(Input::counted)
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
        if input.shape == to.shape() {
            return Ok(input.counted());
        }
        Layout::contiguous(&input.shape).broadcast(call, to.shape())?;
        Ok(Input { shape: to.shape().to_vec(), ..input }.counted())
    }

    /// It has no length and no walk yet.
    #[inline]
    fn gather(
        call: &str,
        kept: Option<&'a Graph>,
        graph: &'a Graph,
        may_be_bare: bool,
    ) -> Result<Input<'a>> {
        let roots = Vec::from_iter(kept.into_iter().chain([graph]).map(|graph| &graph.root));
        let (nodes, roots) = Node::in_order(&roots);
        check_buffer_lens(call, &nodes)?;
        let shape = match kept {
            Some(kept) => Graph::node(Type::U32, Step::More, &[kept, graph]).shape(call)?.to_vec(),
            None => graph.shape(call)?.to_vec(),
        };

        let mut formula = Formula {
            terms: Vec::with_capacity(nodes.len()),
            buffers: Vec::new(),
            places: Vec::new(),
            scalars: Vec::new(),
            is_long: false,
            is_filter: false,
            value: roots[roots.len() - 1] as usize,
            kept: kept.map(|_| roots[0] as usize),
        };
        let (mut buffers, mut places, mut scalars) = (Vec::new(), Vec::new(), Vec::new());
        let (mut buffer_slots, mut place_slots) = (Numbering::new(), Numbering::new());
        for listed in &nodes {
            let node: &'a Node = listed.node;
            let slot = match (node.as_buffer(), &node.step, node.ty.scalar()) {
                (Some(buffer @ Operand { mem, layout, is_table, .. }), ..) => {
                    buffer_slots.number((mem_address(mem), &node.ty, layout, is_table), || {
                        formula.buffers.push(Slot { ty: node.ty.clone(), is_table });
                        buffers.push(buffer);
                    })
                }
                (_, Step::Place(layout), Some(ty)) => place_slots.number((layout, ty), || {
                    formula.places.push(ty);
                    places.push(layout);
                }),
                (_, Step::Scalar(value), Some(ty)) => {
                    formula.scalars.push(ty);
                    scalars.push(*value);
                    scalars.len() - 1
                }
                _ => 0,
            };
            formula.terms.push(Term::new(call, listed, slot)?);
        }
        ensure!(
            may_be_bare || !buffers.is_empty() || !shape.is_empty(),
            call,
            "the expression has no buffer to set its length"
        );
        if scalars.len() > scalars::MAX_ARGUMENTS {
            scalars = scalars::merge(&mut formula, &scalars);
        }
        let formula = Arc::new(formula);
        let (spilled, explain) = (OnceCell::new(), explanation(&formula, None));
        let walk = OnceCell::new();
        Ok(Input { formula, scalars, places, spilled, explain, buffers, shape, len: 0, walk })
    }

    /// With the length of its shape, which is final.
    #[inline]
    fn counted(mut self) -> Input<'a> {
        self.len = self.shape.iter().product();
        if u32::try_from(self.len).is_err() && self.formula.has_index() {
            Arc::make_mut(&mut self.formula).is_long = true;
        }
        let is_flat = |(_, buffer): (_, &Operand)| buffer.is_flat() && buffer.len == self.len;
        if self.places.is_empty() && self.walked().all(is_flat) {
            self.walk = None.into();
        }
        self
    }

    /// A walk along these axes, from the outermost on. `out` has the input's shape.
    #[inline]
    pub fn walk_along(&self, call: &str, order: &[usize], out: Option<&Layout>) -> Result<Walk> {
        let mut layouts = Vec::with_capacity(self.buffers.len() + self.places.len() + 2);
        for stretched in self.stretched_buffers(call) {
            let (slot, layout) = stretched?;
            layouts.push((Name::Buffer(slot), layout));
        }
        for (slot, layout) in self.places.iter().enumerate() {
            layouts.push((Name::Place(slot), layout.broadcast(call, &self.shape)?));
        }
        if self.formula.has_index() {
            layouts.push((Name::Index, Layout::contiguous(&self.shape)));
        }
        layouts.extend(out.map(|out| (Name::Out, out.clone())));
        Ok(Walk::new(&self.shape, &layouts, order))
    }

    /// The same elements, in the order of a walk along all its axes.
    #[inline]
    pub fn walking(&self, walk: Walk) -> Input<'a> {
        Input {
            formula: self.formula.clone(),
            scalars: self.scalars.clone(),
            places: self.places.clone(),
            spilled: self.spilled.clone(),
            explain: self.explain.clone(),
            buffers: self.buffers.clone(),
            shape: self.shape.clone(),
            len: self.len,
            walk: with_bytes(walk).into(),
        }
    }

    /// The buffers that are read at each element's own place, with their slots.
    pub(super) fn walked(&self) -> impl Iterator<Item = (usize, &Operand<'a>)> {
        self.buffers.iter().enumerate().filter(|(_, buffer)| !buffer.is_table)
    }

    /// The slot of each of those, and its layout in the input's shape.
    #[inline]
    fn stretched_buffers(&self, call: &str) -> impl Iterator<Item = Result<(usize, Layout)>> {
        self.walked().map(move |(slot, buffer)| Ok((slot, buffer.stretched(call, &self.shape)?)))
    }

    /// The layout of each buffer that is read at the element's own place, stretched to the shape.
    #[inline]
    pub fn layouts(&self, call: &str) -> Result<Vec<Layout>> {
        self.stretched_buffers(call).map(|stretched| Ok(stretched?.1)).collect()
    }

    /// For each axis, how far the buffers are from having its neighbours in one cache line.
    #[inline]
    pub fn spreads(&self, call: &str) -> Result<PerAxis<usize>> {
        let mut spreads = PerAxis::from_elem(0, self.shape.len());
        let mut add = |layout: &Layout, times: usize| {
            for (spread, stride) in spreads.iter_mut().zip(layout.strides()) {
                *spread += times * stride.unsigned_abs().min(32);
            }
        };
        for stretched in self.stretched_buffers(call) {
            add(&stretched?.1, 1);
        }
        // A table is taken to be read in row-major order.
        let tables = self.buffers.iter().filter(|buffer| buffer.is_table).count();
        if tables > 0 {
            add(&Layout::contiguous(&self.shape), tables);
        }
        Ok(spreads)
    }

    /// Whether it is known to need no walk. Unlike [`Input::walk`], this never makes one.
    pub fn is_flat(&self) -> bool {
        matches!(self.walk.get(), Some(None))
    }

    fn walk_with_bytes(&self) -> Option<&(Walk, Vec<u8>)> {
        let in_row_major_order = || {
            let walk = self.walk_along("", &PerAxis::from_iter(0..self.shape.len()), None);
            with_bytes(walk.expect("a graph's operands can be stretched to its shape"))
        };
        self.walk.get_or_init(in_row_major_order).as_ref()
    }

    pub fn walk(&self) -> Option<&Walk> {
        self.walk_with_bytes().map(|(walk, _)| walk)
    }

    /// The argument for the walk, if there is one.
    pub fn walk_bytes(&self) -> Option<&[u8]> {
        self.walk_with_bytes().map(|(_, bytes)| &bytes[..])
    }

    /// How many elements in a row a kernel can reach from one place: see walk.cl.
    pub fn run(&self) -> usize {
        self.walk().map_or(self.len, Walk::run)
    }

    /// Whether its scalars are too many to be arguments, and come in a buffer.
    pub fn has_spilled(&self) -> bool {
        self.formula.has_spilled()
    }

    /// Whether the value is a struct, which only `map` takes.
    pub fn is_struct(&self) -> bool {
        self.formula.terms[self.formula.value].ty.scalar().is_none()
    }

    /// The type of the value.
    pub fn ty(&self) -> Scalar {
        self.formula.terms[self.formula.value].ty.scalar().expect("the value is a number")
    }

    /// The buffer, if the expression is nothing more than its first elements.
    pub fn as_buffer(&self) -> Option<Operand<'a>> {
        let Kind::Buffer(slot) = self.formula.terms[self.formula.value].kind else { return None };
        self.walk().is_none().then(|| self.buffers[slot as usize])
    }

    /// How many operators and methods it applies. A shared part counts once.
    pub fn operators(&self) -> usize {
        self.formula.operators()
    }

    /// The most memory that the variables for one element take, besides lone numbers.
    pub fn private_bytes(&self) -> usize {
        self.formula.private_bytes()
    }

    /// The most turns that a driver's loops may take to compute one element.
    pub fn loop_turns(&self) -> usize {
        self.formula.loop_turns()
    }

    /// How many elements of the value, and of every buffer, fit in a 16-byte access.
    pub fn pack(&self) -> usize {
        let sizes = self.walked().map(|(_, buffer)| buffer.ty.size_bytes());
        16 / sizes.fold(self.ty().size_bytes(), usize::max)
    }
}
