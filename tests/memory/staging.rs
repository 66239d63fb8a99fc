//! Staged transfers, forced so that CPU devices run them too.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use ocl::core::CommandType;
use ocl::memory::{PinnedVec, Staging, set_staging, staged_bytes};
use ocl::{Buffer, Event, MemFlags, Queue, Result};

use crate::common::assert_err;
use crate::{is_concurrent, queue_in, words};

/// The fewest words that are staged.
const LEN: usize = 2 << 20;
const BYTES: u64 = 4 * LEN as u64;

fn staged(queue: Queue, len: usize) -> Result<(Queue, Buffer<u32>)> {
    set_staging(&queue, Staging::Always)?;
    Ok((queue.clone(), Buffer::builder().queue(queue).len(len).build()?))
}

/// The buffer's contents, by one plain command.
fn contents<T: ocl::OclPrm>(buffer: &Buffer<T>) -> Result<Vec<T>> {
    Ok(buffer.read_owned(vec![T::default(); buffer.len()]).enq()?.wait()?)
}

#[test]
fn any_range_arrives_and_nothing_else_changes() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (mut rng, total) = (fastrand::Rng::with_seed(7), 2 * LEN);
    let (queue, buffer) = staged(crate::queue(), total)?;
    let (source, mut expected) = (words(1, total), words(2, total));
    buffer.write(&expected).enq()?;
    let mut moved = total;
    for len in [LEN, LEN + 1, rng.usize(LEN..total), rng.usize(LEN..total)] {
        let [from, to] = [(); 2].map(|()| rng.usize(..=total - len));
        buffer.write(&source).src_offset(from).len(len).offset(to).enq()?;
        expected[to..to + len].copy_from_slice(&source[from..from + len]);
        assert!(contents(&buffer)? == expected, "{len} from {from} to {to}");

        let (mut read, mut wanted) = (vec![7; total], vec![7; total]);
        buffer.read(&mut read).dst_offset(to).len(len).offset(from).enq()?;
        wanted[to..to + len].copy_from_slice(&expected[from..from + len]);
        assert!(read == wanted, "{len} from {from} to {to}");
        moved += 2 * len;
    }
    assert_eq!(staged_bytes(&queue)?, 4 * moved as u64);
    Ok(())
}

#[test]
fn elements_may_straddle_chunks() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, _) = staged(crate::queue(), 1)?;
    let data = Vec::from_iter(words(3, LEN + 5).chunks_exact(3).map(|c| [c[0], c[1], c[2]]));
    let buffer = Buffer::from_slice(&queue, &data)?;
    assert!(contents(&buffer)? == data && buffer.to_vec()? == data);
    assert_eq!(staged_bytes(&queue)?, 2 * size_of_val(&data[..]) as u64);
    Ok(())
}

#[test]
fn it_comes_after_the_queue_and_the_wait_list() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, buffer) = staged(crate::queue(), LEN)?;
    let other = queue_in(&queue.context());
    for (value, filler) in [(1, &queue), (2, &other)] {
        let (gate, mut filled) = (Event::user(&queue.context())?, Event::empty());
        buffer.cmd().fill(value, None).queue(filler).ewait(&gate).enew(&mut filled).enq()?;
        let mut data = vec![0; LEN];
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(100));
                gate.set_complete().unwrap();
            });
            buffer.read(&mut data).ewait((filler == &other).then_some(&filled)).enq()
        })?;
        assert!(data == vec![value; LEN]);
    }
    assert_eq!(staged_bytes(&queue)?, 2 * BYTES);
    Ok(())
}

#[test]
fn the_event_is_a_completed_transfer_of_the_queue() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, buffer) = staged(crate::queue(), LEN)?;
    let (mut data, mut written, mut read) = (vec![1; LEN], Event::empty(), Event::empty());
    buffer.write(&data).enew(&mut written).enq()?;
    buffer.read(&mut data).ewait(&written).enew(&mut read).enq()?;
    for (event, kind) in [(written, CommandType::WriteBuffer), (read, CommandType::ReadBuffer)] {
        assert!(event.is_complete()?);
        assert_eq!((event.command_type()?, &event.command_queue()?), (kind, queue.as_core()));
    }
    assert_eq!(staged_bytes(&queue)?, 2 * BYTES);
    Ok(())
}

#[test]
fn another_thread_on_the_queue_never_sees_half_a_transfer() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, buffer) = staged(crate::queue(), LEN)?;
    let pair = Buffer::from_slice(&queue, &[0; 2])?;
    let (data, done) = ([vec![1; LEN], vec![2; LEN]], AtomicBool::new(false));
    buffer.write(&data[0]).enq()?;
    thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            while !done.load(SeqCst) {
                // One command takes a word from each half.
                let both = buffer.cmd().copy(&pair, None, None);
                both.rect([0; 3], [0; 3], [1, 2, 1], 2 * LEN, 0, 4, 0).enq()?;
                let seen = pair.to_vec()?;
                assert_eq!(seen[0], seen[1]);
                thread::sleep(Duration::from_millis(1));
            }
            Result::<()>::Ok(())
        });
        let written = data.iter().cycle().take(20).try_for_each(|data| buffer.write(data).enq());
        done.store(true, SeqCst);
        watcher.join().unwrap().and(written)
    })?;
    assert!(contents(&buffer)? == data[1]);
    Ok(())
}

#[test]
fn queues_of_one_context_transfer_at_once() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let context = staged(crate::queue(), 1)?.0.context();
    thread::scope(|scope| {
        for seed in 0..3 {
            let (queue, data) = (queue_in(&context), words(seed, LEN));
            scope.spawn(move || {
                let buffer = Buffer::from_slice(&queue, &data).unwrap();
                assert!(buffer.to_vec().unwrap() == data);
            });
        }
    });
    assert!(staged_bytes(&context)? >= BYTES);
    Ok(())
}

#[test]
fn errors_are_those_of_the_plain_call() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, buffer) = staged(crate::queue(), LEN)?;
    let data = vec![0; LEN];
    assert_err(buffer.write(&data).offset(1).enq(), &["clEnqueueWriteBuffer", "at offset 1"]);
    let sealed = Buffer::builder().queue(queue.clone()).flags(MemFlags::HOST_NO_ACCESS);
    let sealed = sealed.copy_host_slice(&data).build()?;
    let outcomes = || {
        let outcomes = [sealed.write(&data).enq(), sealed.to_vec().map(drop)];
        outcomes.map(|outcome| outcome.map_err(|error| error.to_string()))
    };
    let when_staged = outcomes();
    set_staging(&queue, Staging::Never)?;
    assert_eq!(when_staged, outcomes());
    Ok(())
}

#[test]
fn some_transfers_stay_one_command() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let (queue, buffer) = staged(Queue::builder().profiling().build()?, LEN)?;
    let (mut data, mut event) = (vec![1; LEN], Event::empty());
    buffer.write(&data[1..]).enq()?;
    buffer.write(&data).enew(&mut event).enq()?;
    buffer.read(&mut data).rect([0; 3], [0; 3], [LEN / 2, 2, 1], 0, 0, 0, 0).enq()?;
    let mut pinned = PinnedVec::new(&queue, LEN + 2)?;
    buffer.read(&mut pinned[1..=LEN]).enq()?;
    assert!(pinned[1..=LEN] == data);
    let source = Buffer::<u32>::builder().queue(queue.clone()).len(LEN).fill_val(3).build()?;
    // SAFETY: nothing else uses the buffer meanwhile.
    buffer.write(&unsafe { source.map().read().enq()? }[..]).enq()?;
    if crate::common::has_out_of_order_queues() {
        let unordered = Queue::builder().context(&queue.context()).out_of_order().build()?;
        queue.finish()?;
        buffer.read(&mut data).queue(&unordered).enq()?;
    }
    assert_eq!(staged_bytes(&queue)?, 0);

    buffer.read(&mut data).enq()?;
    set_staging(&queue, Staging::Never)?;
    buffer.read(&mut data).enq()?;
    assert!(data == vec![3; LEN]);
    assert_eq!(staged_bytes(&queue)?, BYTES);
    Ok(())
}

#[test]
fn a_cpu_gets_none_by_default() -> Result<()> {
    let queue = crate::queue();
    need!(queue.device().device_type()?.contains(ocl::DeviceType::CPU), "a CPU device");
    set_staging(&queue, Staging::Auto)?;
    let data = vec![0u8; 64 << 20];
    Buffer::from_slice(&queue, &data)?.write(&data).enq()?;
    assert_eq!(staged_bytes(&queue)?, 0);
    Ok(())
}
