//! Events and profiling.

use super::define_tables;

define_tables! {
    /// How far a command has come.
    pub enum CommandExecutionStatus: i32 {
        /// It has ended.
        Complete = CL_COMPLETE;
        /// The device is running it.
        Running = CL_RUNNING;
        /// It was sent to the device.
        Submitted = CL_SUBMITTED;
        /// It waits in its queue.
        Queued = CL_QUEUED;
    }

    /// What a command does.
    pub enum CommandType {
        /// Runs a kernel.
        NdrangeKernel = CL_COMMAND_NDRANGE_KERNEL;
        /// Runs a kernel as one work-item.
        Task = CL_COMMAND_TASK;
        /// Runs a host function.
        NativeKernel = CL_COMMAND_NATIVE_KERNEL;
        /// Reads a buffer.
        ReadBuffer = CL_COMMAND_READ_BUFFER;
        /// Writes a buffer.
        WriteBuffer = CL_COMMAND_WRITE_BUFFER;
        /// Copies between buffers.
        CopyBuffer = CL_COMMAND_COPY_BUFFER;
        /// Reads an image.
        ReadImage = CL_COMMAND_READ_IMAGE;
        /// Writes an image.
        WriteImage = CL_COMMAND_WRITE_IMAGE;
        /// Copies between images.
        CopyImage = CL_COMMAND_COPY_IMAGE;
        /// Copies from an image to a buffer.
        CopyImageToBuffer = CL_COMMAND_COPY_IMAGE_TO_BUFFER;
        /// Copies from a buffer to an image.
        CopyBufferToImage = CL_COMMAND_COPY_BUFFER_TO_IMAGE;
        /// Maps a buffer.
        MapBuffer = CL_COMMAND_MAP_BUFFER;
        /// Maps an image.
        MapImage = CL_COMMAND_MAP_IMAGE;
        /// Ends a mapping.
        UnmapMemObject = CL_COMMAND_UNMAP_MEM_OBJECT;
        /// Waits for other commands.
        Marker = CL_COMMAND_MARKER;
        /// Takes objects over from OpenGL.
        AcquireGlObjects = CL_COMMAND_ACQUIRE_GL_OBJECTS;
        /// Hands objects back to OpenGL.
        ReleaseGlObjects = CL_COMMAND_RELEASE_GL_OBJECTS;
        /// Reads a rectangle of a buffer.
        #[requires(1.1)]
        ReadBufferRect = CL_COMMAND_READ_BUFFER_RECT;
        /// Writes a rectangle of a buffer.
        #[requires(1.1)]
        WriteBufferRect = CL_COMMAND_WRITE_BUFFER_RECT;
        /// Copies a rectangle between buffers.
        #[requires(1.1)]
        CopyBufferRect = CL_COMMAND_COPY_BUFFER_RECT;
        /// Nothing: the host completes the event.
        #[requires(1.1)]
        User = CL_COMMAND_USER;
        /// Waits for other commands, and holds later ones back.
        #[requires(1.2)]
        Barrier = CL_COMMAND_BARRIER;
        /// Moves memory objects to a device or the host.
        #[requires(1.2)]
        MigrateMemObjects = CL_COMMAND_MIGRATE_MEM_OBJECTS;
        /// Fills a buffer with a pattern.
        #[requires(1.2)]
        FillBuffer = CL_COMMAND_FILL_BUFFER;
        /// Fills an image with a colour.
        #[requires(1.2)]
        FillImage = CL_COMMAND_FILL_IMAGE;
        /// Frees shared virtual memory.
        #[requires(2.0)]
        SvmFree = CL_COMMAND_SVM_FREE;
        /// Copies shared virtual memory.
        #[requires(2.0)]
        SvmMemcpy = CL_COMMAND_SVM_MEMCPY;
        /// Fills shared virtual memory with a pattern.
        #[requires(2.0)]
        SvmMemfill = CL_COMMAND_SVM_MEMFILL;
        /// Maps shared virtual memory.
        #[requires(2.0)]
        SvmMap = CL_COMMAND_SVM_MAP;
        /// Ends a mapping of shared virtual memory.
        #[requires(2.0)]
        SvmUnmap = CL_COMMAND_SVM_UNMAP;
        /// Moves shared virtual memory to a device or the host.
        #[requires(3.0)]
        SvmMigrateMem = CL_COMMAND_SVM_MIGRATE_MEM(0x120E);
    }
}
