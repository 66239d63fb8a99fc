//! Collecting the logs of a failed build.

use super::lines;
use crate::api::ProgramBuildInfo;
use crate::driver::{DeviceId, Gate, Reply};
use crate::error::{ProgramBuildError, Result};
use crate::handle::{ClDeviceIdPtr, Program, device_of};
use crate::sys::{self, cl_int};
use crate::tables::ProgramBuildStatus;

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
}

fn raw_log(program: &Program, device: DeviceId) -> Result<Vec<u8>> {
    let query = ProgramBuildInfo::BuildLog;
    let mut log = Reply::new(query.row(), &query.ask(program, device)?).list::<u8>()?;
    if log.last() == Some(&0) {
        log.pop();
    }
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
        _ => Err(ProgramBuildError::new(sys::CL_BUILD_PROGRAM_FAILURE, program, &devices)),
    }
}
