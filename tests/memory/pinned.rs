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
    let len = usize::try_from(1u64 << 50).unwrap_or(1 << 31);
    assert_err(PinnedVec::<u8>::new(&queue(), len), &[&len.to_string(), "limit"]);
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

#[test]
fn pinning_and_unpinning_do_not_wait_for_a_running_kernel() -> Result<()> {
    need!(crate::is_concurrent(), "a concurrent driver");
    // Mesa 22 cuts long loops short, and 25 answers a query of an event only once its kernel has ended.
    need!(!crate::common::platform_is("rusticl"), "a driver that shows a kernel running");
    let source = "kernel void churn(global uint* out, uint rounds) {
        uint x = get_global_id(0);
        for (uint i = 0; i < rounds; i++) x = x * x + i;
        out[get_global_id(0)] = x;
    }";
    let units = crate::common::device_id().max_compute_units()? as usize;
    let pq = ocl::ProQue::builder().src(source).dims(units).build()?;
    let out = pq.create_buffer::<u32>()?;
    let kernel = pq.kernel_builder("churn").arg(&out).arg(0u32).local_work_size(1).build()?;
    let launch = |rounds: u32| {
        kernel.set_arg(1, rounds)?;
        // SAFETY: each work-item writes its own element.
        unsafe { kernel.enq_async() }
    };
    let finished = out.write_owned(PinnedVec::new(pq.queue(), units)?).enq()?;
    launch(1)?.wait()?;

    // Only a run that is too short can fail by chance, so longer ones get their turn.
    for rounds in (26..32).map(|power| 1u32 << power) {
        let running = launch(rounds)?;
        std::thread::sleep(std::time::Duration::from_millis(20));
        drop(PinnedVec::<u8>::new(pq.queue(), 1 << 20)?);
        let overtook = !running.is_complete()?;
        running.wait()?;
        if overtook {
            let running = launch(rounds.saturating_mul(2))?;
            drop(finished);
            assert!(!running.is_complete()?, "dropping a finished transfer waited");
            return running.wait();
        }
    }
    panic!("it waited for the kernel every time");
}
