//! Semaphores, external memory, and who closes their file descriptors.

use std::io::{ErrorKind, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use mock_driver::{Device, Platform, cl};
use ocl::builders::{ImageDescriptor, ImageFormat};
use ocl::core::ext::khr_semaphore::enqueue_wait_semaphores;
use ocl::enums::{CommandType, ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl::ext::{
    ExternalMemory, ExternalMemoryType, ExternalSemaphore, ExternalSemaphoreType, Semaphore,
};
use ocl::{Buffer, Context, Image, MemFlags, Queue};

use super::{foreign, list, machine, numbers, queue};
use crate::common::assert_err;
use crate::harness::Machine;

/// A descriptor, its number, and a way to ask whether it is still open.
fn descriptor() -> (OwnedFd, u64, impl Fn() -> bool) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    ours.set_nonblocking(true).unwrap();
    let is_open = move || (&ours).read(&mut [0]).is_err_and(|e| e.kind() == ErrorKind::WouldBlock);
    let number = theirs.as_raw_fd() as u64;
    (theirs.into(), number, is_open)
}

#[test]
fn imported_memory_takes_its_descriptor_only_on_success() {
    let extensions =
        "cl_khr_external_memory cl_khr_external_memory_dma_buf cl_khr_external_memory_win32";
    machine((3, 0), extensions).run(|mock| {
        let (queue, flags) = (queue(), MemFlags::READ_WRITE);
        // SAFETY: the mock allocates the memory itself, and follows no handle.
        let import = |memory| unsafe { Buffer::<i32>::from_external(&queue, flags, memory, 8) };
        let (fd, number, is_open) = descriptor();
        let buffer = import(ExternalMemory::dma_buf(fd))?;
        let call = mock.last("clCreateBufferWithProperties");
        assert_eq!(
            (list(&call, "properties"), numbers(&call, ["size"])),
            (vec![0x2067, number, 0], [32])
        );
        assert!(is_open());
        let acquired = buffer.cmd().external_acquire().enq_async()?;
        assert_eq!(acquired.command_type()?, CommandType::AcquireExternalMemObjectsKhr);
        buffer.cmd().external_release().enq()?;
        assert_eq!(
            list(&mock.last("clEnqueueReleaseExternalMemObjectsKHR"), "objects"),
            [buffer.as_ptr() as u64]
        );

        let (fd, _, is_open) = descriptor();
        assert_err(import(ExternalMemory::opaque_fd(fd)), &["cl_khr_external_memory_opaque_fd"]);
        assert!(!is_open());
        // SAFETY: as above.
        import(unsafe { ExternalMemory::from_raw(ExternalMemoryType::OpaqueWin32, foreign(8)) })?;
        assert_eq!(list(&mock.last("clCreateBufferWithProperties"), "properties"), [0x2061, 8, 0]);
        let android = ExternalMemoryType::AndroidHardwareBuffer;
        // SAFETY: as above.
        assert_err(import(unsafe { ExternalMemory::from_raw(android, foreign(8)) }), &["its own"]);

        // The driver owns the descriptor once it has made the image, whatever fails afterwards.
        for (failing, stays_open) in
            [("clCreateImageWithProperties", false), ("clGetImageInfo", true)]
        {
            let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::UnormInt8);
            let shape = ImageDescriptor::new(MemObjectType::Image2d, 2, 2, 1, 0, 0, 0, None);
            let (fd, _, is_open) = descriptor();
            mock.fail_once(failing, cl::OUT_OF_RESOURCES);
            // SAFETY: as above.
            let image = unsafe {
                Image::<u8>::from_external(
                    &queue,
                    flags,
                    ExternalMemory::dma_buf(fd),
                    format,
                    shape,
                )
            };
            assert_err(image, &[failing]);
            assert_eq!(is_open(), stays_open);
        }
        Ok(())
    });
}

#[test]
fn semaphores_are_signalled_and_awaited() {
    machine((3, 0), "cl_khr_semaphore").run(|mock| {
        let queue = queue();
        let [a, b] = [Semaphore::new(&queue)?, Semaphore::new(&queue)?];
        assert_eq!(a.properties()?, [0x203D, 1, 0]);
        let flushes = mock.count("clFlush");
        a.signal().enq()?;
        assert_eq!(
            list(&mock.last("clEnqueueSignalSemaphoresKHR"), "semaphores"),
            [a.as_ptr() as u64]
        );
        assert_eq!(mock.count("clFlush"), flushes + 1);
        assert_eq!(a.wait().enq_async()?.command_type()?, CommandType::SemaphoreWaitKhr);
        a.signal().enq().and(b.signal().enq())?;
        let both = [a.as_core().clone(), b.as_core().clone()];
        enqueue_wait_semaphores(&queue, &both, None::<()>, None::<()>)?;
        assert_eq!(
            list(&mock.last("clEnqueueWaitSemaphoresKHR"), "semaphores"),
            both.map(|s| s.as_ptr() as u64)
        );
        assert_err(b.signal().queue(&super::queue()).enq(), &["share a context"]);
        Ok(())
    });
}

#[test]
fn a_signal_or_wait_out_of_turn_never_reaches_the_driver() {
    machine((3, 0), "cl_khr_semaphore").run(|mock| {
        let queue = queue();
        let [a, b] = [Semaphore::new(&queue)?, Semaphore::new(&queue)?];
        assert_err(a.wait().enq(), &["must alternate"]);
        mock.fail_once("clEnqueueSignalSemaphoresKHR", cl::OUT_OF_RESOURCES);
        assert_err(a.signal().enq(), &["(-5)"]);
        a.signal().enq()?;
        assert_err(a.clone().signal().enq(), &["must alternate"]);
        for second in [&a, &b] {
            let pair = [a.as_core().clone(), second.as_core().clone()];
            let waited = enqueue_wait_semaphores(&queue, &pair, None::<()>, None::<()>);
            assert_err(waited, &["semaphore 1 is out of turn"]);
        }
        a.wait().enq()?;
        assert_err(a.wait().enq(), &["must alternate"]);
        let calls = ["clEnqueueSignalSemaphoresKHR", "clEnqueueWaitSemaphoresKHR"];
        assert_eq!(calls.map(|call| mock.count(call)), [2, 1]);
        Ok(())
    });
}

#[test]
fn among_several_devices_a_semaphore_names_its_own_as_the_revision_asks() {
    for (extension, key) in [("cl_khr_semaphore@0.9.0", 0x2051), ("cl_khr_semaphore", 0x2053)] {
        let platform = Platform::new("Mock", [Device::gpu("a"), Device::gpu("b")]);
        Machine::new([platform.extensions(extension)]).run(|_| {
            let context = Context::builder().build()?;
            let device = context.devices()[1];
            let semaphore = Semaphore::new(&Queue::new(&context, device, None)?)?;
            assert_eq!(semaphore.properties()?, [0x203D, 1, key, device.as_raw() as u64, 0, 0]);
            Ok(())
        });
    }
}

#[test]
fn semaphores_are_imported_and_exported() {
    let extensions = "cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32";
    machine((3, 0), extensions).run(|mock| {
        let (queue, (fd, number, is_open)) = (queue(), descriptor());
        let imported = Semaphore::import(&queue, ExternalSemaphore::sync_fd(fd))?;
        assert_eq!((imported.properties()?, is_open()), (vec![0x203D, 1, 0x2058, number, 0], true));
        let (fd, number, is_open) = descriptor();
        imported.reimport_sync_fd(fd)?;
        assert_eq!(
            (numbers(&mock.last("clReImportSemaphoreSyncFdKHR"), ["fd"]), is_open()),
            ([number], true)
        );
        let (fd, _, is_open) = descriptor();
        assert_err(Semaphore::import(&queue, ExternalSemaphore::opaque_fd(fd)), &["_opaque_fd"]);
        assert!(!is_open());

        let (sync_fd, win32) = (ExternalSemaphoreType::SyncFd, ExternalSemaphoreType::OpaqueWin32);
        let exportable = Semaphore::exportable(&queue, sync_fd)?;
        assert_eq!(exportable.properties()?, [0x203D, 1, 0x203F, 0x2058, 0, 0]);
        let asked = || numbers(&mock.last("clGetSemaphoreHandleForTypeKHR"), ["kind", "size"]);
        assert!(exportable.export_fd(sync_fd)?.is_none());
        assert_eq!(asked(), [0x2058, 4]);
        assert_eq!((exportable.export_raw(win32)?.addr(), asked()), (usize::MAX, [0x2056, 8]));
        assert_err(exportable.export_fd(win32), &["not a type of file descriptor"]);
        assert_err(Semaphore::exportable(&queue, ExternalSemaphoreType::D3d12Fence), &["values"]);
        Ok(())
    });
}
