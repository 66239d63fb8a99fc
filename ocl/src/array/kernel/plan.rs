//! The shape of a launch, and where each item finds its part of each argument.

use std::borrow::Cow;

use super::argument::{Argument, Content};
use crate::array::expr::Operand;
use crate::array::layout::{Layout, checked_len, common_shape};
use crate::error::{Error, Result, ensure};
use crate::exec::Arg;
use crate::lang::translation::{Parameter, Part, Source, Translation};

/// Up to so many items, 32 bits hold their numbers, even rounded up to whole work-groups.
const NARROW: usize = 1 << 31;

/// An argument that suits its parameter.
struct Bound<'a> {
    parameter: &'static Parameter,
    content: Content<'a>,
    /// In elements. A value has none.
    layout: Option<Cow<'a, Layout>>,
    /// For `#[each]`, the stride along each axis of the launch.
    steps: Vec<isize>,
}

pub(super) struct Plan<'a> {
    bound: Vec<Bound<'a>>,
    /// There is at least one axis. Those that no argument tells apart are joined.
    shape: Vec<usize>,
    /// The rows and the columns of a work-group, if the kernel is written for one.
    tile: Option<[usize; 2]>,
}

/// What a program knows of a plan.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    pub axes: usize,
    /// Whether each work-group lies within one run of the last axis.
    pub is_by_rows: bool,
    pub is_wide: bool,
    /// For each argument.
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Track {
    pub is_range: bool,
    /// Whether the parts of neighbouring items follow one another.
    pub has_dense_items: bool,
    /// Whether the last axis of a part, or of a whole array, has the stride 1.
    pub has_dense_elements: bool,
}

impl<'a> Bound<'a> {
    fn new(call: &str, parameter: &'static Parameter, argument: &Argument<'a>) -> Result<Self> {
        let (name, size, content) = (parameter.name, argument.element_bytes, argument.content);
        ensure!(size == parameter.element.size_bytes(), call, "`{name}` has another type");
        let flat = |shape: &[usize]| {
            checked_len(call, shape).map(|_| Cow::Owned(Layout::contiguous(shape)))
        };
        let layout = match (parameter.source, content) {
            (Source::Value, Content::Value(_)) => None,
            (Source::Each(Part::Element), Content::Range { len, .. }) if !parameter.is_written => {
                Some(flat(&[usize::try_from(len).unwrap_or(usize::MAX)])?)
            }
            (Source::Each(_) | Source::Whole(_), Content::Memory(memory)) => {
                let len = memory.len / size;
                Some(match (memory.layout, parameter.source) {
                    (Some(layout), _) => Cow::Borrowed(layout),
                    (None, Source::Each(Part::Chunk(chunk))) => {
                        let problem = "doesn't divide into chunks of";
                        ensure!(
                            len % chunk == 0,
                            call,
                            "`{name}` has {len} elements, which {problem} {chunk}"
                        );
                        flat(&[len / chunk, chunk])?
                    }
                    (None, _) => flat(&[len])?,
                })
            }
            _ => {
                return Err(Error::invalid(
                    call,
                    format!("`{name}` takes another kind of argument"),
                ));
            }
        };
        let bound = Bound { parameter, content, layout, steps: Vec::new() };
        bound.check_shape(call).map(|()| bound)
    }

    fn check_shape(&self, call: &str) -> Result<()> {
        let Some(layout) = &self.layout else { return Ok(()) };
        let (name, shape) = (self.parameter.name, layout.shape());
        let needed = match self.parameter.source {
            Source::Each(Part::Chunk(len)) if shape.last() != Some(&len) => {
                format!("a last axis of {len}")
            }
            Source::Each(Part::Row) if shape.is_empty() => "an axis for its rows".into(),
            Source::Whole(0) if layout.len() != 1 => "exactly one element".into(),
            Source::Whole(1) if shape.len() != 1 => {
                "one axis; `reshape` it, or take a `View`".into()
            }
            Source::Whole(axes @ 2..) if shape.len() != axes => format!("{axes} axes"),
            Source::Each(_) if self.parameter.is_written && layout.repeats() => {
                "elements of its own to write, which a broadcast lacks".into()
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(call, format!("`{name}` has the shape {shape:?}, but needs {needed}")))
    }

    /// The lengths and strides of the axes that `#[each]` goes along.
    fn items(&self) -> Option<(&[usize], &[isize])> {
        let (Source::Each(part), Some(layout)) = (self.parameter.source, &self.layout) else {
            return None;
        };
        let axes = layout.shape().len() - usize::from(part != Part::Element);
        Some((&layout.shape()[..axes], &layout.strides()[..axes]))
    }

    fn memory(&self) -> Option<&Operand<'a>> {
        if let Content::Memory(memory) = &self.content { Some(memory) } else { None }
    }

    /// Whether each item has the same elements in both, and takes a copy of them.
    fn is_copy_of(&self, other: &Bound) -> bool {
        matches!(self.parameter.source, Source::Each(Part::Element | Part::Chunk(_)))
            && (self.parameter.source, &self.layout) == (other.parameter.source, &other.layout)
            && self.parameter.element.size_bytes() == other.parameter.element.size_bytes()
            && self.memory().map(|memory| memory.mem) == other.memory().map(|memory| memory.mem)
    }

    fn track(&self, width: usize) -> Track {
        let last = self
            .layout
            .as_ref()
            .and_then(|layout| layout.shape().last().zip(layout.strides().last()));
        let part_len = match self.parameter.source {
            Source::Each(Part::Element) => Some(1),
            Source::Each(Part::Chunk(len)) => Some(len as isize),
            _ => None,
        };
        Track {
            is_range: matches!(self.content, Content::Range { .. }),
            has_dense_items: part_len
                .is_some_and(|len| width == 1 || self.steps.last() == Some(&len)),
            has_dense_elements: self.parameter.source == Source::Each(Part::Element)
                || last.is_none_or(|(&len, &stride)| len <= 1 || stride == 1),
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        call: &str,
        kernel: &'static Translation,
        arguments: &[Argument<'a>],
    ) -> Result<Self> {
        let parameters = kernel.parameters.iter().filter(|parameter| parameter.source.is_given());
        ensure!(parameters.clone().count() == arguments.len(), call, "an argument is missing");
        let bind = |(parameter, argument)| Bound::new(call, parameter, argument);
        let mut bound = parameters.zip(arguments).map(bind).collect::<Result<Vec<_>>>()?;

        let mut shape = Vec::new();
        for (own, _) in bound.iter().filter_map(Bound::items) {
            if shape != own {
                shape =
                    common_shape(&shape, own).map_err(|problem| Error::invalid(call, problem))?;
            }
        }
        let mut has_coordinates = false;
        for parameter in &kernel.parameters {
            let Source::Coordinates(axes) = parameter.source else { continue };
            ensure!(
                axes == shape.len(),
                call,
                "`#[index]` has {axes} axes, but the launch has the shape {shape:?}"
            );
            has_coordinates = true;
        }
        for argument in &mut bound {
            let Some((lens, strides)) = argument.items() else { continue };
            let (name, len) = (argument.parameter.name, lens.iter().product::<usize>());
            ensure!(
                !argument.parameter.is_written
                    || len == shape.iter().product() && (len > 0 || lens == shape),
                call,
                "`{name}` is written, so it can't be stretched from {lens:?} to {shape:?}"
            );
            let mut steps = vec![0; shape.len().max(1)];
            for (step, (&len, &stride)) in
                steps.iter_mut().rev().zip(lens.iter().zip(strides).rev())
            {
                *step = if len == 1 { 0 } else { stride };
            }
            argument.steps = steps;
        }
        shape.resize(shape.len().max(1), 1);
        let mut plan = Plan { bound, shape, tile: kernel.group_size() };
        if !has_coordinates && plan.tile.is_none() {
            plan.join_axes();
        }
        Ok(plan)
    }

    /// Makes one axis of any two along which every argument steps as along one.
    fn join_axes(&mut self) {
        for inner in (1..self.shape.len()).rev() {
            let (outer, len) = (inner - 1, self.shape[inner]);
            let mut all_steps =
                self.bound.iter().map(|bound| &bound.steps).filter(|steps| !steps.is_empty());
            let gone = match len {
                1 => inner,
                _ if self.shape[outer] == 1 => outer,
                _ if all_steps
                    .all(|steps| steps[inner].checked_mul(len as isize) == Some(steps[outer])) =>
                {
                    outer
                }
                _ => continue,
            };
            self.shape[outer] *= self.shape.remove(inner);
            for bound in self.bound.iter_mut().filter(|bound| !bound.steps.is_empty()) {
                bound.steps.remove(gone);
            }
        }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    fn width(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    /// What is written, and what is read.
    pub fn buffers(&self) -> (Vec<Operand<'a>>, Vec<Operand<'a>>) {
        let those = |test: fn(&Parameter) -> bool| {
            let bound = self.bound.iter().filter(|bound| test(bound.parameter));
            bound.filter_map(Bound::memory).copied().collect()
        };
        (those(|parameter| parameter.is_written), those(|parameter| !parameter.is_overwritten))
    }

    pub fn overwritten(&self) -> impl Iterator<Item = &Operand<'a>> {
        self.bound.iter().filter(|bound| bound.parameter.is_overwritten).filter_map(Bound::memory)
    }

    /// Fails if an item could see what another writes, other than through an `Atomic`.
    pub fn check_overlaps(&self, call: &str) -> Result<()> {
        for (at, output) in
            self.bound.iter().enumerate().filter(|(_, bound)| bound.parameter.is_written)
        {
            for (_, other) in self.bound.iter().enumerate().filter(|(other, _)| *other != at) {
                let Some((written, used)) = output.memory().zip(other.memory()) else { continue };
                let is_harmless = !other.parameter.is_written && other.is_copy_of(output);
                ensure!(
                    is_harmless || written.overlap(used)?.is_none(),
                    call,
                    "`{}` is written, and overlaps `{}`; write to another array, or pass a copy",
                    output.parameter.name,
                    other.parameter.name
                );
            }
        }
        Ok(())
    }

    /// Fails if the arguments take more room than a kernel's may.
    pub fn check_size(&self, call: &str, limit: usize) -> Result<()> {
        let size = |bound: &Bound| match bound.content {
            Content::Value(bytes) => bytes.len().next_multiple_of(8),
            _ => 8 * (2 + bound.steps.len() + 2 * bound.parameter.source.own_axes()),
        };
        // The launch's own sizes, and the report.
        let bytes = 8 * (4 + self.shape.len()) + self.bound.iter().map(size).sum::<usize>();
        ensure!(
            bytes <= limit,
            call,
            "the arguments take {bytes} bytes, but this device allows {limit}; pass large data as a slice"
        );
        Ok(())
    }

    /// Whole groups save each item a division, unless many of their items would be idle.
    fn is_by_rows(&self, group: usize) -> bool {
        let width = self.width();
        self.tile.is_some()
            || self.shape.len() == 1
            || width.next_multiple_of(group) - width <= width / 8
    }

    pub fn geometry(&self, group: usize) -> Geometry {
        Geometry {
            axes: self.shape.len(),
            is_by_rows: self.is_by_rows(group),
            is_wide: self.len() > NARROW,
            tracks: self.bound.iter().map(|bound| bound.track(self.width())).collect(),
        }
    }

    /// The number of work-groups, and the argument for the entry's `Sizes`.
    pub fn sizes(&self, group: usize, has_longs: bool) -> (usize, Vec<u8>) {
        let [tile_rows, columns] = self.tile.unwrap_or([1, group]);
        let (across, rows) = (self.width().div_ceil(columns), self.len() / self.width());
        let mut bytes = Vec::with_capacity(256);
        let mut add = |word: u64| match has_longs {
            true => bytes.extend(word.to_ne_bytes()),
            false => bytes.extend((word as u32).to_ne_bytes()),
        };
        [across, rows].iter().chain(&self.shape).for_each(|&len| add(len as u64));
        for Bound { parameter, content, layout, steps } in &self.bound {
            let Some(layout) = layout else { continue };
            add(if let Content::Range { start, .. } = content {
                *start
            } else {
                layout.offset() as u64
            });
            steps.iter().for_each(|&step| add(step as u64));
            let first = layout.shape().len() - parameter.source.own_axes();
            layout.shape()[first..].iter().for_each(|&len| add(len as u64));
            layout.strides()[first..].iter().for_each(|&stride| add(stride as u64));
        }
        (
            if self.is_by_rows(group) {
                across * rows.div_ceil(tile_rows)
            } else {
                self.len().div_ceil(group)
            },
            bytes,
        )
    }

    pub fn args(&self) -> impl Iterator<Item = Arg<'a>> {
        self.bound.iter().filter_map(|bound| match bound.content {
            Content::Value(bytes) => Some(Arg::Bytes(bytes)),
            Content::Memory(memory) => Some(Arg::Mem(memory.mem)),
            Content::Range { .. } => None,
        })
    }
}
