//! The shape of a launch, and where each item finds its part of each argument.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::argument::{Argument, Content};
use super::bound::Bound;
use crate::array::expr::Operand;
use crate::array::layout::{PerAxis, common_shape};
use crate::array::words::Words;
use crate::error::{Error, Result, ensure};
use crate::exec::{Arg, Path, Value};
use crate::lang::translation::{Parameter, Part, Source, Translation};

/// Up to here, 31 bits hold a number of items, even if it is rounded up to whole work-groups.
const FEW: usize = 1 << 30;

pub(super) struct Plan<'a> {
    bound: Vec<Bound<'a>>,
    /// There is at least one. Those that no argument tells apart are joined.
    axes: PerAxis<Axis>,
    /// The rows and the columns of a work-group, if the kernel is written for one.
    tile: Option<[usize; 2]>,
    /// The greatest length or distance of any argument.
    reach: usize,
}

#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    /// Arguments step along it as along their axis that has so many after it.
    later: usize,
}

/// What a program knows of a plan.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    pub axes: usize,
    /// Whether each work-group lies within one run of the last axis.
    pub is_by_rows: bool,
    /// How many items each work-item runs. If several, nothing that is written overlaps another argument.
    pub batch: usize,
    pub has_few_items: bool,
    /// Whether lengths and distances have 32 bits.
    pub is_narrow: bool,
    /// For each argument.
    pub tracks: SmallVec<[Track; 8]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Track {
    pub is_range: bool,
    /// Whether the parts of neighbouring items follow one another.
    pub has_dense_items: bool,
    /// Whether the last axis of a part, or of a whole array, has the stride 1.
    pub has_dense_elements: bool,
}

impl Track {
    fn of(bound: &Bound, last: Axis) -> Track {
        let source = bound.parameter.source;
        let own = bound
            .places
            .as_ref()
            .and_then(|places| places.shape().last().zip(places.strides().last()));
        let part_len = match source {
            Source::Each(Part::Element) => Some(1),
            Source::Each(Part::Chunk(len)) => Some(len as isize),
            _ => None,
        };
        Track {
            is_range: matches!(bound.content, Content::Range { .. }),
            has_dense_items: part_len.is_some()
                && (last.len == 1 || bound.step(last.later) == part_len),
            has_dense_elements: source == Source::Each(Part::Element)
                || own.is_none_or(|(&len, &stride)| len <= 1 || stride == 1),
        }
    }
}

/// Makes one axis of any two along which every argument steps as along one.
fn join(axes: &mut PerAxis<Axis>, bound: &[Bound]) {
    axes.retain(|axis| axis.len != 1);
    axes.dedup_by(|inner, outer| {
        let continues = |bound: &Bound| {
            let whole = bound.step(inner.later).map(|step| step.checked_mul(inner.len as isize));
            whole.is_none_or(|whole| whole == bound.step(outer.later))
        };
        let are_one = bound.iter().all(continues);
        if are_one {
            *outer = Axis { len: outer.len * inner.len, later: inner.later };
        }
        are_one
    });
}

impl<'a> Plan<'a> {
    pub fn new(
        call: &str,
        kernel: &'static Translation,
        arguments: &[Argument<'a>],
    ) -> Result<Self> {
        let parameters = kernel.parameters.iter().filter(|parameter| parameter.source.is_given());
        ensure!(parameters.clone().count() == arguments.len(), call, "an argument is missing");
        let mut bound = Vec::with_capacity(arguments.len());
        for (parameter, argument) in parameters.zip(arguments) {
            bound.push(Bound::new(call, parameter, argument)?);
        }

        let mut shapes = bound.iter().filter_map(Bound::items).map(|(lens, _)| lens);
        let mut shape = Cow::Borrowed(shapes.next().unwrap_or_default());
        for own in shapes {
            if *shape != *own {
                shape = common_shape(&shape, own)
                    .map_err(|problem| Error::invalid(call, problem))?
                    .into();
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
        for output in bound.iter().filter(|bound| bound.parameter.is_written) {
            let Some((lens, _)) = output.items() else { continue };
            let (name, len) = (output.parameter.name, lens.iter().product::<usize>());
            ensure!(
                len == shape.iter().product() && (len > 0 || *lens == *shape),
                call,
                "`{name}` is written, so it can't be stretched from {lens:?} to {shape:?}"
            );
        }

        let numbered = |(at, &len)| Axis { len, later: shape.len() - 1 - at };
        let mut axes = PerAxis::from_iter(shape.iter().enumerate().map(numbered));
        let tile = kernel.group_size();
        if !has_coordinates && tile.is_none() {
            join(&mut axes, &bound);
        }
        if axes.is_empty() {
            axes.push(Axis { len: 1, later: 0 });
        }
        let reach = bound.iter().filter_map(|bound| Some(bound.places?.reach())).max().unwrap_or(0);
        Ok(Plan { bound, axes, tile, reach })
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    fn last(&self) -> Axis {
        self.axes[self.axes.len() - 1]
    }

    /// What is written, followed by what is read, and how many the first are.
    pub fn buffers(&self) -> (Vec<Operand<'a>>, usize) {
        let those = |test: fn(&Parameter) -> bool| {
            self.bound.iter().filter(move |bound| test(bound.parameter)).filter_map(Bound::memory)
        };
        let mut buffers = Vec::with_capacity(2 * self.bound.len());
        buffers.extend(those(|parameter| parameter.is_written));
        let written = buffers.len();
        buffers.extend(those(|parameter| !parameter.is_overwritten));
        (buffers, written)
    }

    pub fn overwritten(&self) -> impl Iterator<Item = &Operand<'a>> {
        self.bound.iter().filter(|bound| bound.parameter.is_overwritten).filter_map(Bound::memory)
    }

    /// Fails if an item could see what another writes, other than through an `Atomic`. Returns whether
    /// nothing that is written overlaps another argument at all.
    pub fn check_overlaps(&self, call: &str) -> Result<bool> {
        let mut is_disjoint = true;
        for (at, output) in
            self.bound.iter().enumerate().filter(|(_, bound)| bound.parameter.is_written)
        {
            for (_, other) in self.bound.iter().enumerate().filter(|(other, _)| *other != at) {
                let Some((written, used)) = output.memory().zip(other.memory()) else { continue };
                if written.overlap(used)?.is_none() {
                    continue;
                }
                is_disjoint = false;
                ensure!(
                    !other.parameter.is_written && other.is_copy_of(output),
                    call,
                    "`{}` is written, and overlaps `{}`; write to another array, or pass a copy",
                    output.parameter.name,
                    other.parameter.name
                );
            }
        }
        Ok(is_disjoint)
    }

    /// Fails if the arguments take more room than a kernel's may.
    pub fn check_size(&self, call: &str, limit: usize) -> Result<()> {
        let size = |bound: &Bound| match bound.content {
            Content::Value(bytes) => bytes.len().next_multiple_of(8),
            _ => {
                8 * (2
                    + bound.items().map_or(0, |_| self.axes.len())
                    + 2 * bound.parameter.source.own_axes())
            }
        };
        // The launch's own sizes, and the report.
        let bytes = 8 * (6 + 3 * self.axes.len()) + self.bound.iter().map(size).sum::<usize>();
        ensure!(
            bytes <= limit,
            call,
            "the arguments take {bytes} bytes, but this device allows {limit}; pass large data as a slice"
        );
        Ok(())
    }

    /// Whole groups save each item a division, unless many of their items would be idle.
    fn is_by_rows(&self, group: usize) -> bool {
        let width = self.last().len;
        self.tile.is_some()
            || self.axes.len() == 1
            || width.next_multiple_of(group) - width <= width / 8
    }

    /// A GPU takes several instructions for arithmetic of 64 bits. A CPU's compiler can see that
    /// items are neighbours only if their indices are as wide as addresses.
    fn is_narrow(&self, path: Path) -> bool {
        path != Path::Cpu && self.len().max(self.reach) <= FEW
    }

    pub fn geometry(&self, path: Path, group: usize, batch: usize) -> Geometry {
        Geometry {
            axes: self.axes.len(),
            is_by_rows: self.is_by_rows(group * batch),
            batch,
            has_few_items: self.len() <= FEW,
            is_narrow: self.is_narrow(path),
            tracks: self.bound.iter().map(|bound| Track::of(bound, self.last())).collect(),
        }
    }

    /// The number of work-groups, and the argument for the entry's `Sizes`. Each group runs `group` items.
    pub fn sizes(&self, path: Path, group: usize, has_longs: bool) -> (usize, Vec<u8>) {
        let ([tile_rows, columns], width) = (self.tile.unwrap_or([1, group]), self.last().len);
        let (across, rows) = (width.div_ceil(columns), self.len() / width);
        let mut words = Words::new(has_longs && !self.is_narrow(path));
        words.push(rows);
        words.push_divisor(across);
        self.axes.iter().for_each(|axis| words.push_divisor(axis.len));
        for bound in &self.bound {
            let Some(places) = &bound.places else { continue };
            words.push(places.offset());
            let steps = self.axes.iter().filter_map(|axis| bound.step(axis.later));
            steps.for_each(|step| words.push_stride(step));
            let first = places.shape().len() - bound.parameter.source.own_axes();
            places.shape()[first..].iter().for_each(|&len| words.push(len));
            places.strides()[first..].iter().for_each(|&stride| words.push_stride(stride));
        }
        let groups = match self.is_by_rows(group) {
            true => across * rows.div_ceil(tile_rows),
            false => self.len().div_ceil(group),
        };
        (groups, words.into_bytes())
    }

    pub fn args(&self, has_longs: bool) -> Vec<Arg<'a>> {
        let arg = |bound: &Bound<'a>| match bound.content {
            Content::Value(bytes) => Arg::Bytes(bytes),
            Content::Memory(memory) => Arg::Mem(memory.mem),
            Content::Range { start, .. } if has_longs => Arg::Value(Value::Ulong(start)),
            Content::Range { start, .. } => Arg::Value(Value::Uint(start as u32)),
        };
        self.bound.iter().map(arg).collect()
    }
}
