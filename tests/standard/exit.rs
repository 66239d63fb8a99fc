//! A process that ends while its commands run, or can never run, ends with status 0.
#![cfg(target_os = "linux")]

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use std::{env, mem, process, thread};

use ocl::{Event, Result};

use crate::common::{child, platform_is};

const CASE: &str = "OCL_TEST_EXIT_CASE";

/// The launch that must have ended before other exit handlers run.
static LAUNCH: OnceLock<Event> = OnceLock::new();
static IS_BUILDING: AtomicBool = AtomicBool::new(false);

/// Stands for a driver's own handlers, which are registered last and so run first.
extern "C" fn check_launch() {
    if IS_BUILDING.load(SeqCst)
        || LAUNCH.get().is_some_and(|launch| !matches!(launch.is_complete(), Ok(true)))
    {
        process::abort();
    }
    // Time for a driver's thread to trip over what has been destroyed.
    thread::sleep(Duration::from_millis(100));
}

fn leave(case: &str) -> Result<()> {
    let pq = crate::pro_que("kernel void leave(global int* b) { b[get_global_id(0)] = 1; }", 64);
    child::report(pq.device());
    let buffer = pq.create_buffer::<i32>()?;
    let mut launch = Event::empty();
    let kernel = pq.kernel_builder("leave").arg(&buffer).build()?;
    // SAFETY: each work-item writes its own element.
    unsafe { kernel.cmd().enew(&mut launch).enq() }?;
    // rusticl reports no command of a batch as complete while a later one is blocked.
    if platform_is("pocl") || platform_is("rusticl") && case != "blocked" {
        LAUNCH.get_or_init(|| launch);
    }
    // SAFETY: the function neither unwinds nor calls `exit`.
    unsafe { ocl::ffi::libc::atexit(check_launch) };
    match case {
        "dropped" => {}
        "leaked" => mem::forget(pq),
        "exit" => process::exit(0),
        "building" => {
            let source = [c"kernel void late(global float* b) { *b = sin(*b); }".into()];
            let program = ocl::core::create_program_with_source(pq.context(), &source)?;
            IS_BUILDING.store(true, SeqCst);
            let built = |_| IS_BUILDING.store(false, SeqCst);
            ocl::core::build_program_with_callback(&program, None::<&[()]>, &c"".into(), built)?;
        }
        _ => {
            let never = Event::user(pq.queue())?;
            mem::forget((pq.queue().enqueue_marker(Some(&never))?, never));
        }
    }
    Ok(())
}

#[test]
fn commands_in_flight_neither_crash_nor_hang_it() -> Result<()> {
    thorough!();
    if let Ok(case) = env::var(CASE) {
        return leave(&case);
    }
    for case in ["dropped", "leaked", "exit", "building", "blocked"] {
        if case == "blocked" && (platform_is("oclgrind") || platform_is("nvidia")) {
            // These drivers themselves hang when such a queue is released.
            continue;
        }
        let mut command = child::test("exit::commands_in_flight_neither_crash_nor_hang_it");
        // Without its cache, PoCL is still compiling the kernel when the process ends.
        child::run(command.env(CASE, case).env("POCL_KERNEL_CACHE", "0"));
    }
    Ok(())
}
