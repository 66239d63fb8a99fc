//! Errors can be told apart without reading their text.

use std::error::Error as _;

use mock_driver::cl;
use ocl::error::ErrorKind;
use ocl::{Buffer, Event, Program, Queue, core, ffi};

use crate::harness::{Machine, run};

#[test]
fn a_status_has_its_kind() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        for (code, kind) in [
            (ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE, ErrorKind::OutOfMemory),
            (ffi::CL_OUT_OF_HOST_MEMORY, ErrorKind::OutOfMemory),
            (ffi::CL_OUT_OF_RESOURCES, ErrorKind::OutOfMemory),
            (ffi::CL_DEVICE_NOT_AVAILABLE, ErrorKind::NoDevice),
            (ffi::CL_IMAGE_FORMAT_NOT_SUPPORTED, ErrorKind::Unsupported),
            (ffi::CL_INVALID_VALUE, ErrorKind::InvalidInput),
            (ffi::CL_MEM_COPY_OVERLAP, ErrorKind::InvalidInput),
            (ffi::CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR, ErrorKind::InvalidInput),
            (-9999, ErrorKind::Other),
        ] {
            mock.fail_once("clCreateBuffer", code);
            assert_eq!(Buffer::from_slice(&queue, &[1]).unwrap_err().kind(), kind, "{code}");
        }
        mock.fail_once("clFinish", ffi::CL_OUT_OF_RESOURCES);
        assert_eq!(queue.finish().unwrap_err().kind(), ErrorKind::OutOfResources);
        Ok(())
    });
}

#[test]
fn our_own_errors_have_theirs() {
    Machine::version((1, 2)).run(|mock| {
        let queue = Queue::builder().build()?;
        let buffer = Buffer::from_slice(&queue, &[1])?;
        assert_eq!(buffer.write(&[1, 2][..]).enq().unwrap_err().kind(), ErrorKind::InvalidInput);
        let svm = ocl::svm::SvmVec::<i32>::new(&queue, 1);
        assert_eq!(svm.unwrap_err().kind(), ErrorKind::Unsupported);
        let absent = Program::builder().src_file("no such file.cl").build(&queue.context());
        assert_eq!(absent.unwrap_err().kind(), ErrorKind::Io);
        mock.fail("clBuildProgram", ffi::CL_BUILD_PROGRAM_FAILURE);
        let broken = Program::builder().src("kernel void k() {}").build(&queue.context());
        assert_eq!(broken.unwrap_err().kind(), ErrorKind::Build);

        let failed = Event::user(&queue)?;
        // SAFETY: the mock copes.
        unsafe { core::fail_user_event(failed.as_core(), cl::INVALID_VALUE) }?;
        assert_eq!(failed.is_complete().unwrap_err().kind(), ErrorKind::CommandFailed);
        assert_eq!(failed.wait().unwrap_err().kind(), ErrorKind::CommandFailed);

        let own = ocl::Error::from("mine");
        assert_eq!((own.kind(), own.source().is_none()), (ErrorKind::Other, true));
        Ok(())
    });
    Machine::new([]).run(|_| {
        assert_eq!(Queue::builder().build().unwrap_err().kind(), ErrorKind::NoDevice);
        Ok(())
    });
}
