//! The error of a failed build.

use std::fmt::{self, Display};

use super::lines;
use crate::ffi::{self, cl_int};
use crate::handle::device_of;
use crate::info::Reply;
use crate::support::Gate;
use crate::{ClDeviceIdPtr, DeviceId, Program, ProgramBuildInfo, ProgramBuildStatus, Result};

/// A program that didn't compile or link, with what the compiler said.
#[derive(Clone, thiserror::Error)]
pub struct ProgramBuildError {
    code: cl_int,
    /// The names of the devices that it failed for.
    devices: Box<str>,
    raw_log: Box<[u8]>,
    log: Box<str>,
}

impl ProgramBuildError {
    /// No `devices` means all of the program's.
    #[cold]
    pub(super) fn new(code: cl_int, program: &Program, devices: &[DeviceId]) -> ProgramBuildError {
        let mut devices = match devices {
            [] => program.devices().unwrap_or_default(),
            devices => devices.to_vec(),
        };
        devices.retain(|&device| {
            !matches!(program.build_status(device), Ok(ProgramBuildStatus::Success))
        });
        let mut logs: Vec<_> =
            devices.iter().filter_map(|&device| raw_log(program, device).ok()).collect();
        logs.dedup();
        let names: Vec<_> =
            devices.iter().map(|device| device.name().unwrap_or_default()).collect();
        let raw_log = logs.join(&b'\n');
        let log = lines::apply_directives(
            &String::from_utf8_lossy(&raw_log),
            &program.source().unwrap_or_default(),
        );
        ProgramBuildError {
            code,
            devices: names.join("`, `").into(),
            raw_log: raw_log.into(),
            log: log.into(),
        }
    }

    /// The driver's status code.
    pub fn code(&self) -> i32 {
        self.code
    }

    /// The whole log, with bytes that aren't UTF-8 replaced, and with lines numbered by the source's
    /// `#line` directives on every driver.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// The whole log, as the compiler wrote it.
    pub fn log_bytes(&self) -> &[u8] {
        &self.raw_log
    }
}

impl Display for ProgramBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = if self.code == ffi::CL_LINK_PROGRAM_FAILURE { "link" } else { "compile" };
        write!(f, "the program doesn't {step} for `{}`:\n{}", self.devices, self.log().trim_end())
    }
}

impl fmt::Debug for ProgramBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn raw_log(program: &Program, device: DeviceId) -> Result<Vec<u8>> {
    let query = ProgramBuildInfo::BuildLog;
    let mut log = Reply::new(query.row(), &query.ask(program, device)?).list::<u8>()?;
    log.pop_if(|last| *last == 0);
    Ok(log)
}

/// Fails, with the logs, if the program's last build failed for any of the devices.
pub fn program_build_err<D: ClDeviceIdPtr>(
    program: &Program,
    device_ids: &[D],
) -> Result<(), ProgramBuildError> {
    let failed = |device: &DeviceId| {
        program.ensure_same_platform("program_build_err", device).is_ok()
            && matches!(program.build_status(*device), Ok(ProgramBuildStatus::Error))
    };
    let devices: Vec<_> =
        device_ids.iter().filter_map(|&d| device_of(d).ok()).filter(failed).collect();
    match devices[..] {
        [] => Ok(()),
        _ => Err(ProgramBuildError::new(ffi::CL_BUILD_PROGRAM_FAILURE, program, &devices)),
    }
}
