//! Shared virtual memory while its commands are held up.

use std::thread;

use mock_driver::cl;
use ocl::Queue;
use ocl::core::{self, MemFlags};
use ocl::svm::SvmVec;

use crate::harness::{eventually, run};
use crate::rig::{NONE, Rig};

#[test]
fn it_leaks_if_the_driver_will_not_wait_for_its_commands() {
    run(|mock| {
        let rig = Rig::new()?;
        let svm = core::svm_alloc(&rig.context, MemFlags::READ_WRITE, 4)?;
        let address = svm.as_ptr();
        mock.hold();
        core::enqueue_svm_mem_fill(&rig.queue, &svm, 9, 0, 4, NONE, NONE)?;
        mock.fail("clEnqueueMarkerWithWaitList", cl::OUT_OF_RESOURCES);
        mock.fail("clFinish", cl::OUT_OF_RESOURCES);
        drop(svm);
        assert_eq!(mock.count("clSVMFree"), 0);
        mock.behave();
        mock.resume();
        // SAFETY: the fill has ended, and nothing else will free the memory.
        unsafe { core::ffi::clSVMFree(rig.context.as_ptr(), address.cast()) };
        Ok(())
    });
}

#[test]
fn a_copy_starts_while_another_thread_waits_for_its_source() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let (mut source, mut target) = (SvmVec::new(&queue, 2)?, SvmVec::new(&queue, 2)?);
        mock.hold();
        source.fill(7).enq()?;
        let flushes = mock.count("clFlush");
        let started = thread::scope(|scope| {
            let reader = scope.spawn(|| source.to_vec().unwrap());
            assert!(eventually(|| mock.count("clFlush") > flushes));
            let copier = scope.spawn(|| target.copy_from(&source).enq().unwrap());
            let started = eventually(|| copier.is_finished());
            mock.resume();
            assert_eq!(reader.join().unwrap(), [7; 2]);
            started
        });
        assert!(started, "the copy waited for the reader");
        assert_eq!(target.to_vec()?, [7; 2]);
        Ok(())
    });
}
