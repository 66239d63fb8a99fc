//! The files of OpenCL C that programs are made of.

use std::ptr;

use super::Path;

/// A file of OpenCL C. One that others need is a `static`, since it is known by its address.
pub(crate) struct ClFile {
    pub text: &'static str,
    /// The files whose names it uses, in any order.
    pub needs: &'static [&'static ClFile],
}

/// The [`ClFile`] at a path beside the calling file, and the statics of the files that it needs.
macro_rules! cl_file {
    ($path:literal $(, $needed:path)*) => {
        $crate::exec::ClFile { text: include_str!($path), needs: &[$(&$needed),*] }
    };
}
pub(crate) use cl_file;

/// The part of a program that is the same for all types and expressions. Each is a `static`,
/// and is known by its address.
pub(crate) struct Template {
    pub path: Path,
    /// The file with the kernels, unless they are generated.
    pub file: Option<&'static ClFile>,
    /// The kernels that may be launched.
    pub kernels: &'static [&'static str],
}

impl Template {
    pub const fn new(path: Path, file: &'static ClFile, kernels: &'static [&'static str]) -> Self {
        Template { path, file: Some(file), kernels }
    }
}

/// The text of a program, in which each file comes once, and after those that it needs.
#[derive(Default)]
pub(super) struct ProgramText {
    pub text: String,
    included: Vec<&'static ClFile>,
}

impl ProgramText {
    pub fn include(&mut self, file: &'static ClFile) {
        if !self.included.iter().any(|&known| ptr::eq(known, file)) {
            self.included.push(file);
            file.needs.iter().for_each(|needed| self.include(needed));
            self.text.push_str(file.text);
        }
    }
}
