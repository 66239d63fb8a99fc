//! Steps on images.

use ocl::enums::{ImageChannelDataType as Data, ImageChannelOrder as Order, MemObjectType as Type};
use ocl::{Image, SpatialDims};

use crate::world::{Step, World, flags, number, one_in, one_of, origin, region};

pub const STEPS: &[Step] =
    &[create, create, view_buffer, fill, copy, copy_with_buffer, transfer, show];

fn format() -> (Order, Data) {
    match one_in(6) {
        true => (one_of(Order::ALL), one_of(Data::ALL)),
        false => one_of(&[(Order::Rgba, Data::UnsignedInt8), (Order::Rgba, Data::UnsignedInt32)]),
    }
}

fn create(w: &mut World) -> Option<()> {
    let (queue, flags, (order, data)) = (w.queues.pick()?, flags(), format());
    let [x, y, z] = [(); 3].map(|()| number(&[2, 4, 8]));
    let dims = one_of(&[SpatialDims::One(x), SpatialDims::Two(x, y), SpatialDims::Three(x, y, z)]);
    let (layers, pitch) = (number(&[0, 0, 3]), number(&[0]));
    let kind = one_in(6).then(|| one_of(Type::ALL));
    let mut builder = Image::builder().queue(queue.clone()).flags(flags);
    builder = builder.channel_order(order).channel_data_type(data);
    builder = builder.dims(dims).array_size(layers).row_pitch_bytes(pitch);
    if let Some(kind) = kind {
        builder = builder.image_type(kind);
    }
    let image = call!(queue, flags, order, data, dims, layers, pitch, kind => builder.build())?;
    w.images.keep(&queue, image)
}

fn view_buffer(w: &mut World) -> Option<()> {
    let (queue, buffer, (order, data)) = (w.queues.pick()?, w.buffers.pick()?, format());
    let (x, flags) = (number(&[4, 16, 64]), flags());
    let (kind, dims) = match one_in(3) {
        true => (Type::Image2d, SpatialDims::Two(x, number(&[1, 2]))),
        false => (Type::Image1dBuffer, SpatialDims::One(x)),
    };
    let builder = Image::builder().queue(queue.clone()).flags(flags).image_type(kind).dims(dims);
    let builder = builder.channel_order(order).channel_data_type(data);
    let image = call!(queue, buffer, flags, order, data, kind, dims =>
        builder.buffer_sync(buffer.as_core().clone()).build())?;
    w.images.keep(&queue, image)
}

fn fill(w: &mut World) -> Option<()> {
    let (image, queue, waits) = (w.images.pick()?, w.queues.pick()?, w.waits());
    let (origin, region) = (origin(), region());
    let cmd = image.cmd().queue(&queue).ewait(&waits.list).origin(origin).region(region);
    let event = match fastrand::bool() {
        true => call!(image, queue, waits, origin, region => cmd.fill(5).enq_async()),
        false => {
            call!(image, queue, waits, origin, region => cmd.fill_color([1u32; 4]).enq_async())
        }
    };
    w.events.keep(&queue, event?)
}

fn copy(w: &mut World) -> Option<()> {
    let (from, to, waits) = (w.images.pick()?, w.images.pick()?, w.waits());
    let (origin, to_origin, region) = (origin(), origin(), region());
    let cmd = from.cmd().ewait(&waits.list).origin(origin).region(region);
    call!(from, to, waits, origin, to_origin, region => cmd.copy(&to, to_origin).enq())
}

fn copy_with_buffer(w: &mut World) -> Option<()> {
    let (image, buffer, queue) = (w.images.pick()?, w.buffers.pick()?, w.queues.pick()?);
    let (origin, region, offset) = (origin(), region(), number(&[0, 4]));
    if fastrand::bool() {
        let cmd = image.cmd().queue(&queue).origin(origin).region(region);
        call!(image, buffer, queue, origin, region, offset => cmd.copy_to_buffer(&buffer, offset).enq())
    } else {
        let cmd = buffer.cmd().queue(&queue).offset(offset);
        call!(image, buffer, queue, origin, region, offset => cmd.copy_to_image(&image, origin, region).enq())
    }
}

fn transfer(w: &mut World) -> Option<()> {
    let (image, queue, waits) = (w.images.pick()?, w.queues.pick()?, w.waits());
    let (origin, region, len) = (origin(), region(), one_of(&[0, 4, 64, 64]));
    let cmd = image.cmd().queue(&queue).ewait(&waits.list).origin(origin).region(region);
    w.open_gates();
    match fastrand::u32(..5) {
        0 => call!(image => image.to_vec()).map(drop),
        1 | 2 => {
            call!(image, queue, waits, origin, region, len => cmd.read(&mut vec![0; len]).enq())
        }
        _ => call!(image, queue, waits, origin, region, len => cmd.write(&vec![6; len]).enq()),
    }
}

/// Formatting asks the driver every query. A buffer is no image, but has the same core handle.
fn show(w: &mut World) -> Option<()> {
    let image = w.images.pick()?;
    call!(image => Ok::<_, ocl::Error>(image.to_string()));
    let (buffer, queue) = (w.buffers.pick()?, w.queues.pick()?);
    let mem = one_of(&[buffer.as_core(), image.as_core()]).clone();
    let is_image = &mem == image.as_core();
    let made = call!(buffer, image, is_image, queue => Image::from_core(mem, Some(queue.clone())));
    w.images.keep(&queue, made?)
}
