//! A hash of everything that a build depends on.
//!
//! Drivers search for headers in different orders, and conditions can't be evaluated here. So every
//! `#include` is followed into every place that might satisfy it, and absence is hashed too.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::{env, fs};

use siphasher::sip128::{Hasher128, SipHasher13};

use super::raw_options::directories_in_options;
use crate::Device;
use crate::program::includes::Includes;
use crate::program::recipe::Recipe;
use crate::program::steps::Step;
use ocl_core::__private::MapToVec;

/// Entries of another version may have another layout.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Intel's driver and rusticl search all of these unasked, and other drivers the first.
const DEFAULT_DIRS: [&str; 3] = [".", "/usr/local/include", "/usr/include"];

/// Drivers add these variables to the options.
const OPTION_VARIABLES: [&str; 4] = [
    "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS",
    "POCL_EXTRA_BUILD_FLAGS",
];

/// A hash of what the compiler reads: the source, the options and the headers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Inputs {
    pub hash: u128,
    /// Whether any header is a file.
    pub have_files: bool,
}

impl Inputs {
    /// `None` if they can't be known.
    pub fn of(recipe: &Recipe<'_>) -> Option<Inputs> {
        let added = OPTION_VARIABLES.map(|name| env::var_os(name).unwrap_or_default());
        let mut hasher = SipHasher13::new();
        (&recipe.source.parts, &recipe.headers, &recipe.steps, &added).hash(&mut hasher);

        let (mut dirs, mut words) = (Vec::from(DEFAULT_DIRS.map(PathBuf::from)), Vec::new());
        dirs.extend(recipe.source.spare_dirs.iter().map(PathBuf::from));
        for step in &recipe.steps {
            match step {
                Step::Directory(path) => dirs.push(path.into()),
                Step::RawDefine { text, .. } | Step::Raw(text) => words.push(text.as_str()),
                Step::Define { val, .. } => drop(Includes::of(val.as_bytes()).all_names()?),
                _ => {}
            }
        }
        for text in &added {
            words.push(text.to_str()?);
        }
        dirs.extend(directories_in_options(&words.join(" "))?);

        let mut search = Search { hasher, dirs: &dirs, pending: Vec::new(), seen: HashMap::new() };
        for part in &recipe.source.parts {
            search.scan(part.as_bytes(), &[])?;
        }
        for header in &recipe.headers {
            // A driver may lay such a header over any of the directories.
            let parent = Path::new(&header.name).parent()?;
            let near = dirs.map_to_vec(|dir| dir.join(parent));
            search.scan(header.text.as_bytes(), &near)?;
        }
        while let Some(path) = search.pending.pop() {
            search.visit(&path)?;
        }
        Some(Inputs {
            hash: search.hasher.finish128().as_u128(),
            have_files: !search.seen.is_empty(),
        })
    }
}

/// Names an entry: a hash of the inputs, the devices and their drivers.
#[derive(Clone, Copy)]
pub(super) struct Key(pub u128);

impl Key {
    pub fn of(inputs: Inputs, devices: &[Device]) -> Option<Key> {
        let devices = devices.try_map_to_vec(identity).ok()?;
        let mut hasher = SipHasher13::new();
        (VERSION, devices, inputs.hash).hash(&mut hasher);
        Some(Key(hasher.finish128().as_u128()))
    }

    /// It covers the key, so that an entry under another's name is no good either.
    pub fn checksum(self, contents: &[u8]) -> [u8; 16] {
        SipHasher13::new_with_key(&self.0.to_le_bytes()).hash(contents).as_bytes()
    }
}

fn identity(device: &Device) -> ocl_core::Result<impl Hash + use<>> {
    let (device, platform) = (device.as_core(), device.as_core().platform()?);
    Ok((
        platform.name()?,
        platform.version_string()?,
        device.name()?,
        device.opencl_c_version()?,
        device.driver_version()?,
        device.extensions()?,
        device.address_bits()?,
    ))
}

struct Search<'s> {
    hasher: SipHasher13,
    dirs: &'s [PathBuf],
    /// Where the compiler might look for a header.
    pending: Vec<PathBuf>,
    /// The headers found so far, numbered, so that the key doesn't depend on where they are.
    seen: HashMap<PathBuf, usize>,
}

impl Search<'_> {
    /// Notes the headers that `text` may include, looking also `near` it.
    fn scan(&mut self, text: &[u8], near: &[PathBuf]) -> Option<()> {
        for name in Includes::of(text).all_names()? {
            match Path::new(&name).is_absolute() {
                true => self.pending.push(name.into()),
                false => {
                    self.pending.extend(near.iter().chain(self.dirs).map(|dir| dir.join(&name)))
                }
            }
        }
        Some(())
    }

    fn visit(&mut self, path: &Path) -> Option<()> {
        let exists = match fs::metadata(path) {
            Ok(about) if about.is_file() || about.is_dir() => about.is_file(),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => false,
            _ => return None,
        };
        exists.hash(&mut self.hasher);
        if !exists {
            return Some(());
        }
        // A header that is a link includes the link's neighbours, so only its directory is resolved.
        let dir = path.parent()?.canonicalize().ok()?;
        let count = self.seen.len();
        let number = *self.seen.entry(dir.join(path.file_name()?)).or_insert(count);
        number.hash(&mut self.hasher);
        if number == count {
            let text = fs::read(path).ok()?;
            text.hash(&mut self.hasher);
            self.scan(&text, &[dir])?;
        }
        Some(())
    }
}
