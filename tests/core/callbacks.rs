//! Closures that run when the driver gets somewhere.

use std::ffi::{CString, c_void};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use ocl::core::*;

use crate::{ALL, NONE, Rig};

/// The one value that a closure sent, once that closure has been dropped too.
#[track_caller]
fn only<T>(receiver: &Receiver<T>) -> T {
    let value = receiver.recv_timeout(Duration::from_secs(60)).expect("the closure never ran");
    assert!(matches!(
        receiver.recv_timeout(Duration::from_secs(60)),
        Err(RecvTimeoutError::Disconnected)
    ));
    value
}

fn sending<T: Send>() -> (impl FnOnce(T) + Send, Receiver<T>) {
    let (sender, receiver) = channel();
    (move |value| sender.send(value).unwrap(), receiver)
}

#[test]
fn destructors_run_after_the_last_handle() -> Result<()> {
    let rig = Rig::new();
    let ((mem_gone, mem), (context_gone, context)) = (sending(), sending());
    let buffer = rig.buffer(&[0]);
    set_mem_object_destructor_callback(&buffer, || mem_gone(()))?;
    set_context_destructor_callback(&rig.context, || context_gone(()))?;
    let clone = buffer.clone();
    drop((buffer, rig));
    assert!(mem.try_recv().is_err() && context.try_recv().is_err());
    drop(clone);
    only(&mem);
    only(&context);
    Ok(())
}

#[test]
fn a_contexts_closure_lives_as_long_as_its_objects() -> Result<()> {
    let (sender, reports) = channel();
    let device = crate::common::device_id();
    let context = create_context_with_callback(None, &[device], move |text, _| {
        drop(sender.send(text.to_owned()))
    })?;
    // SAFETY: there is no host data.
    let buffer = unsafe { create_buffer::<_, u8>(&context, MEM_READ_WRITE, 1, None) }?;
    drop(context);
    assert_eq!(reports.recv_timeout(Duration::from_millis(20)), Err(RecvTimeoutError::Timeout));
    drop(buffer);
    assert_eq!(reports.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Disconnected));
    Ok(())
}

#[test]
fn event_closures_run_once_before_and_after_the_end_and_may_panic() -> Result<()> {
    extern "C" fn in_c(_: ffi::cl_event, status: i32, sender: *mut c_void) {
        // SAFETY: it is the box made below, and the callback comes once.
        unsafe { Box::from_raw(sender.cast::<Sender<i32>>()) }.send(status).unwrap();
    }
    let rig = Rig::new();
    let (gate, mut marker) = (Event::user(&rig.context)?, Event::null());
    enqueue_marker_with_wait_list(&rig.queue, Some(&gate), Some(&mut marker), None)?;
    let [(early, before), (running, started), (late, after)] = [(); 3].map(|()| sending());
    let (raw, from_c) = channel::<i32>();
    marker.on_complete(|_| std::panic::resume_unwind(Box::new(())))?;
    marker.on_complete(early)?;
    marker.on_status(CommandExecutionStatus::Running, running)?;
    // SAFETY: the function takes over the box.
    unsafe { marker.set_callback(in_c, Box::into_raw(Box::new(raw)).cast()) }?;
    assert!(before.recv_timeout(Duration::from_millis(50)).is_err());
    gate.set_complete()?;
    only(&before)?;
    marker.on_complete(late)?;
    assert_eq!(only(&from_c), 0);
    only(&started).and(only(&after))
}

#[test]
fn builds_report_to_closures() -> Result<()> {
    let (rig, none) = (Rig::new(), CString::default());
    let [(failed, failure), (compiled, object), (linked, executable)] = [(); 3].map(|()| sending());
    build_program_with_callback(&rig.source("oops"), ALL, &none, failed)?;
    let (source, header) = (
        rig.source("#include \"h.h\"\nkernel void NAME(int x) {}"),
        rig.source("#define NAME named"),
    );
    compile_program_with_callback(&source, ALL, &none, &[&header], &[c"h.h".into()], compiled)?;
    link_program_with_callback(&rig.context, ALL, &none, &[&only(&object)?], linked)?;
    assert_eq!(only(&executable)?.kernel_name_list()?, ["named"]);
    crate::common::assert_err(only(&failure), &["oops"]);
    Ok(())
}

#[test]
fn a_native_kernel_gets_its_buffers_and_may_panic() -> Result<()> {
    let rig = Rig::new();
    need!(
        rig.device.execution_capabilities()?.contains(DeviceExecCapabilities::NATIVE_KERNEL),
        "native kernels"
    );
    let (from, to) = (rig.buffer(&[1u8, 2, 3]), rig.buffer(&[0u8; 3]));
    // SAFETY: nothing else uses the buffers meanwhile.
    let copy = |buffers: &[*mut [u8]]| unsafe { (*buffers[1]).copy_from_slice(&*buffers[0]) };
    enqueue_native_kernel(
        &rig.queue,
        |_| std::panic::resume_unwind(Box::new(())),
        &[],
        NONE,
        NONE,
    )?;
    enqueue_native_kernel(&rig.queue, copy, &[&from, &to], NONE, NONE)?;
    assert_eq!(rig.read::<u8>(&to), [1, 2, 3]);
    Ok(())
}

#[test]
fn a_queued_free_hands_over_the_allocations() -> Result<()> {
    let rig = Rig::new();
    let svm = svm_alloc::<_, u8>(&rig.context, MEM_READ_WRITE, 9);
    need!(!matches!(svm, Err(Error::Unsupported(_))), "SVM");
    let (gate, (on_free, freed)) = (Event::user(&rig.context)?, sending());
    enqueue_svm_free(&rig.queue, vec![svm?], on_free, Some(&gate), NONE)?;
    assert!(freed.recv_timeout(Duration::from_millis(50)).is_err());
    gate.set_complete()?;
    assert_eq!(only(&freed)[0].len(), 9);
    Ok(())
}
