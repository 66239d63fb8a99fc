//! Shares a context, a queue, a buffer and events with the crate `opencl3`, in both directions.
//!
//! `cargo run --bin share`

use std::error::Error;

use ocl::{Buffer, Context, Device, Event, Queue};
use opencl3::command_queue::CommandQueue;
use opencl3::event::{CL_COMPLETE, create_user_event, set_user_event_status};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{CL_MEM_COPY_HOST_PTR, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NUMBERS: [i32; 4] = [1, 2, 3, 4];

/// Handles of this library. The work waits for `go`, an event that the host completes.
struct Ours {
    context: Context,
    queue: Queue,
    buffer: Buffer<i32>,
    go: Event,
}

/// The same, as handles of `opencl3`.
struct Theirs {
    context: opencl3::context::Context,
    queue: CommandQueue,
    buffer: opencl3::memory::Buffer<i32>,
    go: opencl3::event::Event,
}

impl Ours {
    fn new() -> Result<Ours> {
        let queue = Queue::builder().build()?;
        let (context, buffer) = (queue.context(), Buffer::from_slice(&queue, &NUMBERS)?);
        Ok(Ours { go: Event::user(&context)?, context, queue, buffer })
    }

    /// `opencl3` releases what it wraps, so each wrapper gets a reference of its own.
    fn share(&self) -> Result<Theirs> {
        let device = self.queue.device();
        let (context, axes) = (self.context.retain_raw()?, device.max_work_item_dimensions()?);
        Ok(Theirs {
            context: opencl3::context::Context::new(context, &[device.as_raw()]),
            queue: CommandQueue::new(self.queue.retain_raw()?, axes),
            buffer: opencl3::memory::Buffer::new(self.buffer.retain_raw()?),
            go: opencl3::event::Event::new(self.go.retain_raw()?),
        })
    }

    fn references(&self) -> Result<[u32; 4]> {
        let (context, queue) = (self.context.reference_count()?, self.queue.reference_count()?);
        Ok([context, queue, self.buffer.reference_count()?, self.go.reference_count()?])
    }
}

impl Theirs {
    fn new() -> Result<Theirs> {
        let device = opencl3::device::Device::new(Device::best()?.as_raw());
        let context = opencl3::context::Context::from_device(&device)?;
        let queue = CommandQueue::create_default(&context, 0)?;
        // SAFETY: the numbers are only read, and only during the call.
        let buffer = unsafe {
            let numbers = NUMBERS.as_ptr().cast_mut().cast();
            opencl3::memory::Buffer::create(&context, CL_MEM_COPY_HOST_PTR, NUMBERS.len(), numbers)
        }?;
        let go = create_user_event(context.get()).map_err(opencl3::error_codes::ClError)?;
        Ok(Theirs { context, queue, buffer, go: opencl3::event::Event::new(go) })
    }

    /// Each of our handles takes a reference of its own.
    fn share(&self) -> Result<Ours> {
        // SAFETY: `self` keeps the objects alive, and the buffer is neither mapped nor host memory.
        unsafe {
            let queue = Queue::from_raw_shared(self.queue.get())?;
            Ok(Ours {
                context: Context::from_raw_shared(self.context.get())?,
                buffer: Buffer::from_raw_shared(&queue, self.buffer.get())?,
                go: Event::from_raw_shared(self.go.get())?,
                queue,
            })
        }
    }

    fn references(&self) -> Result<[u32; 4]> {
        let (context, queue) = (self.context.reference_count()?, self.queue.reference_count()?);
        Ok([context, queue, self.buffer.reference_count()?, self.go.reference_count()?])
    }
}

/// Checks that sharing adds one reference to each object, and that dropping takes it away again.
/// The objects must be idle, since a driver's commands hold references too.
fn check_balance<T>(
    owner: &str,
    references: impl Fn() -> Result<[u32; 4]>,
    share: impl Fn() -> Result<T>,
) -> Result<()> {
    let before = references()?;
    let shared = share()?;
    let during = references()?;
    drop(shared);
    let after = references()?;
    println!("references to {owner}'s objects: {before:?}, shared {during:?}, then {after:?}");
    assert_eq!((during, after), (before.map(|count| count + 1), before));
    Ok(())
}

async fn their_kernel_on_our_buffer() -> Result<()> {
    let ours = Ours::new()?;
    check_balance("ocl", || ours.references(), || ours.share())?;
    let theirs = ours.share()?;

    let source = "kernel void twice(global int* b) { b[get_global_id(0)] *= 2; }";
    let program = Program::create_and_build_from_source(&theirs.context, source, "")?;
    let kernel = Kernel::create(&program, "twice")?;
    // SAFETY: the buffer has an element for each work-item.
    let launch = unsafe {
        ExecuteKernel::new(&kernel)
            .set_arg(&theirs.buffer)
            .set_global_work_size(NUMBERS.len())
            .set_wait_event(&theirs.go)
            .enqueue_nd_range(&theirs.queue)
    }?;
    // SAFETY: the event and its queue are live.
    let done = unsafe { Event::from_raw_shared(launch.get()) }?;
    drop((launch, theirs));

    ours.go.set_complete()?;
    done.await?;
    assert_eq!(ours.buffer.to_vec()?, NUMBERS.map(|n| 2 * n));
    Ok(())
}

fn our_algorithm_on_their_buffer() -> Result<()> {
    let theirs = Theirs::new()?;
    check_balance("opencl3", || theirs.references(), || theirs.share())?;
    let ours = theirs.share()?;

    ours.queue.enqueue_barrier(Some(&ours.go))?;
    (&ours.buffer * &ours.buffer).eval_into(&ours.buffer)?;
    let done = opencl3::event::Event::new(ours.queue.enqueue_marker(None::<()>)?.into_raw());
    drop(ours);

    set_user_event_status(theirs.go.get(), CL_COMPLETE).map_err(opencl3::error_codes::ClError)?;
    let mut squares = [0; NUMBERS.len()];
    // SAFETY: the read blocks, and the array is as long as the buffer.
    unsafe {
        theirs.queue.enqueue_read_buffer(
            &theirs.buffer,
            CL_BLOCKING,
            0,
            &mut squares,
            &[done.get()],
        )
    }?;
    assert_eq!(squares, NUMBERS.map(|n| n * n));
    Ok(())
}

fn main() -> Result<()> {
    futures::executor::block_on(their_kernel_on_our_buffer())?;
    our_algorithm_on_their_buffer()?;
    println!("checked both directions on {}", Device::best()?.name()?);
    Ok(())
}
