//! Samples taken in new processes, which must run on their parent's device.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use crate::{Result, describe};

/// Starts this program again.
pub struct Children {
    /// At the first OpenCL call, Khronos's loader cuts `OCL_ICD_FILENAMES` short in place. A child
    /// that inherited what is left would see only the first driver.
    environment: Vec<(OsString, OsString)>,
    device: String,
}

impl Children {
    /// Call this before any OpenCL call.
    pub fn new() -> Result<Children> {
        let environment = env::vars_os().collect();
        Ok(Children { environment, device: describe(ocl::Device::best()?)? })
    }

    /// Runs a child, which starts by calling [`device`](crate::device), and returns what it prints
    /// after that. It is an error if the child fails or has another device.
    pub fn run(&self, args: &[&OsStr]) -> Result<String> {
        self.run_with(&[], args)
    }

    /// As [`Children::run`], with some environment variables set.
    pub fn run_with(&self, variables: &[(&str, &str)], args: &[&OsStr]) -> Result<String> {
        let mut command = Command::new(env::current_exe()?);
        command.args(args).envs(self.environment.iter().cloned()).envs(variables.iter().copied());
        let output = command.output()?;
        if !output.status.success() {
            return Err(format!("{args:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        let text = String::from_utf8(output.stdout)?;
        let (device, rest) = text.split_once('\n').unwrap_or((&text, ""));
        if device != self.device {
            return Err(format!("a child ran on `{device}`, not on `{}`", self.device).into());
        }
        Ok(rest.to_owned())
    }

    /// The device that every child has run on.
    pub fn device(&self) -> &str {
        &self.device
    }
}
