//! Threads, several queues, out-of-order queues, and what the context keeps.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use fastrand::Rng;
use ocl::algo::{self, expr};
use ocl::core::Partition;
use ocl::flags::CommandQueueProperties;
use ocl::{Buffer, Context, Queue};

use crate::support::*;

fn another_queue(properties: Option<CommandQueueProperties>) -> ocl::Result<Queue> {
    Queue::new(&queue().context(), queue().device(), properties)
}

/// Enqueues steps that each depend on the last, and returns the check of their result.
fn start_chain(queue: &Queue, rng: &mut Rng) -> impl FnOnce() + use<> {
    let len = rng.usize(1..60_000);
    let host = wild::<u32>(rng, len);
    let x = Buffer::from_slice(queue, &host).unwrap();
    (&x * &x + 7).eval_into(&x).unwrap();
    algo::sort(&x).unwrap();
    let sums = algo::wrapping_inclusive_scan(&x).unwrap();
    move || {
        let mapped: Vec<u32> = host.iter().map(|&x| x.times(x).plus(7)).collect();
        let expected = running_sums(&sorted(&mapped));
        assert_bits("the chain", &sums, &expected);
        assert_eq!(algo::wrapping_sum(&x).unwrap(), expected[len - 1]);
    }
}

#[test]
fn threads_on_shared_and_separate_queues() {
    need!(!is_simulated(), "a driver that several threads can use");
    thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || {
                let queue = if seed < 2 { queue().clone() } else { another_queue(None).unwrap() };
                let mut rng = Rng::with_seed(seed);
                (0..6).for_each(|_| start_chain(&queue, &mut rng)());
            });
        }
    });
}

#[test]
fn ever_longer_inputs_at_once_on_several_queues() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    let queues = [(); 4].map(|()| another_queue(None).unwrap());
    let buffers = (1..=24).zip(queues.iter().cycle());
    let buffers: Vec<_> = buffers
        .map(|(n, queue)| Buffer::from_slice(queue, &vec![1u32; n << 15]).unwrap())
        .collect();
    for x in &buffers {
        // A program of this test's own, so that each launch is its widest so far.
        algo::inclusive_scan_into(x / x, x).unwrap();
    }
    for x in &buffers {
        assert!(x.to_vec().unwrap().into_iter().eq(1..=x.len() as u32));
    }
}

/// On NVIDIA's GPUs they all share their queue's board, with what the earlier ones left on it.
#[test]
fn many_sums_and_scans_with_no_wait_between_them() {
    need!(!is_simulated(), "a device that runs at full speed");
    let (queue, mut rng) = (another_queue(None).unwrap(), Rng::with_seed(19));
    let start = |value: u32| {
        let most = 1 << rng.u32(1..20);
        let x = Buffer::from_slice(&queue, &vec![value; rng.usize(1..most)]).unwrap();
        (value, x, Buffer::from_slice(&queue, &[0u32]).unwrap())
    };
    let cases: Vec<_> = (1..100).map(start).collect();
    for (_, x, sum) in &cases {
        algo::sum_into(x, sum).unwrap();
        algo::inclusive_scan_into(x, x).unwrap();
    }
    for (value, x, sum) in cases {
        assert_eq!(sum.to_vec().unwrap(), [value * x.len() as u32]);
        assert!(x.to_vec().unwrap().into_iter().eq((1..=x.len() as u32).map(|n| n * value)));
    }
}

#[test]
fn a_held_up_queue_keeps_its_scratch_and_delays_no_other() {
    need!(!is_simulated(), "a driver that can flush behind a user event");
    let (held, mut rng) = (another_queue(None).unwrap(), Rng::with_seed(17));
    let host = wild::<u32>(&mut rng, 50_000);
    let keys = Buffer::from_slice(&held, &host).unwrap();
    let gate = ocl::Event::user(&held.context()).unwrap();
    held.enqueue_marker(Some(&gate)).unwrap();
    algo::sort(&keys).unwrap();

    start_chain(&another_queue(None).unwrap(), &mut rng)();
    let check = start_chain(&another_queue(None).unwrap(), &mut rng);
    gate.set_complete().unwrap();
    algo::release_scratch(&held.context());
    check();
    assert_bits("sort", &keys, &sorted(&host));
}

#[test]
fn the_leftmost_buffer_with_a_queue_decides() {
    let other = another_queue(None).unwrap();
    let (left, right) = (Buffer::from_slice(&other, &[1u32]).unwrap(), upload(&[2u32]));
    let doubled = &right * 2;
    let sum = (&left + doubled).eval().unwrap();
    assert_eq!(sum.default_queue().unwrap().as_core(), other.as_core());
    assert_eq!(sum.to_vec().unwrap(), [5]);
}

#[test]
fn each_device_of_a_context_has_its_own_programs() {
    need!(crate::common::has_sub_devices(), "sub-devices");
    let parts = queue().device().sub_devices(Partition::Equally(1)).unwrap();
    let context = Context::builder().devices(&parts[..2]).build().unwrap();
    for device in [parts[1], parts[0]] {
        let queue = Queue::new(&context, device, None).unwrap();
        assert_eq!(algo::sum(&Buffer::from_slice(&queue, &[3u32; 9001]).unwrap()).unwrap(), 27_003);
    }
}

#[test]
fn an_out_of_order_queue_runs_them_in_order() {
    need!(crate::common::has_out_of_order_queues() && !is_simulated(), "out-of-order queues");
    let queue = another_queue(Some(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE));
    let (queue, mut rng) = (queue.unwrap(), Rng::with_seed(18));
    let checks: Vec<_> = (0..8).map(|_| start_chain(&queue, &mut rng)).collect();
    checks.into_iter().for_each(|check| check());
}

#[test]
fn kernels_stay_in_bounds_while_another_queue_changes_their_input() {
    need!(!is_simulated(), "a driver that several threads can use");
    const LEN: usize = 1 << 18;
    const GUARD: u32 = 0xdead_beef;
    let whole = upload(&vec![GUARD; 5 * LEN]);
    let [x, out] = [LEN, 3 * LEN].map(|at| whole.create_sub_buffer(None, at, LEN).unwrap());
    let mut meddled = x.clone();
    meddled.set_default_queue(another_queue(None).unwrap());
    let done = AtomicBool::new(false);

    let results = thread::scope(|scope| {
        scope.spawn(|| {
            for fill in
                [0, u32::MAX].into_iter().cycle().take_while(|_| !done.load(Ordering::Relaxed))
            {
                meddled.cmd().fill(fill, None).unordered().enq().unwrap();
                meddled.default_queue().unwrap().finish().unwrap();
            }
        });
        let results = (0..20).try_for_each(|seed| {
            algo::uniform_into(&x, seed)?;
            algo::sort(&x)?;
            algo::wrapping_inclusive_scan_into(&x, &out)?;
            algo::compact_into(&x, expr(&x).gt(9), &out).map(drop)
        });
        done.store(true, Ordering::Relaxed);
        results
    });
    results.unwrap();
    let whole = whole.to_vec().unwrap();
    assert!(whole.chunks(LEN).step_by(2).flatten().all(|&word| word == GUARD));
}

#[test]
fn a_cached_kernel_keeps_no_buffer_alive() {
    let x = zeros::<u32>(10);
    let (sender, freed) = std::sync::mpsc::channel();
    ocl::core::set_mem_object_destructor_callback(x.as_core(), move || sender.send(()).unwrap())
        .unwrap();
    // No other test has this program, so no later launch can displace the argument.
    assert_eq!(algo::wrapping_sum(!&x).unwrap(), 0u32.wrapping_sub(10));
    drop(x);
    freed.recv_timeout(std::time::Duration::from_secs(20)).unwrap();
}
