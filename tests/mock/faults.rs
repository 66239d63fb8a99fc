//! Fails each driver call of a workflow in turn, each time in a fresh process.
//!
//! The harness then checks that nothing panicked, leaked or was released twice.

use std::ffi::CString;
use std::fmt::Display;

use mock_driver::{Call, Mock, Value, Version, cl};
use ocl::core::{
    self, AddressingMode, ArgVal, BufferRegion, Event, FilterMode, MapFlags, MemFlags,
    MemObjectType, Result,
};

use crate::harness::{Machine, eventually};
use crate::rig::{ALL_DEVICES, NONE, Rig, SOURCE, marker};

/// A code that no table has, so that no path can mistake it for an expected one.
const FAULT: i32 = -7777;

/// Whether a workflow may succeed although this call failed.
pub fn always_excused(call: &Call) -> bool {
    match call.name {
        // `Drop` can't report.
        name if name.starts_with("clRelease") => true,
        // A GPU that can't say whether it is integrated ranks as a discrete one.
        _ => asks_device(call, cl::DEVICE_HOST_UNIFIED_MEMORY),
    }
}

/// There the name is also asked for the words of errors that a fallback then discards.
pub fn excused_on_1_0(call: &Call) -> bool {
    always_excused(call) || asks_device(call, cl::DEVICE_NAME)
}

fn asks_device(call: &Call, param: u32) -> bool {
    call.name == "clGetDeviceInfo" && call["param"] == Value::Number(param.into())
}

/// The workflow returns objects whose drop may fail in any call without anyone to tell.
pub fn fail_each_call<T, E: Display>(
    version: Version,
    excused: fn(&Call) -> bool,
    workflow: fn(Mock) -> Result<T, E>,
) {
    Machine::version(version).rounds(|mock, n| {
        let sabotaged = || mock.log().into_iter().find(|call| call.sabotaged);
        mock.fail_nth(n, FAULT);
        let outcome = workflow(mock);
        match (&outcome, sabotaged()) {
            (Ok(_), Some(call)) => assert!(excused(&call), "the error was swallowed: {call:?}"),
            (Ok(_), None) => assert!(n > 20, "the workflow made only {n} calls"),
            // It has no status to pass on.
            (Err(_), Some(call)) if call.name == "clSVMAlloc" => {}
            (Err(error), call) => {
                let text = error.to_string();
                assert!(text.contains(&FAULT.to_string()), "{call:?} was reported as: {text}");
            }
        }
        drop(outcome);
        mock.resume();
        eventually(|| mock.unreleased().is_empty()) && sabotaged().is_some()
    });
}

/// What OpenCL 1.0 can do.
fn basics(_: Mock) -> Result<Rig> {
    let rig = Rig::new()?;
    let (kernel, from, to) = (rig.kernel()?, rig.buffer(&[0; 4])?, rig.buffer(&[0; 4])?);
    rig.write(&from, &[1, 2, 3, 4])?;
    core::set_kernel_arg(&kernel, 0, ArgVal::mem(&from))?;
    core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
    rig.launch(&kernel)?;
    let launched = marker(&rig.queue, None)?;
    let queue = &rig.another_queue()?;
    core::enqueue_copy_buffer::<i32, _, _, _>(queue, &from, &to, 1, 0, 3, Some(&launched), NONE)?;
    marker(queue, Some(&launched))?.wait()?;
    assert_eq!(rig.read(&to)?, [2, 3, 4, 0]);

    // SAFETY: the map blocks, and nothing else uses the buffer until it is unmapped.
    unsafe {
        let (flags, after) = (MapFlags::READ, Some(&launched));
        let map =
            core::enqueue_map_buffer::<i32, _, _, _>(queue, &to, true, flags, 1, 2, after, NONE)?;
        assert_eq!(map.as_slice(2), [3, 4]);
        core::enqueue_unmap_mem_object(queue, &to, &map, NONE, NONE)?;
    }

    let image = rig.image(MemObjectType::Image2d, [2, 2, 1], &[5, 6, 7, 8])?;
    assert_eq!(rig.read_image(&image, [1, 0, 0], [1, 2, 1])?, [6, 8]);
    core::create_sampler(&rig.context, false, AddressingMode::None, FilterMode::Nearest)?;

    let binary = &kernel.program()?.binaries()?[0];
    let copy = core::create_program_with_binary(&rig.context, &[rig.device], &[binary])?;
    core::build_program(&copy, ALL_DEVICES, &CString::default(), None, None)?;
    assert_eq!(core::create_kernels_in_program(&copy)?.len(), 1);
    core::finish(queue).map(|()| rig)
}

/// What later versions add.
fn additions(_: Mock) -> Result<(core::Svm<i32>, Rig)> {
    let device = core::default_device()?;
    let kind = core::DeviceType::GPU;
    let context = core::create_context_from_type::<()>(None, kind, None, None)?;
    let rig = Rig { device, queue: core::create_command_queue(&context, device, None)?, context };
    let Rig { context, queue, .. } = &rig;

    let (object, options) = (rig.unbuilt(SOURCE)?, &CString::default());
    let (headers, names) = ([&rig.unbuilt("// A header.")?], [c"header.h".into()]);
    core::compile_program(&object, ALL_DEVICES, options, &headers, &names, None, None, None)?;
    let program = core::link_program(context, ALL_DEVICES, options, &[&object], None, None, None)?;
    let kernel = core::create_kernel(&program, "add")?.try_clone()?;
    let module = core::create_program_with_il(context, b"module")?;
    core::set_program_specialization_constant(&module, 0, 1)?;

    let (whole, flags) = (rig.buffer(&[0; 64])?, MemFlags::READ_WRITE);
    let part = core::create_sub_buffer(&whole, flags, &BufferRegion::<i32>::new(32, 2))?;
    core::set_mem_object_destructor_callback(&part, || ())?;
    let gate = Event::user(context)?;
    gate.set_complete()?;
    core::enqueue_fill_buffer(queue, &part, 7, 0, 2, Some(&gate), NONE, None)?;
    assert_eq!(rig.read::<35>(&whole)?[31..], [0, 7, 7, 0]);
    core::create_pipe::<_, i32>(context, flags, 8)?;

    let (svm, mut last) = (core::svm_alloc(context, flags, 4)?, 0);
    core::enqueue_svm_mem_fill(queue, &svm, 9, 0, 4, NONE, NONE)?;
    core::set_kernel_arg(&kernel, 0, ArgVal::svm(&svm))?;
    core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
    rig.launch(&kernel)?;
    let source = svm.ptr_for(queue, 3, 1)?;
    // SAFETY: the call blocks, and both places outlive it.
    unsafe { core::enqueue_svm_memcpy(queue, true, &mut last, source, 1, NONE, NONE) }?;
    assert_eq!(last, 9);
    Ok((svm, rig))
}

#[test]
fn core_basics_on_1_0() {
    fail_each_call((1, 0), excused_on_1_0, basics);
}

#[test]
fn core_basics_on_3_0() {
    fail_each_call((3, 0), always_excused, basics);
}

#[test]
fn core_additions() {
    fail_each_call((3, 0), always_excused, additions);
}
