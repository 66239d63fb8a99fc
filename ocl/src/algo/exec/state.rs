//! What a context keeps for the algorithms, for each device that has run one.

use std::sync::{Arc, Mutex};

use ocl_core::CommandQueue;

use super::capabilities::Capabilities;
use super::lock;
use super::programs::Programs;
use super::scratch::Scratch;
use crate::{Context, Result};

/// Frees the working memory that the algorithms keep in `context`. Work in flight is unharmed.
///
/// A sort keeps about as much as it sorted; the others keep little.
pub fn release_scratch(context: &Context) {
    let states = lock(&context.as_core().local::<States>().0).clone();
    states.iter().for_each(|state| state.scratch.clear());
}

#[derive(Default)]
struct States(Mutex<Vec<Arc<DeviceState>>>);

/// The context owns it, so it must hold no context or queue.
pub(super) struct DeviceState {
    pub capabilities: Capabilities,
    pub programs: Programs,
    pub scratch: Scratch,
}

impl DeviceState {
    /// The state of the queue's device. `ask` is called if this is the device's first algorithm.
    pub fn of(
        queue: &CommandQueue,
        ask: impl FnOnce() -> Result<Capabilities>,
    ) -> Result<Arc<DeviceState>> {
        let (context, device) = queue.context_and_device()?;
        let states = context.local::<States>();
        let mut states = lock(&states.0);
        if let Some(known) = states.iter().find(|state| state.capabilities.device == device) {
            return Ok(known.clone());
        }
        let (programs, scratch) = Default::default();
        let state = Arc::new(DeviceState { capabilities: ask()?, programs, scratch });
        states.push(state.clone());
        Ok(state)
    }
}
