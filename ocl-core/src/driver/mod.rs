//! Talking to a driver: making a call, reading a reply, and knowing what the driver can do.

mod abilities;
mod call;
mod gate;
mod ids;
mod property_list;
pub(crate) mod quirks;
mod reply;
mod version;

pub(crate) use self::{abilities::*, call::*, gate::*, property_list::*, quirks::*, reply::*};
pub use self::{ids::*, version::*};
