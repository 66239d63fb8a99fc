//! The arguments of the algorithms' kernels.

use ocl_core::{ArgVal, Kernel, Mem};

use super::Explain;
use crate::error::Result;

/// A number of any type, on its way to a kernel.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Char(i8),
    Uchar(u8),
    Short(i16),
    Ushort(u16),
    Int(i32),
    Uint(u32),
    Long(i64),
    Ulong(u64),
    Float(f32),
    Double(f64),
}

impl Value {
    #[inline]
    fn as_arg(&self) -> ArgVal<'_> {
        match self {
            Value::Char(value) => ArgVal::scalar(value),
            Value::Uchar(value) => ArgVal::scalar(value),
            Value::Short(value) => ArgVal::scalar(value),
            Value::Ushort(value) => ArgVal::scalar(value),
            Value::Int(value) => ArgVal::scalar(value),
            Value::Uint(value) => ArgVal::scalar(value),
            Value::Long(value) => ArgVal::scalar(value),
            Value::Ulong(value) => ArgVal::scalar(value),
            Value::Float(value) => ArgVal::scalar(value),
            Value::Double(value) => ArgVal::scalar(value),
        }
    }
}

/// An argument of a kernel.
#[derive(Clone, Copy)]
pub(crate) enum Arg<'a> {
    Mem(&'a Mem),
    /// A number of elements, as prelude.cl's `Len`.
    Len(usize),
    /// A distance between elements, as prelude.cl's `Stride`.
    Stride(isize),
    Value(Value),
    /// failure.cl's two `REPORT_PARAMS`, with the words for what the kernel reports. A launch has one at most.
    Report(&'a Explain),
    /// A struct.
    Bytes(&'a [u8]),
}

impl Arg<'_> {
    pub fn uint(value: usize) -> Self {
        Arg::Value(Value::Uint(value as u32))
    }

    /// Visits the arguments of a launch, each with the index of its first parameter.
    #[inline]
    pub(super) fn try_each<'l, 'a>(
        lists: &[&'l [Arg<'a>]],
        mut visit: impl FnMut(u32, &'l Arg<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut index = 0;
        for &list in lists {
            for arg in list {
                visit(index, arg)?;
                index += if matches!(arg, Arg::Report(_)) { 2 } else { 1 };
            }
        }
        Ok(())
    }

    /// Sets the parameter at `index`, and for a report the next one too. A report's `note` is the memory
    /// and the first word of that.
    ///
    /// # Safety
    /// It suits those parameters.
    #[inline]
    pub(super) unsafe fn set(
        &self,
        kernel: &Kernel,
        index: u32,
        has_longs: bool,
        note: Option<(&Mem, u32)>,
    ) -> ocl_core::Result<()> {
        // SAFETY: the caller's contract.
        let set = |arg: ArgVal| unsafe { ocl_core::set_kernel_arg_unchecked(kernel, index, arg) };
        match *self {
            Arg::Mem(mem) => set(ArgVal::mem(mem)),
            Arg::Len(len) if has_longs => set(ArgVal::scalar(&(len as u64))),
            Arg::Len(len) => set(ArgVal::scalar(&(len as u32))),
            Arg::Stride(stride) if has_longs => set(ArgVal::scalar(&(stride as i64))),
            Arg::Stride(stride) => set(ArgVal::scalar(&(stride as i32))),
            Arg::Value(value) => set(value.as_arg()),
            Arg::Report(_) => {
                let (notes, start) = note.expect("a launch that reports has a note");
                set(ArgVal::mem(notes))?;
                // SAFETY: the caller's contract.
                unsafe {
                    ocl_core::set_kernel_arg_unchecked(kernel, index + 1, ArgVal::scalar(&start))
                }
            }
            Arg::Bytes(bytes) => {
                // SAFETY: the bytes outlive the call.
                set(unsafe { ArgVal::from_raw(bytes.len(), bytes.as_ptr().cast(), false) })
            }
        }
    }
}
