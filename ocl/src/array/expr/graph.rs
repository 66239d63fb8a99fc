//! An expression as a graph of shared nodes.
//!
//! Applying an operator and cloning take constant time, however large the operands are. A graph can
//! be far deeper than the stack, so nothing here recurses.

use std::sync::Arc;
use std::{fmt, mem};

use ocl_core::Mem;
use rustc_hash::FxHashMap;

use super::Operand;
use super::repeat::Memo;
use crate::array::layout::{Layout, common_shape};
use crate::error::{Error, Result};
use crate::exec::Value;
use crate::internal::Scalar;
use crate::lang::describe::Callee;
use crate::lang::ir::{Op, Type};
use crate::objects::Queue;

/// An [`Operand`] that owns its handles.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    mem: Mem,
    queue: Option<Queue>,
    len: usize,
    ty: Scalar,
    width: usize,
    layout: Option<Layout>,
}

impl From<Operand<'_>> for Memory {
    fn from(Operand { mem, queue, len, ty, width, layout, .. }: Operand) -> Memory {
        Memory { mem: mem.clone(), queue: queue.cloned(), len, ty, width, layout: layout.cloned() }
    }
}

impl Memory {
    #[inline]
    pub fn as_operand(&self, is_table: bool) -> Operand<'_> {
        let Memory { ref mem, ref queue, len, ty, width, ref layout } = *self;
        Operand { mem, queue: queue.as_ref(), len, ty, width, is_table, layout: layout.as_ref() }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A number from memory.
    Buffer(Memory),
    /// Memory for a `Load`. It has no value, but the type of its elements.
    Table(Memory),
    /// The element of a table at a place in its buffer. One beyond the table gives any element.
    Load,
    /// Where the element would lie, in a buffer with this layout.
    Place(Layout),
    Scalar(Value),
    Index,
    Apply(Op),
    CheckedMul,
    /// A truth value, which fails where it is false. The message shows the other operands.
    Require(&'static [&'static str]),
    /// Its last operand may be `More`.
    Call(Callee),
    /// A struct or an array of its operands. The last may be `More`.
    Compose,
    /// Holds the operands that a node has no room for, in the same way.
    More,
    /// A field of a struct, or an element of an array.
    Part(usize),
    /// Whether the operand is 0. It negates a truth value.
    IsZero,
}

pub(super) struct Node {
    /// A truth value is a `uint`, 0 or 1.
    pub ty: Type,
    pub step: Step,
    pub operands: [Option<Arc<Node>>; 3],
    /// Whether it is computed from memory, which has the queue to compute it on.
    pub has_memory: bool,
    pub memo: Memo,
}

/// A node in a list, and where its operands are in that.
pub(super) struct Listed<'a> {
    pub node: &'a Arc<Node>,
    pub operands: [u32; 3],
}

impl Node {
    #[inline]
    pub fn new(ty: Type, step: Step, operands: [Option<Arc<Node>>; 3]) -> Arc<Node> {
        let has_memory = matches!(step, Step::Buffer(_) | Step::Table(_))
            || operands.iter().flatten().any(|operand| operand.has_memory);
        Arc::new(Node { ty, step, operands, has_memory, memo: Memo::default() })
    }

    pub fn operands(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.operands.iter().flatten()
    }

    pub fn as_buffer(&self) -> Option<Operand<'_>> {
        let (Step::Buffer(memory) | Step::Table(memory)) = &self.step else { return None };
        Some(memory.as_operand(matches!(self.step, Step::Table(_))))
    }

    /// The roots and all that they use, each once and after its operands, from left to right. The second
    /// list says where the roots are.
    pub fn in_order<'a>(roots: &[&'a Arc<Node>]) -> (Vec<Listed<'a>>, Vec<u32>) {
        // Room for a usual expression, so that none of them has to grow.
        const ROOM: usize = 16;
        let (mut listed, mut finished) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let mut shared = FxHashMap::with_capacity_and_hasher(ROOM, Default::default());
        let mut pending = Vec::with_capacity(ROOM);
        pending.extend(roots.iter().rev().map(|&root| (root, false)));
        while let Some((node, has_operands)) = pending.pop() {
            let may_recur = Arc::strong_count(node) > 1;
            if has_operands {
                let (mut operands, count) = ([0; 3], node.operands().count());
                operands[..count].copy_from_slice(&finished[finished.len() - count..]);
                finished.truncate(finished.len() - count);
                finished.push(listed.len() as u32);
                shared.extend(may_recur.then_some((Arc::as_ptr(node), listed.len() as u32)));
                listed.push(Listed { node, operands });
            } else if let Some(&at) = may_recur.then(|| shared.get(&Arc::as_ptr(node))).flatten() {
                finished.push(at);
            } else {
                pending.push((node, true));
                pending
                    .extend(node.operands.iter().rev().flatten().map(|operand| (operand, false)));
            }
        }
        (listed, finished)
    }
}

impl Drop for Node {
    #[inline]
    fn drop(&mut self) {
        // A leaf is dropped as usual. Any other node first gives up its operands.
        let (mut unused, mut operands) = (Vec::new(), mem::take(&mut self.operands));
        while operands[0].is_some() {
            let inner = operands.iter_mut().filter_map(Option::take);
            for node in inner.filter(|node| node.operands[0].is_some()) {
                unused.extend(Arc::into_inner(node).map(|mut node| mem::take(&mut node.operands)));
            }
            operands = unused.pop().unwrap_or_default();
        }
    }
}

/// The lengths of the axes. An operator can't fail, so it leaves the problem here for a call that can.
type Shape = std::result::Result<Arc<[usize]>, Arc<str>>;

fn joined(left: &Shape, right: &Shape) -> Shape {
    match (left, right) {
        (Err(_), _) => left.clone(),
        (_, Err(_)) => right.clone(),
        (Ok(a), Ok(b)) if b.is_empty() || a == b => left.clone(),
        (Ok(a), _) if a.is_empty() => right.clone(),
        (Ok(a), Ok(b)) => common_shape(a, b).map(Into::into).map_err(Into::into),
    }
}

/// An expression of any element type.
#[derive(Clone)]
pub(in crate::array) struct Graph {
    pub(super) root: Arc<Node>,
    /// What all its operands are stretched to.
    pub(super) shape: Shape,
}

impl Graph {
    #[inline]
    pub(super) fn leaf(ty: Type, step: Step, shape: &[usize]) -> Graph {
        let shape = if shape.is_empty() { Arc::default() } else { shape.into() };
        Graph { root: Node::new(ty, step, Default::default()), shape: Ok(shape) }
    }

    /// There is at least one operand.
    pub(super) fn node(ty: Type, step: Step, operands: &[&Graph]) -> Graph {
        let first = operands[0].shape.clone();
        let shape = operands[1..].iter().fold(first, |shape, next| joined(&shape, &next.shape));
        let root = |at: usize| operands.get(at).map(|operand| operand.root.clone());
        let (mut last, mut kept) = (root(operands.len() - 1), operands.len() - 1);
        while kept > 2 {
            let operands = [root(kept - 2), root(kept - 1), last];
            last = Some(Node::new(Type::U32, Step::More, operands));
            kept -= 2;
        }
        let operands = [0, 1, 2].map(|at| if at < kept { root(at) } else { last.take() });
        Graph { root: Node::new(ty, step, operands), shape }
    }

    /// The numbers of a buffer or an array.
    #[inline]
    pub fn buffer(operand: Operand) -> Graph {
        Graph::array(operand, Type::Number(operand.ty))
    }

    /// As [`Graph::buffer`], for elements of any type.
    #[inline]
    pub fn array(operand: Operand, ty: Type) -> Graph {
        match ty {
            Type::Number(_) => Graph::leaf(ty, Step::Buffer(operand.into()), operand.shape()),
            // Kernels load their buffers as vectors, and there are none of structs.
            _ => Graph::load(operand, ty, &Graph::places(&operand.to_layout())),
        }
    }

    /// For each of the `places`, the element there in the operand's buffer.
    pub(super) fn load(table: Operand, ty: Type, places: &Graph) -> Graph {
        let table = Graph::leaf(ty.clone(), Step::Table(table.into()), &[]);
        Graph::node(ty, Step::Load, &[&table, places])
    }

    /// Where each element of the layout lies, as an unsigned integer.
    pub(super) fn places(layout: &Layout) -> Graph {
        let is_narrow = u32::try_from(layout.span().end).is_ok();
        let ty = Type::Number(if is_narrow { Scalar::Uint } else { Scalar::Ulong });
        Graph::leaf(ty, Step::Place(layout.clone()), layout.shape())
    }

    /// The buffer or the array, if the graph is nothing more than its elements as they are stored.
    pub fn as_stored(&self) -> Option<Operand<'_>> {
        self.as_stored_before(false)
    }

    /// As [`Graph::as_stored`], but looks through [`Graph::widened`] if the graph `is_widened`.
    pub(super) fn as_stored_before(&self, is_widened: bool) -> Option<Operand<'_>> {
        let operand = match (&self.root.step, &self.root.operands) {
            (Step::Apply(Op::Cast(_)), [Some(half), ..]) if is_widened => half.as_buffer(),
            (Step::IsZero, [Some(inner), ..])
                if is_widened && matches!(inner.step, Step::IsZero) =>
            {
                inner.operands().next()?.as_buffer()
            }
            (Step::Load, [Some(table), Some(places), _]) => table.as_buffer().filter(
                |table| matches!(&places.step, Step::Place(own) if table.layout == Some(own)),
            ),
            _ => self.root.as_buffer(),
        };
        let operand = operand.filter(|operand| self.shape.as_deref() == Ok(operand.shape()));
        operand.map(|operand| Operand { is_table: false, ..operand })
    }

    pub fn ty(&self) -> &Type {
        &self.root.ty
    }

    /// The type of a graph of numbers.
    pub fn scalar(&self) -> Scalar {
        self.root.ty.scalar().expect("only numbers have arithmetic")
    }

    pub fn shape(&self, call: &str) -> Result<&[usize]> {
        self.shape.as_deref().map_err(|problem| Error::invalid(call, problem))
    }

    /// The leftmost queue among its buffers.
    pub fn queue(&self) -> Option<&Queue> {
        Node::in_order(&[&self.root]).0.into_iter().find_map(|at| at.node.as_buffer()?.queue)
    }
}

impl fmt::Debug for Graph {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for (at, Listed { node, operands }) in Node::in_order(&[&self.root]).0.iter().enumerate() {
            let operands = &operands[..node.operands().count()];
            list.entry(&format_args!("{at}: {:?} = {:?} {operands:?}", node.ty, node.step));
        }
        list.finish()
    }
}
