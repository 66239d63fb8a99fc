//! The arguments of the algorithms' kernels.

use ocl_core::{ArgVal, Kernel, Mem};

use crate::algo::element::Value;
use crate::algo::expr::Input;

/// An argument of a kernel.
#[derive(Clone, Copy)]
pub(in crate::algo) enum Arg<'a> {
    Mem(&'a Mem),
    /// A number of elements, as prelude.cl's `Len`.
    Len(usize),
    /// A distance between elements, as prelude.cl's `Stride`.
    Stride(isize),
    Value(Value),
    /// A struct.
    Bytes(&'a [u8]),
}

impl<'a> Arg<'a> {
    pub fn uint(value: usize) -> Self {
        Arg::Value(Value::Uint(value as u32))
    }

    /// The arguments for value.cl's `PARAMS`.
    #[inline]
    pub fn for_input(input: &'a Input) -> Vec<Self> {
        let buffers = input.buffers.iter().map(|buffer| Arg::Mem(buffer.mem));
        let (scalars, walk) = (input.scalars().map(Arg::Value), input.walk_bytes().map(Arg::Bytes));
        [Arg::Len(input.len)].into_iter().chain(buffers).chain(scalars).chain(walk).collect()
    }

    /// # Safety
    /// It suits the parameter.
    #[inline]
    pub(super) unsafe fn set(
        &self,
        kernel: &Kernel,
        index: u32,
        has_longs: bool,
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
            Arg::Bytes(bytes) => {
                // SAFETY: the bytes outlive the call.
                set(unsafe { ArgVal::from_raw(bytes.len(), bytes.as_ptr().cast(), false) })
            }
        }
    }
}
