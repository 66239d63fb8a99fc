//! Compiling and linking programs.
#![allow(clippy::too_many_arguments)]

use std::ffi::{CString, c_char, c_void};
use std::path::is_separator;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;
use std::{ptr, slice};

use super::checks::{build_devices, devices_for, link_devices, refusal};
use super::create_program_with_source;
use super::log::log_warnings;
use crate::driver::{DeviceId, Gate, OpenclVersion, ask, cl, counted, entry, since};
use crate::error::{Detail, Error, ProgramBuildError, Result, check, check_created, ensure};
use crate::handle::layer::Build;
use crate::handle::{
    ClContextPtr, ClDeviceIdPtr, Context, InContext, LastBuild, Origin, Program, Unit, context_of,
    devices_of,
};
use crate::reactor::{Unfinished, thread};
use crate::sys::{self, Level, MapToVec, Topic};

const BUILD: &str = "clBuildProgram";
const COMPILE: &str = "clCompileProgram";

/// PoCL puts a header's name after a directory's, in a buffer of 1,024 bytes that it doesn't check.
const MAX_HEADER_NAME_BYTES: usize = 512;

/// A C function that receives a program and `user_data` when a build has ended.
pub type BuildProgramCallbackFn = extern "C" fn(*mut c_void, *mut c_void);

/// What the `user_data` of a [`BuildProgramCallbackFn`] points to, for the time of the call.
pub type UserDataPh = usize;

fn notify(
    program: &Program,
    function: Option<BuildProgramCallbackFn>,
    mut data: Option<Box<UserDataPh>>,
) {
    let data = data.as_deref_mut().map_or(ptr::null_mut(), ptr::from_mut);
    if let Some(function) = function {
        function(program.as_ptr(), data.cast());
    }
}

fn has_option(options: &CString, option: &str) -> bool {
    options.to_string_lossy().split_whitespace().any(|word| word == option)
}

fn record(program: &Program, devices: &[DeviceId], options: &CString, is_partial: bool) {
    let options = options.to_string_lossy().into_owned();
    *program.last_build() =
        LastBuild { devices: devices.to_vec(), is_partial, options, ..LastBuild::default() };
}

/// Whose idea a run of the compiler is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Run {
    /// It asks for the argument info that [`set_kernel_arg`](crate::set_kernel_arg) checks against.
    Users,
    /// The library compiles a source again. The user has had its warnings.
    Repeat,
}

/// Runs the compiler through `compile(options)`.
fn run_compiler(
    call: &'static str,
    program: &Program,
    devices: &[DeviceId],
    options: &CString,
    run: Run,
    compile: &dyn Fn(*const c_char) -> Result<()>,
) -> Result<()> {
    const FLAG: &str = "-cl-kernel-arg-info";
    let (state, _locked) = (&program.0.state, program.lock());
    if state.origin == Origin::Link {
        return refusal(call, sys::CL_INVALID_OPERATION, "a linked program can't be built again");
    }
    let is_again = !program.last_build().devices.is_empty();
    if is_again && state.origin == Origin::Binary && program.quirks()?.builds_binaries_once {
        return refusal(call, sys::CL_INVALID_OPERATION, "this driver builds a binary only once");
    }
    if Arc::strong_count(&state.kernels) > 1 {
        let why = "a program can't be built while it has kernels";
        return refusal(call, sys::CL_INVALID_OPERATION, why);
    }
    let attempt = |all_options: &CString| {
        state.is_building.store(true, Ordering::Relaxed);
        let (began, compiled) = (Instant::now(), compile(all_options.as_ptr()));
        state.is_building.store(false, Ordering::Relaxed);
        // With this status, the driver has left the program as it was.
        if compiled.as_ref().err().and_then(Error::api_code) != Some(sys::CL_INVALID_OPERATION) {
            record(program, devices, all_options, call == COMPILE);
        }
        Build { call, program: compiled.is_ok().then_some(program), options, began }.show();
        match compiled {
            Ok(()) if run == Run::Repeat => Ok(()),
            _ => with_logs(compiled, program, devices, options),
        }
    };
    if run == Run::Repeat
        || has_option(options, FLAG)
        || !program.meets(&[since!(clGetKernelArgInfo)])?
    {
        return attempt(options);
    }
    let failure = program.quirks()?.arg_info_failure;
    // It goes first, where an unfinished option of the user's can't take it as its value.
    match attempt(&CString::new(
        [FLAG.as_bytes(), b" ", options.as_bytes()].concat().trim_ascii_end(),
    )?) {
        Err(Error::ProgramBuild(error)) if failure.is_some_and(|it| error.log().contains(it)) => {
            log_second_try();
            attempt(options)
        }
        outcome => outcome,
    }
}

fn log_second_try() {
    let text = "this driver may have failed on the description of a kernel without parameters; \
        compiling again without descriptions, so the program's arguments won't be checked";
    Topic::Quirks.log(Level::Warn, format_args!("{text}"));
}

/// Turns the failure of a build into an error with the logs, and passes on the warnings of a success.
fn with_logs(
    result: Result<()>,
    program: &Program,
    devices: &[DeviceId],
    options: &CString,
) -> Result<()> {
    // A binary's warnings were given when it was compiled.
    if result.is_ok() && program.0.state.origin != Origin::Binary {
        log_warnings(program);
    }
    match result.as_ref().err().and_then(Error::api_code) {
        Some(
            code @ (sys::CL_BUILD_PROGRAM_FAILURE
            | sys::CL_COMPILE_PROGRAM_FAILURE
            | sys::CL_LINK_PROGRAM_FAILURE),
        ) => Err(ProgramBuildError::new(code, program, devices).into()),
        Some(sys::CL_INVALID_OPERATION) => result.detail(|| {
            "the program is of a kind that can't take this step, or its kernels are in use"
                .to_owned()
        }),
        _ => result.detail(|| format!("options {options:?}")),
    }
}

/// Compiles and links a program for the devices, by default all of its own, and blocks meanwhile.
///
/// `-cl-kernel-arg-info` is added to the options from OpenCL 1.2 on. `pfn_notify` is called before
/// this returns.
///
/// # Errors
/// [`Error::ProgramBuild`] has the compiler's log. A program can't be built if it has kernels or
/// came from linking, nor for a device that isn't its own.
#[doc(alias = "clBuildProgram")]
pub fn build_program<D: ClDeviceIdPtr>(
    program: &Program,
    devices: Option<&[D]>,
    options: &CString,
    pfn_notify: Option<BuildProgramCallbackFn>,
    user_data: Option<Box<UserDataPh>>,
) -> Result<()> {
    let devices = build_devices(BUILD, program, devices.unwrap_or_default())?;
    let built = build(program, &devices, options, Run::Users);
    notify(program, pfn_notify, user_data);
    built
}

fn build(program: &Program, devices: &[DeviceId], options: &CString, run: Run) -> Result<()> {
    let (count, list) = counted(devices);
    // SAFETY: the options end in NUL; `DeviceId` is a transparent handle.
    run_compiler(BUILD, program, devices, options, run, &|options| unsafe {
        cl!(clBuildProgram(program.as_ptr(), count, list.cast(), options, None, ptr::null_mut()))
    })
}

/// Creates a program from source and builds it.
pub fn create_build_program<C: ClContextPtr, D: ClDeviceIdPtr>(
    context: C,
    src_strings: &[CString],
    device_ids: Option<&[D]>,
    cmplr_opts: &CString,
) -> Result<Program> {
    let program = create_program_with_source(context, src_strings)?;
    build_program(&program, device_ids, cmplr_opts, None, None)?;
    Ok(program)
}

/// Compiles a program for [`link_program`]. Its source can include each of `input_headers` by the
/// name at the same index, which has at most 512 bytes. Otherwise as [`build_program`].
#[doc(alias = "clCompileProgram")]
pub fn compile_program<D: ClDeviceIdPtr>(
    program: &Program,
    devices: Option<&[D]>,
    options: &CString,
    input_headers: &[&Program],
    header_include_names: &[CString],
    pfn_notify: Option<BuildProgramCallbackFn>,
    user_data: Option<Box<UserDataPh>>,
    _device_versions: Option<&[OpenclVersion]>,
) -> Result<()> {
    const CALL: &str = COMPILE;
    let devices = build_devices(CALL, program, devices.unwrap_or_default())?;
    let (headers, names) = (input_headers.len(), header_include_names.len());
    ensure!(headers == names, CALL, "{headers} headers need one name each, not {names}");
    for (header, name) in input_headers.iter().zip(header_include_names) {
        program.ensure_same_context(CALL, *header)?;
        ensure!(!header.source()?.is_empty(), CALL, "a header must be a program with source");
        // Clang crashes on any other.
        let names_a_file = name.as_bytes().last().is_some_and(|&last| !is_separator(last.into()));
        ensure!(names_a_file, CALL, "a header's name must be a file's, unlike {name:?}");
        let len = name.as_bytes().len();
        ensure!(
            len <= MAX_HEADER_NAME_BYTES,
            CALL,
            "a header's name has {len} bytes, over the limit of {MAX_HEADER_NAME_BYTES}"
        );
    }
    let compiled =
        compile(program, &devices, options, input_headers, header_include_names, Run::Users);
    notify(program, pfn_notify, user_data);
    compiled
}

fn compile(
    program: &Program,
    devices: &[DeviceId],
    options: &CString,
    headers: &[&Program],
    names: &[CString],
    run: Run,
) -> Result<()> {
    let _locked = Program::lock_all(&[headers, &[program]].concat());
    let raw_headers = headers.map_to_vec(|header| header.as_ptr());
    let raw_names = names.map_to_vec(|name| name.as_ptr());
    let ((count, list), (header_count, header_list)) = (counted(devices), counted(&raw_headers));
    // SAFETY: there is a name for each header, and all text ends in NUL.
    run_compiler(COMPILE, program, devices, options, run, &|options| unsafe {
        cl!(clCompileProgram(
            program.as_ptr(), count, list.cast(), options,
            header_count, header_list, counted(&raw_names).1, None, ptr::null_mut(),
        ) if program)
    })?;
    if run == Run::Users && program.0.state.origin == Origin::Source {
        let unit = unit_of(program, options, headers, names)?;
        program.last_build().units = vec![unit];
    }
    Ok(())
}

pub(super) fn unit_of(
    program: &Program,
    options: &CString,
    headers: &[&Program],
    names: &[CString],
) -> Result<Unit> {
    let text = |program: &Program| -> Result<CString> {
        let mut bytes = ask!(clGetProgramInfo(program.as_ptr()), CL_PROGRAM_SOURCE).list::<u8>()?;
        bytes.retain(|&byte| byte != 0);
        Ok(CString::new(bytes)?)
    };
    let mut unit = Unit { source: text(program)?, options: options.clone(), headers: Vec::new() };
    for (name, header) in names.iter().zip(headers) {
        unit.headers.push([name.clone(), text(header)?]);
    }
    Ok(unit)
}

/// A new program of the unit, compiled without argument info.
fn recompile(context: &Context, devices: &[DeviceId], unit: &Unit) -> Result<Program> {
    let create = |text| create_program_with_source(context, slice::from_ref(text));
    let (program, mut headers) = (create(&unit.source)?, Vec::new());
    for [_, text] in &unit.headers {
        headers.push(create(text)?);
    }
    let (headers, names) =
        (headers.map_to_vec(|it| it), unit.headers.map_to_vec(|it| it[0].clone()));
    let devices = build_devices(COMPILE, &program, devices)?;
    compile(&program, &devices, &unit.options, &headers, &names, Run::Repeat).map(|()| program)
}

/// A new executable of the units.
pub(super) fn rebuild(context: &Context, devices: &[DeviceId], units: &[Unit]) -> Result<Program> {
    match units {
        [Unit { source, options, headers }] if headers.is_empty() => {
            let program = create_program_with_source(context, slice::from_ref(source))?;
            let devices = build_devices(BUILD, &program, devices)?;
            build(&program, &devices, options, Run::Repeat).map(|()| program)
        }
        _ => {
            let parts = units.try_map_to_vec(|unit| recompile(context, devices, unit))?;
            let (parts, options) = (parts.map_to_vec(|it| it), CString::default());
            link_program(context, Some(devices), &options, &parts, None, None, None)
        }
    }
}

/// The unit of an input to a link, if that was compiled with argument info.
fn described_unit(input: &Program) -> Option<Unit> {
    input.last_build().units.first().filter(|_| input.0.state.origin == Origin::Source).cloned()
}

/// The inputs of a link, compiled anew without the argument info that may have failed it.
fn without_arg_info(inputs: &[&Program], devices: &[DeviceId]) -> Result<Vec<Program>> {
    inputs.try_map_to_vec(|&input| match described_unit(input) {
        Some(unit) => recompile(&input.context()?, devices, &unit),
        None => Ok(input.clone()),
    })
}

/// Links compiled programs and libraries into an executable or, with `-create-library`, a library.
/// An input that is given twice is used once. Devices that the first input wasn't compiled for are
/// left out. Otherwise as [`build_program`].
#[doc(alias = "clLinkProgram")]
pub fn link_program<D: ClDeviceIdPtr, C: ClContextPtr>(
    context: C,
    devices: Option<&[D]>,
    options: &CString,
    input_programs: &[&Program],
    pfn_notify: Option<BuildProgramCallbackFn>,
    user_data: Option<Box<UserDataPh>>,
    _device_versions: Option<&[OpenclVersion]>,
) -> Result<Program> {
    const CALL: &str = "clLinkProgram";
    let context = context_of(context)?;
    let chosen = devices_for(CALL, &context, &context.devices()?, devices.unwrap_or_default())?;
    input_programs.iter().try_for_each(|input| context.ensure_same_context(CALL, *input))?;
    ensure!(!input_programs.is_empty(), CALL, "there is nothing to link");
    let (link, mut status) = (entry!(context => clLinkProgram)?, sys::CL_SUCCESS);
    let locked = Program::lock_all(input_programs);
    let devices = link_devices(CALL, input_programs, &chosen)?;
    let (mut distinct, mut units) = (Vec::new(), Vec::new());
    for &input in input_programs {
        // Rusticl would lock it twice, and hang.
        if !distinct.contains(&input) {
            distinct.push(input);
            units.extend_from_slice(&input.last_build().units);
        }
    }
    let inputs: Vec<_> = distinct.iter().map(|input| input.as_ptr()).collect();
    let ((count, list), (input_count, input_list)) = (counted(&devices), counted(&inputs));
    // PoCL keeps the parts' argument info only if there are no options at all.
    let raw_options = if options.is_empty() { ptr::null() } else { options.as_ptr() };
    let began = Instant::now();
    let show = |program| Build { call: CALL, program, options, began }.show();
    // SAFETY: the handles are live and the options end in NUL. Some drivers return a program from a
    // link that failed, for its log.
    let program = unsafe {
        Program::create(&context, Origin::Link, || {
            let ptr = link(
                context.as_ptr(),
                count,
                list.cast(),
                raw_options,
                input_count,
                input_list,
                None,
                ptr::null_mut(),
                &mut status,
            );
            if ptr.is_null() { check_created(CALL, status, ptr) } else { Ok(ptr) }
        })
    };
    drop(locked);
    if program.is_err() {
        show(None);
    }
    if program.is_err() && status == sys::CL_LINK_PROGRAM_FAILURE {
        if context.quirks()?.arg_info_failure.is_some()
            && distinct.iter().any(|input| described_unit(input).is_some())
        {
            log_second_try();
            let plain = without_arg_info(&distinct, &devices)?;
            let plain: Vec<_> = plain.iter().collect();
            return link_program(
                &context,
                Some(&devices),
                options,
                &plain,
                pfn_notify,
                user_data,
                None,
            );
        }
        return Err(ProgramBuildError::without_log(&devices).into());
    }
    let program = program.detail(|| format!("options {options:?}"))?;
    record(&program, &devices, options, has_option(options, "-create-library"));
    program.last_build().units = units;
    show((status == sys::CL_SUCCESS).then_some(&program));
    notify(&program, pfn_notify, user_data);
    with_logs(check(CALL, status), &program, &devices, options).map(|()| program)
}

/// Runs `build` and then `on_done` on a new thread.
///
/// The drivers' own callbacks are no use for this: they block the caller all the same, and Intel's
/// then reports a failed build as a success.
fn in_background<R: 'static>(
    build: impl FnOnce() -> Result<R> + Send + 'static,
    on_done: impl FnOnce(Result<R>) + Send + 'static,
) -> Result<()> {
    let unfinished = Unfinished::new();
    thread::spawn("ocl-build", move || {
        // Also for the closure, which may drop the program.
        let _unfinished = unfinished;
        on_done(build());
    })?;
    Ok(())
}

/// As [`build_program`], but returns at once; `on_done` gets the outcome on another thread.
pub fn build_program_with_callback<D: ClDeviceIdPtr>(
    program: &Program,
    devices: Option<&[D]>,
    options: &CString,
    on_done: impl FnOnce(Result<Program>) + Send + 'static,
) -> Result<()> {
    let (program, options) = (program.clone(), options.clone());
    let devices = devices_of(devices.unwrap_or_default())?;
    let build =
        move || build_program(&program, Some(&devices), &options, None, None).map(|()| program);
    in_background(build, on_done)
}

/// As [`compile_program`], but returns at once; `on_done` gets the outcome on another thread.
pub fn compile_program_with_callback<D: ClDeviceIdPtr>(
    program: &Program,
    devices: Option<&[D]>,
    options: &CString,
    input_headers: &[&Program],
    header_include_names: &[CString],
    on_done: impl FnOnce(Result<Program>) + Send + 'static,
) -> Result<()> {
    let (program, options, names) =
        (program.clone(), options.clone(), header_include_names.to_vec());
    let headers: Vec<Program> = input_headers.iter().copied().cloned().collect();
    let devices = devices_of(devices.unwrap_or_default())?;
    let compile = move || {
        let headers: Vec<_> = headers.iter().collect();
        compile_program(&program, Some(&devices), &options, &headers, &names, None, None, None)?;
        Ok(program)
    };
    in_background(compile, on_done)
}

/// As [`link_program`], but returns at once; `on_done` gets the outcome on another thread.
pub fn link_program_with_callback<D: ClDeviceIdPtr, C: ClContextPtr>(
    context: C,
    devices: Option<&[D]>,
    options: &CString,
    input_programs: &[&Program],
    on_done: impl FnOnce(Result<Program>) + Send + 'static,
) -> Result<()> {
    let (context, options) = (context_of(context)?, options.clone());
    let inputs: Vec<Program> = input_programs.iter().copied().cloned().collect();
    let devices = devices_of(devices.unwrap_or_default())?;
    let link = move || {
        let inputs: Vec<_> = inputs.iter().collect();
        link_program(&context, Some(&devices), &options, &inputs, None, None, None)
    };
    in_background(link, on_done)
}
