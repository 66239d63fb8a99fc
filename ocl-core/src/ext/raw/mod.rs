//! The functions that have no wrapper, and are reached through `ExtensionFunctions` alone.

pub(super) mod execution;
pub(super) mod media;
pub(super) mod memory;
