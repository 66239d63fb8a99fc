//! The cache's directory.
//!
//! A file is a checksum and then its contents. It appears by a rename, so processes need no lock.
//! There is no `fsync`: what a crash leaves behind fails the checksum.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use super::key::Key;

const EXTENSION: &str = "ocl-program";
const UNFINISHED_EXTENSION: &str = "ocl-unfinished";

pub(super) struct Store {
    pub dir: PathBuf,
    pub max_bytes: u64,
}

impl Store {
    fn path(&self, key: Key) -> PathBuf {
        self.dir.join(format!("{:032x}.{EXTENSION}", key.0))
    }

    /// What was written under `key`, if it is intact.
    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() <= self.max_bytes)?;
        let file = fs::read(&path).ok()?;
        let (checksum, contents) = file.split_first_chunk()?;
        (*checksum == key.checksum(contents)).then(|| {
            // Eviction goes by this time. A read-only cache does without.
            let file = File::options().write(true).open(&path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
            contents.to_vec()
        })
    }

    pub fn write(&self, key: Key, contents: &[u8]) -> io::Result<()> {
        let bytes = [&key.checksum(contents), contents].concat();
        if bytes.len() as u64 > self.max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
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

fn is_ours(file_name: &str) -> bool {
    file_name.split_once('.').is_some_and(|(stem, extension)| {
        [EXTENSION, UNFINISHED_EXTENSION].contains(&extension)
            && stem.len() == 32
            && stem.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}
