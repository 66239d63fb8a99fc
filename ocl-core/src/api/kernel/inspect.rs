//! A kernel's arguments, as `OCL_CHECK` sees them.

use std::sync::Arc;

use super::Kernel;
use super::arg::{ArgVal, DevicePointer, Element};
use super::bind::Bound;
use super::param::{KernelParam, Verdict};
use crate::driver::cl;
use crate::error::Result;
use crate::handle::Mem;
use crate::prm::PrmType;
use crate::tables::{KernelArgAddressQualifier, KernelArgTypeQualifier};

pub(crate) struct Argument<'k> {
    pub index: u32,
    pub memory: Option<Memory>,
    param: Option<&'k KernelParam>,
    element: Option<&'static Element>,
}

pub(crate) enum Memory {
    /// Or an image or a pipe.
    Buffer(Mem),
    Pointer(Arc<dyn DevicePointer>),
}

impl Memory {
    pub fn is(&self, other: &Memory) -> bool {
        match (self, other) {
            (Memory::Buffer(a), Memory::Buffer(b)) => a == b,
            (Memory::Pointer(a), Memory::Pointer(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The size of a buffer, or of an allocation that has guard zones.
    pub fn guardable_bytes(&self) -> Option<usize> {
        match self {
            Memory::Buffer(mem) => mem.buffer_len::<u8>().ok(),
            Memory::Pointer(pointer) => pointer.guarded().map(|guarded| guarded.size_bytes),
        }
    }

    pub fn as_arg(&self) -> ArgVal<'_> {
        match self {
            Memory::Buffer(mem) => ArgVal::mem(mem),
            Memory::Pointer(pointer) => ArgVal::pointer::<u8>(pointer.clone()),
        }
    }
}

impl Argument<'_> {
    /// "`out`"
    pub fn name(&self) -> String {
        match self.param {
            Some(param) => format!("`{}`", param.name),
            None => format!("parameter {}", self.index),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.param.is_some_and(|param| param.address == KernelArgAddressQualifier::Constant)
    }

    pub fn is_writable(&self) -> bool {
        let is_const = |it: &KernelParam| it.qualifiers.contains(KernelArgTypeQualifier::CONST);
        !self.is_constant() && !self.param.is_some_and(is_const)
    }

    /// By the Rust type, or else by the parameter's.
    pub fn element_bytes(&self) -> Option<usize> {
        let by_param = || self.param?.built_in_type().map(PrmType::stored_bytes);
        self.element.map(|it| it.size_bytes).filter(|&size| size > 0).or_else(by_param)
    }
}

impl Kernel {
    /// What the driver has for each parameter.
    pub(crate) fn arguments(&self) -> Result<Vec<Argument<'_>>> {
        let (signature, mut arguments) = (self.signature()?, Vec::new());
        for (index, slot) in signature.slots.iter().enumerate() {
            arguments.push(Argument {
                index: index as u32,
                memory: match &*slot.bound.borrow() {
                    Bound::Mem(mem) => Some(Memory::Buffer(mem.clone())),
                    Bound::Pointer(pointer) => Some(Memory::Pointer(pointer.clone())),
                    _ => None,
                },
                param: signature.params.as_ref().map(|params| &params[index]),
                element: slot.element.get(),
            });
        }
        Ok(arguments)
    }

    /// Runs `launch` while the driver has other buffers for some parameters.
    ///
    /// # Safety
    /// Each of those parameters has a buffer now, and its stand-in is of the same context.
    pub(crate) unsafe fn with_stand_ins<R>(
        &self,
        stand_ins: &[(u32, &Mem)],
        launch: &mut dyn FnMut() -> Result<R>,
    ) -> Result<R> {
        let set = |index: u32, mem: &Mem| {
            let arg = ArgVal::mem(mem);
            let (size, value) = arg.as_raw();
            // SAFETY: the caller's contract.
            unsafe { cl!(clSetKernelArg(self.ptr, index, size, value)) }
        };
        let slots = &self.signature()?.slots;
        let launched = stand_ins.iter().try_for_each(|&(index, mem)| set(index, mem));
        let launched = launched.and_then(|()| launch());
        for &(index, _) in stand_ins {
            let slot = &slots[index as usize];
            let Bound::Mem(own) = slot.bound.borrow().clone() else { continue };
            // The driver would be left with a released buffer, so the next launch must try again.
            if set(index, &own).is_err() {
                self.hold(slot, ArgVal::mem(&own), Verdict::HoldBack);
            }
        }
        launched
    }

    /// Lets go of the arguments' memory. Each must be set again before the next launch.
    pub(crate) fn forget_memory(&self) {
        for slot in self.signature.get().iter().flat_map(|signature| &signature.slots) {
            slot.forget_checks();
            slot.bound.replace(Bound::Plain);
        }
    }
}
