//! Whether a kernel's local memory fits the device. Only a launch can tell: each size may fit alone,
//! and while they are being set, old and new ones needn't fit together.

use super::Kernel;
use crate::driver::Gate;
use crate::error::{Error, Result};
use crate::handle::CommandQueue;

/// Drivers count a few bytes of their own with a kernel's, and launch it all the same.
const SLACK_BYTES: u64 = 16;

impl Kernel {
    /// PoCL aborts on too much, and other drivers' errors give no sizes.
    #[inline]
    pub(super) fn check_local_memory(&self, queue: &CommandQueue) -> Result<()> {
        if self.local_fits_on.get() == Some(queue.place()?.device) {
            return Ok(());
        }
        self.measure_local_memory(queue)
    }

    #[cold]
    fn measure_local_memory(&self, queue: &CommandQueue) -> Result<()> {
        let (device, signature) = (queue.place()?.device, self.signature()?);
        // The first launch on each device comes here.
        signature.program.ensure_built_for(device)?;
        let arguments =
            (0..).zip(&signature.slots).filter_map(|(i, slot)| Some((i, slot.local_bytes()?)));
        let given: u64 = arguments.clone().map(|(_, size)| size).sum();
        let quirks = queue.quirks()?;
        if given > 0 || quirks.aborts_on_local_overflow {
            let reported = self.local_mem_size_bytes(device)?;
            let own = if quirks.miscounts_local_memory {
                reported / 2
            } else {
                reported.saturating_sub(given)
            };
            let limit = device.local_mem_size_bytes()?;
            if given + own.saturating_sub(SLACK_BYTES) > limit {
                let mut problem = format!(
                    "it needs {} bytes of local memory, but the device has {limit}: its own arrays take {own}",
                    given + own
                );
                for (index, size) in arguments {
                    problem += &format!(", {} takes {size}", signature.param_label(index));
                }
                return Err(Error::invalid(self.label(), problem));
            }
        }
        self.local_fits_on.set(Some(device));
        Ok(())
    }
}
