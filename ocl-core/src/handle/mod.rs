//! The Rust values that own a driver's objects, and what is remembered beside each.

mod attachments;
mod bare_queue;
mod context;
mod event;
mod image_layout;
mod issue;
pub(crate) mod layer;
pub(crate) mod mapped_ranges;
mod mem;
mod membership;
pub(crate) mod named_type;
mod program;
mod progress;
mod queue;
pub(crate) mod record;
mod refcount;
mod sampler;
mod spare;
pub(crate) mod standing;
pub(crate) mod terms;
mod timeline;
mod traits;
mod turnstile;
pub(crate) mod waiters;

pub(crate) use self::{
    attachments::*, bare_queue::*, image_layout::*, issue::*, membership::*, named_type::*,
    progress::*, record::*, refcount::*, spare::*, terms::*, timeline::*, turnstile::*,
};
pub use self::{context::*, event::*, mem::*, program::*, queue::*, sampler::*, traits::*};
