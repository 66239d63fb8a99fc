//! Steps on buffers.

use ocl::Buffer;
use ocl::core::{self, MemMigrationFlags};

use crate::world::{Step, World, flags, number, one_in, one_of, origin, region};

pub const STEPS: &[Step] =
    &[create, create, divide, fill, copy, copy_rect, read, write, transfer_rect, migrate, show];

fn offset() -> usize {
    number(&[0, 0, 1, 32, 128])
}

fn len() -> Option<usize> {
    (!one_in(4)).then(|| number(&[1, 16, 64]))
}

/// The row and slice pitches of both sides of a rectangular copy.
fn pitches() -> [usize; 4] {
    [number(&[0, 16]), number(&[0, 64]), number(&[0, 16]), number(&[0, 64])]
}

fn create(w: &mut World) -> Option<()> {
    let (queue, flags, len) = (w.queues.pick()?, flags(), number(&[16, 256, 1024]));
    let builder = Buffer::builder().queue(queue.clone()).flags(flags).len(len);
    let buffer = if one_in(3) {
        w.open_gates();
        call!(queue, flags, len => builder.fill_val(7).build())
    } else {
        call!(queue, flags, len => builder.build())
    };
    w.buffers.keep(&queue, buffer?)
}

fn divide(w: &mut World) -> Option<()> {
    let (buffer, flags, offset, len) = (w.buffers.pick()?, one_in(2).then(flags), offset(), len()?);
    let part = call!(buffer, flags, offset, len => buffer.create_sub_buffer(flags, offset, len))?;
    w.buffers.keep(&buffer, part)
}

fn fill(w: &mut World) -> Option<()> {
    let (buffer, queue, waits) = (w.buffers.pick()?, w.queues.pick()?, w.waits());
    let (offset, len) = (offset(), len());
    let cmd = buffer.cmd().queue(&queue).ewait(&waits.list).offset(offset);
    let event = call!(buffer, queue, waits, offset, len => cmd.fill(1, len).enq_async())?;
    w.events.keep(&queue, event)
}

fn copy(w: &mut World) -> Option<()> {
    let (from, to, waits) = (w.buffers.pick()?, w.buffers.pick()?, w.waits());
    let (offset, to_offset, len) = (offset(), Some(offset()), len());
    let cmd = from.cmd().ewait(&waits.list).offset(offset);
    call!(from, to, waits, offset, to_offset, len => cmd.copy(&*to, to_offset, len).enq())
}

fn copy_rect(w: &mut World) -> Option<()> {
    let (from, to, queue) = (w.buffers.pick()?, w.buffers.pick()?, w.queues.pick()?);
    let (origins, region, p) = ([origin(), origin()], region(), pitches());
    let cmd = from.cmd().queue(&queue).copy(&*to, None, None);
    call!(from, to, queue, origins, region, p =>
        cmd.rect(origins[0], origins[1], region, p[0], p[1], p[2], p[3]).enq())
}

fn read(w: &mut World) -> Option<()> {
    let (buffer, queue, waits) = (w.buffers.pick()?, w.queues.pick()?, w.waits());
    let (offset, len) = (offset(), one_of(&[0, 1, 16, 256]));
    let cmd = buffer.cmd().queue(&queue).ewait(&waits.list).offset(offset);
    w.open_gates();
    call!(buffer, queue, waits, offset, len => cmd.read(&mut vec![0; len]).enq())
}

fn write(w: &mut World) -> Option<()> {
    let (buffer, queue, waits) = (w.buffers.pick()?, w.queues.pick()?, w.waits());
    let (offset, len) = (offset(), one_of(&[0, 1, 16, 256]));
    let cmd = buffer.cmd().queue(&queue).ewait(&waits.list).offset(offset);
    w.open_gates();
    call!(buffer, queue, waits, offset, len => cmd.write(&vec![2; len]).enq())
}

fn transfer_rect(w: &mut World) -> Option<()> {
    let (buffer, origins, region, p) =
        (w.buffers.pick()?, [origin(), origin()], region(), pitches());
    let cmd = buffer.cmd().rect(origins[0], origins[1], region, p[0], p[1], p[2], p[3]);
    w.open_gates();
    match fastrand::bool() {
        true => call!(buffer, origins, region, p => cmd.read(&mut vec![0; 64]).enq()),
        false => call!(buffer, origins, region, p => cmd.write(&vec![3; 64]).enq()),
    }
}

fn migrate(w: &mut World) -> Option<()> {
    let (buffer, image, queue) = (w.buffers.pick()?, w.images.pick(), w.queues.pick()?);
    let (flags, none) = (MemMigrationFlags::from_bits_retain(fastrand::u64(..5)), None::<()>);
    let mut objects = vec![buffer.as_core().clone()];
    objects.extend(image.as_ref().map(|image| image.as_core().clone()));
    call!(buffer, image, queue, flags =>
        core::enqueue_migrate_mem_objects(&queue, &objects, flags, none, none, None))
}

/// Formatting asks the driver every query. An image is no buffer, but has the same core handle.
fn show(w: &mut World) -> Option<()> {
    let buffer = w.buffers.pick()?;
    call!(buffer => Ok::<_, ocl::Error>(buffer.to_string()));
    let (image, queue) = (w.images.pick()?, w.queues.pick()?);
    let mem = one_of(&[buffer.as_core(), image.as_core()]).clone();
    let is_image = &mem == image.as_core();
    let made = call!(buffer, image, is_image, queue => Buffer::from_core(mem, Some(queue.clone())));
    w.buffers.keep(&queue, made?)
}
