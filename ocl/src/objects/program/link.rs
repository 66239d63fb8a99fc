//! Linking, with the outcome that building the same source in one step has.
//!
//! Drivers apply some options only while they link, and give a linked program an empty history. So
//! it inherits its parts' options and logs.

use std::ffi::CString;

use crate::internal::{Level, MapToVec, Topic, named_types, set_named_types};
use ocl_core::{self as core, DeviceId, ProgramBuildStatus, Status};

use super::steps::words;
use crate::error::Result;
use crate::objects::Context;

const FLUSHES_DENORMALS: &str = "-cl-denorms-are-zero";

/// The compiler's options that the specification also gives the linker.
const LINKER_OPTIONS: [&str; 6] = [
    FLUSHES_DENORMALS, "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp",
];

const LIBRARY_OPTIONS: [&str; 2] = ["-create-library", "-enable-link-options"];

pub(super) fn link(
    context: &Context,
    parts: &[&core::Program],
    options: &str,
) -> Result<core::Program> {
    let run = |options: &str| {
        let options = CString::new(options)?;
        core::link_program(context, None::<&[DeviceId]>, &options, parts, None, None, None)
    };
    let of_part = |part: &&core::Program| {
        let options = crate::internal::build_options(part);
        words(&options).filter(|word| !LIBRARY_OPTIONS.contains(word)).collect::<Vec<_>>().join(" ")
    };
    let of_parts = parts.map_to_vec(of_part);
    let has = |options: &str, option: &str| words(options).any(|word| word == option);
    // An option that relaxes arithmetic must not reach a part that didn't ask for it.
    let is_inherited =
        |option: &&str| of_parts.iter().all(|its| has(its, option)) && !has(options, option);
    let inherited: Vec<_> = LINKER_OPTIONS.into_iter().filter(is_inherited).collect();
    let joined = |first: &str| format!("{first} {options}").trim().to_owned();
    let all_options = joined(&inherited.join(" "));

    let is_library = has(options, LIBRARY_OPTIONS[0]);
    let (linked, is_refused) = match run(if is_library { options } else { &all_options }) {
        // PoCL's linker takes none of them.
        Err(error) if !inherited.is_empty() && refuses_options(&error) => (run(options)?, true),
        outcome => (outcome?, false),
    };
    let (mut devices, mut logs) = (Vec::new(), Vec::new());
    for device in linked.devices()? {
        if linked.build_status(device)? == ProgramBuildStatus::Success {
            let mut log = String::new();
            for program in parts.iter().chain([&&linked]) {
                log += &program.build_log(device)?;
                log.extend((!log.is_empty() && !log.ends_with('\n')).then_some('\n'));
            }
            devices.push(device);
            logs.push(log);
        }
    }
    // The other options have done their work in the compiler, but this one acts at the launch.
    let program = match is_refused && inherited.contains(&FLUSHES_DENORMALS) {
        true => reloaded(context, &linked, &devices)?,
        false => linked,
    };
    let told = match &of_parts[..] {
        [first, others @ ..] if others.iter().all(|other| other == first) => joined(first),
        _ => all_options,
    };
    crate::internal::set_build_options(&program, told);
    for (device, log) in devices.into_iter().zip(logs) {
        crate::internal::set_build_log(&program, device, log);
    }
    Ok(program)
}

fn refuses_options(error: &core::Error) -> bool {
    use Status::{CL_INVALID_BUILD_OPTIONS, CL_INVALID_LINKER_OPTIONS};
    matches!(error.api_status(), Some(CL_INVALID_LINKER_OPTIONS | CL_INVALID_BUILD_OPTIONS))
}

/// The same program, built from its binaries so that it flushes denormals.
fn reloaded(
    context: &Context,
    linked: &core::Program,
    devices: &[DeviceId],
) -> Result<core::Program> {
    let why = "this driver's linker refuses the option";
    Topic::Quirks.log(
        Level::Debug,
        format_args!("reloading a linked program with `{FLUSHES_DENORMALS}`: {why}"),
    );
    let binaries = linked.binaries()?;
    let binaries: Vec<_> = binaries.iter().map(Vec::as_slice).filter(|it| !it.is_empty()).collect();
    let program = core::create_program_with_binary(context, devices, &binaries)?;
    core::build_program(&program, Some(devices), &CString::new(FLUSHES_DENORMALS)?, None, None)?;
    if linked.binary_type(devices[0])? == core::ProgramBinaryType::EXECUTABLE {
        set_named_types(&program, named_types(linked)?);
    }
    Ok(program)
}
