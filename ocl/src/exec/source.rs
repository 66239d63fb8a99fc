//! The text of a program: definitions that the host writes, then files of OpenCL C.

use std::fmt::{Display, Write};
use std::ptr;

use super::Path;
use super::capabilities::Capabilities;
use crate::error::Result;
use crate::objects::Context;

/// The part of a program that is the same for all types and expressions. Each is a `static`,
/// and is known by its address.
pub(crate) struct Template {
    pub path: Path,
    /// They follow prelude.cl.
    pub files: &'static [&'static str],
    /// The kernels that may be launched.
    pub kernels: &'static [&'static str],
}

/// A template, and the definitions that make a program of it.
#[derive(Clone)]
pub(crate) struct Source {
    pub(super) template: &'static Template,
    pub(super) group: usize,
    definitions: String,
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        ptr::eq(self.template, other.template) && self.definitions == other.definitions
    }
}

impl Source {
    /// A program whose kernels all run in work-groups of `group`.
    pub fn new(template: &'static Template, group: usize) -> Source {
        Source { template, group, definitions: String::with_capacity(512) }.define("GROUP", group)
    }

    pub fn define(self, name: &str, value: impl Display) -> Source {
        self.with(format_args!("#define {name} {value}\n"))
    }

    /// Adds definitions that are written elsewhere.
    pub fn with(mut self, text: impl Display) -> Source {
        // Writing to a `String` can't fail.
        let _ = write!(self.definitions, "{text}");
        self
    }

    pub(super) fn is_folded(&self, on: &Capabilities) -> bool {
        on.folds && self.template.path == Path::Cpu
    }

    /// Builds it as a user would, so that it goes through the cache on disk.
    #[inline]
    pub(super) fn build(
        &self,
        context: Context,
        on: &Capabilities,
    ) -> Result<crate::objects::Program> {
        let mut text = format!("// {}\n{}", self.template.kernels.join(" "), self.definitions);
        text.extend(self.is_folded(on).then_some("#define FOLDED\n"));
        text.extend(on.has_longs.then_some("#define U64 ulong\n#define I64 long\n"));
        text.push_str(include_str!("prelude.cl"));
        text.extend(self.template.files.iter().copied());
        // Some drivers print warnings, such as of a comparison that one type makes constant.
        let options = match on.rounds_correctly {
            true => "-w -cl-fp32-correctly-rounded-divide-sqrt",
            false => "-w",
        };
        crate::objects::Program::builder()
            .src(text)
            .cmplr_opt(options)
            .devices(on.device)
            .build(&context)
    }
}
