//! An expression as a graph of shared nodes.
//!
//! Applying an operator and cloning take constant time, however large the operands are. A graph can
//! be far deeper than the stack, so nothing here recurses.

use std::collections::BinaryHeap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{cmp, fmt, mem};

use crate::internal::Scalar;
use ocl_core::Mem;

use super::Operand;
use crate::array::layout::Layout;
use crate::exec::Value;
use crate::lang::describe::Callee;
use crate::lang::ir::Op;
use crate::objects::Queue;

#[derive(Debug)]
pub(super) enum Step {
    /// It owns its handles. A borrow would last until the node's `Drop`, not just until the
    /// expression's last use.
    Buffer {
        mem: Mem,
        queue: Option<Queue>,
        len: usize,
        layout: Option<Layout>,
    },
    Scalar(Value),
    Index,
    Apply(Op),
    CheckedMul,
    /// Its last operand may be `More`.
    Call(Callee),
    /// Holds the arguments of a call that its node has no room for, in the same way.
    More,
    /// Whether the operand is 0. It negates a truth value.
    IsZero,
}

pub(super) struct Node {
    /// Later nodes have higher numbers, so a node's operands have lower ones than its own.
    pub id: u64,
    pub ty: Scalar,
    pub step: Step,
    operands: [Option<Arc<Node>>; 3],
}

impl Node {
    #[inline]
    fn new(ty: Scalar, step: Step, operands: [Option<Arc<Node>>; 3]) -> Arc<Node> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Arc::new(Node { id: NEXT.fetch_add(1, Ordering::Relaxed), ty, step, operands })
    }

    pub fn operands(&self) -> impl Iterator<Item = &Node> {
        self.operands.iter().flatten().map(Arc::as_ref)
    }

    pub fn as_buffer(&self) -> Option<Operand<'_>> {
        let Step::Buffer { mem, queue, len, layout } = &self.step else { return None };
        let (queue, layout) = (queue.as_ref(), layout.as_ref());
        Some(Operand { mem, queue, len: *len, ty: self.ty, layout })
    }

    /// The roots and all that they use, each once and after its operands.
    pub fn in_order<'a>(roots: impl IntoIterator<Item = &'a Node>) -> Vec<&'a Node> {
        let (mut pending, mut nodes) = (BinaryHeap::new(), Vec::<&Node>::new());
        for root in roots {
            pending.push(root);
        }
        // All the users of a node leave before it does, so its copies leave together.
        while let Some(node) = pending.pop() {
            if nodes.last() != Some(&node) {
                node.operands().for_each(|operand| pending.push(operand));
                nodes.push(node);
            }
        }
        nodes.reverse();
        nodes
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Node) -> cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Node) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.id == other.id
    }
}

impl Eq for Node {}

impl Drop for Node {
    #[inline]
    fn drop(&mut self) {
        let (mut unused, mut next) = (Vec::new(), Some(mem::take(&mut self.operands)));
        while let Some(operands) = next {
            for mut node in operands.into_iter().flatten().filter_map(Arc::into_inner) {
                unused.push(mem::take(&mut node.operands));
            }
            next = unused.pop();
        }
    }
}

impl fmt::Debug for Node {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operands = Vec::from_iter(self.operands().map(|operand| operand.id));
        write!(f, "{}: {} = {:?} {operands:?}", self.id, self.ty.c_name(), self.step)
    }
}

/// An expression of any element type.
#[derive(Clone)]
pub(in crate::array) struct Graph {
    pub(super) root: Arc<Node>,
    /// The leftmost buffer that has a queue. Ids go by time, not by place.
    pub(super) lead: Option<Arc<Node>>,
}

impl Graph {
    #[inline]
    pub fn buffer(Operand { mem, queue, len, ty, layout }: Operand) -> Graph {
        let (mem, layout) = (mem.clone(), layout.cloned());
        let graph = Graph::leaf(ty, Step::Buffer { mem, queue: queue.cloned(), len, layout });
        Graph { lead: queue.map(|_| graph.root.clone()), ..graph }
    }

    /// A stored value as the type that it is computed with.
    #[inline]
    pub fn widened(self, ty: Scalar) -> Graph {
        match self.root.ty {
            stored if stored == ty => self,
            Scalar::Half => self.cast(ty),
            _ => self.equals_zero().equals_zero(),
        }
    }

    /// The value as the type that it is stored as.
    #[inline]
    pub fn narrowed(self, ty: Scalar) -> Graph {
        match (&self.root.step, &self.root.operands) {
            _ if self.root.ty == ty => self,
            // What is only moved keeps its bits.
            (Step::Apply(Op::Cast(_)), [Some(half), ..]) if ty == Scalar::Half && half.ty == ty => {
                Graph { root: half.clone(), lead: self.lead }
            }
            _ => self.cast(ty),
        }
    }

    /// The value `as` another type.
    #[inline]
    pub fn cast(self, ty: Scalar) -> Graph {
        if self.root.ty == ty { self } else { self.apply(ty, Op::Cast(ty), []) }
    }

    /// Whether the value is 0.
    #[inline]
    pub(super) fn equals_zero(self) -> Graph {
        let root = Node::new(Scalar::Uint, Step::IsZero, [Some(self.root), None, None]);
        Graph { root, lead: self.lead }
    }

    /// A product of integers, which fails if it overflows.
    #[inline]
    pub fn checked_mul(self, other: Graph) -> Graph {
        let (ty, lead) = (self.root.ty, self.lead.or(other.lead));
        Graph {
            root: Node::new(ty, Step::CheckedMul, [Some(self.root), Some(other.root), None]),
            lead,
        }
    }

    /// A user's function of the arguments.
    pub(super) fn call(ty: Scalar, callee: Callee, mut arguments: Vec<Graph>) -> Graph {
        let lead = arguments.iter().find_map(|argument| argument.lead.clone());
        let node = |step, last: &mut dyn Iterator<Item = Graph>| {
            Node::new(ty, step, [(); 3].map(|()| last.next().map(|graph| graph.root)))
        };
        while arguments.len() > 3 {
            let root = node(Step::More, &mut arguments.drain(arguments.len() - 3..));
            arguments.push(Graph { root, lead: None });
        }
        Graph { root: node(Step::Call(callee), &mut arguments.into_iter()), lead }
    }

    /// The value divided by a number of terms.
    #[inline]
    pub fn averaged(self, terms: usize) -> Graph {
        let ty = self.root.ty;
        self.apply(ty, Op::Div, [Graph::real(ty, terms as f64)])
    }

    /// A scalar of the float type `ty`.
    #[inline]
    pub fn real(ty: Scalar, value: f64) -> Graph {
        let value =
            if ty == Scalar::Double { Value::Double(value) } else { Value::Float(value as f32) };
        Graph::leaf(ty, Step::Scalar(value))
    }

    #[inline]
    pub(super) fn leaf(ty: Scalar, step: Step) -> Graph {
        Graph { root: Node::new(ty, step, Default::default()), lead: None }
    }

    pub(super) fn apply<const N: usize>(self, ty: Scalar, op: Op, others: [Graph; N]) -> Graph {
        let (mut operands, mut lead) = ([Some(self.root), None, None], self.lead);
        for (operand, other) in operands[1..].iter_mut().zip(others) {
            (*operand, lead) = (Some(other.root), lead.or(other.lead));
        }
        Graph { root: Node::new(ty, Step::Apply(op), operands), lead }
    }
}

impl fmt::Debug for Graph {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Node::in_order([&*self.root]).fmt(f)
    }
}
