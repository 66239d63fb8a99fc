//! The cache's directory.
//!
//! A file is a checksum, the parts of its key, and its contents. It appears by a rename, so processes
//! need no lock. There is no `fsync`: what a crash leaves behind fails the checksum.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use super::key::{Key, PARTS};

const EXTENSION: &str = "ocl-program";
const UNFINISHED_EXTENSION: &str = "ocl-unfinished";

pub(super) struct Store {
    pub dir: PathBuf,
    pub max_bytes: u64,
}

impl Store {
    pub fn path(&self, key: Key) -> PathBuf {
        self.dir.join(format!("{:032x}.{EXTENSION}", key.whole))
    }

    /// What was written under `key`, if it is intact.
    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() <= self.max_bytes)?;
        let file = fs::read(&path).ok()?;
        let (checksum, rest) = file.split_first_chunk()?;
        let contents = rest.strip_prefix(key.parts.as_flattened())?;
        (*checksum == key.checksum(contents)).then(|| {
            // Eviction goes by this time. A read-only cache does without.
            let file = File::options().write(true).open(&path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
            contents.to_vec()
        })
    }

    /// Why [`read`](Self::read) gave nothing. If there is no entry, the nearest one tells.
    pub fn why_missing(&self, key: Key) -> String {
        match fs::metadata(self.path(key)) {
            Ok(file) if file.len() > self.max_bytes => return "its entry is over the cap".into(),
            Ok(_) => return "its entry is damaged or unreadable".into(),
            Err(_) => {}
        }
        let mut listing = match fs::read_dir(&self.dir) {
            Ok(listing) => listing,
            Err(error) => return format!("`{}` can't be read: {error}", self.dir.display()),
        };
        let mut nearest = Vec::new();
        while let Some(Ok(file)) = listing.next() {
            let Some(parts) = parts_in(&file).filter(|its| its[0] == key.parts[0]) else {
                continue;
            };
            let mut others = Vec::new();
            for index in 1..PARTS.len() {
                others.extend((parts[index] != key.parts[index]).then_some(PARTS[index]));
            }
            if nearest.is_empty() || (1..nearest.len()).contains(&others.len()) {
                nearest = others;
            }
        }
        match nearest.is_empty() {
            true => "no entry has this source".into(),
            false => format!("the nearest entry differs in its {}", nearest.join(" and ")),
        }
    }

    pub fn write(&self, key: Key, contents: &[u8]) -> io::Result<()> {
        let bytes = [&key.checksum(contents), key.parts.as_flattened(), contents].concat();
        if bytes.len() as u64 > self.max_bytes {
            let (size, cap) = (bytes.len(), self.max_bytes);
            return Err(io::Error::other(format!("its {size} bytes are over the cap of {cap}")));
        }
        fs::create_dir_all(&self.dir)?;
        // Process ids repeat between the containers and hosts that share a directory.
        let unique = RandomState::new().hash_one(());
        let unfinished = self.dir.join(format!("{unique:032x}.{UNFINISHED_EXTENSION}"));
        let written = File::create_new(&unfinished)?.write_all(&bytes);
        if let Err(error) = written.and_then(|()| fs::rename(&unfinished, self.path(key))) {
            let _ = fs::remove_file(&unfinished);
            // Windows may refuse to replace a file that is open. An intact one is as good as ours.
            self.read(key).ok_or(error)?;
        }
        self.evict(key);
        Ok(())
    }

    /// Removes the least recently used files until the rest fit. What a killed process left
    /// unfinished ages like any other.
    fn evict(&self, newest: Key) {
        let describe = |file: fs::DirEntry| {
            let about = is_ours(file.file_name().to_str()?).then(|| file.metadata())?.ok()?;
            about.is_file().then_some((about.modified().ok()?, about.len(), file.path()))
        };
        let Ok(mut listing) = fs::read_dir(&self.dir) else { return };
        let (mut oldest_first, mut total) = (BinaryHeap::new(), 0);
        while let Some(Ok(file)) = listing.next() {
            if let Some((used, len, path)) = describe(file) {
                oldest_first.push(Reverse((used, len, path)));
                total += len;
            }
        }
        let newest = self.path(newest);
        while total > self.max_bytes {
            let Some(Reverse((_, len, path))) = oldest_first.pop() else { break };
            if path != newest {
                // Another process may have been first.
                let _ = fs::remove_file(path);
                total -= len;
            }
        }
    }
}

/// The parts of the key that an entry was written under.
fn parts_in(file: &fs::DirEntry) -> Option<[[u8; 8]; 4]> {
    if !is_ours(file.file_name().to_str()?) || !file.file_type().ok()?.is_file() {
        return None;
    }
    let (mut file, mut checksum, mut parts) = (File::open(file.path()).ok()?, [0; 16], [[0; 8]; 4]);
    file.read_exact(&mut checksum).and_then(|()| file.read_exact(parts.as_flattened_mut())).ok()?;
    Some(parts)
}

fn is_ours(file_name: &str) -> bool {
    file_name.split_once('.').is_some_and(|(stem, extension)| {
        [EXTENSION, UNFINISHED_EXTENSION].contains(&extension)
            && stem.len() == 32
            && stem.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}
