//! `cl_ext_migrate_memobject`: migration before OpenCL 1.2.
//!
//! [`enqueue_migrate_mem_objects`](crate::enqueue_migrate_mem_objects) falls back to it.

use super::table::extension_functions;
use crate::ffi::*;

ocl_macros::extension_rows! {
    "cl_ext_migrate_memobject";

    CommandType {
        /// Moves memory objects to a device or to the host.
        MigrateMemObjectExt = CL_COMMAND_MIGRATE_MEM_OBJECT_EXT(0x4040);
    }
}

extension_functions! {
    ["cl_ext_migrate_memobject"] {
        fn clEnqueueMigrateMemObjectEXT(
            queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            flags: cl_bitfield, num_events: cl_uint, wait_list: *const cl_event,
            event: *mut cl_event
        ) -> cl_int;
    }
}
