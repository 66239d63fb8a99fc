//! Many threads await and drop futures while another one ends their commands.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures::FutureExt;
use futures::executor::block_on;
use futures::future::{LocalBoxFuture, join_all};
use ocl::{Buffer, Queue, Result};

use crate::allocator::{STORAGE_LEN, live_storage, storage};
use crate::harness::{eventually, run};

const THREADS: u64 = 8;
const AWAITS_PER_THREAD: usize = 12_500;

/// Starts a random command on a buffer of `value`s. A closure of it holds `token`.
fn start(
    rng: &mut fastrand::Rng,
    buffer: &Buffer<i32>,
    value: i32,
    token: &Arc<()>,
) -> Result<LocalBoxFuture<'static, ()>> {
    let fill = || buffer.cmd().fill(value, Some(1)).enq_async();
    Ok(match rng.u8(..4) {
        0 => fill()?.map(Result::unwrap).boxed_local(),
        1 => {
            let (event, token) = (fill()?, token.clone());
            event.on_complete(move |_| drop(token))?;
            async move { (&event).await.unwrap() }.boxed_local()
        }
        2 => {
            buffer.write_owned(storage(value)).enq()?.map(|done| drop(done.unwrap())).boxed_local()
        }
        _ => {
            let read = buffer.read_owned(storage(0)).enq()?;
            read.map(move |data| assert_eq!(data.unwrap(), [value; STORAGE_LEN])).boxed_local()
        }
    })
}

fn work(seed: u64, queue: &Queue, token: &Arc<()>) -> Result<()> {
    let (mut rng, value) = (fastrand::Rng::with_seed(seed), seed as i32 + 1);
    let buffer = Buffer::from_slice(queue, &[value; STORAGE_LEN])?;
    let mut awaited = 0;
    while awaited < AWAITS_PER_THREAD {
        let mut batch = Vec::new();
        for _ in 0..rng.usize(1..64) {
            let mut future = start(&mut rng, &buffer, value, token)?;
            match rng.u8(..10) {
                0 => drop(future),
                1 => drop((&mut future).now_or_never()),
                _ => batch.push(future),
            }
        }
        awaited += block_on(join_all(batch)).len();
    }
    Ok(())
}

/// A lost wake-up would hang it, and the harness checks that no event is left.
#[test]
fn a_hundred_thousand_awaits_with_random_drops_leave_nothing_behind() {
    thorough!();
    run(|mock| {
        let context = ocl::Context::builder().build()?;
        let queue = || Queue::builder().context(&context).build();
        let (queues, token) = ([queue()?, queue()?, queue()?], Arc::new(()));
        mock.stop_logging();
        mock.hold();
        thread::scope(|scope| {
            let workers =
                Vec::from_iter((0..THREADS).zip(queues.iter().cycle()).map(|(seed, queue)| {
                    let token = &token;
                    scope.spawn(move || work(seed, queue, token).unwrap())
                }));
            while !workers.iter().all(|worker| worker.is_finished()) {
                thread::sleep(Duration::from_micros(300));
                mock.step(mock.pending());
            }
        });
        mock.resume();
        assert!(eventually(|| live_storage() == 0 && Arc::strong_count(&token) == 1));
        assert!(mock.count("clSetEventCallback") > 10_000, "too few futures went to sleep");
        Ok(())
    });
}
