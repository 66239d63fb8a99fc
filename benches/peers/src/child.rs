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

    /// Runs a child with these `variables` set. It starts by calling [`device`](crate::device), and
    /// then prints the numbers that this returns. It is an error if it fails or has another device.
    pub fn run(&self, variables: &[(&str, &str)], args: &[&OsStr]) -> Result<Vec<f64>> {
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
        rest.split_whitespace().map(|number| Ok(number.parse()?)).collect()
    }

    /// The device that every child has run on.
    pub fn device(&self) -> &str {
        &self.device
    }
}
