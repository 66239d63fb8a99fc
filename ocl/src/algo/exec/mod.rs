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

pub(super) use arg::Arg;
pub use job::Job;
pub(super) use launcher::Launcher;
pub(super) use path::{Path, Variant};
pub(super) use programs::Program;
pub(super) use source::{Source, Template};
pub use state::release_scratch;
