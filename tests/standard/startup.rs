//! What a fresh process finds.

use std::process::{Command, Output};
use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{env, thread};

use ocl::{Context, Device, DeviceType, Platform, ProQue};

const IN_CHILD: &str = "OCL_TEST_CHILD";

/// Runs one test of this module again in a fresh process.
fn child(test: &str, settings: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &format!("startup::{test}"), "--nocapture"]).env(IN_CHILD, "1");
    let output = command.envs(settings.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("1 passed"), "{output:?}");
    output
}

#[test]
fn eight_threads_find_their_device_in_fifty_fresh_processes() {
    if env::var_os(IN_CHILD).is_none() {
        for _ in 0..50 {
            child("eight_threads_find_their_device_in_fifty_fresh_processes", &[]);
        }
        return;
    }
    let start = Barrier::new(8);
    let find = || {
        start.wait();
        Device::best().unwrap()
    };
    let found = thread::scope(|s| [(); 8].map(|()| s.spawn(find)).map(|t| t.join().unwrap()));
    assert_eq!(found, [found[0]; 8]);
}

#[test]
fn a_loader_without_drivers_says_what_to_install() {
    if env::var_os(IN_CHILD).is_none() {
        let empty = tempfile::tempdir().unwrap();
        let settings =
            [("OCL_ICD_VENDORS", empty.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
        child("a_loader_without_drivers_says_what_to_install", &settings);
        return;
    }
    let start = Instant::now();
    crate::common::assert_err(
        ProQue::builder().src("").build(),
        &["no platform", "pocl-opencl-icd"],
    );
    assert!(Platform::list().is_empty());
    assert!(start.elapsed() < Duration::from_secs(2));
}

#[test]
fn builders_agree_on_the_default_device() -> ocl::Result<()> {
    let best = Device::best()?;
    assert_eq!(Platform::default(), best.platform()?);
    assert_eq!(Context::builder().build()?.devices()[0], best);
    assert_eq!(crate::queue().device(), best);
    let has_gpu = |p: &Platform| !Device::list(p, Some(DeviceType::GPU)).unwrap().is_empty();
    if env::var_os("OCL_DEVICE").is_none() && Platform::list().iter().any(has_gpu) {
        assert!(best.device_type()?.contains(DeviceType::GPU));
    }
    Ok(())
}
