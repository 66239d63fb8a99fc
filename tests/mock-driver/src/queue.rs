//! Command queues, and the commands that only order others.

use crate::context::Context;
use crate::event::Event;
use crate::prelude::*;

pub(crate) struct Queue {
    pub device: Handle,
    pub flags: u64,
    properties: Vec<u64>,
    size: u32,
}
object!(Queue, "queue", INVALID_COMMAND_QUEUE);

fn create(cl: &mut Locked, context: Handle, queue: Queue) -> Result<Handle> {
    require(cl.get::<Context>(context)?.devices.contains(&queue.device), INVALID_DEVICE)?;
    if queue.flags & QUEUE_ON_DEVICE == 0 {
        let allowed = cl.device_says(queue.device, DEVICE_QUEUE_PROPERTIES, u64::from_ne_bytes)?;
        require(queue.flags & !allowed[0] == 0, INVALID_QUEUE_PROPERTIES)?;
    }
    let is_default = queue.flags & QUEUE_ON_DEVICE_DEFAULT != 0;
    let queue = cl.create(queue, &[context]);
    if is_default {
        cl.get::<Context>(context)?.default_device_queue = queue;
    }
    Ok(queue)
}

pub(crate) fn with_properties(
    cl: &mut Locked,
    context: Handle,
    device: Handle,
    properties: Properties,
) -> Result<Handle> {
    let flags = properties.get(QUEUE_PROPERTIES).unwrap_or(0);
    let size = properties.get(QUEUE_SIZE).unwrap_or(16_384) as u32;
    create(cl, context, Queue { device, flags, properties: properties.words(), size })
}

entry_points! {
    since 1, 0 {
        create fn clCreateCommandQueue(cl, context: Handle, device: Handle, flags: u64) {
            require(flags < QUEUE_ON_DEVICE, INVALID_VALUE)?;
            create(cl, context, Queue { device, flags, properties: Vec::new(), size: 0 })
        }

        status fn clRetainCommandQueue(cl, queue: Handle) {
            cl.retain::<Queue>(queue)
        }

        status fn clReleaseCommandQueue(cl, queue: Handle) {
            cl.release::<Queue>(queue)?;
            // Like real drivers, and unlike the specification, only the last release flushes.
            if cl.slot_mut(queue).references == 0 {
                cl.flush(queue);
            }
            Ok(())
        }

        info fn clGetCommandQueueInfo(cl, queue: Handle, param: u32) {
            let (version, context) = (cl.version_of(queue), cl.context_of(queue));
            let Queue { device, flags, properties, size } = cl.get(queue)?;
            Ok(match param {
                QUEUE_CONTEXT => context.into(),
                QUEUE_DEVICE => (*device).into(),
                QUEUE_REFERENCE_COUNT => cl.references(queue),
                QUEUE_PROPERTIES => (*flags).into(),
                QUEUE_SIZE if *flags & QUEUE_ON_DEVICE != 0 => (*size).into(),
                QUEUE_DEVICE_DEFAULT if version >= (2, 1) => {
                    cl.get::<Context>(context)?.default_device_queue.into()
                }
                QUEUE_PROPERTIES_ARRAY if version >= (3, 0) => Info::list(properties.clone()),
                _ => return Err(INVALID_VALUE),
            })
        }

        status fn clSetCommandQueueProperty(
            cl, queue: Handle, changed: u64, enable: u32, old: Out<u64>,
        ) {
            if cl.version_of(queue) > (1, 0) {
                return Err(cl.violation("was removed in OpenCL 1.1", INVALID_OPERATION));
            }
            let Queue { flags, .. } = cl.get(queue)?;
            old.set(*flags);
            *flags = if enable != 0 { *flags | changed } else { *flags & !changed };
            Ok(())
        }

        status fn clFlush(cl, queue: Handle) {
            cl.get::<Queue>(queue)?;
            cl.flush(queue);
            Ok(())
        }

        status fn clFinish(cl, queue: Handle) {
            cl.get::<Queue>(queue)?;
            let events = cl.unfinished(queue);
            cl.wait(&events);
            Ok(())
        }

        status fn clEnqueueMarker(cl, queue: Handle, event: Out<Handle>) {
            require(!event.is_null(), INVALID_VALUE)?;
            cl.submit(queue, Command::new(COMMAND_MARKER), Vec::new(), event)
        }

        status fn clEnqueueBarrier(cl, queue: Handle) {
            cl.submit(queue, Command::new(COMMAND_BARRIER), Vec::new(), Out::NULL)
        }

        status fn clEnqueueWaitForEvents(cl, queue: Handle, num_events: u32, events: In<Handle>) {
            require(num_events > 0, INVALID_VALUE)?;
            let events = cl.list::<Event>("events", events, num_events)?;
            cl.submit(queue, Command::new(COMMAND_BARRIER), events, Out::NULL)
        }
    }

    since 1, 2 {
        enqueue fn clEnqueueMarkerWithWaitList(cl, queue: Handle) {
            Ok(Command::new(COMMAND_MARKER))
        }

        enqueue fn clEnqueueBarrierWithWaitList(cl, queue: Handle) {
            Ok(Command::new(COMMAND_BARRIER))
        }
    }

    since 2, 0 {
        create fn clCreateCommandQueueWithProperties(
            cl, context: Handle, device: Handle, properties: Properties,
        ) {
            with_properties(cl, context, device, properties)
        }
    }

    since 2, 1 {
        status fn clSetDefaultDeviceCommandQueue(
            cl, context: Handle, device: Handle, queue: Handle,
        ) {
            let found = cl.get::<Queue>(queue)?;
            let fits = found.device == device && found.flags & QUEUE_ON_DEVICE != 0;
            require(fits, INVALID_COMMAND_QUEUE)?;
            cl.get::<Context>(context)?.default_device_queue = queue;
            Ok(())
        }
    }
}
