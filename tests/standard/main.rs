//! The standard layer on a real driver.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod argument_types;
mod arguments;
mod awaiting;
mod boxes;
mod buffers;
mod cache;
mod children;
mod command_options;
mod compatibility;
mod defines;
mod exit;
mod flushing;
mod foreign_types;
mod images;
mod launches;
mod misuse;
mod out_of_memory;
mod profile;
mod program_states;
mod programs;
mod queries;
mod raw_handles;
mod routes;
mod sharing;
mod sources;
mod spawning;
mod startup;
mod tracing;
mod transfers;
mod two_contexts;
mod values;
mod views;
mod wakers;

use ocl::{ProQue, Queue};

/// A queue in a context of its own.
fn queue() -> Queue {
    Queue::builder().build().unwrap()
}

fn pro_que(source: &str, len: usize) -> ProQue {
    ProQue::builder().src(source).dims(len).build().unwrap()
}
