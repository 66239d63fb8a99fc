//! Steps on queues and events, and the dropping of any object.

use ocl::core::{self, CommandExecutionStatus};
use ocl::{CommandQueueProperties as Flags, Event, Queue};

use crate::world::{Step, World, one_in, one_of};

pub const STEPS: &[Step] =
    &[create_queue, flush, mark, create_gate, set_status, add_callback, wait, show, drop_one];

fn create_queue(w: &mut World) -> Option<()> {
    let (context, device) = (w.contexts.pick()?, w.devices.pick()?);
    let flags = Flags::from_bits_retain(fastrand::u64(..if one_in(8) { 32 } else { 4 }));
    let queue = call!(context, device, flags => Queue::new(&context, *device, Some(flags)))?;
    w.queues.keep(&context, queue)
}

fn flush(w: &mut World) -> Option<()> {
    let queue = w.queues.pick()?;
    call!(queue => queue.flush())
}

fn mark(w: &mut World) -> Option<()> {
    let (queue, waits) = (w.queues.pick()?, w.waits());
    let event = match fastrand::u32(..5) {
        0 => return call!(queue, waits => core::enqueue_wait_for_events(&queue, &waits.list)),
        1 | 2 => call!(queue, waits => queue.enqueue_marker(Some(&waits.list))),
        _ => call!(queue, waits => queue.enqueue_barrier(Some(&waits.list))),
    };
    w.events.keep(&queue, event?)
}

fn create_gate(w: &mut World) -> Option<()> {
    let context = w.contexts.pick()?;
    if one_in(8) {
        return w.events.keep(&context, call!(=> Ok::<_, ocl::Error>(Event::empty()))?);
    }
    let gate = call!(context => Event::user(&*context))?;
    w.gates.push(gate.clone());
    w.events.keep(&context, gate)
}

/// On any event, although only a user event takes a status, and only once.
fn set_status(w: &mut World) -> Option<()> {
    let (event, status) = (w.events.pick()?, one_of(CommandExecutionStatus::ALL));
    call!(event, status => core::set_user_event_status(event.as_core(), status))
}

/// The callback is often the last owner of a buffer and its queue.
fn add_callback(w: &mut World) -> Option<()> {
    let (event, buffer) = (w.events.pick()?, w.buffers.pick()?);
    let (status, owned) = (one_of(CommandExecutionStatus::ALL), buffer.clone());
    call!(event, status, buffer => event.on_status(status, move |_| drop(owned)))
}

fn wait(w: &mut World) -> Option<()> {
    let (queue, waits) = (w.queues.pick()?, w.waits());
    w.open_gates();
    match fastrand::u32(..4) {
        0 => call!(queue => queue.finish()),
        1 => call!(waits => waits.list.wait_for()),
        2 => call!(waits => waits.list.wait()),
        _ => call!(waits => futures::executor::block_on(&waits.list)),
    }
}

/// Formatting asks the driver every query.
fn show(w: &mut World) -> Option<()> {
    let (event, queue) = (w.events.pick()?, w.queues.pick()?);
    call!(event, queue => Ok::<_, ocl::Error>(format!("{} {}", *event, *queue)));
    call!(event => event.duration());
    call!(event => event.queue_core()).map(drop)
}

fn drop_one(w: &mut World) -> Option<()> {
    match fastrand::u32(..6) {
        0 => w.queues.drop_one(),
        1 => w.buffers.drop_one(),
        2 => w.images.drop_one(),
        3 => w.programs.drop_one(),
        4 => w.kernels.drop_one(),
        _ => w.events.drop_one(),
    }
}
