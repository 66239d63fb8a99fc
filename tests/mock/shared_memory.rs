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

#[test]
fn memory_keeps_no_queue_alive_but_outlasts_their_commands() {
    crate::harness::run(|mock| {
        use ocl::{Event, Queue, memory::Pool, svm::SvmVec};
        let queue = Queue::builder().build()?;
        let another = || Queue::builder().context(&queue.context()).build();
        let pool = Pool::new(&queue)?;
        let (pooled, mut shared) = (pool.buffer::<i32>(4)?, SvmVec::<i32>::new(&queue, 4)?);
        let mut use_on = |queue: Queue, gate: &Event| {
            pooled.cmd().fill(1, None).queue(&queue).ewait(gate).enq()?;
            shared.fill(1).queue(&queue).ewait(gate).enq()
        };
        let objects = || mock.unreleased().values().sum::<usize>();
        let few = objects();
        let queues = (0..100).map(|_| another()).collect::<Result<Vec<_>, _>>()?;
        queues.iter().try_for_each(|queue| use_on(queue.clone(), &Event::empty()))?;
        drop(queues);
        // The vector remembers its last command.
        let let_go = crate::harness::eventually(|| objects() <= few + 2);
        assert!(let_go, "{few} objects grew to {:?}", mock.unreleased());

        let gate = Event::user(&queue)?;
        use_on(another()?, &gate)?;
        drop((pooled, shared));
        let _fresh = pool.buffer::<i32>(4)?;
        assert_eq!((pool.stats().hits, mock.count("clSVMFree")), (0, 0));
        gate.set_complete()?;
        assert!(crate::harness::eventually(|| mock.count("clSVMFree") == 1));
        pool.buffer::<i32>(4)?;
        assert_eq!(pool.stats().hits, 1);
        Ok(())
    });
}
