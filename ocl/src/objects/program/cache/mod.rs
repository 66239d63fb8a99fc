//! The on-disk cache of built programs.
//!
//! It must never change what a build does. So whatever goes wrong in here is a `None`, and the
//! compiler runs as it would without a cache.

mod entry;
mod key;
mod raw_options;
mod store;

use std::ffi::CString;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{env, fmt, io};

use crate::internal::{Level, Topic, log_warnings, named_types};

use self::entry::Entry;
use self::key::{Inputs, Key};
use self::store::Store;
use super::recipe::Recipe;
use crate::error::Result;
use crate::objects::Program;

/// Names the directory for programs whose builder names none.
pub(crate) const CACHE_VARIABLE: &str = "OCL_CACHE_DIR";
const DEFAULT_MAX_BYTES: u64 = 256 << 20;

/// What the [cache](super::ProgramBuilder::cache_dir) did for a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CacheOutcome {
    /// No cache was set, or the program wasn't built from source.
    Off,
    /// The program was loaded. It has the log of the build that stored it, but no source text.
    Hit,
    /// The program was compiled, and stored for next time.
    Stored,
    /// The program was compiled but couldn't be stored: the directory isn't writable, the entry
    /// exceeds the cap, a header changed meanwhile, or the driver gave no binary.
    NotStored,
    /// What the build depends on can't be known without the compiler: it has an `#include` of a
    /// macro, `__has_include`, `__DATE__` or the like, even in a comment; or a raw option other than `-D`, `-U`,
    /// `-I`, `-O`, `-cl-*`, `-nv-*`, `-w`, `-Werror` and `-g`.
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
        // Windows has no empty variables.
        let named = || env::var_os(CACHE_VARIABLE).filter(|dir| dir != "0").map(PathBuf::from);
        let dir = self.dir.clone().or_else(named)?;
        let max_bytes = self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        (!dir.as_os_str().is_empty()).then_some(Store { dir, max_bytes })
    }

    pub(super) fn get_or_build(
        &self,
        recipe: &Recipe<'_>,
        build: impl FnOnce(&[CString]) -> Result<Program>,
    ) -> Result<Program> {
        let store = self.store().filter(|_| !recipe.source.parts.is_empty());
        let inputs = Inputs::of(recipe);
        let build = || -> Result<Program> {
            let program = build(&stamped(recipe, inputs.ok())?)?;
            // By the time of the first argument, a header's file may have changed or gone.
            if recipe.is_checked && inputs.map_or(true, |inputs| inputs.have_files) {
                named_types(&program)?;
            }
            Ok(program)
        };
        let Some(store) = store else { return build() };
        let name = &recipe.source.name;
        let say = |level, text: fmt::Arguments<'_>| {
            Topic::Cache.log(level, format_args!("`{name}` {text}"))
        };
        let nameless = "the driver doesn't describe its device";
        let key = match inputs.and_then(|inputs| Key::of(inputs, &recipe.devices).ok_or(nameless)) {
            Ok(key) => key,
            Err(why) => {
                say(Level::Info, format_args!("can't be cached: {why}"));
                return Ok(Program { cache_outcome: CacheOutcome::Uncacheable, ..build()? });
            }
        };
        let path = store.path(key);
        match store.read(key).map(|bytes| Entry::decode(&bytes)?.load(recipe)) {
            Some(Some(program)) => {
                say(Level::Info, format_args!("is a hit: loaded {}", path.display()));
                log_warnings(&program);
                return Ok(Program { cache_outcome: CacheOutcome::Hit, ..program });
            }
            Some(None) => say(Level::Info, format_args!("is a miss: the driver refuses its entry")),
            None if Topic::Cache.wants(Level::Info) => {
                say(Level::Info, format_args!("is a miss: {}", store.why_missing(key)));
            }
            None => {}
        }

        let program = build()?;
        // The compiler read the headers later than the key did.
        let stored = match (Inputs::of(recipe) == inputs).then(|| Entry::of(&program, recipe)) {
            Some(Some(entry)) => store.write(key, &entry.encode()),
            Some(None) => Err(io::Error::other("the driver gave no binary")),
            None => Err(io::Error::other("a header changed during the build")),
        };
        let cache_outcome = match stored {
            Ok(()) => {
                say(Level::Debug, format_args!("was stored as {}", path.display()));
                CacheOutcome::Stored
            }
            Err(why) => {
                say(Level::Warn, format_args!("was not stored in {}: {why}", store.dir.display()));
                CacheOutcome::NotStored
            }
        };
        Ok(Program { cache_outcome, ..program })
    }
}

/// The source for a build that the cache has no part in.
pub(super) fn uncached_source(recipe: &Recipe<'_>) -> Result<Vec<CString>> {
    stamped(recipe, Inputs::of(recipe).ok())
}

/// The source, with a comment that changes when a header file does. Rusticl's own cache overlooks
/// such a change, and would give the old program.
fn stamped(recipe: &Recipe<'_>, inputs: Option<Inputs>) -> Result<Vec<CString>> {
    let mut parts = recipe.source.parts.clone();
    let may_be_stale = || match recipe.devices.first() {
        Some(&device) => {
            crate::internal::quirks(device.into()).map(|its| its.overlooks_header_files)
        }
        None => Ok(false),
    };
    let stamp = match inputs {
        Some(inputs) => inputs.have_files.then_some(inputs.hash_of_headers()),
        // Nothing tells which files it reads, so each build is a new one.
        None => (!parts.is_empty() && may_be_stale()?)
            .then(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()),
    };
    if let Some(stamp) = stamp {
        parts.push(CString::new(format!("// {stamp:032x}\n"))?);
    }
    Ok(parts)
}
