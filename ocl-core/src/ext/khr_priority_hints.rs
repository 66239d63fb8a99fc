//! `cl_khr_priority_hints`: which queue's commands go first.

use crate::api::QueueProperties;
use crate::error::Result;
use crate::handle::CommandQueue;
use crate::tables::Need;
use crate::tables::constants::CL_QUEUE_PRIORITY_KHR;

const KEY: &str = "CL_QUEUE_PRIORITY_KHR";
const NEEDS: &[Need] = &[Need::Extension("cl_khr_priority_hints")];

super::extension! {
    "cl_khr_priority_hints";

    /// How soon a queue's commands run, compared to other queues'.
    pub enum QueuePriority {
        /// Before others.
        High = CL_QUEUE_PRIORITY_HIGH_KHR(1 << 0);
        /// The usual.
        Medium = CL_QUEUE_PRIORITY_MED_KHR(1 << 1);
        /// After others.
        Low = CL_QUEUE_PRIORITY_LOW_KHR(1 << 2);
    }

    /// The key of a queue's priority.
    const CL_QUEUE_PRIORITY_KHR: u64 = 0x1096;
}

impl QueueProperties {
    /// Sets the priority. It needs `cl_khr_priority_hints`.
    pub fn priority(mut self, priority: QueuePriority) -> QueueProperties {
        self.list.set_gated(CL_QUEUE_PRIORITY_KHR, priority as u64, KEY, NEEDS);
        self
    }
}

impl CommandQueue {
    /// The priority that it was created with, if any. It needs `cl_khr_priority_hints`.
    #[doc(alias = "CL_QUEUE_PRIORITY_KHR")]
    #[inline]
    pub fn priority(&self) -> Result<Option<QueuePriority>> {
        self.hint(CL_QUEUE_PRIORITY_KHR, KEY, NEEDS)
    }
}
