//! Answers that hold handles. Only the driver's own replies yield them.

use super::Decode;
use crate::api::ContextProperties;
use crate::driver::{Decoded, DeviceId, PlatformId, Reply};
use crate::error::Result;
use crate::handle::{CommandQueue, Context, Kind, Mem, Object, Program, no_handle_left};
use std::ffi::c_void;
use std::sync::Arc;

/// `$adopt` turns a non-null handle of the right kind into a reference of our own.
macro_rules! handles {
    ($($handle:ty => $adopt:expr;)*) => {$(
        impl Decode for Option<$handle> {
            #[inline]
            fn decode(reply: &Reply<'_>) -> Decoded<Self> {
                let adopt: unsafe fn(*mut c_void) -> Result<$handle> = $adopt;
                let handle = reply.optional_handle()?;
                // SAFETY: the driver answers this query with such a handle, which the object
                // that was asked keeps alive.
                Ok(handle.map(|handle| unsafe { adopt(handle) }).transpose()?)
            }
        }

        impl Decode for $handle {
            #[inline]
            fn decode(reply: &Reply<'_>) -> Decoded<Self> {
                Ok(Option::<Self>::decode(reply)?.ok_or_else(|| reply.malformed("a null handle"))?)
            }
        }
    )*};
}

handles! {
    // SAFETY: the caller passes the driver's handle.
    PlatformId => |handle| Ok(unsafe { PlatformId::from_raw(handle) });
    // SAFETY: the caller passes the driver's handle.
    DeviceId => |handle| Ok(unsafe { DeviceId::from_raw(handle) });
    Context => Context::retained;
    CommandQueue => CommandQueue::retained;
    Mem => Mem::retained;
    Program => Program::retained;
}

/// An event's queue or context. An event doesn't keep them alive, so the driver's answer may dangle,
/// and is only looked up among the objects that have a handle.
pub(crate) struct StillHeld;

fn still_held<S: Kind>(reply: &Reply<'_>, what: &str) -> Result<Arc<Object<S>>> {
    Object::live(reply.handle()?).ok_or_else(|| no_handle_left(what))
}

impl Decode<CommandQueue> for StillHeld {
    fn decode(reply: &Reply<'_>) -> Decoded<CommandQueue> {
        Ok(CommandQueue(still_held(reply, "queue")?))
    }
}

impl Decode<Context> for StillHeld {
    fn decode(reply: &Reply<'_>) -> Decoded<Context> {
        Ok(Context(still_held(reply, "context")?))
    }
}

impl Decode for Vec<DeviceId> {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(reply.devices()?)
    }
}

impl Decode for ContextProperties {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let list = reply.trusted()?.list::<isize>()?;
        // SAFETY: the driver returns the list that the context was created with.
        Ok(unsafe { ContextProperties::reported(&list) }?)
    }
}
