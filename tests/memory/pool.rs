//! The pool.

use std::thread;
use std::time::Duration;

use ocl::core::ext::khr_command_buffer::{CommandRecorder, enqueue_command_buffer};
use ocl::core::{self, ArgVal};
use ocl::memory::Pool;
use ocl::{Buffer, Event, ProQue, Queue, Result};

use crate::common::assert_err;
use crate::{is_concurrent, queue, queue_in};

const SOURCE: &str = "kernel void set(global int* b, int value) { b[get_global_id(0)] = value; }";
const LEN: usize = 1024;

/// Whether the pool's will lend the memory at this handle.
fn lends(pool: &Pool, handle: ocl::ffi::cl_mem) -> Result<bool> {
    let held = pool.stats().held_bytes / (4 * LEN);
    let buffers = (0..=held).map(|_| pool.buffer::<i32>(LEN)).collect::<Result<Vec<_>>>()?;
    Ok(buffers.iter().any(|buffer| buffer.as_ptr() == handle))
}

/// As [`lends`], with time for rusticl, which reports an event's end late.
fn lends_soon(pool: &Pool, handle: ocl::ffi::cl_mem) -> Result<bool> {
    for _ in 0..100 {
        if lends(pool, handle)? {
            return Ok(true);
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(false)
}

#[test]
fn a_buffer_has_exactly_its_length() -> Result<()> {
    let pool = Pool::new(&queue())?;
    drop(pool.buffer::<u8>(4096)?);
    let buffer = pool.buffer::<i32>(1001)?;
    assert_eq!((buffer.len(), buffer.is_sub_buffer(), pool.stats().hits), (1001, false, 1));
    buffer.cmd().fill(5, None).enq()?;
    assert_eq!(buffer.to_vec()?, [5; 1001]);
    assert_err(buffer.write(&[0; 1002]).enq(), &["1002", "1001"]);
    assert_err(buffer.create_sub_buffer(None, 0, 1002), &["1002", "1001"]);
    Ok(())
}

#[test]
fn bad_lengths_are_errors() -> Result<()> {
    let queue = queue();
    let (pool, limit) = (Pool::new(&queue)?, queue.device().max_mem_alloc_size_bytes()?);
    assert_err(pool.buffer::<u8>(0), &["can't be 0"]);
    assert_err(pool.buffer::<u32>(usize::MAX), &["overflow"]);
    assert_err(
        pool.buffer::<u8>(limit as usize + 1),
        &[&(limit + 1).to_string(), &limit.to_string()],
    );
    Ok(())
}

#[test]
fn statistics_cap_and_trim() -> Result<()> {
    let pool = Pool::new(&queue())?;
    let bytes = || (pool.stats().lent_bytes, pool.stats().held_bytes);
    pool.set_cap_bytes(3 * 4096);
    let buffers = (0..5).map(|_| pool.buffer::<u8>(4000)).collect::<Result<Vec<_>>>()?;
    assert_eq!(bytes(), (5 * 4096, 0));
    drop(buffers);
    assert_eq!(bytes(), (0, 3 * 4096));
    drop(pool.buffer::<u8>(4 * 4096)?);
    assert_eq!(bytes(), (0, 3 * 4096));
    pool.trim(2 * 4096);
    assert_eq!(bytes(), (0, 2 * 4096));
    pool.set_cap_bytes(4096);
    let last = pool.buffer::<u8>(4096)?;
    assert_eq!((bytes(), pool.stats().hits, pool.stats().misses), ((4096, 0), 1, 6));

    drop(pool);
    last.cmd().fill(1, None).enq()?;
    assert_eq!(last.to_vec()?, [1; 4096]);
    Ok(())
}

#[test]
fn a_handle_keeps_the_memory_out() -> Result<()> {
    let pq = ProQue::builder().src(SOURCE).dims(LEN).build()?;
    type Holder<'a> = &'a dyn Fn(&Buffer<i32>) -> Result<Box<dyn std::any::Any>>;
    let holders: [Holder<'_>; 5] = [
        &|buffer| Ok(Box::new(buffer.clone())),
        &|buffer| Ok(Box::new(buffer.as_core().clone())),
        &|buffer| Ok(Box::new(buffer.create_sub_buffer(None, 0, 8)?)),
        &|buffer| Ok(Box::new(pq.kernel_builder("set").arg(buffer).arg(1).build()?)),
        // SAFETY: nothing else uses the buffer.
        &|buffer| Ok(Box::new(unsafe { buffer.map().enq()? })),
    ];
    for (index, hold) in holders.into_iter().enumerate() {
        let pool = Pool::new(pq.queue())?;
        let buffer = pool.buffer(LEN)?;
        let (handle, holder) = (buffer.as_ptr(), hold(&buffer)?);
        drop(buffer);
        pq.finish()?;
        assert!(!lends(&pool, handle)?, "holder {index}");
        drop(holder);
        pq.finish()?;
        assert!(lends_soon(&pool, handle)?, "holder {index}");
    }
    Ok(())
}

#[test]
fn memory_that_was_left_mapped_is_not_lent_again() -> Result<()> {
    let (queue, none) = (queue(), None::<()>);
    let pool = Pool::new(&queue)?;
    let (buffer, flags) = (pool.buffer::<i32>(LEN)?, core::MapFlags::WRITE);
    // SAFETY: nothing else uses the buffer.
    let map: core::MemMap<i32> =
        unsafe { core::enqueue_map_buffer(&queue, &buffer, true, flags, 0, LEN, none, none) }?;
    drop((buffer, map));
    assert_eq!((pool.stats().lent_bytes, pool.stats().held_bytes), (0, 0));
    Ok(())
}

#[test]
fn a_pending_command_of_any_queue_keeps_the_memory_out() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let pq = ProQue::builder().src(SOURCE).dims(LEN).build()?;
    let plain = pq.create_buffer::<i32>()?;
    type Use<'a> = &'a dyn Fn(&Buffer<i32>, &Queue, &Event) -> Result<()>;
    let uses: [Use<'_>; 5] = [
        &|buffer, queue, gate| buffer.cmd().fill(1, None).queue(queue).ewait(gate).enq(),
        &|buffer, queue, gate| buffer.copy(&plain, None, None).queue(queue).ewait(gate).enq(),
        &|buffer, queue, gate| {
            let part = buffer.create_sub_buffer(None, 0, 8)?;
            part.cmd().fill(1, None).queue(queue).ewait(gate).enq()
        },
        &|buffer, queue, gate| {
            let kernel = pq.kernel_builder("set").arg(buffer).arg(1).build()?;
            // SAFETY: the kernel stays within the buffer.
            unsafe { kernel.enq().and_then(|()| pq.finish())? };
            // SAFETY: as above.
            unsafe { kernel.cmd().queue(queue).ewait(gate).enq() }
        },
        &|buffer, queue, gate| {
            let kernel = core::create_kernel(pq.program(), "set")?;
            core::set_kernel_arg(&kernel, 0, ArgVal::mem(buffer))?;
            core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&1))?;
            let size = [LEN, 1, 1];
            // SAFETY: the kernel stays within the buffer.
            Ok(unsafe {
                core::enqueue_kernel(queue, &kernel, 1, None, &size, None, Some(gate), None::<()>)
            }?)
        },
    ];
    let unordered = || Queue::builder().context(pq.context()).out_of_order().build().unwrap();
    let unordered = crate::common::has_out_of_order_queues().then(unordered);
    for queue in [pq.queue().clone(), queue_in(pq.context())].into_iter().chain(unordered) {
        for (index, enqueue) in uses.iter().enumerate() {
            let (pool, gate) = (Pool::new(pq.queue())?, Event::user(pq.context())?);
            let buffer = pool.buffer(LEN)?;
            let handle = buffer.as_ptr();
            enqueue(&buffer, &queue, &gate)?;
            drop(buffer);
            let early = lends(&pool, handle)?;
            gate.set_complete()?;
            queue.finish().and(pq.finish())?;
            assert_eq!((early, lends_soon(&pool, handle)?), (false, true), "use {index}");
        }
    }
    Ok(())
}

#[test]
fn a_command_buffer_and_its_replay_keep_the_memory_out() -> Result<()> {
    let queue = queue();
    need!(queue.device().has_extension("cl_khr_command_buffer")?, "cl_khr_command_buffer");
    let (pool, gate) = (Pool::new(&queue)?, Event::user(&queue.context())?);
    let (buffer, mut recorder) = (pool.buffer::<i32>(LEN)?, CommandRecorder::new(&queue)?);
    recorder.fill_buffer(&buffer, 7, 0, LEN)?;
    let (handle, commands) = (buffer.as_ptr(), recorder.finalize()?);
    drop(buffer);
    assert!(!lends(&pool, handle)?);
    enqueue_command_buffer(&commands, Some(&gate), None::<()>)?;
    drop(commands);
    let early = lends(&pool, handle)?;
    gate.set_complete()?;
    queue.finish()?;
    assert_eq!((early, lends_soon(&pool, handle)?), (false, true));
    Ok(())
}

/// Each thread leaves a fill running when it drops a buffer. One that was lent too early would be
/// overwritten.
#[test]
fn threads_with_their_own_queues_never_share_memory() -> Result<()> {
    let (queue, rounds) = (queue(), 100);
    need!(is_concurrent(), "a concurrent driver");
    let (pool, context) = (Pool::new(&queue)?, queue.context());
    let work = |seed| {
        let (mut rng, own) = (fastrand::Rng::with_seed(seed), queue_in(&context));
        for _ in 0..rounds {
            let (len, value) = (rng.usize(30_000..40_000), rng.u32(1..));
            let mut buffer = pool.buffer::<u32>(len)?;
            buffer.set_default_queue(own.clone()).cmd().fill(value, None).enq()?;
            assert!(buffer.to_vec()? == vec![value; len]);
            buffer.cmd().fill(0, None).enq()?;
        }
        own.finish()
    };
    thread::scope(|scope| {
        let threads = [1, 2, 3].map(|seed| scope.spawn(move || work(seed)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })?;
    let stats = pool.stats();
    assert_eq!((stats.hits + stats.misses, stats.lent_bytes), (3 * rounds, 0));
    assert!(stats.hits > stats.misses, "{stats:?}");
    Ok(())
}

/// The pool takes a finished queue for an idle one.
#[test]
fn finish_waits_for_flushed_commands() -> Result<()> {
    let queue = queue();
    let buffer = Buffer::<u32>::builder().queue(queue.clone()).len(1 << 20).build()?;
    let mut data = vec![0; buffer.len()];
    for value in 1..10 {
        buffer.cmd().fill(value, None).enq()?;
        // SAFETY: `finish` comes before the next use of the slice.
        unsafe { buffer.read(&mut data).block(false).enq() }?;
        queue.flush().and(queue.finish())?;
        assert_eq!(data.last(), Some(&value));
    }
    Ok(())
}
