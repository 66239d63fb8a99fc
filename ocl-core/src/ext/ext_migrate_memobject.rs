//! `cl_ext_migrate_memobject`: migration before OpenCL 1.2.
//!
//! [`enqueue_migrate_mem_objects`](crate::enqueue_migrate_mem_objects) falls back to it.

ocl_macros::extension_rows! {
    "cl_ext_migrate_memobject";

    CommandType {
        /// Moves memory objects to a device or to the host.
        MigrateMemObjectExt = CL_COMMAND_MIGRATE_MEM_OBJECT_EXT(0x4040);
    }
}
