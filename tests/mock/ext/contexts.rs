//! The options of contexts.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use mock_driver::Value;
use ocl::enums::Status;
use ocl::ext::{Diagnostics, ErrorLog, InitializeMemory};
use ocl::{Context, Queue};

use super::{machine, property};
use crate::common::assert_err;
use crate::harness::eventually;

const PATIENCE: Duration = Duration::from_secs(10);

#[test]
fn options_reach_the_driver_and_can_be_reused() {
    let extensions = "cl_khr_initialize_memory cl_khr_terminate_context cl_intel_driver_diagnostics cl_arm_printf";
    machine((3, 0), extensions).run(|mock| {
        let context = Context::builder()
            .initialize_memory(InitializeMemory::PRIVATE)
            .terminable()
            .diagnostics(Diagnostics::GOOD | Diagnostics::NEUTRAL)
            .printf_buffer_size_bytes(4096)
            .build()?;
        let given = || {
            [0x2030, 0x2032, 0x4106, 0x40B1].map(|key| property(&mock.last("clCreateContext"), key))
        };
        assert_eq!(given(), [2, 1, 5, 4096].map(Some));
        Context::builder().properties(context.properties()?).build()?;
        assert_eq!(given(), [2, 1, 5, 4096].map(Some));
        Ok(())
    });
}

#[test]
fn without_the_extensions_errors_name_them() {
    machine((3, 0), "").run(|mock| {
        let local = InitializeMemory::LOCAL;
        assert_err(
            Context::builder().initialize_memory(local).build(),
            &["cl_khr_initialize_memory"],
        );
        assert_err(Context::builder().terminable().build(), &["cl_khr_terminate_context"]);
        assert_err(
            Context::builder().diagnostics(Diagnostics::ALL).build(),
            &["cl_intel_driver_diagnostics"],
        );
        assert_err(Context::builder().on_printf(|_| ()).build(), &["cl_arm_printf"]);
        assert_err(
            Context::builder().error_log(ErrorLog::Stderr).build(),
            &["cl_APPLE_ContextLoggingFunctions"],
        );
        assert_eq!(mock.count("clCreateContext"), 0);
        // SAFETY: the context has no memory.
        assert_err(
            unsafe { Context::builder().build()?.terminate() },
            &["cl_khr_terminate_context"],
        );
        Ok(())
    });
}

#[test]
fn termination_fails_pending_commands() {
    machine((3, 0), "cl_khr_terminate_context").run(|mock| {
        // SAFETY: the context has no memory.
        assert_err(unsafe { Context::builder().build()?.terminate() }, &["terminable"]);
        let context = Context::builder().terminable().build()?;
        let queue = Queue::builder().context(&context).build()?;
        mock.hold();
        let pending = queue.enqueue_marker(None::<()>)?;
        // SAFETY: the context has no memory.
        unsafe { context.terminate() }?;
        assert!(pending.wait().is_err());
        assert_eq!(
            pending.execution_status().unwrap_err().api_status(),
            Some(Status::CL_CONTEXT_TERMINATED_KHR)
        );
        Ok(())
    });
}

#[test]
fn printf_and_errors_reach_their_own_closures_until_the_context_is_gone() {
    machine((1, 2), "cl_arm_printf").run(|mock| {
        let ((print, printed), (report, reported)) = (mpsc::channel(), mpsc::channel());
        let witness = Arc::new(());
        let held = witness.clone();
        let context = Context::builder()
            .on_printf(move |text| print.send((text.to_owned(), held.clone()).0).unwrap())
            .on_error(move |text| report.send(text.to_owned()).unwrap())
            .build()?;
        // The second character is cut in two, and the last byte is no UTF-8 at all.
        [&b"a\xc3"[..], b"\xa9", b"\n\xff"].iter().for_each(|piece| mock.print(piece));
        mock.report_context_error(b"oops", &[]);
        assert_eq!(reported.recv_timeout(PATIENCE)?, "oops");
        assert_eq!(Vec::from_iter(printed.try_iter()), ["a", "é", "\n\u{fffd}"]);
        drop(context);
        assert!(eventually(|| Arc::strong_count(&witness) == 1));

        let (print, printed) = mpsc::channel();
        let _context =
            Context::builder().on_printf(move |text| print.send(text.len()).unwrap()).build()?;
        mock.print(b"alone");
        assert_eq!(printed.recv_timeout(PATIENCE)?, 5);
        Ok(())
    });
}

#[test]
fn apples_functions_log_errors() {
    machine((1, 2), "cl_APPLE_ContextLoggingFunctions").run(|mock| {
        for (log, function) in [
            (ErrorLog::System, "clLogMessagesToSystemLogAPPLE"),
            (ErrorLog::Stdout, "clLogMessagesToStdoutAPPLE"),
            (ErrorLog::Stderr, "clLogMessagesToStderrAPPLE"),
        ] {
            let (report, reported) = mpsc::channel();
            let _context = Context::builder()
                .error_log(log)
                .on_error(move |_| report.send(()).unwrap())
                .build()?;
            mock.report_context_error(b"oops", &[1, 2]);
            reported.recv_timeout(PATIENCE)?;
            let call = mock.last(function);
            assert_eq!(
                (&call["text"], &call["data"]),
                (&Value::Text("oops".into()), &Value::Bytes(vec![1, 2]))
            );
        }
        Ok(())
    });
}
