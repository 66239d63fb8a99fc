//! With too little address space, as under `ulimit -v`, calls fail and the process goes on.
#![cfg(target_os = "linux")]

use std::fs;

use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::ffi::libc;
use ocl::memory::Pool;
use ocl::{Buffer, DeviceType, Image, MemFlags, Result};

use crate::common::{child, device_id};

/// 128 MiB of `u32`s, the least that a device allows for one buffer.
const LEN: usize = 32 << 20;

/// Leaves room for the drivers' small allocations, but not for a buffer.
fn limit_address_space() {
    let pages = fs::read_to_string("/proc/self/statm").unwrap();
    let pages: libc::rlim_t = pages.split(' ').next().unwrap().parse().unwrap();
    // SAFETY: the calls only read their arguments.
    unsafe {
        let room = pages * libc::sysconf(libc::_SC_PAGESIZE) as libc::rlim_t + (100 << 20);
        let limit = libc::rlimit { rlim_cur: room, rlim_max: room };
        assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &limit), 0);
    }
}

#[test]
fn what_does_not_fit_is_an_error() -> Result<()> {
    need!(device_id().device_type()? == DeviceType::CPU, "a device that uses the host's memory");
    if !child::is_child() {
        child::run(&mut child::test("out_of_memory::what_does_not_fit_is_an_error"));
        return Ok(());
    }
    let queue = crate::queue();
    child::report(queue.device());
    let buffer = || Buffer::<u32>::builder().queue(queue.clone()).len(LEN).build();
    let image =
        || Image::<u32>::builder().queue(queue.clone()).dims((4096, LEN / 4096 / 4)).build();
    let (large, pixels, pool) = (buffer()?, image()?, Pool::new(&queue)?);
    assert_eq!((large.flags()?, pixels.flags()?), (MemFlags::READ_WRITE, MemFlags::READ_WRITE));
    let small = Array::full(&queue, [4], 7u32)?;
    assert_eq!(small.to_vec()?, [7; 4]);

    limit_address_space();
    for (what, outcome) in [
        ("a buffer", buffer().map(drop)),
        ("an image", image().map(drop)),
        ("a pool's buffer", pool.buffer::<u32>(LEN).map(drop)),
        ("an array", Array::full(&queue, [LEN], 7u32).map(drop)),
        ("a buffer's vector", large.to_vec().map(drop)),
        ("an image's vector", pixels.to_vec().map(drop)),
        ("an array's vector", Array::from_buffer(&large, [LEN])?.to_vec().map(drop)),
    ] {
        assert_eq!(
            outcome.as_ref().map_err(ocl::Error::kind),
            Err(ErrorKind::OutOfMemory),
            "{what}"
        );
    }
    assert_eq!(small.to_vec()?, [7; 4]);
    Ok(())
}
