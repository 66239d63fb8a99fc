//! Random safe commands on several queues and threads, against a sequential model on the host.
//!
//! The threads take turns at enqueuing, which fixes the order that the model follows. They wait for
//! their reads outside their turn, so the device always has work from several queues.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, thread};

use fastrand::Rng;
use ocl::algo::Job;
use ocl::array::Array;
use ocl::r#async::Transfer;
use ocl::memory::Pool;
use ocl::{Buffer, Context, Queue, Result};

use crate::{is_concurrent, queue, queue_in, unordered_queue_in};

/// Sub-buffers start at multiples of this, which suits any device's alignment.
const BLOCK: usize = 1024;
const LEN: usize = 16 * BLOCK;

struct World {
    rng: Rng,
    context: Context,
    pool: Pool,
    queues: Vec<Queue>,
    /// Each buffer, and what it holds once all commands so far have run.
    buffers: Vec<(Buffer<u32>, Vec<u32>)>,
}

/// A read, and what it must bring.
type Expected = (Transfer<Vec<u32>>, Vec<u32>);

impl World {
    fn new(context: &Context, seed: u64) -> Result<World> {
        let (rng, pool) = (Rng::with_seed(seed), Pool::new(&queue_in(context))?);
        let mut world =
            World { rng, context: context.clone(), pool, queues: vec![], buffers: vec![] };
        world.queues = (0..4).map(|_| world.new_queue()).collect();
        world.buffers = (0..3).map(|_| world.new_buffer()).collect::<Result<_>>()?;
        Ok(world)
    }

    fn new_queue(&mut self) -> Queue {
        let unordered = self.rng.bool().then(|| unordered_queue_in(&self.context));
        unordered.flatten().unwrap_or_else(|| queue_in(&self.context))
    }

    fn new_buffer(&mut self) -> Result<(Buffer<u32>, Vec<u32>)> {
        let buffer = match self.rng.bool() {
            true => self.pool.buffer(LEN)?,
            false => Buffer::builder().queue(self.queues[0].clone()).len(LEN).build()?,
        };
        Ok((buffer, vec![0; LEN]))
    }

    fn range(&mut self) -> Range<usize> {
        let (unit, count) = [(LEN, 1), (BLOCK, 16), (1, LEN)][self.rng.usize(..3)];
        let start = self.rng.usize(..count);
        start * unit..self.rng.usize(start + 1..=count) * unit
    }

    fn step(&mut self) -> Result<Option<Expected>> {
        let (at, to) = (self.rng.usize(..self.queues.len()), self.rng.usize(..self.buffers.len()));
        let (queue, part, value) = (self.queues[at].clone(), self.range(), self.rng.u32(..));
        let (start, len, from_start) =
            (part.start, part.len(), self.rng.usize(..=LEN - part.len()));
        let (from, source) = self.buffers[(to + self.rng.usize(1..3)) % 3].clone();
        let source = &source[from_start..from_start + len];
        let (x, model) = &mut self.buffers[to];
        let (model, on_queue) = (&mut model[part.clone()], Job::on(&queue));
        let view =
            |buffer, part: Range<usize>| Array::from_buffer(buffer, [LEN])?.slice_axis(0, part);
        match self.rng.u32(..40) {
            0..4 => {
                x.cmd().queue(&queue).offset(start).fill(value, Some(len)).enq()?;
                model.fill(value);
            }
            4..7 if start % BLOCK == 0 => {
                x.create_sub_buffer(None, start, len)?
                    .cmd()
                    .queue(&queue)
                    .fill(value, None)
                    .enq()?;
                model.fill(value);
            }
            4..14 => {
                from.copy(x, Some(start), Some(len)).offset(from_start).queue(&queue).enq()?;
                model.copy_from_slice(source);
            }
            14..16 => {
                x.write(source).offset(start).queue(&queue).enq()?;
                model.copy_from_slice(source);
            }
            16..19 => {
                drop(x.write_owned(source.to_vec()).offset(start).queue(&queue).enq()?);
                model.copy_from_slice(source);
            }
            19..28 => {
                let (sums, terms) = (view(x, part)?, view(&from, from_start..from_start + len)?);
                on_queue.run(|| sums.assign(&sums * 3 + &terms))?;
                for (sum, term) in model.iter_mut().zip(source) {
                    *sum = sum.wrapping_mul(3).wrapping_add(*term);
                }
            }
            28..30 => {
                // By way of a result, whose memory is used again at once.
                let terms = view(&from, from_start..from_start + len)?;
                let copy = Job::on(&self.queues[0]).run(|| terms.to_array())?;
                on_queue.run(|| view(x, part)?.assign(&copy))?;
                model.copy_from_slice(source);
            }
            30..35 => {
                let read = x.read_owned(vec![0; len]).offset(start).queue(&queue).enq()?;
                return Ok(Some((read, model.to_vec())));
            }
            35 => {
                let mut seen = vec![0; len];
                x.read(&mut seen).offset(start).queue(&queue).enq()?;
                assert!(seen == model, "a blocking read of {part:?}");
            }
            36 => queue.finish()?,
            37 => self.queues[at] = self.new_queue(),
            _ => self.buffers[to] = self.new_buffer()?,
        }
        Ok(None)
    }
}

fn check(context: &Context, seed: u64) -> Result<()> {
    let world = Mutex::new(World::new(context, seed)?);
    let take_turns = || -> Result<()> {
        for _ in 0..150 {
            let expected = world.lock().unwrap().step()?;
            if let Some((read, expected)) = expected {
                assert!(read.wait()? == expected, "a read, with OCL_TEST_SEED={seed}");
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(take_turns)).into_iter().try_for_each(|it| it.join().unwrap())
    })?;
    let world = world.into_inner().unwrap();
    for (buffer, model) in &world.buffers {
        assert!(buffer.to_vec()? == *model, "the end, with OCL_TEST_SEED={seed}");
    }
    Ok(())
}

#[test]
fn random_commands_give_the_sequential_result() -> Result<()> {
    need!(is_concurrent(), "a concurrent driver");
    let number = |name| env::var(name).map_or(0, |text| text.parse::<u64>().unwrap());
    let (first, end) =
        (number("OCL_TEST_SEED"), Instant::now() + Duration::from_secs(number("OCL_TEST_SECONDS")));
    let context = queue().context();
    (first..)
        .take_while(|&seed| seed < first + 4 || Instant::now() < end)
        .try_for_each(|seed| check(&context, seed))
}
