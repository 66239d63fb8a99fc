//! What a fresh process finds.

use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{env, thread};

use ocl::{Context, Device, DeviceType, Platform, ProQue};

use crate::common::child;

#[test]
fn eight_threads_find_their_device_in_fifty_fresh_processes() {
    thorough!();
    if !child::is_child() {
        for _ in 0..50 {
            let name = "startup::eight_threads_find_their_device_in_fifty_fresh_processes";
            child::run(&mut child::test(name));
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
    child::report(found[0]);
}

#[test]
fn a_loader_without_drivers_says_what_to_install() {
    if !child::is_child() {
        let empty = tempfile::tempdir().unwrap();
        let settings =
            [("OCL_ICD_VENDORS", empty.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
        let mut command = child::test("startup::a_loader_without_drivers_says_what_to_install");
        let text = child::text(&command.envs(settings).output().unwrap());
        assert!(text.contains("ok. 1 passed"), "{text}");
        return;
    }
    let start = Instant::now();
    crate::common::assert_err(
        ProQue::builder().src("").build(),
        &["no platform", crate::common::DRIVER_TO_INSTALL],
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
