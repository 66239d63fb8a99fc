//! Extensions whose functions a later OpenCL took in.

use crate::device::Unit;
use crate::kernel::Kernel;
use crate::memory::Memory;
use crate::prelude::*;
use crate::{program, queue};

extension_functions! {
    "cl_khr_create_command_queue" {
        create fn clCreateCommandQueueWithPropertiesKHR(
            cl, context: Handle, device: Handle, properties: Properties,
        ) {
            queue::with_properties(cl, context, device, properties)
        }
    }

    "cl_khr_il_program" {
        create fn clCreateProgramWithILKHR(cl, context: Handle, il: Address, length: usize) {
            program::from_il(cl, context, il.read(length))
        }
    }

    "cl_khr_subgroups" {
        info fn clGetKernelSubGroupInfoKHR(
            cl, kernel: Handle, device: Handle, param: u32, input_size: usize, input: In<usize>,
        ) {
            cl.get::<Kernel>(kernel)?;
            require(param == KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, INVALID_VALUE)?;
            let items: usize = input.list(input_size / size_of::<usize>()).iter().product();
            Ok(items.div_ceil(16).into())
        }
    }

    "cl_ext_migrate_memobject" {
        enqueue fn clEnqueueMigrateMemObjectEXT(
            cl, queue: Handle, num_objects: u32, objects: In<Handle>, flags: u64,
        ) {
            Ok(Command::new(0x4040).using(&cl.list::<Memory>("objects", objects, num_objects)?))
        }
    }

    "cl_ext_device_fission" {
        // Whatever the properties, it makes two halves.
        status fn clCreateSubDevicesEXT(
            cl, device: Handle, properties: In<u64>, capacity: u32, parts: Out<Handle>,
            count: Out<u32>,
        ) {
            let given = (0..).map(|i| properties.at(i)).take_while(|&word| word != 0);
            cl.note("properties", crate::Value::List(given.collect()));
            let half = cl.get::<Unit>(device)?.half(device);
            count.set(2);
            if !parts.is_null() {
                require(capacity >= 2, INVALID_VALUE)?;
                parts.fill(&[half.clone(), half].map(|half| cl.create(half, &[device])));
            }
            Ok(())
        }

        status fn clRetainDeviceEXT(cl, device: Handle) {
            cl.retain::<Unit>(device)
        }

        status fn clReleaseDeviceEXT(cl, device: Handle) {
            cl.release::<Unit>(device)
        }
    }
}
