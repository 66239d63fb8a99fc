//! Buffers and arrays as the algorithms see them, and the checks that keep kernels inside them.

use std::ops::Range;
use std::slice;

use crate::internal::{Scalar, is_of_context, standing};
use ocl_core::{Mem, MemFlags, OclPrm};

use crate::array::Storable;
use crate::array::layout::{Layout, gcd};
use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::{Buffer, Queue};

/// A buffer or an array, of any element type.
#[derive(Clone, Copy, Debug)]
pub(in crate::array) struct Operand<'a> {
    pub mem: &'a Mem,
    pub queue: Option<&'a Queue>,
    pub len: usize,
    /// As it is stored.
    pub ty: Scalar,
    /// How many of `ty` make an element. Only a struct or a complex number has several.
    pub width: usize,
    /// Whether each element of a result may come from any of its own.
    pub is_table: bool,
    /// Where an array's elements are. A buffer has none.
    pub layout: Option<&'a Layout>,
}

/// What an output has in common with some inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::array) enum Aliasing {
    Apart,
    /// Each input is apart, or has the same elements in the same order.
    InPlace,
    /// An element may be written before another's value has been read from it.
    Entangled,
}

impl<'a, T: Storable + OclPrm> From<&'a Buffer<T>> for Operand<'a> {
    fn from(buffer: &'a Buffer<T>) -> Operand<'a> {
        let queue = buffer.default_queue();
        Operand {
            queue,
            width: T::WIDTH,
            ..Operand::new(buffer.as_core(), T::STORED_C_TYPE, buffer.len())
        }
    }
}

impl<'a> Operand<'a> {
    /// The first `len` elements of `mem`.
    pub fn new(mem: &'a Mem, ty: Scalar, len: usize) -> Operand<'a> {
        Operand { mem, queue: None, len, ty, width: 1, is_table: false, layout: None }
    }

    pub fn size_bytes(&self) -> usize {
        self.len * self.element_bytes()
    }

    #[inline]
    fn element_bytes(&self) -> usize {
        self.width * self.ty.size_bytes()
    }

    pub fn shape(&self) -> &[usize] {
        self.layout.map_or(slice::from_ref(&self.len), Layout::shape)
    }

    #[inline]
    pub fn to_layout(self) -> Layout {
        self.layout.map_or_else(|| Layout::contiguous(&[self.len]), Layout::clone)
    }

    /// As [`Layout::broadcast`].
    #[inline]
    pub fn stretched(&self, call: &str, shape: &[usize]) -> Result<Layout> {
        match self.layout {
            Some(layout) => layout.broadcast(call, shape),
            None => Layout::contiguous(&[self.len]).broadcast(call, shape),
        }
    }

    /// Whether the elements are the first of `mem`, in row-major order.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.layout.is_none_or(|layout| layout.offset() == 0 && layout.is_contiguous())
    }

    /// The smallest part of `mem` that holds the elements.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.layout.map_or(0..self.len, Layout::span)
    }

    #[inline]
    pub fn span_bytes(&self) -> Range<usize> {
        let (span, size) = (self.span(), self.element_bytes());
        span.start * size..span.end * size
    }

    /// Fails unless kernels of `context` can reach all `len` elements.
    #[inline]
    pub fn check_in(&self, call: &str, context: &ocl_core::Context) -> Result<()> {
        ensure!(
            is_of_context(self.mem, context)?,
            call,
            "the buffers belong to different contexts"
        );
        // Safe code can swap the handle inside a `Buffer` for an image's, or a shorter one.
        // Even an empty table is read at its first element.
        let is_whole = self.len > 0
            || self.layout.is_some()
                && (!self.is_table || self.mem.buffer_len::<u8>()? >= self.element_bytes());
        ensure!(is_whole, call, "a buffer's memory object holds no `{}`", self.ty.c_name());
        Ok(())
    }

    #[inline]
    pub fn check_readable(&self, call: &str) -> Result<()> {
        let write_only = standing(self.mem)?.flags.contains(MemFlags::WRITE_ONLY);
        ensure!(!write_only, call, "a buffer that it must read is WRITE_ONLY");
        Ok(())
    }

    #[inline]
    pub fn check_writable(&self, call: &str) -> Result<()> {
        let read_only = standing(self.mem)?.flags.contains(MemFlags::READ_ONLY);
        ensure!(!read_only, call, "a buffer that it must write is READ_ONLY");
        Ok(())
    }

    pub fn check_same_len(&self, call: &str, other: &Operand) -> Result<()> {
        let (first, second) = (self.len, other.len);
        ensure!(first == second, call, "the buffers' lengths differ: {first} and {second}");
        Ok(())
    }

    #[inline]
    pub fn check_disjoint(&self, call: &str, other: &Operand) -> Result<()> {
        let Some([bytes, other_bytes]) = self.overlap(other)? else { return Ok(()) };
        let problem = format!(
            "a buffer that it writes overlaps another: bytes {bytes:?} and {other_bytes:?}"
        );
        Err(Error::invalid(call, problem))
    }

    /// Fails unless writing element `i` of `self` can change no element of `input` but `i`.
    #[inline]
    pub fn check_same_or_disjoint(&self, call: &str, input: &Operand) -> Result<()> {
        if self.is_same(input) { Ok(()) } else { self.check_disjoint(call, input) }
    }

    /// Whether both have the same elements in the same order.
    #[inline]
    pub fn is_same(&self, other: &Operand) -> bool {
        (self.mem, self.ty, self.width, self.len) == (other.mem, other.ty, other.width, other.len)
            && !(self.is_table || other.is_table)
            && (self.layout == other.layout || self.is_flat() && other.is_flat())
    }

    #[inline]
    pub fn aliasing(&self, inputs: &[Operand]) -> Result<Aliasing> {
        let mut aliasing = Aliasing::Apart;
        for input in inputs {
            match self.overlap(input)? {
                None => {}
                Some(_) if self.is_same(input) => aliasing = Aliasing::InPlace,
                Some(_) => return Ok(Aliasing::Entangled),
            }
        }
        Ok(aliasing)
    }

    /// The bytes that each spans, if they have any in common.
    #[inline]
    pub fn overlap(&self, other: &Operand) -> Result<Option<[Range<usize>; 2]>> {
        let (own, others) = (standing(self.mem)?, standing(other.mem)?);
        if own.whole != others.whole {
            return Ok(None);
        }
        let from = |start: usize, bytes: Range<usize>| start + bytes.start..start + bytes.end;
        let a = from(own.offset_bytes, self.span_bytes());
        let b = from(others.offset_bytes, other.span_bytes());
        let may_meet = a.start.max(b.start) < a.end.min(b.end);
        Ok((may_meet && !self.interleaves(other, b.start as i128 - a.start as i128))
            .then_some([a, b]))
    }

    /// Whether each lies in the other's gaps, as two fields of an array of structs do. The other's first byte
    /// is `distance` after this one's.
    fn interleaves(&self, other: &Operand, distance: i128) -> bool {
        let [own, others] = [self, other].map(Operand::element_bytes);
        let period = gcd(self.to_layout().grain() * own, other.to_layout().grain() * others);
        let Some(phase) = distance.checked_rem_euclid(period as i128) else { return false };
        own <= phase as usize && phase as usize + others <= period
    }
}
