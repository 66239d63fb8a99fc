//! Programs in every state, given to every safe call that takes one.
//!
//! Drivers crash or hang on many of these, so the calls are made in a child process, which says what
//! it is about to do.

use std::ffi::{CStr, CString};
use std::sync::mpsc;
use std::time::Duration;
use std::{process, thread};

use ocl::core::{self, Context, DeviceId, Program, ProgramBuildStatus, Result};
use ocl::enums::{CacheOutcome, ProgramBuildInfo as BuildInfo, ProgramInfo as Info};

use crate::common::{assert_err, child, device_id, platform_is};

const ALL: Option<&[DeviceId]> = None;
const SOURCE: &CStr = c"kernel void scale(global int* b) { *b *= 2; }";

/// Runs `test` in a child, which the first crash ends, and so does a hang.
fn in_child(name: &str, test: fn() -> Result<()>) -> Result<()> {
    if !child::is_child() {
        child::run(&mut child::test(&format!("program_states::{name}")));
        return Ok(());
    }
    child::report(device_id());
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(900));
        process::abort();
    });
    test()
}

fn context_of(devices: &[DeviceId]) -> Result<Context> {
    core::create_context(None, devices, None, None)
}

fn platform_devices() -> Result<Vec<DeviceId>> {
    core::get_device_ids(device_id().platform()?, None, None)
}

fn source(context: &Context) -> Result<Program> {
    core::create_program_with_source(context, &[SOURCE.into()])
}

fn build(program: &Program, devices: Option<&[DeviceId]>, options: &CStr) -> Result<()> {
    core::build_program(program, devices, &options.into(), None, None)
}

fn compile(program: &Program, devices: Option<&[DeviceId]>, headers: &[&Program]) -> Result<()> {
    let names = vec![c"h.h".into(); headers.len()];
    core::compile_program(program, devices, &CString::default(), headers, &names, None, None, None)
}

fn compiled(context: &Context, devices: Option<&[DeviceId]>) -> Result<Program> {
    let program = source(context)?;
    compile(&program, devices, &[]).map(|()| program)
}

fn link(
    context: &Context,
    devices: Option<&[DeviceId]>,
    inputs: &[&Program],
    options: &CStr,
) -> Result<Program> {
    core::link_program(context, devices, &options.into(), inputs, None, None, None)
}

fn built(program: Program, devices: Option<&[DeviceId]>) -> Result<Program> {
    build(&program, devices, c"").map(|()| program)
}

fn reloaded(context: &Context, program: &Program) -> Result<Program> {
    let binaries = program.binaries()?;
    let binaries: Vec<_> = binaries.iter().map(Vec::as_slice).collect();
    core::create_program_with_binary(context, &context.devices()?, &binaries)
}

fn failing(program: Program, options: &CStr) -> Result<Program> {
    build(&program, ALL, options).unwrap_err();
    Ok(program)
}

type State = (&'static str, fn(&Context) -> Result<Program>);

/// The first of these, which every driver can reach.
const COMMON_STATES: usize = 11;

const STATES: [State; 17] = [
    ("source", source),
    ("built", |context| built(source(context)?, ALL)),
    ("compiled", |context| compiled(context, ALL)),
    ("library", |context| link(context, ALL, &[&compiled(context, ALL)?], c"-create-library")),
    ("linked", |context| link(context, ALL, &[&compiled(context, ALL)?], c"")),
    ("binary", |context| reloaded(context, &built(source(context)?, ALL)?)),
    ("built binary", |context| built(reloaded(context, &built(source(context)?, ALL)?)?, ALL)),
    ("failed", |context| failing(source(context)?, c"-D b=1")),
    ("failed after a success", |context| failing(built(source(context)?, ALL)?, c"-D b=1")),
    ("built for the last device", |context| {
        built(source(context)?, context.devices()?.rchunks(1).next())
    }),
    ("compiled for the last device", |context| {
        compiled(context, context.devices()?.rchunks(1).next())
    }),
    ("refused an option", |context| failing(built(source(context)?, ALL)?, c"-no-such-option")),
    ("binary of an object", |context| reloaded(context, &compiled(context, ALL)?)),
    ("without kernels", |context| {
        core::create_build_program(context, &[c" ".into()], ALL, &c"".into())
    }),
    ("IL", |context| {
        core::create_program_with_il(context, include_bytes!("../fixtures/scale.spv"))
    }),
    ("built IL", |context| {
        built(core::create_program_with_il(context, include_bytes!("../fixtures/scale.spv"))?, ALL)
    }),
    ("built-in", |context| {
        let devices = context.devices()?;
        let name = devices[0].built_in_kernel_list()?.pop().ok_or("there are none")?;
        core::create_program_with_built_in_kernels(context, &devices, &[&name])
    }),
];

type Call = (&'static str, fn(&Context, &Program) -> Result<()>);

/// The calls that may change a program.
const CHANGES: [Call; 3] = [
    ("build", |_, program| build(program, ALL, c"")),
    ("build for one device", |context, program| {
        build(program, Some(&context.devices()?[..1]), c"")
    }),
    ("compile", |_, program| compile(program, ALL, &[])),
];

const USES: [Call; 7] = [
    ("query", |context, program| {
        for query in [Info::NumKernels, Info::KernelNames, Info::Source, Info::Il, Info::Binaries] {
            println!("      {query:?}");
            let _ = core::get_program_info(program, query);
        }
        for device in platform_devices()? {
            for query in [
                BuildInfo::BuildStatus,
                BuildInfo::BuildOptions,
                BuildInfo::BuildLog,
                BuildInfo::BinaryType,
                BuildInfo::BuildGlobalVariableTotalSize,
            ] {
                println!("      {query:?}");
                let _ = core::get_program_build_info(program, device, query);
            }
        }
        Ok(core::program_build_err(program, &context.devices()?)?)
    }),
    ("create a kernel", |context, program| {
        let kernel = core::create_kernel(program, "scale")?;
        for device in context.devices()? {
            let _ = kernel.work_group_size(device);
        }
        // A program that has kernels stays as it is.
        for (_, change) in CHANGES {
            assert!(change(context, program).is_err());
        }
        assert_eq!(kernel.function_name()?, "scale");
        Ok(())
    }),
    ("create all kernels", |_, program| core::create_kernels_in_program(program).map(drop)),
    ("specialize", |_, program| core::set_program_specialization_constant(program, 7, 3)),
    ("watch", |_, program| core::set_program_release_callback(program, || ())),
    ("include", |context, program| compile(&source(context)?, ALL, &[program, program])),
    ("link", |context, program| {
        let linked = link(context, ALL, &[program, program], c"")?;
        linked.binaries().and(core::create_kernels_in_program(&linked)).map(drop)
    }),
];

fn use_all(context: &Context, program: &Program) {
    for (name, call) in USES {
        println!("    {name}");
        let _ = call(context, program);
    }
}

fn every_state_and_call(context: &Context) -> Result<()> {
    for (index, (state, make)) in STATES.into_iter().enumerate() {
        println!("{state}");
        match make(context) {
            Ok(program) => use_all(context, &program),
            Err(error) if index < COMMON_STATES => return Err(error),
            Err(_) => continue,
        }
        for (name, change) in CHANGES {
            println!("  {state}, after {name}");
            let program = make(context)?;
            let _ = change(context, &program);
            use_all(context, &program);
        }
    }
    Ok(())
}

#[test]
fn no_call_crashes_in_any_state() -> Result<()> {
    thorough!();
    in_child("no_call_crashes_in_any_state", || every_state_and_call(&context_of(&[device_id()])?))
}

#[test]
fn each_device_of_two_takes_any_call() -> Result<()> {
    need!(platform_devices()?.len() > 1, "two devices on one platform");
    in_child("each_device_of_two_takes_any_call", || {
        let devices = platform_devices()?;
        let (both, first, second) = (context_of(&devices)?, &devices[..1], &devices[1..2]);
        every_state_and_call(&both)?;

        let part = |devices| compiled(&both, devices);
        let empty =
            core::create_program_with_source(&both, &[c"int f(void) { return 1; }".into()])?;
        compile(&empty, Some(second), &[])?;
        assert_err(link(&both, ALL, &[&part(Some(first))?, &empty], c""), &["program 1"]);
        assert_err(link(&both, Some(first), &[&empty], c""), &["not compiled for"]);
        let _ = link(&both, Some(second), &[&part(ALL)?], c"");
        let backwards = [devices[1], devices[0], devices[1]];
        let linked = link(&both, Some(&backwards), &[&part(Some(&backwards))?], c"")?;
        assert_eq!(linked.kernel_name_list()?, ["scale"]);

        let narrow = context_of(first)?;
        let (object, binary) = (compiled(&narrow, ALL)?, &linked.binaries()?[0]);
        for outside in [
            build(&source(&narrow)?, Some(second), c""),
            compile(&source(&narrow)?, Some(second), &[]),
            link(&narrow, Some(second), &[&object], c"").map(drop),
            core::create_program_with_binary(&narrow, second, &[binary]).map(drop),
            core::create_program_with_built_in_kernels(&narrow, second, &["any"]).map(drop),
            object.build_log(second[0]).map(drop),
        ] {
            assert_err(outside, &["not a device of the context"]);
        }
        Ok(())
    })
}

#[test]
fn a_program_can_be_used_while_another_thread_builds_it() -> Result<()> {
    thorough!();
    need!(!platform_is("oclgrind"), "a compiler that two threads can use");
    in_child("a_program_can_be_used_while_another_thread_builds_it", || {
        let context = context_of(&[device_id()])?;
        let (program, other) = (built(source(&context)?, ALL)?, compiled(&context, ALL)?);
        thread::scope(|scope| {
            let builder = scope.spawn(|| {
                for _ in 0..4 {
                    let _ = build(&program, ALL, c"");
                    let _ = link(&context, ALL, &[&other, &program], c"");
                    let _ = compile(&program, ALL, &[&other]);
                    let _ = build(&program, ALL, c"-D b=1");
                }
            });
            while !builder.is_finished() {
                let _ = (core::create_kernel(&program, "scale"), program.binaries());
                let _ = (program.kernel_names(), program.build_log(device_id()));
                let _ = link(&context, ALL, &[&program, &other], c"");
                thread::yield_now();
            }
        });

        let (sender, outcome) = mpsc::channel();
        let (fresh, done) = (source(&context)?, move |built| sender.send(built).unwrap());
        core::build_program_with_callback(&fresh, ALL, &c"".into(), done)?;
        while fresh.build_status(device_id())? == ProgramBuildStatus::None {
            thread::yield_now();
        }
        assert_eq!(core::create_kernel(&fresh, "scale")?.num_args()?, 1);
        outcome.recv().unwrap().map(drop)
    })
}

#[test]
fn a_linked_program_is_not_built_again() -> Result<()> {
    let context = context_of(&[device_id()])?;
    let part = compiled(&context, ALL)?;
    let linked = link(&context, ALL, &[&part, &part], c"")?;
    assert_err(build(&linked, ALL, c""), &["a linked program can't be built again"]);
    assert!(!linked.binaries()?[0].is_empty());
    assert_eq!(linked.kernel_name_list()?, ["scale"]);
    Ok(())
}

#[test]
fn programs_of_two_contexts_do_not_mix() -> Result<()> {
    let (ours, theirs) = (context_of(&[device_id()])?, context_of(&[device_id()])?);
    let foreign = compiled(&theirs, ALL)?;
    assert_err(link(&ours, ALL, &[&foreign], c""), &["different contexts"]);
    assert_err(compile(&source(&ours)?, ALL, &[&foreign]), &["different contexts"]);
    Ok(())
}

#[test]
fn a_kernel_with_a_long_name_does_not_stop_the_cache() -> Result<()> {
    in_child("a_kernel_with_a_long_name_does_not_stop_the_cache", || {
        let (context, cache) =
            (ocl::Context::from(context_of(&[device_id()])?), tempfile::tempdir()?);
        for (len, is_always_stored) in [(252, true), (253, false), (1100, false)] {
            let (mut builder, name) = (ocl::Program::builder(), "k".repeat(len));
            builder
                .src(format!("kernel void {name}(global int* b) {{ *b = 1; }}"))
                .cache_dir(&cache);
            let program = builder.build(&context).unwrap();
            assert_err(core::create_kernel(&program, "absent"), &[&name]);
            assert_eq!((program.num_kernels()?, program.kernel_name_list()?), (1, vec![name]));
            let is_stored = program.cache_outcome() == CacheOutcome::Stored;
            assert!(is_stored == program.binaries().is_ok() && is_stored >= is_always_stored);
        }
        Ok(())
    })
}
