//! Moving the elements of an expression, with nothing stored.
//!
//! An operator works on each element alone, so it is enough to move the leaves. Most moves give a leaf
//! another layout. For the others, the graph computes where to load from.

use std::sync::Arc;

use super::Operand;
use super::graph::{Graph, Listed, Node, Step};
use super::program::MAX_OPERATORS;
use crate::array::layout::{Layout, checked_len};
use crate::error::{Result, ensure};
use crate::internal::Scalar;
use crate::lang::ir::{Op, Type};

/// Where a leaf's elements are after a move.
enum Moved {
    Strided(Layout),
    Computed(Graph),
}

/// It takes a leaf's layout in the graph's shape, and the unsigned type of its places.
type Move<'a> = &'a dyn Fn(&Layout, Scalar) -> Result<Moved>;

fn places(layout: &Layout, ty: Scalar) -> Graph {
    Graph::leaf(Type::Number(ty), Step::Place(layout.clone()), layout.shape())
}

impl Graph {
    /// The index along an axis of this length, which has `after` axes behind it. It is a signed integer
    /// that has room for four times the `longest` length.
    pub fn coordinates(len: usize, after: usize, longest: usize) -> Graph {
        let shape = [&[len][..], &vec![1; after]].concat();
        let ty = if longest < 1 << 29 { Scalar::Int } else { Scalar::Long };
        Graph::places(&Layout::contiguous(&shape)).cast(ty)
    }

    /// What the view of an array would be, if that had this graph's values.
    pub fn viewed(&self, call: &str, view: &dyn Fn(&Layout) -> Result<Layout>) -> Result<Graph> {
        let viewed = view(&Layout::contiguous(self.shape(call)?))?;
        self.moved(call, viewed.shape(), &|layout, _| view(layout).map(Moved::Strided))
    }

    /// With the axes in reverse order. Like an operator, it leaves any problem for a later call.
    pub fn transposed(&self) -> Graph {
        match self.viewed("Array::t", &|layout| Ok(layout.reversed_axes())) {
            Err(error) if self.shape.is_ok() => {
                Graph { shape: Err(error.to_string().into()), ..self.clone() }
            }
            moved => moved.unwrap_or_else(|_| self.clone()),
        }
    }

    /// The same elements in row-major order, with a shape that has as many.
    pub fn reshaped(&self, call: &str, shape: &[usize]) -> Result<Graph> {
        let whole = Layout::contiguous(self.shape(call)?).reshaped(call, shape)?;
        let index = Graph::places(&whole);
        self.moved(call, shape, &|layout, ty| {
            Ok(layout.reshaped(call, shape).map(Moved::Strided).unwrap_or_else(|_| {
                let (mut rest, mut place) =
                    (index.clone(), Graph::whole(ty, layout.offset() as i128));
                for (&len, &stride) in layout.shape().iter().zip(layout.strides()).rev() {
                    let along = rest.with_number(Op::Rem, len as i128).cast(ty);
                    place = place.with(Op::Add, &along.with_number(Op::Mul, stride as i128));
                    rest = rest.with_number(Op::Div, len as i128);
                }
                Moved::Computed(place)
            }))
        })
    }

    /// Each element is the one whose index along the axis is that of `indices`. These have at most as many
    /// axes, and are stretched together with the other axes. One that is out of range gives any value.
    pub fn picked(&self, call: &str, axis: usize, indices: &Graph) -> Result<Graph> {
        let starts = places(&Layout::contiguous(self.shape(call)?).starts(axis), Scalar::Uint);
        let together = Graph::node(Type::U32, Step::More, &[&starts, indices]);
        self.moved(call, together.shape(call)?, &|layout, ty| {
            let (starts, stride) = (layout.starts(axis), layout.strides()[axis]);
            if stride == 0 && layout.len() > 0 {
                return Ok(Moved::Strided(starts));
            }
            let mut steps = indices.clone().cast(ty);
            if stride != 1 {
                steps = steps.with_number(Op::Mul, stride as i128);
            }
            Ok(Moved::Computed(places(&starts, ty).with(Op::Add, &steps)))
        })
    }

    fn moved(&self, call: &str, shape: &[usize], how: Move) -> Result<Graph> {
        let (old, (nodes, _)) = (self.shape(call)?, Node::in_order(&[&self.root]));
        checked_len(call, shape)?;
        super::input::check_buffer_lens(call, &nodes)?;
        // Each move makes a copy, so a graph that is combined with its own moves doubles every time.
        ensure!(
            nodes.len() <= MAX_OPERATORS,
            call,
            "the expression has {} parts, but the limit is {MAX_OPERATORS}; `to_array` a part of it first",
            nodes.len()
        );
        let numbered = |layout: &Layout, ty| {
            Ok::<_, crate::error::Error>(match how(&layout.broadcast(call, old)?, ty)? {
                Moved::Strided(layout) => places(&layout, ty),
                Moved::Computed(places) => places,
            })
        };
        let type_for = |layout: &Layout| Graph::places(layout).scalar();
        let mut moved = Vec::<Arc<Node>>::with_capacity(nodes.len());
        for Listed { node, operands } in &nodes {
            let (ty, mut kept) = (node.ty.clone(), node.operands.clone());
            let root = match (&node.step, node.as_buffer(), ty.scalar()) {
                (Step::Buffer(_), Some(buffer), _) => {
                    let layout = buffer.to_layout();
                    match how(&layout.broadcast(call, old)?, type_for(&layout))? {
                        Moved::Strided(layout) => {
                            let (len, layout) = (layout.len(), Some(&layout));
                            Graph::buffer(Operand { len, layout, ..buffer }).root
                        }
                        Moved::Computed(places) => Graph::load(buffer, ty, &places).root,
                    }
                }
                (Step::Place(layout), _, Some(ty)) => numbered(layout, ty)?.root,
                (Step::Index, _, Some(ty)) => {
                    let layout = Layout::contiguous(old);
                    numbered(&layout, type_for(&layout))?.cast(ty).root
                }
                (Step::Scalar(_) | Step::Table(_), ..) => Arc::clone(node),
                (step, ..) => {
                    for (operand, &at) in kept.iter_mut().flatten().zip(operands) {
                        *operand = moved[at as usize].clone();
                    }
                    Node::new(ty, step.clone(), kept)
                }
            };
            moved.push(root);
        }
        Ok(Graph { root: moved.swap_remove(nodes.len() - 1), shape: Ok(shape.into()) })
    }
}
