//! A hash of everything that a build depends on.
//!
//! Drivers search for headers in different orders, and conditions can't be evaluated here. So every
//! `#include` is followed into every place that might satisfy it, and absence is hashed too.

use std::collections::HashMap;
use std::ffi::CStr;
use std::hash::Hash;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::{env, fs};

use siphasher::sip128::{Hasher128, SipHasher13};

use super::raw_options::directories_in_options;
use crate::internal::MapToVec;
use crate::objects::Device;
use crate::objects::program::includes::Includes;
use crate::objects::program::recipe::Recipe;
use crate::objects::program::steps::Step;

/// Entries of another version may have another layout.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Intel's driver and rusticl search all of these unasked, and other drivers the first.
const DEFAULT_DIRS: [&str; 3] = [".", "/usr/local/include", "/usr/include"];

/// Drivers add these variables to the options.
const OPTION_VARIABLES: [&str; 4] = [
    "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS",
    "POCL_EXTRA_BUILD_FLAGS",
];

/// What each of a key's [parts](Key::parts) is a hash of.
pub(super) const PARTS: [&str; 4] =
    ["source", "options", "headers", "device, driver or version of ocl"];

/// Why the inputs of a build can't be known.
pub(super) type Unknown = &'static str;

const IN_TEXT: Unknown = "it has an `#include` of a macro, `__has_include`, `__DATE__` or the like";
const IN_OPTIONS: Unknown = "it has an option that may bring in a file or the time";
const UNREADABLE: Unknown = "a place where it may find a header can't be read";

/// Hashes of what the compiler reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Inputs {
    /// Of the source, the options and the headers.
    hashes: [u128; 3],
    /// Whether any header is a file.
    pub have_files: bool,
}

impl Inputs {
    pub fn of(recipe: &Recipe<'_>) -> Result<Inputs, Unknown> {
        let added = OPTION_VARIABLES.map(|name| env::var_os(name).unwrap_or_default());
        let [mut source, mut options, mut hasher] = [SipHasher13::new(); 3];
        recipe.source.parts.hash(&mut source);
        added.hash(&mut options);
        recipe.headers.hash(&mut hasher);

        let (mut dirs, mut words) = (Vec::from(DEFAULT_DIRS.map(PathBuf::from)), Vec::new());
        dirs.extend(recipe.source.spare_dirs.iter().map(PathBuf::from));
        for step in &recipe.steps {
            match step {
                // Their text is among the source's parts.
                Step::Source { .. } | Step::Prelude(_) | Step::SourceDefine { .. } => continue,
                Step::Directory(path) => dirs.push(path.into()),
                Step::RawDefine { text, .. } | Step::Raw(text) => words.push(text.as_str()),
                Step::Define { val, .. } => {
                    drop(Includes::of(val.as_bytes()).all_names().ok_or(IN_TEXT)?)
                }
                Step::Undefine(_) => {}
            }
            step.hash(&mut options);
        }
        for text in &added {
            words.push(text.to_str().ok_or(IN_OPTIONS)?);
        }
        dirs.extend(directories_in_options(&words.join(" ")).ok_or(IN_OPTIONS)?);

        let mut search = Search { hasher, dirs: &dirs, pending: Vec::new(), seen: HashMap::new() };
        for part in &recipe.source.parts {
            search.scan(without_name(part), &[])?;
        }
        for header in &recipe.headers {
            // A driver may lay such a header over any of the directories.
            let parent = Path::new(&header.name).parent().ok_or(UNREADABLE)?;
            let near = dirs.map_to_vec(|dir| dir.join(parent));
            search.scan(header.text.as_bytes(), &near)?;
        }
        while let Some(path) = search.pending.pop() {
            search.visit(&path)?;
        }
        Ok(Inputs {
            hashes: [source, options, search.hasher].map(|hasher| hasher.finish128().as_u128()),
            have_files: !search.seen.is_empty(),
        })
    }

    pub fn hash_of_headers(&self) -> u128 {
        self.hashes[2]
    }
}

/// A part after its first line, which has a name that may look like anything.
fn without_name(part: &CStr) -> &[u8] {
    let text = part.to_bytes();
    &text[text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(0)..]
}

/// Names an entry: a hash of the inputs, the devices and their drivers.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub whole: u128,
    /// A short hash of each of the [`PARTS`]. They serve only to say why an entry missed.
    pub parts: [[u8; 8]; 4],
}

impl Key {
    pub fn of(inputs: Inputs, devices: &[Device]) -> Option<Key> {
        let devices = devices.try_map_to_vec(identity).ok()?;
        let mut hasher = SipHasher13::new();
        (VERSION, devices).hash(&mut hasher);
        let ([source, options, headers], driver) = (inputs.hashes, hasher.finish128().as_u128());
        inputs.hashes.hash(&mut hasher);
        let parts = [source, options, headers, driver].map(|hash| (hash as u64).to_le_bytes());
        Some(Key { whole: hasher.finish128().as_u128(), parts })
    }

    /// It covers the key, so that an entry under another's name is no good either.
    pub fn checksum(self, contents: &[u8]) -> [u8; 16] {
        SipHasher13::new_with_key(&self.whole.to_le_bytes()).hash(contents).as_bytes()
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
    fn scan(&mut self, text: &[u8], near: &[PathBuf]) -> Result<(), Unknown> {
        for name in Includes::of(text).all_names().ok_or(IN_TEXT)? {
            match Path::new(&name).is_absolute() {
                true => self.pending.push(name.into()),
                false => {
                    self.pending.extend(near.iter().chain(self.dirs).map(|dir| dir.join(&name)))
                }
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &Path) -> Result<(), Unknown> {
        let exists = match fs::metadata(path) {
            Ok(about) if about.is_file() || about.is_dir() => about.is_file(),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => false,
            _ => return Err(UNREADABLE),
        };
        exists.hash(&mut self.hasher);
        if !exists {
            return Ok(());
        }
        // A header that is a link includes the link's neighbours, so only its directory is resolved.
        let dir = path.parent().and_then(|dir| dir.canonicalize().ok()).ok_or(UNREADABLE)?;
        let count = self.seen.len();
        let number =
            *self.seen.entry(dir.join(path.file_name().ok_or(UNREADABLE)?)).or_insert(count);
        number.hash(&mut self.hasher);
        if number == count {
            let text = fs::read(path).or(Err(UNREADABLE))?;
            text.hash(&mut self.hasher);
            self.scan(&text, &[dir])?;
        }
        Ok(())
    }
}
