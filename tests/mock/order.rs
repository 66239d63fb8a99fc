//! What the order of commands, and the zeros of new memory, cost in driver calls.

use mock_driver::{Mock, Value};
use ocl::array::{Array, concatenate};
use ocl::{Buffer, Queue, Result};

use crate::algo_scratch::live_buffers;
use crate::harness::{Machine, eventually, run};
use crate::hot_path::assert_hot;
use crate::rig::names;

/// The commands and flushes of `work`.
fn commands(mock: Mock, work: impl FnOnce() -> Result<()>) -> Vec<&'static str> {
    let mut calls = names(&mock.calls_during(|| work().unwrap()));
    calls.retain(|name| name.starts_with("clEnqueue") || *name == "clFlush");
    calls.into_iter().map(|name| name.trim_start_matches("clEnqueue")).collect()
}

fn another(queue: &Queue) -> Result<Queue> {
    Queue::builder().context(&queue.context()).build()
}

#[test]
fn only_a_change_of_queue_costs_an_event() {
    run(|mock| {
        let first = Queue::builder().build()?;
        let (second, x) = (another(&first)?, Buffer::from_slice(&first, &[0; 4])?);
        let y = Buffer::from_slice(&second, &[0; 4])?;
        mock.hold();
        assert_hot(mock, "clEnqueueFillBuffer", || x.cmd().fill(1, None).enq());
        let copy = || x.copy(&y, None, None).queue(&second).enq();
        assert_eq!(commands(mock, copy), ["MarkerWithWaitList", "clFlush", "CopyBuffer"]);
        assert_hot(mock, "clEnqueueCopyBuffer", copy);
        mock.resume();
        second.finish()?;
        assert_eq!(commands(mock, || x.cmd().fill(2, None).enq()), ["FillBuffer"]);
        assert_eq!(mock.last("clEnqueueFillBuffer")["event"], Value::Number(0));
        Ok(())
    });
}

#[test]
fn zeros_come_late_and_only_if_needed() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let new = || Buffer::<i32>::builder().queue(queue.clone()).len(4);
        assert_eq!(commands(mock, || new().build().map(drop)), [""; 0]);
        let write = |x: Buffer<i32>, data: &[i32]| {
            commands(mock, || x.write(data).enq())
                .into_iter()
                .filter(|&it| it != "clFlush")
                .collect::<Vec<_>>()
        };
        assert_eq!(write(new().build()?, &[1; 3]), ["FillBuffer", "WriteBuffer"]);
        assert_eq!(write(new().build()?, &[1; 4]), ["WriteBuffer"]);
        assert_eq!(write(new().skip_zeros().build()?, &[1; 3]), ["WriteBuffer"]);

        let (x, out) = (Buffer::from_slice(&queue, &[1; 4])?, new().build()?);
        assert_eq!(commands(mock, || (&x + 1).eval_into(&out)), ["NDRangeKernel"]);
        Ok(())
    });
}

#[test]
fn a_device_without_fills_has_its_zeros_written() {
    Machine::version((1, 1)).run(|mock| {
        let x = Buffer::<i32>::builder().queue(Queue::builder().build()?).len(4).build()?;
        assert_eq!(x.to_vec()?, [0; 4]);
        assert_eq!(mock.count("clEnqueueWriteBuffer"), 1);
        Ok(())
    });
}

#[test]
fn out_of_order_a_step_is_one_command_however_many_are_pending() {
    run(|mock| {
        let x = Array::from_slice(&Queue::builder().out_of_order().build()?, &[0; 4], [4])?;
        mock.hold();
        (0..300).try_for_each(|_| x.add_assign(1))?;
        assert_eq!(commands(mock, || x.add_assign(1)), ["NDRangeKernel"]);
        assert_eq!(crate::ext::list(&mock.last("clEnqueueNDRangeKernel"), "wait_list").len(), 1);
        mock.resume();
        Ok(())
    });
}

#[test]
fn another_queues_busy_results_cost_a_fixed_number_of_calls() {
    run(|mock| {
        let first = Queue::builder().build()?;
        let second = another(&first)?;
        mock.hold();
        let (mut calls, mut kept) = (Vec::new(), Vec::new());
        for count in [20, 1000] {
            drop(Vec::from_iter((0..count).map(|_| Array::full(&first, [4], 1).unwrap())));
            kept.push(Array::full(&second, [4], 1)?);
            calls.push(mock.calls_during(|| kept.extend(Array::full(&second, [4], 1))).len());
        }
        assert_eq!(calls[0], calls[1]);
        mock.resume();
        Ok(())
    });
}

#[test]
fn an_array_that_grows_leaves_few_spare_blocks() {
    run(|mock| {
        let row = Array::<u8>::zeros(&Queue::builder().build()?, [1, 1 << 19])?;
        let mut all = row.to_array()?;
        for _ in 0..80 {
            all = concatenate(0, &[&all, &row])?;
        }
        // The peak is two blocks, twice that is spare, and the older blocks are smaller.
        assert!(live_buffers(mock) <= 2 + 6, "{} blocks", live_buffers(mock));
        Ok(())
    });
}

/// The mock runs no kernel, so every note stays empty.
#[test]
fn a_long_loop_of_checked_steps_stays_flat() {
    run(|mock| {
        let queue = Queue::builder().build()?;
        let (x, y) = (Buffer::from_slice(&queue, &[1])?, Buffer::from_slice(&queue, &[1])?);
        let steps = |count| (0..count).for_each(|_| (&x / &y).eval_into(&x).unwrap());
        let mut costs = Vec::new();
        for _ in 0..4 {
            let allocations = crate::allocator::allocations_during(|| steps(1024));
            costs.push((allocations, live_buffers(mock)));
        }
        assert_eq!(costs[2], costs[3]);
        assert!(costs[3].1 <= 2 + 3, "only the newest pages of notes are left");
        Ok(())
    });
}

#[test]
fn a_blocking_read_holds_up_no_other_threads_read() {
    run(|mock| {
        let first = Queue::builder().build()?;
        let (second, x) = (another(&first)?, Buffer::from_slice(&first, &[7])?);
        let y = Buffer::from_slice(&second, &[0])?;
        mock.hold();
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| x.to_vec().unwrap());
            assert!(eventually(|| mock.count("clEnqueueReadBuffer") == 1));
            let copies = commands(mock, || x.copy(&y, None, None).queue(&second).enq());
            mock.resume();
            assert_eq!((copies, reader.join().unwrap()), (vec!["CopyBuffer"], vec![7]));
        });
        Ok(())
    });
}
