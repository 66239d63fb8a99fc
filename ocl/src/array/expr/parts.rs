//! The fields of structs, in expressions.

use super::graph::{Graph, Step};
use super::{Expr, Operand};
use crate::array::Storable;
use crate::array::layout::Layout;
use crate::lang::ir::Type;

/// The types of a struct's fields, or of an array's elements.
fn parts_of(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Struct(of) => of.fields.iter().map(|(_, ty)| ty).collect(),
        Type::Array(element, len) => vec![element; *len],
        _ => Vec::new(),
    }
}

/// The layout of a part of each element, if the buffer can be seen as one of such parts.
pub(in crate::array) fn layout_of_part(
    whole: &Layout,
    [whole_bytes, part_bytes]: [usize; 2],
    start_bytes: usize,
) -> Option<Layout> {
    let fits = whole_bytes % part_bytes == 0 && start_bytes % part_bytes == 0;
    let last = whole.shape().len();
    fits.then(|| whole.in_parts(whole_bytes / part_bytes).at(last, start_bytes / part_bytes))
}

impl Graph {
    /// The part of each element that starts at this byte and has the type `F`, if there is one.
    pub fn part<F: Storable>(&self, start_bytes: usize) -> Option<Expr<F>> {
        let (wanted, mut part, mut start) = (F::stored_type(), self.clone(), start_bytes);
        while *part.ty() != wanted || start > 0 {
            let (mut parts, mut end) = (parts_of(part.ty()).into_iter().enumerate(), 0);
            let (at, ty) = parts.find(|(_, ty)| {
                end += ty.size_bytes();
                end > start
            })?;
            start -= end - ty.size_bytes();
            part = part.nth(at, ty);
        }
        let sizes = [self.ty(), &wanted].map(Type::size_bytes);
        let view = self.as_stored().and_then(|whole| {
            let layout = layout_of_part(&whole.to_layout(), sizes, start_bytes)?;
            let (ty, width, layout) = (F::STORED_C_TYPE, F::WIDTH, Some(&layout));
            Some(Graph::array(Operand { ty, width, layout, ..whole }, wanted))
        });
        Some(Expr::of(Graph { shape: self.shape.clone(), ..view.unwrap_or(part) }))
    }

    fn nth(&self, at: usize, ty: &Type) -> Graph {
        match (&self.root.step, self.root.operands.get(at)) {
            (Step::Compose, Some(Some(part)))
                if !matches!(part.step, Step::More) && part.has_memory == self.root.has_memory =>
            {
                Graph { root: part.clone(), shape: self.shape.clone() }
            }
            _ => Graph::node(ty.clone(), Step::Part(at), &[self]),
        }
    }
}
