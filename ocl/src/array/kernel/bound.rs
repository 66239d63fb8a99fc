//! An argument that suits its parameter, and where its elements lie.

use super::argument::{Argument, Content};
use crate::array::expr::Operand;
use crate::array::layout::{Layout, checked_len};
use crate::error::{Error, Result, ensure};
use crate::lang::translation::{Parameter, Part, Source};

pub(super) struct Bound<'a> {
    pub parameter: &'static Parameter,
    pub content: Content<'a>,
    /// A value has none.
    pub places: Option<Places<'a>>,
}

/// A layout, in elements. That of a buffer or a range is made without allocating.
#[derive(Clone, Copy)]
pub(super) enum Places<'a> {
    Array(&'a Layout),
    Flat([usize; 1]),
    /// The shape and the strides.
    Chunks([usize; 2], [isize; 2]),
}

impl Places<'_> {
    #[inline]
    pub fn shape(&self) -> &[usize] {
        match self {
            Places::Array(layout) => layout.shape(),
            Places::Flat(shape) => shape,
            Places::Chunks(shape, _) => shape,
        }
    }

    #[inline]
    pub fn strides(&self) -> &[isize] {
        match self {
            Places::Array(layout) => layout.strides(),
            Places::Flat(_) => &[1],
            Places::Chunks(_, strides) => strides,
        }
    }

    pub fn offset(&self) -> usize {
        if let Places::Array(layout) = self { layout.offset() } else { 0 }
    }

    /// No length is greater, nor any sum of the offset and of indices times their strides.
    pub fn reach(&self) -> usize {
        let along = |(&len, stride): (&usize, &isize)| {
            len.saturating_sub(1).saturating_mul(stride.unsigned_abs()).max(len)
        };
        self.shape()
            .iter()
            .zip(self.strides())
            .map(along)
            .fold(self.offset(), usize::saturating_add)
    }
}

impl PartialEq for Places<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.shape(), self.strides(), self.offset())
            == (other.shape(), other.strides(), other.offset())
    }
}

impl<'a> Bound<'a> {
    pub fn new(call: &str, parameter: &'static Parameter, argument: &Argument<'a>) -> Result<Self> {
        let (name, size, content) = (parameter.name, argument.element_bytes, argument.content);
        ensure!(size == parameter.element.size_bytes(), call, "`{name}` has another type");
        let flat = |len| checked_len(call, &[len]).map(|_| Places::Flat([len]));
        let places = match (parameter.source, content) {
            (Source::Value, Content::Value(_)) => None,
            (Source::Each(Part::Element), Content::Range { len, .. }) if !parameter.is_written => {
                Some(flat(usize::try_from(len).unwrap_or(usize::MAX))?)
            }
            (Source::Each(_) | Source::Whole(_), Content::Memory(memory)) => {
                let len = memory.len / size;
                Some(match (memory.layout, parameter.source) {
                    (Some(layout), _) => Places::Array(layout),
                    (None, Source::Each(Part::Chunk(chunk))) => {
                        let problem = "doesn't divide into chunks of";
                        ensure!(
                            len % chunk == 0,
                            call,
                            "`{name}` has {len} elements, which {problem} {chunk}"
                        );
                        flat(len)
                            .map(|_| Places::Chunks([len / chunk, chunk], [chunk as isize, 1]))?
                    }
                    (None, _) => flat(len)?,
                })
            }
            _ => {
                return Err(Error::invalid(
                    call,
                    format!("`{name}` takes another kind of argument"),
                ));
            }
        };
        let bound = Bound { parameter, content, places };
        bound.check_shape(call).map(|()| bound)
    }

    fn check_shape(&self, call: &str) -> Result<()> {
        let Some(places) = &self.places else { return Ok(()) };
        let (name, shape) = (self.parameter.name, places.shape());
        let repeats = || matches!(places, Places::Array(layout) if layout.repeats());
        let needed = match self.parameter.source {
            Source::Each(Part::Chunk(len)) if shape.last() != Some(&len) => {
                format!("a last axis of {len}")
            }
            Source::Each(Part::Row) if shape.is_empty() => "an axis for its rows".into(),
            Source::Whole(0) if shape.iter().any(|&len| len != 1) => "exactly one element".into(),
            Source::Whole(1) if shape.len() != 1 => {
                "one axis; `reshape` it, or take a `View`".into()
            }
            Source::Whole(axes @ 2..) if shape.len() != axes => format!("{axes} axes"),
            Source::Each(_) if self.parameter.is_written && repeats() => {
                "elements of its own to write, which a broadcast lacks".into()
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(call, format!("`{name}` has the shape {shape:?}, but needs {needed}")))
    }

    /// The lengths and strides of the axes that `#[each]` goes along.
    #[inline]
    pub fn items(&self) -> Option<(&[usize], &[isize])> {
        let (Source::Each(part), Some(places)) = (self.parameter.source, &self.places) else {
            return None;
        };
        let axes = places.shape().len() - usize::from(part != Part::Element);
        Some((&places.shape()[..axes], &places.strides()[..axes]))
    }

    pub fn memory(&self) -> Option<&Operand<'a>> {
        if let Content::Memory(memory) = &self.content { Some(memory) } else { None }
    }

    /// Whether each item has the same elements in both, and takes a copy of them.
    pub fn is_copy_of(&self, other: &Bound) -> bool {
        matches!(self.parameter.source, Source::Each(Part::Element | Part::Chunk(_)))
            && (self.parameter.source, self.places) == (other.parameter.source, other.places)
            && self.parameter.element.size_bytes() == other.parameter.element.size_bytes()
            && self.memory().map(|memory| memory.mem) == other.memory().map(|memory| memory.mem)
    }

    /// The stride of `#[each]` along the launch's axis that has so many after it.
    #[inline]
    pub fn step(&self, later_axes: usize) -> Option<isize> {
        let (lens, strides) = self.items()?;
        let axis = lens.len().checked_sub(later_axes + 1).filter(|&axis| lens[axis] != 1);
        Some(axis.map_or(0, |axis| strides[axis]))
    }
}
