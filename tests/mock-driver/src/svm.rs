//! Shared virtual memory.

use crate::context::Context;
use crate::device::MAX_ALLOCATION;
use crate::prelude::*;
use crate::state::DRIVER;
use crate::transfer::Rows;

type Free = extern "system" fn(Handle, u32, *mut Address, Address);

struct Svm(Allocation);
object!(Svm, "SVM allocation", INVALID_VALUE);

pub(crate) fn allocate(
    cl: &mut Locked,
    context: Handle,
    size: usize,
    alignment: u32,
) -> Result<Address> {
    cl.get::<Context>(context)?;
    require((1..=MAX_ALLOCATION).contains(&size) && alignment <= 128, INVALID_VALUE)?;
    let svm = Svm(Allocation::new(size)?);
    let (address, handle) = (svm.0.address(), cl.create(svm, &[context]));
    cl.svm.insert(address, handle);
    Ok(address)
}

pub(crate) fn free(cl: &mut Locked, address: Address) -> Result {
    match cl.svm.remove(&address) {
        Some(allocation) => cl.release::<Svm>(allocation),
        None if address == Address::NULL => Ok(()),
        None => Err(cl.violation("the address is no live SVM allocation", INVALID_VALUE)),
    }
}

entry_points! {
    since 2, 0 {
        address fn clSVMAlloc(cl, context: Handle, flags: u64, size: usize, alignment: u32) {
            allocate(cl, context, size, alignment)
        }

        // Its C type returns nothing, and a caller ignores the register that holds the status.
        status fn clSVMFree(cl, context: Handle, address: Address) {
            cl.get::<Context>(context)?;
            free(cl, address)
        }

        enqueue fn clEnqueueSVMFree(
            cl, queue: Handle, count: u32, addresses: In<Address>, notify: Option<Free>,
            user_data: Address,
        ) {
            let mut addresses = addresses.list(count as usize);
            let driver = &*DRIVER;
            Ok(Command::new(COMMAND_SVM_FREE).doing(move || match notify {
                Some(notify) => notify(queue, count, addresses.as_mut_ptr(), user_data),
                None => addresses.into_iter().for_each(|address| {
                    _ = free(&mut driver.lock("clEnqueueSVMFree"), address);
                }),
            }))
        }

        enqueue fn clEnqueueSVMMemcpy(
            cl, queue: Handle, blocking: u32, dst: Address, src: Address, size: usize,
        ) {
            let (from, to) = (Rows::line(0, size).within(src)?, Rows::line(0, size).within(dst)?);
            Ok(Command::copy(COMMAND_SVM_MEMCPY, from, to).blocking(blocking))
        }

        enqueue fn clEnqueueSVMMemFill(
            cl, queue: Handle, address: Address, pattern: Address, pattern_size: usize, size: usize,
        ) {
            let rows = Rows::line(0, size).within(address)?;
            Command::fill(COMMAND_SVM_MEMFILL, rows, pattern.read(pattern_size))
        }

        enqueue fn clEnqueueSVMMap(
            cl, queue: Handle, blocking: u32, flags: u64, address: Address, size: usize,
        ) {
            Ok(Command::new(COMMAND_SVM_MAP).blocking(blocking))
        }

        enqueue fn clEnqueueSVMUnmap(cl, queue: Handle, address: Address) {
            Ok(Command::new(COMMAND_SVM_UNMAP))
        }
    }

    since 2, 1 {
        enqueue fn clEnqueueSVMMigrateMem(
            cl, queue: Handle, count: u32, addresses: In<usize>, sizes: In<usize>, flags: u64,
        ) {
            cl.note("addresses", &addresses.list(count as usize)[..]);
            cl.note("sizes", &sizes.list(count as usize)[..]);
            Ok(Command::new(COMMAND_SVM_MIGRATE_MEM))
        }
    }
}
