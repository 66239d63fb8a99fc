//! Policy built on the wrappers: how futures wait, how memory is pinned, staged and recycled, and the
//! debugging modes.

pub mod future;
pub mod memory;

use crate::error::Result;
use crate::handle::layer::Layers;

/// The debugging modes that the environment asks for. Threads may race to call it, and all but one
/// result is then dropped.
pub(crate) fn layers_from_env() -> Result<Layers> {
    Ok(Layers::new())
}
