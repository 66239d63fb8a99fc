//! `PinnedVec`.

use futures::executor::block_on;
use ocl::memory::PinnedVec;
use ocl::prm::Double16;
use ocl::{Buffer, Result};

use crate::common::assert_err;
use crate::{queue, words};

#[test]
fn it_starts_with_what_it_was_given() -> Result<()> {
    let queue = queue();
    assert_eq!(PinnedVec::<i16>::new(&queue, 3)?[..], [0; 3]);
    assert_eq!(PinnedVec::from_slice(&queue.context(), &[1.5, 2.5])?[..], [1.5, 2.5]);
    assert_eq!(format!("{:?}", PinnedVec::from_fn(&queue, 3, |i| i as u8 * 2)?), "[0, 2, 4]");
    assert!(PinnedVec::<u8>::new(&queue, 0)?.is_empty());
    assert!(PinnedVec::<Double16>::new(&queue, 3).map_or_else(
        |error| error.to_string().contains("not aligned to 128 bytes"),
        |wide| wide.as_ptr().is_aligned()
    ));
    Ok(())
}

#[test]
fn too_much_is_an_error() {
    assert_err(PinnedVec::<u32>::new(&queue(), usize::MAX), &["overflow"]);
    assert_err(PinnedVec::<u8>::new(&queue(), 1 << 50), &["1125899906842624", "limit"]);
}

#[test]
fn it_works_with_every_kind_of_transfer() -> Result<()> {
    let (queue, len) = (queue(), 10_007);
    let buffer = Buffer::<u32>::builder().queue(queue.clone()).len(len).build()?;
    let source = |seed| PinnedVec::from_slice(&queue, &words(seed, len));
    let mut target = PinnedVec::new(&queue, len)?;

    buffer.write(&source(1)?).enq()?;
    buffer.read(&mut target).enq()?;
    assert_eq!(target[..], words(1, len));

    block_on(buffer.write_owned(source(2)?).enq()?)?;
    let address = target.as_ptr();
    target = buffer.read_owned(target).enq()?.wait()?;
    assert_eq!((target.as_ptr(), &target[..]), (address, &words(2, len)[..]));

    let third = source(3)?;
    queue.scope(|s| {
        s.write(&buffer, &third).enq()?;
        s.read(&buffer, &mut target).enq()
    })?;
    assert_eq!(target[..], words(3, len));

    drop(buffer.write_owned(source(4)?).enq()?);
    assert_eq!(buffer.to_vec()?, words(4, len));
    Ok(())
}

#[test]
fn it_outlives_its_context_and_moves_between_threads() -> Result<()> {
    let mut pinned = PinnedVec::from_slice(&queue(), &words(5, 4096))?;
    pinned[0] = 9;
    let elsewhere = Buffer::from_slice(&queue(), &pinned)?;
    assert_eq!(elsewhere.to_vec()?, std::thread::spawn(move || pinned.to_vec()).join().unwrap());
    Ok(())
}

#[test]
fn pinning_does_not_wait_for_the_queue() -> Result<()> {
    need!(crate::is_concurrent(), "a concurrent driver");
    let queue = queue();
    let gate = ocl::Event::user(&queue.context())?;
    let held = queue.enqueue_marker(Some(&gate))?;
    drop(PinnedVec::<u8>::new(&queue, 100)?);
    assert!(!held.is_complete()?);
    gate.set_complete()?;
    queue.finish()
}
