//! What a launch may read and write.

use super::bind::Bound;
use super::{Kernel, KernelParam};
use crate::handle::{Access, Mode, WHOLE};
use crate::tables::{KernelArgAccessQualifier, KernelArgAddressQualifier, KernelArgTypeQualifier};

impl KernelParam {
    #[inline]
    fn mode(&self) -> Mode {
        match self.access {
            KernelArgAccessQualifier::ReadOnly => Mode::Read,
            KernelArgAccessQualifier::WriteOnly => Mode::Write,
            _ if self.address == KernelArgAddressQualifier::Constant => Mode::Read,
            _ if self.qualifiers.contains(KernelArgTypeQualifier::CONST) => Mode::Read,
            _ => Mode::Update,
        }
    }
}

impl Kernel {
    /// Calls `visit` for each piece of memory that the kernel has. It counts as written unless its
    /// parameter or its flags forbid that.
    #[inline]
    pub(crate) fn each_access(&self, mut visit: impl FnMut(&Access<'_>)) {
        let Some(signature) = self.signature.get() else { return };
        for (index, slot) in signature.slots.iter().enumerate() {
            let mode = || signature.params.as_ref().map_or(Mode::Update, |all| all[index].mode());
            match &*slot.bound.borrow() {
                Bound::Mem(mem) => mem.kernels_access(mode()).iter().for_each(&mut visit),
                Bound::Pointer(it) => visit(&Access::new(it.record(), WHOLE, mode())),
                _ => {}
            }
        }
        for pointer in self.indirect.borrow().iter() {
            visit(&Access::new(pointer.record(), WHOLE, Mode::Update));
        }
    }
}
