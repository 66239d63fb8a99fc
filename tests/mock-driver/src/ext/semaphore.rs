//! Semaphores. They order nothing, and never close a file descriptor.

use crate::Value;
use crate::context::Context;
use crate::prelude::*;

const INVALID_SEMAPHORE: Code = -1142;
const SEMAPHORE_PROPERTIES: u32 = 0x203B;
/// Keys whose value is a list that ends at 0: devices in both revisions, and types to export.
const LISTS: [u64; 3] = [0x2051, 0x2053, 0x203F];

struct Semaphore(Vec<u64>);
object!(Semaphore, "semaphore", INVALID_SEMAPHORE);

fn words(list: In<u64>) -> Vec<u64> {
    let mut end = 0;
    while list.at(end) != 0 {
        let ended = || (end + 1..).find(|&i| list.at(i) == 0).unwrap() + 1;
        end = if LISTS.contains(&list.at(end)) { ended() } else { end + 2 };
    }
    list.list(end + 1)
}

extension_functions! {
    "cl_khr_semaphore" {
        create fn clCreateSemaphoreWithPropertiesKHR(cl, context: Handle, properties: In<u64>) {
            cl.get::<Context>(context)?;
            cl.note("properties", Value::List(words(properties)));
            Ok(cl.create(Semaphore(words(properties)), &[context]))
        }

        status fn clReleaseSemaphoreKHR(cl, semaphore: Handle) {
            cl.release::<Semaphore>(semaphore)
        }

        info fn clGetSemaphoreInfoKHR(cl, semaphore: Handle, param: u32) {
            require(param == SEMAPHORE_PROPERTIES, INVALID_VALUE)?;
            Ok(Info::list(cl.get::<Semaphore>(semaphore)?.0.clone()))
        }

        enqueue fn clEnqueueWaitSemaphoresKHR(
            cl, queue: Handle, count: u32, semaphores: In<Handle>, payloads: In<u64>,
        ) {
            Ok(Command::new(0x2042).using(&cl.list::<Semaphore>("semaphores", semaphores, count)?))
        }

        enqueue fn clEnqueueSignalSemaphoresKHR(
            cl, queue: Handle, count: u32, semaphores: In<Handle>, payloads: In<u64>,
        ) {
            Ok(Command::new(0x2043).using(&cl.list::<Semaphore>("semaphores", semaphores, count)?))
        }
    }

    "cl_khr_external_semaphore" {
        // Every handle is -1, which as a sync file means "signalled".
        status fn clGetSemaphoreHandleForTypeKHR(
            cl, semaphore: Handle, device: Handle, kind: u32, size: usize, handle: Address,
            size_ret: Out<usize>,
        ) {
            cl.get::<Semaphore>(semaphore)?;
            handle.write(&vec![0xFF; size]);
            Ok(())
        }
    }

    "cl_khr_external_semaphore_sync_fd" {
        status fn clReImportSemaphoreSyncFdKHR(
            cl, semaphore: Handle, properties: Properties, fd: i32,
        ) {
            cl.get::<Semaphore>(semaphore).map(drop)
        }
    }
}
