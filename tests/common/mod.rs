//! What the test binaries share.
#![allow(dead_code, unused_macros, reason = "each binary uses a part")]

pub mod child;
#[macro_use]
pub mod expected;
pub mod logger;

use std::io::Write;
use std::{env, fmt, fs};

use ocl::CommandQueueProperties;
use ocl::core::DevicePartitionProperty;
use ocl::error::ErrorKind;

/// Part of what the error for a missing driver advises on this system.
pub const DRIVER_TO_INSTALL: &str = match std::env::consts::OS.as_bytes() {
    b"windows" => "graphics driver",
    b"macos" => "brew install pocl",
    b"android" => "uses-native-library",
    _ => "pocl-opencl-icd",
};

/// The device under test: the default one, so `OCL_DEVICE` picks it.
pub fn device_id() -> ocl::core::DeviceId {
    ocl::core::default_device().unwrap()
}

/// Whether `OCL_TEST_THOROUGH=1` asks for the broad sweeps, which take too long for every run.
pub fn is_thorough() -> bool {
    env::var_os("OCL_TEST_THOROUGH").is_some_and(|value| value == "1")
}

/// Whether the device's platform has `part` in its name or version, in any letter case.
pub fn platform_is(part: &str) -> bool {
    let platform = device_id().platform().unwrap();
    let text = format!("{} {}", platform.name().unwrap(), platform.version_string().unwrap());
    text.to_lowercase().contains(&part.to_lowercase())
}

/// The value, or `None` if the device lacks what the call needs. Any other error fails the test.
#[track_caller]
pub fn supported<T>(result: Result<T, impl Into<ocl::Error>>) -> Option<T> {
    match result.map_err(Into::into) {
        Ok(value) => Some(value),
        Err(error) if error.kind() == ErrorKind::Unsupported => None,
        Err(error) => panic!("{error}"),
    }
}

/// As [`supported`], for a query whose answer must meet a condition.
#[track_caller]
pub fn has<T>(answer: Result<T, impl Into<ocl::Error>>, condition: impl FnOnce(T) -> bool) -> bool {
    supported(answer).is_some_and(condition)
}

/// Whether the device says that it has out-of-order queues.
pub fn has_out_of_order_queues() -> bool {
    let properties = device_id().queue_properties().unwrap();
    properties.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)
}

/// Whether the device says that it can be split into equal parts, and has units for two.
pub fn has_sub_devices() -> bool {
    let schemes = supported(device_id().partition_properties()).unwrap_or_default();
    schemes.contains(&DevicePartitionProperty::Equally)
        && device_id().partition_max_sub_devices().unwrap() > 1
}

/// Ends the test unless the condition holds, saying what is missing.
///
/// Skips are appended to the file that `OCL_SKIP_LOG` names, so that CI can tell whether some other
/// driver ran the test.
#[macro_export]
macro_rules! need {
    ($condition:expr, $what:expr) => {
        if !$condition {
            $crate::common::skip(&$what);
            return $crate::common::Skipped::skipped();
        }
    };
}

/// Ends the test unless the thorough tier runs.
#[macro_export]
macro_rules! thorough {
    () => {
        need!($crate::common::is_thorough(), "OCL_TEST_THOROUGH=1")
    };
}

pub fn skip(what: &dyn fmt::Display) {
    note(format_args!("skipped: it needs {what}"));
}

/// Says why this test, which the harness calls passed, proves nothing on this driver.
fn note(why: fmt::Arguments<'_>) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or_default();
    let line = format!("{test} {why}\n");
    // Straight to the stream, since the harness hides `eprintln!` of a test that passes.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    if let Some(path) = env::var_os("OCL_SKIP_LOG") {
        let mut log = fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
        log.write_all(line.as_bytes()).unwrap();
    }
}

/// The program's standard output, or `None` if it isn't installed. If it fails, so does the test.
#[track_caller]
pub fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = match child::command(program).args(arguments).output() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return None,
        outcome => outcome.unwrap(),
    };
    assert!(output.status.success(), "{program}, {}:\n{}", output.status, child::text(&output));
    Some(String::from_utf8_lossy(&output.stdout).into())
}

/// What a skipped test returns.
pub trait Skipped {
    fn skipped() -> Self;
}

impl Skipped for () {
    fn skipped() {}
}

impl<E> Skipped for Result<(), E> {
    fn skipped() -> Self {
        Ok(())
    }
}

/// Asserts that the result is an error whose text has every one of the parts.
#[track_caller]
pub fn assert_err<T, E: fmt::Display>(result: Result<T, E>, parts: &[&str]) {
    let Err(error) = result else { panic!("expected an error with {parts:?}") };
    let text = error.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}
