//! Transfers and mappings that don't block. CI also runs these under Valgrind.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use futures::FutureExt;
use futures::executor::block_on;
use ocl::enums::ImageChannelDataType;
use ocl::{Buffer, Event, Image, Result};

use crate::awaiting::{fail_soon, soon};
use crate::common::assert_err;
use crate::queue;

#[test]
fn storage_comes_back() -> Result<()> {
    let buffer = Buffer::from_slice(&queue(), &[0; 4])?;
    let (shared, mut also) = (Arc::<[i32]>::from([1, 2]), Event::empty());
    let write = buffer.write_owned(shared.clone()).offset(1).enew(&mut also).enq()?;
    assert_eq!(write.event(), also.as_core());
    let boxed: Box<[i32]> = Box::new([9; 4]);
    let (address, read) = (boxed.as_ptr(), buffer.read_owned(boxed).ewait(write.event()).enq()?);
    let boxed = block_on(read)?;
    assert_eq!((&*boxed, boxed.as_ptr()), (&[0, 1, 2, 0][..], address));
    assert!(Arc::ptr_eq(&write.wait()?, &shared));
    assert!(buffer.read_owned(vec![]).enq()?.wait()?.is_empty());
    Ok(())
}

#[test]
fn storage_comes_back_from_a_failure_too() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[0; 4])?, Event::user(&queue)?);
    let refused = buffer.write_owned(vec![1; 5]).enq().unwrap_err();
    assert_err(Err::<(), _>(refused.error()), &["5 elements"]);
    assert_eq!(refused.into_storage(), [1; 5]);
    let write = buffer.write_owned(vec![2; 4]).ewait(&gate).enq()?;
    fail_soon(&gate);
    assert_eq!(block_on(write).unwrap_err().into_storage(), [2; 4]);
    Ok(())
}

#[test]
fn images_take_owned_and_scoped_memory() -> Result<()> {
    let queue = queue();
    let image = Image::<u32>::builder()
        .queue(queue.clone())
        .channel_data_type(ImageChannelDataType::UnsignedInt8)
        .dims((2, 2))
        .build()?;
    block_on(image.write_owned(vec![1, 2, 3, 4]).enq()?)?;
    assert_eq!(block_on(image.read_owned(vec![0; 2]).origin((0, 1)).enq()?)?, [3, 4]);
    let mut column = [0; 2];
    queue.scope(|s| s.read(&image, &mut column).region((1, 2)).enq())?;
    assert_eq!(column, [1, 3]);
    Ok(())
}

#[test]
fn a_dropped_or_forgotten_transfer_runs_on_with_its_storage() -> Result<()> {
    const LEN: usize = 1 << 16;
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &vec![0; LEN])?, Event::user(&queue)?);
    let storage = Arc::<[i32]>::from(vec![5; LEN]);
    let weak = Arc::downgrade(&storage);
    drop(buffer.write_owned(storage).ewait(&gate).enq()?);
    assert!(buffer.read_owned(vec![0; LEN]).enq()?.now_or_never().is_none());
    mem::forget(buffer.read_owned(vec![0; LEN]).enq()?);
    assert_eq!(weak.strong_count(), 1);

    gate.set_complete()?;
    assert!(buffer.to_vec()? == [5; LEN]);
    let start = Instant::now();
    while weak.strong_count() > 0 {
        assert!(start.elapsed() < Duration::from_secs(20), "the storage was never freed");
        thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

#[test]
fn a_scope_waits_on_return_on_error_and_on_unwind() -> Result<()> {
    let queue = queue();
    let buffer = Buffer::from_slice(&queue, &[0; 4])?;
    for ending in 0..3 {
        let (gate, sent, mut received) = (Event::user(&queue)?, [ending; 4], [-1; 4]);
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            queue.scope(|s| {
                let written = s.write(&buffer, &sent).ewait(&gate).enq()?;
                s.read(&buffer, &mut received).ewait(&written).enq()?;
                let gate = gate.clone();
                soon(move || gate.set_complete());
                match ending {
                    0 => Ok(()),
                    1 => Err("an error".into()),
                    _ => panic::resume_unwind(Box::new(())),
                }
            })
        }));
        assert_eq!(
            outcome.ok().map(|result| result.is_ok()),
            [Some(true), Some(false), None][ending as usize]
        );
        assert_eq!(received, sent);
    }
    Ok(())
}

#[test]
fn a_mapping_is_awaited_and_signals_its_end() -> Result<()> {
    let queue = queue();
    let (buffer, gate) = (Buffer::from_slice(&queue, &[1, 2])?, Event::user(&queue)?);
    let (mut unmapped, mut abandoned) = (Event::empty(), Event::empty());
    // SAFETY: the mappings follow each other, and nothing else uses the buffer meanwhile.
    unsafe {
        drop(buffer.map().read().ewait(&gate).enq_async()?.enew_unmap(&mut abandoned));
        gate.set_complete()?;
        abandoned.wait()?;
        let mut mapped = block_on(buffer.map().enq_async()?.enew_unmap(&mut unmapped))?;
        mapped.swap(0, 1);
        assert!(!unmapped.is_complete()?);
    }
    block_on(unmapped)?;
    assert_eq!(buffer.to_vec()?, [2, 1]);
    Ok(())
}
