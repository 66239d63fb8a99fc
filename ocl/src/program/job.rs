//! One run of the compiler.

use std::ffi::CString;
use std::path::{Component, Path};

use ocl_core as core;

use super::options::{BuildOpt, Options};
use super::source;
use crate::error::ensure;
use crate::{Context, Device, Program, Result};

/// A builder's settings, checked, with its devices chosen and its files read.
pub(super) struct Job<'j> {
    pub context: &'j Context,
    pub devices: Vec<Device>,
    /// Empty unless the program is built from source.
    pub source: Vec<CString>,
    pub headers: &'j [(String, String)],
    /// What `options` was made from.
    pub build_opts: &'j [BuildOpt],
    pub options: Options,
    pub is_built_in: bool,
}

impl Job<'_> {
    pub fn build(&self, program: core::Program) -> Result<Program> {
        if !self.headers.is_empty() {
            return Program::link(self.context, &[&self.compile(program)?], "");
        }
        // Built-in kernels need no build, though some drivers want one.
        let ready = |device: &Device| {
            program.build_status(*device).is_ok_and(|s| s == core::ProgramBuildStatus::Success)
        };
        if !self.is_built_in || !self.devices.iter().all(ready) {
            core::build_program(&program, Some(&self.devices), &self.options.text, None, None)?;
        }
        Ok(program.into())
    }

    pub fn compile(&self, program: core::Program) -> Result<Program> {
        let (mut headers, mut names) = (Vec::new(), Vec::new());
        for (name, text) in self.headers {
            // Drivers write headers to files of these names.
            let stays_inside =
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                stays_inside && !name.is_empty(),
                "ProgramBuilder",
                "a header's name is a relative path without `..`, unlike {name:?}"
            );
            let text = source::part(name, text.as_bytes())?;
            headers.push(core::create_program_with_source(self.context, &[text])?);
            names.push(CString::new(name.as_str())?);
        }
        let headers: Vec<_> = headers.iter().collect();
        let (devices, options) = (Some(&self.devices[..]), &self.options.text);
        core::compile_program(&program, devices, options, &headers, &names, None, None, None)?;
        Ok(program.into())
    }
}
