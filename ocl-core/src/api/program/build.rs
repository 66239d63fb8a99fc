//! Compiling and linking programs.
#![allow(clippy::too_many_arguments)]

use crate::driver::{DeviceId, Gate, OpenclVersion, cl, counted, entry, since};
use crate::error::{Detail, Error, ProgramBuildError, Result, check, check_created, ensure};
use crate::handle::{ClContextPtr, ClDeviceIdPtr, InContext, Program, context_of, devices_of};
use crate::reactor::thread;
use crate::sys;
use crate::tables::ProgramBuildStatus;
use std::ffi::{CString, c_char, c_void};
use std::ptr;

use super::{create_program_with_source, devices_for};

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

/// Runs the compiler through `compile(options)`, asking it for the argument info that
/// [`set_kernel_arg`](crate::set_kernel_arg) checks against.
fn run_compiler(
    program: &Program,
    devices: &[DeviceId],
    options: &CString,
    compile: impl Fn(*const c_char) -> Result<()>,
) -> Result<()> {
    const FLAG: &str = "-cl-kernel-arg-info";
    let attempt = |all_options: &CString| {
        let alone = program.lock();
        let compiled = compile(all_options.as_ptr());
        drop(alone);
        with_logs(compiled, program, devices, options)
    };
    let has_flag = options.to_string_lossy().split_whitespace().any(|option| option == FLAG);
    if has_flag || !program.meets(&[since!(clGetKernelArgInfo)])? {
        return attempt(options);
    }
    // It goes first, where an unfinished option of the user's can't take it as its value.
    match attempt(&CString::new(
        [FLAG.as_bytes(), b" ", options.as_bytes()].concat().trim_ascii_end(),
    )?) {
        // For a kernel without parameters, NVIDIA emits info that its own assembler rejects.
        Err(Error::ProgramBuild(error)) if error.log().contains("Ptx assembly aborted") => {
            attempt(options)
        }
        outcome => outcome,
    }
}

/// Turns the failure of a build into an error with the logs.
fn with_logs(
    result: Result<()>,
    program: &Program,
    devices: &[DeviceId],
    options: &CString,
) -> Result<()> {
    match result.as_ref().err().and_then(Error::api_code) {
        Some(
            code @ (sys::CL_BUILD_PROGRAM_FAILURE
            | sys::CL_COMPILE_PROGRAM_FAILURE
            | sys::CL_LINK_PROGRAM_FAILURE),
        ) => Err(ProgramBuildError::new(code, program, devices).into()),
        Some(sys::CL_INVALID_OPERATION) => {
            result.detail(|| "a program can't be built while it has kernels".to_owned())
        }
        _ => result.detail(|| format!("options {options:?}")),
    }
}

/// Compiles and links a program for the devices, by default all of its own, and blocks meanwhile.
///
/// `-cl-kernel-arg-info` is added to the options from OpenCL 1.2 on. `pfn_notify` is called before
/// this returns.
#[doc(alias = "clBuildProgram")]
pub fn build_program<D: ClDeviceIdPtr>(
    program: &Program,
    devices: Option<&[D]>,
    options: &CString,
    pfn_notify: Option<BuildProgramCallbackFn>,
    user_data: Option<Box<UserDataPh>>,
) -> Result<()> {
    let devices = devices_for("clBuildProgram", program, devices.unwrap_or_default())?;
    let (count, list) = counted(&devices);
    // SAFETY: the options end in NUL; `DeviceId` is a transparent handle.
    let built = run_compiler(program, &devices, options, |options| unsafe {
        cl!(clBuildProgram(program.as_ptr(), count, list.cast(), options, None, ptr::null_mut()))
    });
    notify(program, pfn_notify, user_data);
    built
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
/// name at the same index. Otherwise as [`build_program`].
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
    const CALL: &str = "clCompileProgram";
    let devices = devices_for(CALL, program, devices.unwrap_or_default())?;
    let (headers, names) = (input_headers.len(), header_include_names.len());
    ensure!(headers == names, CALL, "{headers} headers need one name each, not {names}");
    for header in input_headers {
        ensure!(!header.source()?.is_empty(), CALL, "a header must be a program with source");
    }
    let headers = programs_for(CALL, program, input_headers)?;
    let names: Vec<_> = header_include_names.iter().map(|name| name.as_ptr()).collect();
    let (count, list) = counted(&devices);
    // SAFETY: there is a name for each header, and all text ends in NUL.
    let compiled = run_compiler(program, &devices, options, |options| unsafe {
        cl!(clCompileProgram(
            program.as_ptr(), count, list.cast(), options,
            counted(&headers).0, counted(&headers).1, counted(&names).1, None, ptr::null_mut(),
        ) if program)
    });
    notify(program, pfn_notify, user_data);
    compiled
}

fn programs_for(
    call: &'static str,
    owner: &impl InContext,
    programs: &[&Program],
) -> Result<Vec<sys::cl_program>> {
    let handle =
        |program: &&Program| owner.ensure_same_context(call, *program).map(|()| program.as_ptr());
    programs.iter().map(handle).collect()
}

/// Whether the program is source that has not been compiled for any device.
fn is_bare_source(program: &Program) -> Result<bool> {
    for device in program.devices()? {
        if program.build_status(device)? == ProgramBuildStatus::Success {
            return Ok(false);
        }
    }
    Ok(program.source().is_ok_and(|source| !source.is_empty()))
}

/// Links compiled programs and libraries into an executable or, with `-create-library`, a library.
/// Otherwise as [`build_program`].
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
    let devices = devices_for(CALL, &context, devices.unwrap_or_default())?;
    let inputs = programs_for(CALL, &context, input_programs)?;
    ensure!(!inputs.is_empty(), CALL, "there is nothing to link");
    let (link, mut status) = (entry!(context => clLinkProgram)?, sys::CL_SUCCESS);
    for (index, input) in input_programs.iter().enumerate() {
        // Oclgrind crashes on one.
        ensure!(!is_bare_source(input)?, CALL, "program {index} has not been compiled");
    }
    let ((count, list), (input_count, input_list)) = (counted(&devices), counted(&inputs));
    // PoCL keeps the parts' argument info only if there are no options at all.
    let raw_options = if options.is_empty() { ptr::null() } else { options.as_ptr() };
    // SAFETY: the handles are live and the options end in NUL. Some drivers return a program from a
    // link that failed, for its log.
    let program = unsafe {
        Program::create(&context, || {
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
    let program = program.detail(|| format!("options {options:?} (the driver gave no log)"))?;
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
    thread::spawn("ocl-build", || on_done(build()))?;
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
