//! Every closure runs at most once and is dropped once, however the driver calls back.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use mock_driver::{Callbacks, cl};
use ocl::core::{self, CommandExecutionStatus, Event, MemFlags, Result};

use crate::harness::{eventually, run};
use crate::rig::{ALL_DEVICES, NONE, Rig, SOURCE, marker};

/// What became of a closure.
#[derive(Default)]
struct Fate {
    runs: AtomicUsize,
    drops: AtomicUsize,
}

impl Fate {
    fn counts(&self) -> (usize, usize) {
        (self.runs.load(SeqCst), self.drops.load(SeqCst))
    }

    /// Waits for the counts, and makes sure that they stay.
    #[track_caller]
    fn settles_at(&self, runs: usize, drops: usize, what: &str) {
        eventually(|| self.counts() == (runs, drops));
        drain_helper_thread();
        assert_eq!(self.counts(), (runs, drops), "runs and drops of {what}");
    }
}

/// What a closure captures.
struct Witness {
    fate: Arc<Fate>,
    panics: bool,
}

fn witness(panics: bool) -> (Witness, Arc<Fate>) {
    let fate = Arc::<Fate>::default();
    (Witness { fate: fate.clone(), panics }, fate)
}

impl Witness {
    fn run(&self) {
        self.fate.runs.fetch_add(1, SeqCst);
        assert!(!self.panics, "a closure panics on purpose");
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.fate.drops.fetch_add(1, SeqCst);
    }
}

/// Returns once the helper thread has run what it was given before. It proves that it is alive.
fn drain_helper_thread() {
    let (rig, (sender, done)) = (Rig::new().unwrap(), mpsc::channel());
    marker(&rig.queue, None).unwrap().on_complete(move |_| sender.send(()).unwrap()).unwrap();
    done.recv_timeout(Duration::from_secs(10)).unwrap();
}

/// Registers the witness's closure on objects of its own, and brings about what it waits for.
type Use = fn(Rig, Witness) -> Result<()>;

/// Closures that only the driver's callback can run, with the call that registers each.
const DESTRUCTORS: &[(&str, Use)] = &[
    ("clSetMemObjectDestructorCallback", |rig, witness| {
        core::set_mem_object_destructor_callback(&rig.buffer(&[0])?, move || witness.run())
    }),
    ("clSetContextDestructorCallback", |rig, witness| {
        core::set_context_destructor_callback(&rig.context, move || witness.run())
    }),
    ("clSetProgramReleaseCallback", |rig, witness| {
        core::set_program_release_callback(&rig.unbuilt(SOURCE)?, move || witness.run())
    }),
];

/// Closures that are commands, with the call that enqueues each.
const COMMANDS: &[(&str, Use)] = &[
    ("clEnqueueNativeKernel", |rig, witness| {
        core::enqueue_native_kernel(&rig.queue, move |_| witness.run(), &[], NONE, NONE)
    }),
    ("clEnqueueSVMFree", |rig, witness| {
        let svm = core::svm_alloc::<_, i32>(&rig.context, MemFlags::READ_WRITE, 4)?;
        core::enqueue_svm_free(&rig.queue, vec![svm], move |_| witness.run(), NONE, NONE)
    }),
];

/// Closures that get an outcome, with a call whose failure must not keep them from running.
const OBSERVERS: &[(&str, Use)] = &[
    ("clSetEventCallback", |rig, witness| {
        let event = Event::user(&rig.context)?;
        event.on_complete(move |_| witness.run())?;
        event.set_complete()
    }),
    ("clSetEventCallback", |rig, witness| {
        let gate = Event::user(&rig.context)?;
        let running = CommandExecutionStatus::Running;
        marker(&rig.queue, Some(&gate))?.on_status(running, move |_| witness.run())?;
        gate.set_complete()
    }),
    ("clBuildProgram", |rig, witness| {
        let (program, options) = (rig.unbuilt(SOURCE)?, CString::default());
        core::build_program_with_callback(&program, ALL_DEVICES, &options, move |_| witness.run())
    }),
    ("clCompileProgram", |rig, witness| {
        let (program, options) = (rig.unbuilt(SOURCE)?, CString::default());
        let done = move |_| witness.run();
        core::compile_program_with_callback(&program, ALL_DEVICES, &options, &[], &[], done)
    }),
    ("clLinkProgram", |rig, witness| {
        let (input, options) = (rig.program(SOURCE)?, CString::default());
        let done = move |_| witness.run();
        core::link_program_with_callback(&rig.context, ALL_DEVICES, &options, &[&input], done)
    }),
];

#[test]
fn a_destructor_runs_at_the_first_callback() {
    use Callbacks::*;
    for (when, at_first, in_the_end) in [(Inline, 1, 1), (Late, 0, 1), (Twice, 1, 1), (Never, 0, 0)]
    {
        run(|mock| {
            mock.callbacks(when);
            for (name, register) in DESTRUCTORS {
                let (witness, fate) = witness(false);
                register(Rig::new()?, witness)?;
                fate.settles_at(at_first, at_first, name);
                mock.fire_late_callbacks();
                fate.settles_at(in_the_end, in_the_end, name);
            }
            Ok(())
        });
    }
}

#[test]
fn other_closures_run_once_whenever_the_driver_calls_back() {
    for when in [Callbacks::Inline, Callbacks::Late, Callbacks::Twice, Callbacks::Never] {
        run(|mock| {
            mock.callbacks(when);
            for (name, register) in [COMMANDS, OBSERVERS].concat() {
                let (witness, fate) = witness(false);
                register(Rig::new()?, witness)?;
                fate.settles_at(1, 1, name);
                mock.fire_late_callbacks();
                fate.settles_at(1, 1, name);
            }
            Ok(())
        });
    }
}

#[test]
fn a_closure_that_the_driver_refuses_is_dropped_unrun() {
    run(|mock| {
        for (name, register) in [DESTRUCTORS, COMMANDS].concat() {
            let (witness, fate) = witness(false);
            mock.fail_once(name, cl::OUT_OF_RESOURCES);
            let error = register(Rig::new()?, witness).unwrap_err();
            assert_eq!(error.api_code(), Some(cl::OUT_OF_RESOURCES));
            fate.settles_at(0, 1, name);
        }
        Ok(())
    });
}

#[test]
fn an_observer_runs_although_its_call_fails() {
    run(|mock| {
        for (name, register) in OBSERVERS {
            let (witness, fate) = witness(false);
            mock.fail(name, cl::OUT_OF_RESOURCES);
            register(Rig::new()?, witness)?;
            fate.settles_at(1, 1, name);
            assert!(mock.last(name).sabotaged);
            mock.behave();
        }
        Ok(())
    });
}

#[test]
fn the_closure_of_a_failed_command_is_dropped_unrun() {
    run(|mock| {
        for (name, register) in COMMANDS {
            let (witness, fate) = witness(false);
            mock.hold();
            register(Rig::new()?, witness)?;
            mock.fail_commands(cl::OUT_OF_RESOURCES);
            mock.resume();
            fate.settles_at(0, 1, name);
        }
        Ok(())
    });
}

/// Unwinding into the driver would abort the process.
#[test]
fn a_panic_in_a_closure_goes_no_further() {
    run(|_| {
        for (name, register) in [DESTRUCTORS, COMMANDS, OBSERVERS].concat() {
            let (witness, fate) = witness(true);
            register(Rig::new()?, witness)?;
            fate.settles_at(1, 1, name);
        }
        Ok(())
    });
}

#[test]
fn the_closure_of_a_context_lives_as_long_as_its_objects() {
    for panics in [false, true] {
        run(|mock| {
            let (device, (witness, fate)) = (core::default_device()?, witness(panics));
            let (sender, reports) = mpsc::channel();
            let context =
                core::create_context_with_callback(None, &[device], move |text, data| {
                    sender.send((text.to_owned(), data.to_vec())).unwrap();
                    witness.run();
                })?;
            let queue = core::create_command_queue(&context, device, None)?;
            let rig = Rig { device, context, queue };
            let kernel = rig.kernel()?;
            mock.report_context_error(b"out of \xff", &[1, 2]);
            assert_eq!(reports.recv()?, ("out of \u{fffd}".into(), vec![1, 2]));

            drop(rig);
            mock.report_context_error(b"again", &[]);
            assert_eq!(reports.recv()?, ("again".into(), vec![]));
            fate.settles_at(2, 0, "a live context's closure");
            drop(kernel);
            fate.settles_at(2, 1, "a released context's closure");
            Ok(())
        });
    }
}

#[test]
fn the_closure_of_a_context_that_cannot_be_created_is_dropped() {
    run(|mock| {
        let (device, (witness, fate)) = (core::default_device()?, witness(false));
        mock.fail_once("clCreateContext", cl::OUT_OF_RESOURCES);
        core::create_context_with_callback(None, &[device], move |_, _| witness.run()).unwrap_err();
        fate.settles_at(0, 1, "the closure");
        Ok(())
    });
}

#[test]
fn the_closure_of_a_context_builder_is_shared_by_its_contexts() {
    run(|mock| {
        let (witness, fate) = witness(false);
        let mut builder = ocl::Context::builder();
        builder.on_error(move |_| witness.run());
        let (first, second) = (builder.build()?, builder.build()?);
        mock.report_context_error(b"to both", &[]);
        fate.settles_at(2, 0, "the closure of two contexts");
        drop((builder, first));
        mock.report_context_error(b"to the second", &[]);
        fate.settles_at(3, 0, "the closure of one context");
        drop(second);
        fate.settles_at(3, 1, "the closure of no context");
        Ok(())
    });
}
