//! The Rust values that own a driver's objects, and what is remembered beside each.

mod activity;
mod attachments;
mod bare_queue;
mod context;
mod event;
mod image_layout;
pub(crate) mod layer;
pub(crate) mod mapped_ranges;
mod mem;
mod membership;
pub(crate) mod named_type;
mod program;
mod progress;
mod queue;
mod queue_set;
mod refcount;
mod sampler;
mod spare;
mod traits;
pub(crate) mod waiters;

pub(crate) use self::{
    activity::*, attachments::*, bare_queue::*, image_layout::*, membership::*, named_type::*,
    progress::*, queue_set::*, refcount::*, spare::*,
};
pub use self::{context::*, event::*, mem::*, program::*, queue::*, sampler::*, traits::*};
