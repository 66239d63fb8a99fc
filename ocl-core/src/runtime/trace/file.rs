//! A file that is complete JSON after every write, so that it needs no last act of the process.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use super::chrome::Chrome;

pub(super) struct TraceFile {
    file: File,
    /// Where the closing brackets are, which the next write replaces. A pipe gets them only once.
    end: Option<u64>,
}

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<TraceFile> {
        // It may be the trace of the parent process, whose writes would go on to mix with ours.
        if matches!(fs::symlink_metadata(path), Ok(old) if old.is_file() && old.len() > 0) {
            File::options().write(true).open(path)?;
            let _ = fs::remove_file(path);
        }
        let file = File::create(path)?;
        let end = if file.metadata()?.is_file() { Some(0) } else { None };
        Ok(TraceFile { file, end })
    }

    /// Moves `text` to the file. After an error, the file is as it was before.
    pub fn append(&mut self, text: &mut String) -> io::Result<()> {
        let mut outcome = Ok(());
        match self.end {
            _ if text.is_empty() => {}
            None => outcome = self.file.write_all(text.as_bytes()),
            Some(end) => {
                let new_end = end + text.len() as u64;
                text.push_str(Chrome::END);
                outcome = self.write_at(end, text);
                if outcome.is_ok() {
                    self.end = Some(new_end);
                } else {
                    let _ = self.file.set_len(end);
                    let _ = self.write_at(end, Chrome::END);
                }
            }
        }
        text.clear();
        outcome
    }

    fn write_at(&mut self, offset: u64, text: &str) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(text.as_bytes())
    }

    pub fn close(&mut self) {
        if self.end.is_none() {
            let _ = self.file.write_all(Chrome::END.as_bytes());
        }
    }
}
