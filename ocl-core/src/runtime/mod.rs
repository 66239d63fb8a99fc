//! Policy built on the wrappers: how futures wait, how memory is pinned, staged and recycled, and the
//! debugging modes.

pub(crate) mod check;
pub mod future;
pub mod memory;
pub(crate) mod trace;

use crate::error::Result;
use crate::handle::layer::Layers;

/// The debugging modes that the environment asks for. Threads may race to call it, and all but one
/// result is then dropped.
pub(crate) fn layers_from_env() -> Result<Layers> {
    let mut layers = Layers::new();
    layers.extend(check::from_env()?);
    // The innermost, so that it times the program's commands and not another layer's work.
    layers.extend(trace::from_env());
    Ok(layers)
}
