//! Child processes that run on their parent's device.
//!
//! At the first OpenCL call, Khronos's loader cuts `OCL_ICD_FILENAMES` short in place. A child that
//! inherits what is left sees only the first driver, and quietly runs on another device. So a child
//! gets the environment that this process started with, and must say which device it found.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;

const IS_CHILD: &str = "OCL_TEST_CHILD";
const REPORT: &str = "the child's device: ";

fn first_environment() -> &'static [(OsString, OsString)] {
    static ENVIRONMENT: OnceLock<Vec<(OsString, OsString)>> = OnceLock::new();
    ENVIRONMENT.get_or_init(|| env::vars_os().collect())
}

/// Any test may make the first OpenCL call, so the system's loader runs this before `main`.
#[used]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
static SAVE_ENVIRONMENT: extern "C" fn() = {
    extern "C" fn save() {
        first_environment();
    }
    save
};

/// A command for any program, which sees the drivers that this process sees. Its output is piped.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(first_environment().iter().cloned()).env(IS_CHILD, "1");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A command that runs one test of this binary, such as `"cache::eight_processes_race"`.
pub fn test(name: &str) -> Command {
    let mut command = command(env::current_exe().unwrap());
    command.args(["--exact", name, "--nocapture", "--include-ignored"]);
    command
}

/// Whether this process was started by [`command`] or [`test`].
pub fn is_child() -> bool {
    env::var_os(IS_CHILD).is_some()
}

/// In a child, tells the parent which device does the work. Elsewhere it does nothing.
pub fn report(device: impl Into<ocl::Device>) {
    if is_child() {
        // Straight to the stream, since the harness hides `println!` of a test that passes.
        let line = format!("{REPORT}{}\n", describe(device.into()));
        io::stdout().write_all(line.as_bytes()).unwrap();
    }
}

/// Runs a command as [`finish`] does.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    finish(command.spawn().unwrap())
}

/// Waits for a child, and returns what it printed. It must succeed on this process's device.
#[track_caller]
pub fn finish(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let text = text(&output);
    assert!(output.status.success(), "the child failed, {}:\n{text}", output.status);
    assert_same_device(&text);
    text
}

/// A child's standard output, then its standard error.
pub fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// Asserts that the child that printed `text` made a [`report`], and of no device but ours.
#[track_caller]
pub fn assert_same_device(text: &str) {
    let ours = describe(super::device_id().into());
    assert!(text.contains(REPORT), "the child reported no device:\n{text}");
    for (_, theirs) in text.lines().filter_map(|line| line.split_once(REPORT)) {
        assert_eq!(theirs, ours, "the child ran on another device");
    }
}

/// Tells a device from all others, twins on its platform included.
fn describe(device: ocl::Device) -> String {
    let platform = device.platform().unwrap();
    let index = ocl::Device::list_all(platform).unwrap().iter().position(|&d| d == device).unwrap();
    format!("{:?}, device {index} of {:?}", device.name().unwrap(), platform.version().unwrap())
}
