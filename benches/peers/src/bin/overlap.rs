//! Shows that transfers and kernels on separate memory run at the same time.
//!
//! Chunks of pinned memory go to the device, through a kernel, and back. The work is the same in each
//! arrangement of queues, so any time that one saves is overlap.

use ocl::memory::PinnedVec;
use ocl::{Buffer, Event, ProQue, Queue};
use peers::{Result, report};

const LEN: usize = 4 << 20;
const CHUNKS: usize = 24;
const LANES: usize = 3;
const ROUNDS: u32 = 1000;
const SOURCE: &str = "kernel void stir(global uint* x, uint rounds) {
    uint value = x[get_global_id(0)];
    for (uint k = 0; k < rounds; k++) value = (value ^ value >> 7) * 2654435761u;
    x[get_global_id(0)] = value;
}";

fn main() -> Result<()> {
    let pq = ProQue::builder().device(peers::device()?).src(SOURCE).dims(LEN).build()?;
    let queues = [(); 3].map(|()| Queue::new(pq.context(), pq.device(), None).unwrap());
    let buffers = [(); LANES].map(|()| pq.create_buffer::<u32>().unwrap());
    let kernel = pq.kernel_builder("stir").arg(None::<&Buffer<u32>>).arg(ROUNDS).build()?;
    let chunk = |k: usize| PinnedVec::from_fn(pq.queue(), LEN, |_| k as u32 + 1).unwrap();
    let inputs = Vec::from_iter((0..CHUNKS).map(chunk));
    let stir = |value: u32, _| (value ^ value >> 7).wrapping_mul(2654435761);

    // `queue_of` takes a chunk's lane and a step: 0 is the write, 1 the kernel and 2 the read.
    let pipeline = |queue_of: fn(usize, usize) -> usize, uses_events: bool| {
        let mut outputs = Vec::from_iter((0..CHUNKS).map(chunk));
        let (queues, buffers, kernel, inputs) = (&queues, &buffers, &kernel, &inputs);
        move || {
            outputs.iter_mut().for_each(|output| output[LEN - 1] = 0);
            let mut last = [(); LANES].map(|()| Event::empty());
            let all = queues[0].scope(|scope| {
                for (k, (input, output)) in inputs.iter().zip(&mut outputs).enumerate() {
                    let (buffer, last) = (&buffers[k % LANES], &mut last[k % LANES]);
                    let [up, run, down] = [0, 1, 2].map(|step| &queues[queue_of(k % LANES, step)]);
                    let after =
                        |event: &Event| if uses_events { event.clone() } else { Event::empty() };
                    let written = scope.write(buffer, input).queue(up).ewait(after(last)).enq()?;
                    kernel.set_arg(0, buffer)?;
                    // SAFETY: the buffer has an element for each work-item.
                    let ran =
                        unsafe { kernel.cmd().queue(run).ewait(after(&written)).enq_async() }?;
                    *last = scope.read(buffer, output).queue(down).ewait(after(&ran)).enq()?;
                }
                Ok(())
            });
            all.unwrap();
            for (input, output) in inputs.iter().zip(&outputs) {
                assert_eq!(output[LEN - 1], (0..ROUNDS).fold(input[0], stir));
            }
        }
    };
    report(
        "24 chunks of 16 MiB, ms",
        1e3,
        7,
        &mut [
            ("one queue", &mut pipeline(|_, _| 0, false)),
            ("a queue for each lane", &mut pipeline(|lane, _| lane, false)),
            ("a queue for each step, with events", &mut pipeline(|_, step| step, true)),
            ("the same without", &mut pipeline(|_, step| step, false)),
        ],
    );
    Ok(())
}
