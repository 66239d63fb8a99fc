//! Running kernels: choosing those that suit a device, building them, and launching them.
//!
//! An algorithm does all of that through a [`Launcher`].

mod arg;
mod board;
mod capabilities;
mod job;
mod launcher;
mod path;
mod programs;
mod source;
mod state;

pub(crate) use arg::{Arg, Value};
pub use job::Job;
pub(crate) use launcher::Launcher;
pub(crate) use path::{Path, Variant};
pub(crate) use programs::Program;
pub(crate) use source::{Source, Template};
pub use state::release_scratch;
#[cfg(test)]
pub(crate) use {capabilities::Capabilities, state::DeviceState};
