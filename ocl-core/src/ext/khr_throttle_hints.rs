//! `cl_khr_throttle_hints`: trading a queue's speed for energy.

use crate::api::QueueProperties;
use crate::error::Result;
use crate::handle::CommandQueue;
use crate::tables::Need;
use crate::tables::constants::CL_QUEUE_THROTTLE_KHR;

const KEY: &str = "CL_QUEUE_THROTTLE_KHR";
const NEEDS: &[Need] = &[Need::Extension("cl_khr_throttle_hints")];

super::extension! {
    "cl_khr_throttle_hints";

    /// How hard a device works on a queue's commands.
    pub enum QueueThrottle {
        /// At full speed, whatever the energy.
        High = CL_QUEUE_THROTTLE_HIGH_KHR(1 << 0);
        /// The usual.
        Medium = CL_QUEUE_THROTTLE_MED_KHR(1 << 1);
        /// With the least energy.
        Low = CL_QUEUE_THROTTLE_LOW_KHR(1 << 2);
    }

    /// The key of a queue's throttle.
    const CL_QUEUE_THROTTLE_KHR: u64 = 0x1097;
}

impl QueueProperties {
    /// Sets the throttle. It needs `cl_khr_throttle_hints`.
    pub fn throttle(mut self, throttle: QueueThrottle) -> QueueProperties {
        self.list.set_gated(CL_QUEUE_THROTTLE_KHR, throttle as u64, KEY, NEEDS);
        self
    }
}

impl CommandQueue {
    /// The throttle that it was created with, if any. It needs `cl_khr_throttle_hints`.
    #[doc(alias = "CL_QUEUE_THROTTLE_KHR")]
    #[inline]
    pub fn throttle(&self) -> Result<Option<QueueThrottle>> {
        self.hint(CL_QUEUE_THROTTLE_KHR, KEY, NEEDS)
    }
}
