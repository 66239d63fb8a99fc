//! The on-disk cache of built programs.
//!
//! It must never change what a build does. So whatever goes wrong in here is a `None`, and the
//! compiler runs as it would without a cache.

mod entry;
mod includes;
mod key;
mod store;

use std::env;
use std::ffi::CString;
use std::path::PathBuf;

use self::entry::Entry;
use self::key::Key;
use self::store::Store;
use super::job::Job;
use crate::{Program, Result};

const DEFAULT_MAX_BYTES: u64 = 256 << 20;

/// What the [cache](super::ProgramBuilder::cache_dir) did for a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CacheOutcome {
    /// No cache was set, or the program wasn't built from source.
    Off,
    /// The program was loaded. It has no source text or build log to query.
    Hit,
    /// The program was compiled, and stored for next time.
    Stored,
    /// The program was compiled but couldn't be stored: the directory isn't writable, the entry
    /// exceeds the cap, a header changed meanwhile, or the driver gave no binary.
    NotStored,
    /// What the build depends on can't be known without the compiler: it has an `#include` of a
    /// macro, `__has_include`, `__DATE__` or the like, or an option such as `-include`.
    Uncacheable,
}

/// What a builder was told about the cache.
#[derive(Clone, Debug, Default)]
pub(crate) struct CacheSettings {
    pub dir: Option<PathBuf>,
    pub max_bytes: Option<u64>,
}

impl CacheSettings {
    pub fn or(self, other: CacheSettings) -> CacheSettings {
        CacheSettings { dir: self.dir.or(other.dir), max_bytes: self.max_bytes.or(other.max_bytes) }
    }

    fn store(&self) -> Option<Store> {
        let dir = self.dir.clone().or_else(|| env::var_os("OCL_CACHE_DIR").map(PathBuf::from))?;
        let max_bytes = self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        (!dir.as_os_str().is_empty()).then_some(Store { dir, max_bytes })
    }

    pub(super) fn get_or_build(
        &self,
        job: &Job<'_>,
        build: impl FnOnce(&[CString]) -> Result<Program>,
    ) -> Result<Program> {
        let Some(store) = self.store().filter(|_| !job.source.is_empty()) else {
            return build(&job.source);
        };
        let Some(key) = Key::of(job) else {
            return Ok(Program { cache_outcome: CacheOutcome::Uncacheable, ..build(&job.source)? });
        };
        if let Some(program) = store.read(key).and_then(|bytes| Entry::decode(&bytes)?.load(job)) {
            return Ok(Program { cache_outcome: CacheOutcome::Hit, ..program });
        }

        // Rusticl's own cache overlooks a changed header, and its stale program would be kept here
        // for good. Source that names the key is new to any driver.
        let comment = CString::new(format!("// {:032x}\n", key.0))?;
        let program = build(&[&job.source[..], &[comment]].concat())?;
        // The compiler read the headers later than the key did.
        let entry = (Key::of(job) == Some(key)).then(|| Entry::of(&program, job)).flatten();
        let cache_outcome = match entry.map(|entry| store.write(key, &entry.encode())) {
            Some(Ok(())) => CacheOutcome::Stored,
            _ => CacheOutcome::NotStored,
        };
        Ok(Program { cache_outcome, ..program })
    }
}
