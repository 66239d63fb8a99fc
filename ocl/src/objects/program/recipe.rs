//! One run of the compiler.

use std::collections::HashSet;
use std::ffi::CString;
use std::path::{Component, Path};

use ocl_core::{self as core, Status};

use super::options::Options;
use super::source::{self, Source};
use super::steps::Step;
use crate::error::Result;
use crate::error::ensure;
use crate::objects::{Context, Device, Program};

/// A builder's settings, checked, with its devices chosen and its files read.
pub(super) struct Recipe<'r> {
    pub context: &'r Context,
    pub devices: Vec<Device>,
    /// Empty unless the program is built from source.
    pub source: Source,
    pub headers: Vec<Header>,
    /// What `options` was made from.
    pub steps: Vec<Step<'r>>,
    pub options: Options,
    pub is_built_in: bool,
    /// Whether its kernels get checked arguments, so that the types in their signatures matter.
    pub is_checked: bool,
}

/// A header in memory.
#[derive(Hash)]
pub(super) struct Header {
    pub name: String,
    pub text: CString,
}

impl Header {
    /// Keeps the first of each name, as the specification does and some drivers don't.
    pub fn list(headers: &[(String, String)], with_line_directives: bool) -> Result<Vec<Header>> {
        let mut seen = HashSet::new();
        let header = |(name, text): &(String, String)| {
            // Drivers write headers to files of these names.
            let stays_inside =
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                stays_inside && !name.is_empty(),
                "ProgramBuilder",
                "a header's name is a relative path without `..`, unlike {name:?}"
            );
            let text = match with_line_directives {
                true => source::part(name, text.as_bytes())?,
                false => source::part_after("", name, text.as_bytes())?,
            };
            Ok(Header { name: name.clone(), text })
        };
        headers.iter().filter(|(name, _)| seen.insert(name.as_str())).map(header).collect()
    }
}

impl Recipe<'_> {
    pub fn build(&self, program: core::Program) -> Result<Program> {
        // Only `clCompileProgram` takes headers.
        if !self.headers.is_empty() {
            return Program::link(self.context, &[&self.compile(program)?], "");
        }
        // The specification forbids building built-in kernels, but some drivers need it.
        let ready = |device: &Device| {
            program.build_status(*device).is_ok_and(|s| s == core::ProgramBuildStatus::Success)
        };
        if self.is_built_in && self.devices.iter().all(ready) {
            return Ok(program.into());
        }
        let is_needless = |error: &core::Error| {
            self.is_built_in && error.api_status() == Some(Status::CL_INVALID_OPERATION)
        };
        match core::build_program(&program, Some(&self.devices), &self.options.text, None, None) {
            Err(error) if !is_needless(&error) => Err(error.into()),
            _ => Ok(program.into()),
        }
    }

    pub fn compile(&self, program: core::Program) -> Result<Program> {
        let (mut headers, mut names) = (Vec::new(), Vec::new());
        for Header { name, text } in &self.headers {
            headers
                .push(core::create_program_with_source(self.context, std::slice::from_ref(text))?);
            names.push(CString::new(name.as_str())?);
        }
        let headers: Vec<_> = headers.iter().collect();
        let (devices, options) = (Some(&self.devices[..]), &self.options.text);
        core::compile_program(&program, devices, options, &headers, &names, None, None, None)?;
        Ok(program.into())
    }
}
