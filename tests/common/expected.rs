//! The drivers' own faults. A test that meets one says so with [`fails!`], and still runs there. It
//! must then fail in the stated way, so a fault that has gone or changed is noticed too.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic;

use super::{device_id, platform_is};

/// The drivers that the suites are known to run on. On any other, every test must pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Intel,
    Nvidia,
    Oclgrind,
    Pocl3,
    Pocl7,
    Rusticl22,
    Rusticl25,
}

impl Driver {
    /// Whether it drives the device under test.
    pub fn is_in_use(self) -> bool {
        let is_rusticl = |major| {
            platform_is("rusticl") && device_id().driver_version().unwrap().starts_with(major)
        };
        match self {
            Driver::Intel => device_id().platform().unwrap().name().unwrap() == "Intel(R) OpenCL",
            Driver::Nvidia => platform_is("NVIDIA CUDA"),
            Driver::Oclgrind => platform_is("Oclgrind"),
            Driver::Pocl3 => platform_is("PoCL 3."),
            Driver::Pocl7 => platform_is("PoCL 7."),
            Driver::Rusticl22 => is_rusticl("22."),
            Driver::Rusticl25 => is_rusticl("25."),
        }
    }
}

/// The first line of a test that fails on some drivers: the test's own name, then each driver with a
/// part of the error or panic.
///
/// ```ignore
/// fails!(parts_are_linked, Rusticl22 | Rusticl25 => "Conflicting SPIR-V versions");
/// ```
///
/// A test that would crash or hang can't be run at all. It uses `need!`.
#[macro_export]
macro_rules! fails {
    ($test:ident, $($($driver:ident)|+ => $message:expr),+ $(,)?) => {
        let failures = [$($(($crate::common::expected::Driver::$driver, $message)),+),+];
        if $crate::common::expected::has_failed(&failures, $test) {
            return Ok(());
        }
    };
}

/// On a listed driver, runs the test, which must fail as listed. Elsewhere, and when that run of the
/// test calls it in turn, it does nothing.
#[track_caller]
pub fn has_failed<E: Debug>(failures: &[(Driver, &str)], test: fn() -> Result<(), E>) -> bool {
    thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
    let listed = failures.iter().find(|(driver, _)| driver.is_in_use());
    let Some((driver, message)) = listed.filter(|_| !IS_INSIDE.get()) else { return false };
    IS_INSIDE.set(true);
    let outcome = panic::catch_unwind(test);
    IS_INSIDE.set(false);
    let text = match outcome {
        Ok(Ok(())) => panic!("it is listed as failing on {driver:?}, but it passed"),
        Ok(Err(error)) => format!("{error:?}"),
        Err(panic) => match panic.downcast::<&str>() {
            Ok(text) => text.to_string(),
            Err(panic) => *panic.downcast::<String>().unwrap(),
        },
    };
    assert!(text.contains(message), "on {driver:?} it should fail with {message:?}, not: {text}");
    super::note(format_args!("failed as expected on {driver:?}"));
    true
}
