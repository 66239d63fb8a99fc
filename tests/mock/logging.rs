//! What the library logs, and where it calls the logger.

use std::sync::{Mutex, OnceLock};
use std::{fs, thread};

use mock_driver::{Device, Platform};
use ocl::builders::ProgramBuilder;
use ocl::core::{self, ArgVal};
use ocl::{Buffer, Context, ProQue, Program, Queue, algo};

use crate::common::logger::{assert_logged, logged};
use crate::harness::{Machine, eventually, run};
use crate::rig::{NONE, Rig, SOURCE};

fn two_platforms() -> Machine {
    Machine::new([
        Platform::new("First", [Device::cpu("Slow")]),
        Platform::new("Second", [Device::integrated_gpu("Small"), Device::gpu("Big")]),
    ])
}

#[test]
fn the_default_device_comes_with_its_reason_once() {
    let cases = [
        (two_platforms(), ["1:1  Big (gpu, Second)", "discrete GPUs", "0:0  Slow"]),
        (two_platforms().env("OCL_DEVICE", "cpu"), ["is 0:0  Slow", "OCL_DEVICE=cpu", "Big"]),
        (Machine::new([Platform::new("One", [Device::cpu("Only")])]), ["is 0:0", "only", "One"]),
    ];
    for (machine, parts) in cases {
        machine.run(|_| {
            let (queue, said) = logged(|| ocl::Device::best().and(Queue::builder().build()));
            assert_logged(&said, &[&["INFO ocl::device"], &parts[..]].concat());
            assert_logged(&said, &["created a context", &queue?.device().name()?]);
            Ok(())
        });
    }
    two_platforms().run(|mock| {
        let second = ocl::Platform::list()[1];
        let (_, said) = logged(|| ProQue::builder().platform(second).src(SOURCE).build());
        assert_logged(&said, &["chose `Big`, the best of the 2"]);
        mock.fail_once("clGetDeviceIDs", -6);
        let (_, said) = logged(ocl::Device::best);
        assert_logged(&said, &["WARN", "platform 0 is left out", "CL_OUT_OF_HOST_MEMORY"]);
        Ok(())
    });
}

#[test]
fn a_platforms_quirks_are_told_once() {
    Machine::new([Platform::new("rusticl", [Device::cpu("llvmpipe")])]).run(|_| {
        let (_, said) = logged(|| [Rig::new(), Rig::new()]);
        assert_logged(&said, &["DEBUG ocl::quirks", "`rusticl`", "`clFinish` doesn't wait"]);
        assert!(!said.concat().contains("NVIDIA"), "{said:#?}");
        Ok(())
    });
    Machine::new([Platform::new("NVIDIA CUDA", [Device::gpu("H100")])]).run(|_| {
        let rig = Rig::new()?;
        let (_, said) = logged(|| rig.program("#error Ptx assembly aborted"));
        assert_logged(&said, &["WARN ocl::quirks", "arguments won't be checked"]);
        Ok(())
    });
}

#[test]
fn the_cache_says_why_it_missed() {
    let gpus = [Device::gpu("One"), Device::gpu("Two")];
    Machine::new([Platform::new("Mock", gpus)]).run(|mock| {
        let (context, dir) = (Context::builder().build()?, tempfile::tempdir()?);
        let cache = dir.path().join("cache");
        let mut base = Program::builder();
        base.src_named("add.cl", SOURCE).devices(context.devices()[0]).cache_dir(&cache);
        let expect = |change: &dyn Fn(&mut ProgramBuilder<'_>), parts: &[&str]| {
            let mut builder = base.clone();
            change(&mut builder);
            let (program, said) = logged(|| builder.build(&context));
            program.unwrap();
            assert_logged(&said, &[&["ocl::cache: `add.cl`"], parts].concat());
        };
        expect(&|_| {}, &["INFO", "is a miss", "cache` can't be read"]);
        expect(&|_| {}, &["is a hit", ".ocl-program"]);
        let entry = fs::read_dir(&cache)?.next().unwrap()?.path();
        fs::write(&entry, "torn")?;
        expect(&|_| {}, &["is a miss", "damaged"]);
        mock.fail_once("clCreateProgramWithBinary", -42);
        expect(&|_| {}, &["is a miss", "the driver refuses"]);
        expect(&|it| _ = it.cache_max_bytes(9), &["is a miss", "over the cap"]);
        expect(&|it| _ = it.cache_max_bytes(9), &["WARN", "not stored", "over the cap of 9"]);
        expect(&|it| _ = it.src_named("add.cl", "// more"), &["no entry has this source"]);
        expect(&|it| _ = it.define("N", 1).header("a.h", ""), &["in its options and headers"]);
        expect(&|it| _ = it.header("a.h", "// new"), &["differs in its headers"]);
        expect(&|it| _ = it.define("N", 2), &["differs in its options"]);
        expect(&|it| _ = it.devices(context.devices()[1]), &["differs in its device"]);
        expect(&|it| _ = it.define("N", 3), &["DEBUG", "was stored as"]);
        expect(&|it| _ = it.src_named("add.cl", "__DATE__"), &["can't be cached", "`__DATE__`"]);
        expect(&|it| _ = it.cmplr_opt("-include a.h"), &["can't be cached", "an option"]);
        Ok(())
    });
}

#[test]
fn commands_log_nothing() {
    run(|_| {
        let rig = Rig::new()?;
        let program = rig.program("kernel void move(global float* to) {}")?;
        let buffer = rig.buffer(&[0; 4])?;
        let (outcome, said) = logged(|| {
            for _ in 0..100 {
                let kernel = core::create_kernel(&program, "move")?;
                core::set_kernel_arg(&kernel, 0, ArgVal::mem_of::<f32>(&buffer))?;
                rig.launch(&kernel)?;
                rig.read::<4>(&buffer)?;
                core::finish(&rig.queue)?;
            }
            Ok::<(), core::Error>(())
        });
        assert_eq!(said, [""; 0]);
        Ok(outcome?)
    });
}

/// A logger that runs a closure.
struct Logger<F>(F);

impl<F: Fn(&log::Record<'_>) + Send + Sync> log::Log for Logger<F> {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0(record);
    }

    fn flush(&self) {}
}

fn log_with(logger: impl Fn(&log::Record<'_>) + Send + Sync + 'static) {
    log::set_logger(Box::leak(Box::new(Logger(logger)))).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
}

/// An algorithm builds its program under a lock, and so does each program itself.
#[test]
fn a_logger_may_wait_for_a_thread_that_uses_the_library() {
    static WORK: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
    fn on_another_thread(work: impl FnOnce() + Send + 'static) {
        *WORK.lock().unwrap() = Some(Box::new(work));
    }
    let cache = tempfile::tempdir().unwrap();
    Machine::new([Platform::default()]).env("OCL_CACHE_DIR", cache.path()).run(|_| {
        log_with(|_| {
            let work = WORK.lock().unwrap().take();
            work.into_iter().for_each(|work| thread::spawn(work).join().unwrap());
        });
        let buffer = Buffer::from_slice(&Queue::builder().build()?, &[1u32; 8])?;
        let same = buffer.clone();
        on_another_thread(move || _ = algo::wrapping_sum(&same).unwrap());
        algo::wrapping_sum(&buffer)?;
        assert!(WORK.lock().unwrap().is_none());

        let program = Rig::new()?.unbuilt("#warning heard\nkernel void idle(int x) {}")?;
        let same = program.clone();
        on_another_thread(move || _ = same.binaries().unwrap());
        core::build_program(&program, None::<&[()]>, &c"".into(), None, None)?;
        assert!(WORK.lock().unwrap().is_none());
        Ok(())
    });
}

#[test]
fn a_logger_may_panic_and_is_not_called_from_within_itself() {
    static CALLS: Mutex<usize> = Mutex::new(0);
    run(|_| {
        log_with(|_| {
            let mut calls = CALLS.lock().unwrap();
            *calls += 1;
            Rig::new().unwrap();
            drop(calls);
            panic!("a logger's own fault");
        });
        Rig::new()?;
        assert_eq!(*CALLS.lock().unwrap(), 2);
        Ok(())
    });
}

#[test]
fn a_logger_is_not_called_on_the_drivers_thread() {
    static THREAD: OnceLock<String> = OnceLock::new();
    run(|_| {
        let rig = Rig::new()?;
        log_with(|_| _ = THREAD.set(thread::current().name().unwrap().to_owned()));
        let choose = |_: &[*mut [u8]]| _ = core::default_device();
        core::enqueue_native_kernel(&rig.queue, choose, &[], NONE, NONE)?;
        assert!(eventually(|| THREAD.get().is_some()));
        assert_eq!(THREAD.get().unwrap(), "ocl-helper");
        Ok(())
    });
}
