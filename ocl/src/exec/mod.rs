//! Running kernels: choosing those that suit a device, building them, and launching them.
//!
//! An algorithm does all of that through a [`Launcher`].

mod arg;
mod board;
mod capabilities;
mod declared;
mod folder;
mod job;
mod key;
mod launcher;
mod limits;
mod path;
mod programs;
mod ptx;
mod state;
mod step;
mod template;

pub(crate) use crate::internal::{Explain, Mode, Note};
pub(crate) use arg::{Arg, Value};
pub(crate) use capabilities::TensorCores;
pub use job::Job;
pub(crate) use key::{Definition, Generated, ProgramKey};
pub(crate) use launcher::Launcher;
pub(crate) use limits::{Cost, Grid};
pub(crate) use path::{Path, Variant};
pub(crate) use programs::Program;
pub use state::release_scratch;
pub(crate) use step::Step;
pub(crate) use template::{ClFile, Template, cl_file};
#[cfg(test)]
pub(crate) use {capabilities::Capabilities, state::DeviceState};
