//! Answers about programs that the driver would get wrong, or crash on.

use std::sync::atomic::Ordering;

use super::checks::{devices_for, position};
use super::log::{raw_log, readable};
use crate::api::{ProgramBuildInfo, ProgramInfo};
use crate::driver::{Call, DeviceId, Gate, answering};
use crate::error::{Result, ensure};
use crate::handle::Program;
use crate::sys;
use crate::tables::ProgramBuildStatus;

/// What every driver copes with. A file's name has at most 255 bytes, and PoCL adds `.so`.
const MAX_KERNEL_NAME_BYTES: usize = 252;

/// Wraps the driver's `call`, so that no build changes the answer while it is read. The driver
/// writes binaries with no size to check, so they must not grow after their sizes were read.
pub(crate) fn ask_program(
    query: ProgramInfo,
    program: &Program,
    call: impl Call,
) -> Result<impl Call> {
    use ProgramInfo::*;
    let locked = match query {
        ReferenceCount | Context | NumDevices | Devices | Source | Il => None,
        Binaries | BinarySizes => Some(program.lock()),
        _ => Some(program.lock_executable("clGetProgramInfo")?),
    };
    if matches!(query, Binaries | BinarySizes) && program.quirks()?.aborts_on_long_kernel_names {
        let names = program.kernel_names().unwrap_or_default();
        ensure!(
            names.split(';').all(|name| name.len() <= MAX_KERNEL_NAME_BYTES),
            query.c_name(),
            "this driver has no binary for a kernel whose name is over \
             {MAX_KERNEL_NAME_BYTES} bytes"
        );
    }
    let mut known = None;
    if matches!(query, NumKernels | KernelNames) {
        known = unlistable_kernels(program)?.map(|names| match query {
            NumKernels => names.len().to_ne_bytes().to_vec(),
            _ => (names.join(";") + "\0").into_bytes(),
        });
    }
    Ok(answering(known, locked, call))
}

/// The names of a locked program's kernels, if its driver would crash while listing them. They are
/// read from that driver's binary, which is text in the assembly language PTX.
pub(crate) fn unlistable_kernels(program: &Program) -> Result<Option<Vec<String>>> {
    if !program.quirks()?.crashes_listing_kernels {
        return Ok(None);
    }
    for (device, binary) in program.devices()?.into_iter().zip(program.binaries()?) {
        if binary.starts_with(b"//") && program.build_status(device)? == ProgramBuildStatus::Success
        {
            let mut names = Vec::new();
            for line in String::from_utf8_lossy(&binary).lines() {
                let entry = line.trim_start_matches(".visible ").strip_prefix(".entry ");
                names.extend(entry.and_then(|it| it.split('(').next()).map(str::to_owned));
            }
            let crashes =
                names.is_empty() || names.iter().any(|name| name.len() > MAX_KERNEL_NAME_BYTES);
            return Ok(crashes.then_some(names));
        }
    }
    Ok(None)
}

/// Wraps the driver's `call` likewise, and answers in its place where the library knows better.
pub(crate) fn ask_build(
    query: ProgramBuildInfo,
    program: &Program,
    device: DeviceId,
    call: impl Call,
) -> Result<impl Call> {
    devices_for("clGetProgramBuildInfo", program, &program.devices()?, &[device])?;
    let is_in_progress = query == ProgramBuildInfo::BuildStatus
        && program.0.state.is_building.load(Ordering::Relaxed);
    let locked = (!is_in_progress).then(|| program.lock());
    let known = match is_in_progress {
        true => Some(sys::CL_BUILD_IN_PROGRESS.to_ne_bytes().to_vec()),
        false => known_text(query, program, device)?.map(|text| (text + "\0").into_bytes()),
    };
    Ok(answering(known, locked, call))
}

fn known_text(
    query: ProgramBuildInfo,
    program: &Program,
    device: DeviceId,
) -> Result<Option<String>> {
    let last = program.last_build();
    let index = position(&last.devices, device)?;
    let log = last.logs.iter().find(|(its, _)| Some(*its) == index).map(|(_, log)| log.clone());
    // PoCL reports its own translation of them.
    let options = index.map(|_| last.options.clone());
    drop(last);
    let quirks = program.quirks()?;
    let misplaces = quirks.name_for_whole_source.is_some() || quirks.keeps_escapes_in_names;
    Ok(match query {
        ProgramBuildInfo::BuildOptions => options,
        ProgramBuildInfo::BuildLog if log.is_none() && misplaces => {
            Some(readable(program, &raw_log(program, device)?))
        }
        ProgramBuildInfo::BuildLog => log,
        _ => None,
    })
}

/// The options of the program's last build, compilation or link; empty if there was none.
pub fn build_options(program: &Program) -> String {
    program.last_build().options.clone()
}

/// Makes the program report these options until its next build.
pub fn set_build_options(program: &Program, options: String) {
    program.last_build().options = options;
}

/// Makes the program report this log until its next build.
pub fn set_build_log(program: &Program, device: DeviceId, log: String) {
    let mut last = program.last_build();
    if let Ok(Some(index)) = position(&last.devices, device) {
        last.logs.insert(0, (index, log));
    }
}
