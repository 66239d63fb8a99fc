//! How a kernel finds the elements of operands that are not simply side by side.
//!
//! Kernels count through an expression's elements with one index. A [`Walk`] turns that index into
//! a place in each *track*: in each buffer, and in the output. walk.cl is the device's half.

use std::fmt::{self, Display, Formatter};

use crate::array::layout::{Layout, PerAxis};
use crate::array::words::Words;

/// Up to so many elements, 32 bits hold every index and place.
const NARROW: usize = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Buffer(usize),
    /// The row-major index, for [`index`](super::index).
    Index,
    /// Numbers that go as the places of a view do, with no buffer behind them.
    Place(usize),
    Out,
}

#[derive(Clone)]
struct Track {
    name: Name,
    start: usize,
    /// The innermost axis comes first.
    steps: PerAxis<isize>,
}

/// The axes of an expression, as few as its tracks allow.
#[derive(Clone)]
pub(in crate::array) struct Walk {
    /// The innermost comes first. There is at least one.
    lens: PerAxis<usize>,
    tracks: Vec<Track>,
    is_wide: bool,
}

impl Walk {
    /// The layouts all have `shape`. `order` has some of its axes, from the outermost on.
    #[inline]
    pub(super) fn new(shape: &[usize], layouts: &[(Name, Layout)], order: &[usize]) -> Walk {
        // Each axis of the walk steps as the innermost of those that it joins.
        let (mut lens, mut axes) = (PerAxis::<usize>::new(), PerAxis::<usize>::new());
        for &axis in order.iter().rev().filter(|&&axis| shape[axis] != 1) {
            let continues = |inner: usize, len: usize| {
                let mut strides = layouts.iter().map(|(_, layout)| layout.strides());
                strides
                    .all(|strides| strides[inner].checked_mul(len as isize) == Some(strides[axis]))
            };
            match lens.last_mut().zip(axes.last()) {
                Some((len, &inner)) if continues(inner, *len) => *len *= shape[axis],
                _ => {
                    lens.push(shape[axis]);
                    axes.push(axis);
                }
            }
        }
        let mut tracks = Vec::with_capacity(layouts.len());
        for (name, layout) in layouts {
            let mut steps = PerAxis::new();
            axes.iter().for_each(|&axis| steps.push(layout.strides()[axis]));
            tracks.push(Track { name: *name, start: layout.offset(), steps });
        }
        if lens.is_empty() {
            lens.push(1);
            tracks.iter_mut().for_each(|track| track.steps.push(1));
        }
        let ends = layouts.iter().map(|(_, layout)| layout.span().end);
        let is_wide = ends.fold(lens.iter().product(), usize::max) > NARROW;
        Walk { lens, tracks, is_wide }
    }

    /// Whether each element's place is its index, so that a kernel needs no walk.
    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        let is_flat = |track: &Track| track.start == 0 && track.steps[..] == [1];
        self.lens.contains(&0) || self.tracks.iter().all(is_flat)
    }

    /// The length of the innermost axis.
    pub fn run(&self) -> usize {
        self.lens[0]
    }

    /// Whether some buffer has one element for a whole run, and all other tracks have theirs side by side.
    pub fn repeats_along_runs(&self) -> bool {
        let repeats = |track: &Track| matches!(track.name, Name::Buffer(_)) && track.steps[0] == 0;
        self.tracks.iter().any(repeats)
            && self.tracks.iter().all(|track| repeats(track) || track.steps[0] == 1)
    }

    /// The argument for walk.cl's `Walk`.
    #[inline]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Words::new(self.is_wide);
        words.push(self.grain());
        self.lens.iter().for_each(|&len| words.push_divisor(len));
        for Track { start, steps, .. } in &self.tracks {
            words.push(*start);
            steps.iter().for_each(|&step| words.push_stride(step));
        }
        words.into_bytes()
    }

    /// Of [`Walk::to_bytes`], how much is there besides so many buffers' tracks, and how much each
    /// of those takes.
    pub fn sizes_bytes(&self, buffers: usize) -> [usize; 2] {
        let (word, axes) = (if self.is_wide { 8 } else { 4 }, self.lens.len());
        let track = word * (1 + axes);
        [word * (1 + 3 * axes) + track * (self.tracks.len() - buffers), track]
    }

    /// If a power of two divides this, then packs of so many elements lie within one run, and are
    /// aligned in each track where they are side by side.
    #[inline]
    pub fn grain(&self) -> usize {
        let mut grain = if self.lens.len() > 1 { self.run() } else { 0 };
        for track in self.tracks.iter().filter(|track| track.steps[0] == 1) {
            let outer = track.steps[1..].iter().fold(0, |all, step| all | step.unsigned_abs());
            let is_memory = matches!(track.name, Name::Buffer(_) | Name::Out);
            grain |= if is_memory { track.start | outer } else { 0 };
        }
        grain
    }
}

/// How a track moves along a run.
#[derive(PartialEq, Eq, Hash)]
enum Pace {
    Still,
    Dense,
    Strided,
}

/// What a program knows of a walk: no length, and only the kind of each stride.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct WalkKey {
    axes: usize,
    is_wide: bool,
    tracks: Vec<(Name, Pace)>,
}

impl From<&Walk> for WalkKey {
    fn from(walk: &Walk) -> WalkKey {
        let pace = |track: &Track| match track.steps[0] {
            0 => Pace::Still,
            1 => Pace::Dense,
            _ => Pace::Strided,
        };
        let tracks = walk.tracks.iter().map(|track| (track.name, pace(track))).collect();
        WalkKey { axes: walk.lens.len(), is_wide: walk.is_wide, tracks }
    }
}

/// The definitions that walk.cl expects.
impl Display for WalkKey {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "#define AXES {}", self.axes)?;
        if self.is_wide {
            writeln!(f, "#define WIDE_WALK")?;
        }
        if self.tracks.iter().any(|(name, _)| *name == Name::Index) {
            writeln!(f, "#define TRACKS_INDEX")?;
        }
        f.write_str("#define TRACKS(X)")?;
        for (name, pace) in &self.tracks {
            let kind = match pace {
                Pace::Still => "STILL",
                Pace::Dense => "DENSE",
                Pace::Strided => "STRIDED",
            };
            match name {
                Name::Buffer(slot) => write!(f, " X(b{slot}, {kind})"),
                Name::Index => write!(f, " X(index, {kind})"),
                Name::Place(slot) => write!(f, " X(p{slot}, {kind})"),
                Name::Out => write!(f, " X(out, {kind})"),
            }?;
        }
        writeln!(f)
    }
}
