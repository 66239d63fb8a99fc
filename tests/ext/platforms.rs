//! Platforms with different extensions, in one process.

use ocl::ext::CommandBuffer;
use ocl::{Buffer, Device, Platform, Queue, Result};

use crate::common::assert_err;

#[test]
fn each_platform_has_its_own_extensions() -> Result<()> {
    let devices = Platform::list()
        .into_iter()
        .filter_map(|it| Device::list_all(it).unwrap().first().copied());
    let (with, without): (Vec<_>, Vec<_>) =
        devices.partition(|device| device.has_extension("cl_khr_command_buffer").unwrap());
    need!(!with.is_empty() && with.len() + without.len() > 1, "command buffers, and two platforms");

    let queue = |device| Queue::builder().device(device).build();
    let mut earlier: Vec<Buffer<i32>> = Vec::new();
    for &device in &without {
        assert_err(CommandBuffer::record(&queue(device)?), &["cl_khr_command_buffer"]);
        earlier.push(Buffer::from_slice(&queue(device)?, &[0; 4])?);
    }
    for device in with {
        let queue = queue(device)?;
        let buffer = Buffer::from_slice(&queue, &[0; 4])?;
        let mut recorder = CommandBuffer::record(&queue)?;
        for foreign in &earlier {
            assert_err(recorder.fill(foreign, 5), &["can't be mixed"]);
        }
        recorder.fill(&buffer, 7)?;
        recorder.finalize()?.enq()?;
        assert_eq!(buffer.to_vec()?, [7; 4]);
        earlier.push(buffer);
    }
    // Having been found for one platform makes a function no more available on another.
    for device in without {
        assert_err(CommandBuffer::record(&queue(device)?), &["cl_khr_command_buffer"]);
    }
    Ok(())
}
