//! Programs, put together from the files in kernels/ and built once for each context and device.

use std::collections::HashMap;
use std::ffi::CString;
use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex};

use ocl_core::{Context, DeviceId, Kernel};

use super::lock;
use super::target::Target;
use crate::Result;

/// A file of OpenCL C.
#[derive(Clone, Copy)]
pub(super) struct File {
    pub name: &'static str,
    pub text: &'static str,
}

/// The named files of kernels/.
macro_rules! files {
    ($($name:ident),*) => {
        &[$($crate::algo::program::File {
            name: stringify!($name),
            text: include_str!(concat!("kernels/", stringify!($name), ".cl")),
        }),*]
    };
}
pub(super) use files;

/// A program's text: definitions, then files.
pub(super) struct Source {
    /// The files' names and the definitions, which together identify the program.
    head: String,
    files: &'static [File],
    group: usize,
}

impl Source {
    /// A program whose kernels all run in work-groups of `group`.
    pub fn new(files: &'static [File], group: usize) -> Source {
        let mut head = String::with_capacity(512);
        head.push_str("//");
        head.extend(files.iter().flat_map(|file| [" ", file.name]));
        head.push('\n');
        let mut source = Source { head, files, group };
        source.define("GROUP", group);
        source
    }

    pub fn define(&mut self, name: &str, value: impl Display) -> &mut Source {
        // Writing to a `String` can't fail.
        let _ = writeln!(self.head, "#define {name} {value}");
        self
    }

    fn build(&self, context: &Context, target: &Target) -> ocl_core::Result<ocl_core::Program> {
        let mut text = self.head.clone();
        text.extend(target.folds.then_some("#define FOLDED\n"));
        text.extend(files![common].iter().chain(self.files).map(|file| file.text));
        // Some drivers print warnings, such as of a comparison that one type makes constant.
        let options = match target.rounds_correctly {
            true => c"-w -cl-fp32-correctly-rounded-divide-sqrt",
            false => c"-w",
        };
        let (text, devices) = ([CString::new(text)?], [target.device]);
        ocl_core::create_build_program(context, &text, Some(&devices), &options.to_owned())
    }
}

/// A built program, and the kernels made from it so far.
pub(super) struct Program {
    pub group: usize,
    built: ocl_core::Program,
    kernels: Mutex<Vec<(&'static str, Kernel)>>,
}

impl Program {
    /// Lends a kernel to one thread at a time, since its arguments are shared state.
    pub fn with_kernel(
        &self,
        name: &'static str,
        with: impl FnOnce(&Kernel) -> Result<()>,
    ) -> Result<()> {
        let mut kernels = lock(&self.kernels);
        if let Some((_, kernel)) = kernels.iter().find(|(known, _)| *known == name) {
            return with(kernel);
        }
        let kernel = ocl_core::create_kernel(&self.built, name)?;
        let result = with(&kernel);
        kernels.push((name, kernel));
        result
    }
}

/// Has a lock of its own, so that a slow build holds up only those who want that program.
type Slot = Arc<Mutex<Option<Arc<Program>>>>;

/// The programs of a context.
#[derive(Default)]
pub(super) struct Programs(Mutex<HashMap<(DeviceId, String), Slot>>);

impl Programs {
    pub fn get(&self, context: &Context, target: &Target, source: &Source) -> Result<Arc<Program>> {
        let slot = lock(&self.0).entry((target.device, source.head.clone())).or_default().clone();
        let mut slot = lock(&slot);
        if let Some(program) = &*slot {
            return Ok(program.clone());
        }
        let built = source.build(context, target)?;
        let program = Program { group: source.group, built, kernels: Mutex::default() };
        Ok(slot.insert(Arc::new(program)).clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Buffer, Queue, algo};

    #[test]
    fn new_scalars_and_lengths_build_nothing_and_the_context_frees_it_all() -> Result<()> {
        let context = crate::Context::builder().build()?;
        let queue = Queue::new(&context, context.devices()[0], None)?;
        for (len, factor, term) in [(1, 2, 2), (5, 0, 1), (9000, 3, -7)] {
            let x = Buffer::from_slice(&queue, &vec![1; len])?;
            assert_eq!(algo::sum(&x * factor + term)?, len as i32 * (factor + term));
        }
        let programs = Arc::downgrade(&context.local::<Programs>());
        assert_eq!(programs.upgrade().map(|programs| lock(&programs.0).len()), Some(1));
        drop((context, queue));
        assert_eq!(programs.strong_count(), 0);
        Ok(())
    }
}
