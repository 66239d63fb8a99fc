//! Tests each OpenCL device against the host, and prints a report to paste into a bug report.
//!
//! `cargo run --example self_test -- [--timeout SECONDS] [DEVICE...]`
//!
//! A faulty driver can crash or hang the process that calls it. So this process, the supervisor,
//! never calls OpenCL. It starts itself again as a worker for each task, and reads the answers.
//!
//! A DEVICE is a position such as `1:0`, or a part of a name. A check is `ok`, `skipped` for an optional feature that
//! the device lacks, `FAILED`, `CRASHED`, or `HUNG` after the timeout, which is 120 s by default. The exit status is 0 if
//! there was no fault. Some drivers go wrong only on large inputs, so each algorithm also runs on 4 million elements.
//!
//! Only a driver that crashes while the loader starts it stops everything. On Linux, set `OCL_ICD_VENDORS` to one of the
//! files in /etc/OpenCL/vendors to test that driver alone.

use std::env;
use std::process::ExitCode;

mod algorithms;
mod checks;
mod protocol;
mod supervisor;
mod worker;

fn main() -> ExitCode {
    let arguments = env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned());
    ExitCode::from(run(arguments, &mut std::io::stdout()))
}

/// Returns the exit status: 0 if all went well, 1 if the report has a fault, 2 for wrong arguments.
pub fn run(arguments: impl Iterator<Item = String>, report: &mut impl std::io::Write) -> u8 {
    if let Some(task) = protocol::Task::of_this_process() {
        worker::perform(task);
        return 0;
    }
    let outcome = supervisor::Options::parse(arguments).and_then(|options| {
        let (text, passed) = supervisor::test_devices(&options)?;
        report.write_all(text.as_bytes()).map_err(|error| error.to_string())?;
        Ok(passed)
    });
    outcome.inspect_err(|problem| eprintln!("{problem}")).map_or(2, |passed| u8::from(!passed))
}
