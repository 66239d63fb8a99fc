//! Where the library's own programs are kept on disk, unless the user says otherwise.

use std::fs::DirBuilder;
use std::io;
use std::path::Path;

use super::capabilities::Capabilities;
use crate::internal::{Level, Topic};
use crate::objects::program::{CACHE_VARIABLE, ProgramBuilder};

/// Storing a program lists the folder. With this much in it, that still takes far less than a build.
const MAX_BYTES: u64 = 64 << 20;

/// Has the builder use `ocl` in the system's folder for a user's caches, if that can be done.
#[inline]
pub(super) fn cache_by_default(builder: &mut ProgramBuilder, on: &Capabilities) {
    if std::env::var_os(CACHE_VARIABLE).is_some() || on.has_slow_binaries {
        return;
    }
    let Some(folder) = dirs::cache_dir().map(|caches| caches.join("ocl")) else { return };
    match make_private(&folder) {
        Ok(()) => _ = builder.cache_dir(folder).cache_max_bytes(MAX_BYTES),
        Err(why) => {
            let folder = folder.display();
            Topic::Cache.log_once(Level::Info, format_args!("`{folder}` is not used: {why}"));
        }
    }
}

/// An entry is code that gets run, so no other user may be able to write one. Under `sudo`, the folder can be
/// another user's, who must also not be locked out of their own home.
#[cfg(unix)]
#[inline]
fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    // SAFETY: it takes nothing, and can't fail.
    let user = unsafe { libc::geteuid() };
    let nearest = || folder.ancestors().find_map(|path| path.metadata().ok());
    if nearest().is_some_and(|it| it.uid() == user) {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    }
    match nearest() {
        Some(it) if it.uid() == user && it.mode() & 0o077 == 0 => Ok(()),
        _ => Err(io::Error::other("it is not this user's alone")),
    }
}

/// It inherits the access rights of the user's profile.
#[cfg(not(unix))]
#[inline]
fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).create(folder)
}
