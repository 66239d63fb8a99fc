//! Buffers as the algorithms see them, and the checks that keep kernels inside them.

use std::ops::Range;

use ocl_core::__private::Scalar;
use ocl_core::{Mem, MemFlags};

use crate::algo::Number;
use crate::error::ensure;
use crate::{Buffer, Queue, Result};

/// A buffer of any element type.
#[derive(Clone, Copy, Debug)]
pub(in crate::algo) struct Operand<'a> {
    pub mem: &'a Mem,
    pub queue: Option<&'a Queue>,
    pub len: usize,
    pub ty: Scalar,
}

impl<'a, T: Number> From<&'a Buffer<T>> for Operand<'a> {
    fn from(buffer: &'a Buffer<T>) -> Operand<'a> {
        let (mem, queue) = (buffer.as_core(), buffer.default_queue());
        Operand { mem, queue, len: buffer.len(), ty: T::C_TYPE }
    }
}

impl Operand<'_> {
    pub fn size_bytes(&self) -> usize {
        self.len * self.ty.size_bytes()
    }

    /// Fails unless kernels of `context` can reach all `len` elements.
    #[inline]
    pub fn check_in(&self, call: &str, context: &ocl_core::Context) -> Result<()> {
        ensure!(self.mem.context()? == *context, call, "the buffers belong to different contexts");
        // Safe code can swap the handle inside a `Buffer` for an image's, or a shorter one.
        ensure!(self.len > 0, call, "a buffer's memory object holds no `{}`", self.ty.c_name());
        Ok(())
    }

    #[inline]
    pub fn check_readable(&self, call: &str) -> Result<()> {
        let write_only = self.mem.flags()?.contains(MemFlags::WRITE_ONLY);
        ensure!(!write_only, call, "a buffer that it must read is WRITE_ONLY");
        Ok(())
    }

    #[inline]
    pub fn check_writable(&self, call: &str) -> Result<()> {
        let read_only = self.mem.flags()?.contains(MemFlags::READ_ONLY);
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
        let ((root, bytes), (other_root, other_bytes)) = (self.place()?, other.place()?);
        ensure!(
            root != other_root || bytes.end <= other_bytes.start || other_bytes.end <= bytes.start,
            call,
            "a buffer that it writes overlaps another: bytes {bytes:?} and {other_bytes:?}"
        );
        Ok(())
    }

    /// Fails unless writing element `i` of `self` can change no element of `input` but `i`.
    #[inline]
    pub fn check_same_or_disjoint(&self, call: &str, input: &Operand) -> Result<()> {
        if self.mem == input.mem && self.ty == input.ty {
            return Ok(());
        }
        self.check_disjoint(call, input)
    }

    /// The buffer that owns the memory, and where in it this one lies.
    #[inline]
    fn place(&self) -> Result<(Mem, Range<usize>)> {
        let root = self.mem.associated_memobject()?.unwrap_or_else(|| self.mem.clone());
        let start = self.mem.offset_bytes()?;
        Ok((root, start..start + self.size_bytes()))
    }
}
