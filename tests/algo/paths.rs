//! Runs this binary again on kernels that the device wouldn't pick, or that come from the cache.

use std::env;
use std::process::Command;

use ocl::flags::DeviceType;

use crate::common::{child, platform_is};
use crate::support::*;

const VARIABLE: &str = "OCL_ALGO_PATH";

fn tests_on(path: &str, filters: &[&str]) -> Command {
    let mut command = child::command(env::current_exe().unwrap());
    command.env(VARIABLE, path).env("POCL_PREGION_VALUE_REMAT", "0");
    command.args(filters).args(["--skip", "paths::"]);
    command.args(env::args().find(|arg| arg == "--include-ignored"));
    command
}

fn is_gpu() -> bool {
    queue().device().device_type().unwrap().contains(DeviceType::GPU)
}

pub fn is_on_cpu_path() -> bool {
    env::var(VARIABLE).map_or(!is_gpu(), |path| path == "cpu")
}

pub fn is_on_nvidia_path() -> bool {
    env::var_os(VARIABLE).is_none()
        && platform_is("NVIDIA")
        && queue().device().compute_capability_major_nv().unwrap() >= 7
}

#[test]
fn the_portable_gpu_kernels_pass() {
    let filters: &[&str] = match is_thorough() {
        false => &["quick::map", "quick::scan"],
        true if is_gpu() && is_exhaustive() => &[],
        true => &["quick::", "accuracy::small_values"],
    };
    child::run(&mut tests_on("gpu", filters));
}

/// The sum, the scan and the sort have all the code that depends on the size.
#[test]
fn the_portable_gpu_kernels_pass_in_small_groups() {
    thorough!();
    need!(platform_is("PoCL"), "a driver whose largest work-group can be set");
    child::run(tests_on("gpu", &["quick::s"]).env("POCL_MAX_WORK_GROUP_SIZE", "100"));
}

#[test]
fn the_cpu_kernels_pass() {
    // On a CPU, all the other tests run these kernels already.
    let filters: &[&str] = if is_gpu() { &["quick::", "accuracy::"] } else { &["quick::map"] };
    child::run(&mut tests_on("cpu", filters));
}

#[test]
fn programs_from_the_cache_on_disk_pass() {
    let dir = tempfile::tempdir().unwrap();
    for _ in ["storing", "loading"] {
        child::run(child::test("quick::sum").env("OCL_CACHE_DIR", dir.path()));
        assert_eq!(dir.path().read_dir().unwrap().count(), 1);
    }
}

/// The other systems find their folders by calls that a test can't redirect.
#[cfg(target_os = "linux")]
#[test]
fn programs_are_kept_in_the_users_own_folder_by_default() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    need!(!platform_is("PoCL"), "a driver whose binaries come at no cost");
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("caches/ocl");
    let entries_after = |caches: &str, variable: Option<&str>| {
        let mut command = child::test("quick::sum");
        command.env("XDG_CACHE_HOME", home.path().join(caches)).env_remove("OCL_CACHE_DIR");
        child::run(command.envs(variable.map(|value| ("OCL_CACHE_DIR", value))));
        folder.read_dir().map_or(0, Iterator::count)
    };
    assert_eq!(entries_after("caches", Some("0")), 0);
    assert_eq!([entries_after("caches", None), entries_after("caches", None)], [1, 1]);
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    // Neither a folder that others may write, nor one that can't be made, is used or is an error.
    fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder)).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    assert_eq!(entries_after("caches", None), 0);
    fs::write(home.path().join("file"), "").unwrap();
    assert_eq!(entries_after("file", None), 0);

    // Only root can give a folder away, or get into another's.
    fs::remove_dir(&folder).unwrap();
    if std::os::unix::fs::chown(home.path().join("caches"), Some(12_345), None).is_ok() {
        assert_eq!((entries_after("caches", None), folder.exists()), (0, false));
    }
}

#[test]
fn an_unknown_path_is_an_error() {
    let output = tests_on("fpga", &["quick::sum"]).output().unwrap();
    let text = child::text(&output);
    child::assert_same_device(&text);
    assert!(!output.status.success());
    assert!(text.contains(r#"OCL_ALGO_PATH is "fpga", but must be `cpu` or `gpu`"#), "{text}");
}

#[test]
fn the_trace_names_each_call_and_its_place() {
    let output = child::test("quick::sum").env("OCL_TRACE", "table").output().unwrap();
    let text = child::text(&output).replace('\\', "/");
    assert!(
        output.status.success() && text.contains("algo::sum at tests/algo/quick.rs:"),
        "{text}"
    );
}
