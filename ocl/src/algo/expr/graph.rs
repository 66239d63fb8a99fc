//! An expression as a list of steps, and its translation to OpenCL C.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicU64, Ordering};

use ocl_core::prm::Scalar;

use crate::Result;
use crate::algo::element::{Value, family, wide};
use crate::algo::job::{Arg, Job};
use crate::algo::operand::Operand;
use crate::algo::program::Source;
use crate::algo::{ensure, invalid};

/// The most parameters that a kernel has besides its expression's.
const OWN_PARAMETERS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// A macro of ops.cl.
    Macro(&'static str),
    /// A macro of ops.cl that has one form for integers and one for floats.
    Arithmetic(&'static str),
    /// A built-in function of OpenCL C.
    Function(&'static str),
}

/// Names a node for good, so that a shared part is computed, and its scalars passed, only once.
/// Later nodes have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id(u64);

#[derive(Clone, Copy, Debug)]
pub(super) enum Step<'a> {
    Buffer(Operand<'a>),
    Scalar(Value),
    Index,
    Apply(Operation, [Option<Id>; 3]),
}

#[derive(Clone, Copy, Debug)]
struct Node<'a> {
    id: Id,
    ty: Scalar,
    step: Step<'a>,
}

impl<'a> Node<'a> {
    fn new(ty: Scalar, step: Step<'a>) -> Node<'a> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Node { id: Id(NEXT.fetch_add(1, Ordering::Relaxed)), ty, step }
    }
}

/// Nodes in order of their ids, so each follows those that it uses. Being flat, it needs no
/// recursion however deep the expression is.
#[derive(Clone, Debug)]
pub(in crate::algo) struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    root: Id,
    /// The leftmost buffer that has a queue. Ids go by time, not by place.
    lead: Option<Operand<'a>>,
}

impl<'a> Graph<'a> {
    pub fn buffer(buffer: Operand<'a>) -> Graph<'a> {
        Graph { lead: buffer.queue.map(|_| buffer), ..Graph::leaf(buffer.ty, Step::Buffer(buffer)) }
    }

    pub(super) fn leaf(ty: Scalar, step: Step<'a>) -> Graph<'a> {
        let node = Node::new(ty, step);
        Graph { nodes: vec![node], root: node.id, lead: None }
    }

    pub(super) fn apply<const N: usize>(
        mut self,
        ty: Scalar,
        operation: Operation,
        others: [Graph<'a>; N],
    ) -> Graph<'a> {
        let mut operands = [Some(self.root), None, None];
        for (operand, other) in operands[1..].iter_mut().zip(others) {
            *operand = Some(self.merge(other));
        }
        let node = Node::new(ty, Step::Apply(operation, operands));
        self.nodes.push(node);
        Graph { root: node.id, ..self }
    }

    fn merge(&mut self, other: Graph<'a>) -> Id {
        let in_order = self.nodes.last().map(|n| n.id) < other.nodes.first().map(|n| n.id);
        self.nodes.extend(other.nodes);
        if !in_order {
            self.nodes.sort_by_key(|node| node.id);
            self.nodes.dedup_by_key(|node| node.id);
        }
        self.lead = self.lead.or(other.lead);
        other.root
    }

    fn position(&self, id: Id) -> usize {
        self.nodes.partition_point(|node| node.id < id)
    }
}

/// An expression, checked and ready to be the input of a kernel.
pub(in crate::algo) struct Input<'a> {
    graph: Graph<'a>,
    /// In a compaction, the element to keep. The graph's root is then the predicate.
    kept: Option<Id>,
    /// Each buffer once, starting with the one whose queue is to be used.
    pub buffers: Vec<Operand<'a>>,
    pub len: usize,
}

impl<'a> Input<'a> {
    /// `len` is used if the expression reads no buffer.
    pub fn new(call: &str, graph: Graph<'a>, len: Option<usize>) -> Result<Input<'a>> {
        let mut buffers = Vec::from_iter(graph.lead);
        for node in &graph.nodes {
            let Step::Buffer(buffer) = node.step else { continue };
            buffers.first().map_or(Ok(()), |first| first.check_same_len(call, &buffer))?;
            if !buffers.iter().any(|known| is_same(known, &buffer)) {
                buffers.push(buffer);
            }
        }
        let len = buffers.first().map(|first| first.len).or(len);
        let len =
            len.ok_or_else(|| invalid(call, "the expression has no buffer to set its length"))?;
        Ok(Input { graph, kept: None, buffers, len })
    }

    /// The two expressions of a compaction.
    pub fn filtered(call: &str, mut values: Graph<'a>, keep: Graph<'a>) -> Result<Input<'a>> {
        let (kept, root) = (Some(values.root), values.merge(keep));
        Ok(Input { kept, ..Input::new(call, Graph { root, ..values }, None)? })
    }

    /// The type of the value.
    pub fn ty(&self) -> Scalar {
        self.graph.nodes[self.graph.position(self.graph.root)].ty
    }

    /// How many elements of the value, and of every buffer, fit in a 16-byte access.
    pub fn pack(&self) -> usize {
        let sizes = self.buffers.iter().map(|buffer| buffer.ty.size_bytes());
        16 / sizes.fold(self.ty().size_bytes(), usize::max)
    }

    /// The arguments for expr.cl's `PARAMS`.
    pub fn args(&self) -> Vec<Arg<'a>> {
        let buffers = self.buffers.iter().map(|buffer| Arg::Mem(buffer.mem));
        let scalars = self.scalars().map(|(_, _, value)| Arg::Value(value));
        [Arg::ulong(self.len)].into_iter().chain(buffers).chain(scalars).collect()
    }

    /// Adds what expr.cl needs to `source`, if the job's device can run the expression.
    pub fn define(&self, job: &Job, source: &mut Source) -> Result<()> {
        self.graph.nodes.iter().try_for_each(|node| job.check_type(node.ty))?;
        let count = self.buffers.len() + self.scalars().count();
        let limit = (job.target.max_parameter_bytes / 8).saturating_sub(OWN_PARAMETERS);
        ensure!(
            count <= limit,
            job.call,
            "the expression has {count} buffers and scalars, but this device allows {limit}"
        );

        let buffers = fmt::from_fn(|f| {
            let mut buffers = self.buffers.iter().enumerate();
            buffers.try_for_each(|(at, buffer)| write!(f, "X({}, b{at}) ", buffer.ty.c_name()))
        });
        let scalars = fmt::from_fn(|f| {
            self.scalars().try_for_each(|(at, ty, _)| write!(f, "X({}, v{at}) ", ty.c_name()))
        });
        source
            .define("T", self.ty().c_name())
            .define("BUFFERS(X)", buffers)
            .define("SCALARS(X)", scalars)
            .define("STEPS", fmt::from_fn(|f| self.write_steps(f)))
            .define("VALUE", self.name(self.graph.root));
        if let Some(kept) = self.kept {
            let ty = self.graph.nodes[self.graph.position(kept)].ty;
            source.define("OUT", ty.c_name()).define("KEPT", self.name(kept));
        }
        Ok(())
    }

    fn scalars(&self) -> impl Iterator<Item = (usize, Scalar, Value)> {
        self.graph.nodes.iter().enumerate().filter_map(|(at, node)| match node.step {
            Step::Scalar(value) => Some((at, node.ty, value)),
            _ => None,
        })
    }

    /// Names go by position, so that expressions of one shape have one text.
    fn name(&self, id: Id) -> impl Display {
        let at = self.graph.position(id);
        fmt::from_fn(move |f| write!(f, "v{at}"))
    }

    fn write_steps(&self, f: &mut Formatter) -> fmt::Result {
        for (at, node) in self.graph.nodes.iter().enumerate() {
            let (t, u) = (node.ty.c_name(), wide(node.ty));
            match node.step {
                // A parameter already has its name.
                Step::Scalar(_) => {}
                Step::Index => write!(f, "const {t} v{at} = i; ")?,
                Step::Buffer(buffer) => {
                    let slot = self.buffers.iter().take_while(|known| !is_same(known, &buffer));
                    write!(f, "const {t} v{at} = b{}; ", slot.count())?;
                }
                Step::Apply(operation, operands) => {
                    write!(f, "const {t} v{at} = ")?;
                    match operation {
                        Operation::Macro(name) => write!(f, "{name}({t}, {u}, "),
                        Operation::Arithmetic(name) => {
                            write!(f, "{}_{name}({t}, {u}, ", family(node.ty))
                        }
                        Operation::Function(name) => write!(f, "{name}("),
                    }?;
                    for (k, operand) in operands.into_iter().flatten().enumerate() {
                        write!(f, "{}{}", if k > 0 { ", " } else { "" }, self.name(operand))?;
                    }
                    f.write_str("); ")?;
                }
            }
        }
        Ok(())
    }
}

fn is_same(a: &Operand, b: &Operand) -> bool {
    a.mem == b.mem && a.ty == b.ty
}
