//! What a context keeps for the algorithms, for each device that has run one.

use std::sync::{Arc, Mutex};

use crate::internal::{Recycler, lock};
use ocl_core::{CommandQueue, DeviceId};

use super::capabilities::Capabilities;
use super::programs::Programs;
use crate::error::Result;
use crate::objects::Context;

/// Frees the spare memory that the algorithms and arrays keep in `context`. Work in flight and results
/// that are alive are unharmed.
///
/// They keep their working memory, which for a sort is about as much as it sorted, and the memory of
/// dropped results. For each device, either is limited as a [`Pool`](crate::memory::Pool::new)'s is. It is also freed when
/// the driver reports that a buffer or a command of the context has run out of memory. On
/// NVIDIA's GPUs, a queue that has summed or scanned also keeps 256 KiB, until it is dropped.
#[inline]
pub fn release_scratch(context: &Context) {
    let states = lock(&context.as_core().local::<States>().0).clone();
    states.iter().for_each(|state| state.release_memory());
}

#[derive(Default)]
struct States(Mutex<Vec<Arc<DeviceState>>>);

/// The context owns it, so it must hold no context or queue.
pub(crate) struct DeviceState {
    pub capabilities: Capabilities,
    pub programs: Programs,
    /// A result may be lent while its last owner's commands are pending, and the program can then write
    /// it with an unordered command. Kernels trust their scratch memory, so the two never mix.
    pub results: Arc<Recycler>,
    pub scratch: Arc<Recycler>,
}

impl DeviceState {
    /// The state of the queue's device. `ask` is called if this is the device's first algorithm.
    #[inline]
    pub fn of(
        queue: &CommandQueue,
        ask: &dyn Fn(DeviceId) -> Result<Capabilities>,
    ) -> Result<Arc<DeviceState>> {
        let (context, device) = queue.context_and_device()?;
        let states = context.local::<States>();
        let mut states = lock(&states.0);
        if let Some(known) = states.iter().find(|state| state.capabilities.device == device) {
            return Ok(known.clone());
        }
        let (results, scratch) = (Recycler::new(queue)?, Recycler::new(queue)?);
        let state = Arc::new(DeviceState {
            capabilities: ask(device)?,
            programs: Programs::default(),
            results,
            scratch,
        });
        states.push(state.clone());
        Ok(state)
    }

    #[inline]
    pub fn release_memory(&self) {
        self.results.trim(0);
        self.scratch.trim(0);
    }
}
