//! What the compiler said: the logs of a failed build, and the warnings of another.

use super::lines;
use crate::driver::{DeviceId, Gate, ask};
use crate::error::{ProgramBuildError, Result};
use crate::handle::{ClDeviceIdPtr, Program, device_of};
use crate::sys::{self, Level, MapToVec, Topic, cl_int};
use crate::tables::ProgramBuildStatus;

impl ProgramBuildError {
    #[cold]
    pub(super) fn new(code: cl_int, program: &Program, devices: &[DeviceId]) -> ProgramBuildError {
        let mut devices = devices.to_vec();
        devices.retain(|&device| {
            !matches!(program.build_status(device), Ok(ProgramBuildStatus::Success))
        });
        let mut logs: Vec<_> =
            devices.iter().filter_map(|&device| raw_log(program, device).ok()).collect();
        logs.dedup();
        let raw_log = logs.join(&b'\n');
        let log = readable(program, &raw_log);
        ProgramBuildError {
            code,
            devices: names(&devices),
            raw_log: raw_log.into(),
            log: log.into(),
        }
    }

    /// For a link that left no program to ask for a log.
    #[cold]
    pub(super) fn without_log(devices: &[DeviceId]) -> ProgramBuildError {
        let log = "the driver gave no log; look for a function that is defined twice or not at all";
        ProgramBuildError {
            code: sys::CL_LINK_PROGRAM_FAILURE,
            devices: names(devices),
            raw_log: Box::default(),
            log: log.into(),
        }
    }
}

fn names(devices: &[DeviceId]) -> Box<str> {
    let names = devices.map_to_vec(|device| device.name().unwrap_or_default());
    names.join("`, `").into()
}

/// The log as text, with the files and lines that the source's `#line` directives give.
pub(super) fn readable(program: &Program, raw_log: &[u8]) -> String {
    let mut log = String::from_utf8_lossy(raw_log).into_owned();
    let quirks = program.quirks().unwrap_or_default();
    if let Some(name) = quirks.name_for_whole_source {
        log = lines::apply_directives(&log, &program.source().unwrap_or_default(), name);
    }
    if quirks.keeps_escapes_in_names && log.contains('\\') {
        log = lines::unescape_names(&log, &program.source().unwrap_or_default());
    }
    if let Some(prefix) = quirks.header_prefix {
        log = log.replace(prefix, "");
    }
    log
}

/// Passes the logs of a build that succeeded to the logger, if they have warnings.
pub fn log_warnings(program: &Program) {
    if !Topic::Build.wants(Level::Warn) {
        return;
    }
    let (devices, mut last) = (program.last_build().devices.clone(), String::new());
    for device in devices {
        let log = program.build_log(device).unwrap_or_default();
        // The second is how NVIDIA's assembler puts it.
        if (log.contains("warning:") || log.contains("warning :")) && log != last {
            let (device, log) = (device.label(), log.trim());
            Topic::Build
                .log(Level::Warn, format_args!("the compiler for `{device}` warns:\n{log}"));
        }
        last = log;
    }
}

/// The program is locked, and the device is one of its own.
pub(super) fn raw_log(program: &Program, device: DeviceId) -> Result<Vec<u8>> {
    let mut log =
        ask!(clGetProgramBuildInfo(program.as_ptr(), device.as_ptr()), CL_PROGRAM_BUILD_LOG)
            .list::<u8>()?;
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
    let _locked = program.lock();
    let failed =
        |device: &DeviceId| matches!(program.build_status(*device), Ok(ProgramBuildStatus::Error));
    let devices: Vec<_> =
        device_ids.iter().filter_map(|&d| device_of(d).ok()).filter(failed).collect();
    match devices[..] {
        [] => Ok(()),
        _ => Err(ProgramBuildError::new(sys::CL_BUILD_PROGRAM_FAILURE, program, &devices)),
    }
}
