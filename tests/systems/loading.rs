//! Unusual OpenCL libraries, and this library inside one that is unloaded.

use libloading::Library;
use ocl::{Buffer, Queue};

use crate::harness::Machine;
use crate::{common, fixture};

#[test]
fn a_plugin_that_is_unloaded_stays_in_memory_for_its_threads() {
    need!(fixture("plugin").exists(), "`cargo build --examples`");
    // PoCL must not be started by two copies of the library at once.
    common::device_id();
    let call = |name: &str| {
        // SAFETY: the plugin has no initialisers, and both of its functions have this signature.
        unsafe {
            let plugin = Library::new(fixture("plugin")).unwrap();
            let succeeded = plugin.get::<extern "C" fn() -> bool>(name.as_bytes()).unwrap()();
            plugin.close().unwrap();
            succeeded
        }
    };
    assert!(call("start"));
    assert!(call("finish"), "the plugin was loaded anew");
}

#[test]
fn a_library_in_the_style_of_googles_phones_is_enabled_and_asked_for_its_functions() {
    need!(fixture("pixel").exists(), "`cargo build --examples`");
    Machine::version((3, 0)).env("LIBOPENCL_SO", fixture("pixel")).run(|mock| {
        let queue = Queue::builder().build()?;
        assert_eq!(Buffer::from_slice(&queue, &[1, 2])?.to_vec()?, [1, 2]);
        assert_eq!(mock.count("clEnqueueReadBuffer"), 1);
        Ok(())
    });
}

/// Wine's `OpenCL.dll` is such a loader, as are those that old drivers left on Windows.
#[test]
#[cfg(windows)]
fn a_loader_older_than_its_driver_costs_only_the_newer_calls() -> ocl::Result<()> {
    // SAFETY: the system's library is trusted, and the symbol is never called.
    let is_old = unsafe { Library::new("OpenCL.dll").unwrap().get::<fn()>(b"clSVMAlloc").is_err() };
    let has_svm = crate::common::has(common::device_id().svm_capabilities(), |svm| !svm.is_empty());
    need!(is_old && has_svm, "a loader of OpenCL 1.2 and a driver of 2.0 or later");
    let queue = Queue::builder().profiling().build()?;
    let buffer = Buffer::from_slice(&queue, &[1, 2])?;
    assert_eq!(futures::executor::block_on(buffer.read_owned(vec![0; 2]).enq()?)?, [1, 2]);
    ocl::Sampler::with_defaults(&queue.context())?;
    common::assert_err(ocl::svm::SvmVec::<u8>::new(&queue, 1), &["clSVM", "doesn't export it"]);
    Ok(())
}
