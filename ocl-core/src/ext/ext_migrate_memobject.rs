//! `cl_ext_migrate_memobject`: migration before OpenCL 1.2.
//!
//! [`enqueue_migrate_mem_objects`](crate::enqueue_migrate_mem_objects) falls back to it.

super::extension! {
    "cl_ext_migrate_memobject";

    impl CommandType {
        /// Moves memory objects to a device or to the host.
        MigrateMemObjectExt = CL_COMMAND_MIGRATE_MEM_OBJECT_EXT(0x4040);
    }

    /// Migrates memory to the host.
    const CL_MIGRATE_MEM_OBJECT_HOST_EXT: u64 = 1 << 0;
}
