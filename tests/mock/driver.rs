//! The mock driver notices what the other tests rely on it to notice.

use crate::harness::{Machine, run};
use libloading::Library;
use mock_driver::cl;

/// Calls an entry point with word-sized arguments, past the library under test.
macro_rules! raw {
    ($name:ident($($arg:expr),*) -> $ret:ty) => {{
        let library = library();
        // SAFETY: each use gives the entry point's own parameters, and pointers to live values.
        unsafe {
            let name = stringify!($name).as_bytes();
            library.get::<extern "system" fn($(raw!(@word $arg)),*) -> $ret>(name).unwrap()(
                $($arg as usize),*
            )
        }
    }};
    (@word $arg:expr) => { usize };
}

fn library() -> Library {
    // SAFETY: the harness has loaded this library already, so nothing is initialised.
    unsafe { Library::new(std::env::var_os("LIBOPENCL_SO").unwrap()) }.unwrap()
}

fn context() -> usize {
    raw!(clCreateContextFromType(0, cl::DEVICE_TYPE_GPU, 0, 0, 0) -> usize)
}

#[test]
fn leaks_double_releases_and_stale_handles_are_noticed() {
    run(|mock| {
        let context = context();
        assert_eq!(mock.unreleased(), [("context", 1)].into());
        assert_eq!(raw!(clReleaseContext(context) -> i32), cl::SUCCESS);
        assert_eq!(raw!(clReleaseContext(context) -> i32), cl::INVALID_CONTEXT);
        assert_eq!(raw!(clCreateUserEvent(context, 0) -> usize), 0);
        assert_eq!(
            mock.take_violations(),
            [
                "clReleaseContext: context released twice",
                "clCreateUserEvent: context used after its release"
            ]
        );
        Ok(())
    });
}

#[test]
fn a_call_newer_than_the_platform_is_a_violation() {
    Machine::version((1, 0)).run(|mock| {
        let context = context();
        assert_eq!(raw!(clCreateUserEvent(context, 0) -> usize), 0);
        assert_eq!(mock.take_violations().len(), 1);
        assert_eq!(raw!(clReleaseContext(context) -> i32), cl::SUCCESS);
        Ok(())
    });
}

#[test]
fn symbols_can_be_missing() {
    Machine::version((3, 0)).without_symbols(&["clCreateImage"]).run(|_| {
        // SAFETY: the symbol is never called.
        let has = |name: &str| unsafe { library().get::<fn()>(name.as_bytes()).is_ok() };
        assert!(!has("clCreateImage") && has("clCreateImage2D"));
        Ok(())
    });
}

#[test]
fn a_failure_in_a_child_fails_the_test() {
    run(|_| Ok(()));
    let panic = std::panic::catch_unwind(|| run(|_| Err("the second run".into()))).unwrap_err();
    assert!(panic.downcast::<String>().unwrap().contains("the second run"));
}
