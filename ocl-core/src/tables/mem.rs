//! Memory objects and pipes.

use super::define_tables;

define_tables! {
    /// Who may use a memory object, and where it lives. The default is `READ_WRITE`.
    pub struct MemFlags = READ_WRITE {
        /// Kernels read and write it.
        READ_WRITE = CL_MEM_READ_WRITE => read_write;
        /// Kernels only write it.
        WRITE_ONLY = CL_MEM_WRITE_ONLY => write_only;
        /// Kernels only read it.
        READ_ONLY = CL_MEM_READ_ONLY => read_only;
        /// The given host memory is its storage.
        USE_HOST_PTR = CL_MEM_USE_HOST_PTR => use_host_ptr;
        /// It lives in memory that the host can reach.
        ALLOC_HOST_PTR = CL_MEM_ALLOC_HOST_PTR => alloc_host_ptr;
        /// It starts as a copy of the given host memory.
        COPY_HOST_PTR = CL_MEM_COPY_HOST_PTR => copy_host_ptr;
        /// The host only writes it.
        #[requires(1.2)]
        HOST_WRITE_ONLY = CL_MEM_HOST_WRITE_ONLY => host_write_only;
        /// The host only reads it.
        #[requires(1.2)]
        HOST_READ_ONLY = CL_MEM_HOST_READ_ONLY => host_read_only;
        /// The host neither reads nor writes it.
        #[requires(1.2)]
        HOST_NO_ACCESS = CL_MEM_HOST_NO_ACCESS => host_no_access;
        /// Shared virtual memory that the host uses without mapping.
        #[requires(2.0)]
        SVM_FINE_GRAIN_BUFFER = CL_MEM_SVM_FINE_GRAIN_BUFFER => svm_fine_grain_buffer;
        /// Shared virtual memory with atomics that the host and kernels both see.
        #[requires(2.0)]
        SVM_ATOMICS = CL_MEM_SVM_ATOMICS => svm_atomics;
        /// Asks for the image formats that one kernel can both read and write.
        #[requires(2.0)]
        KERNEL_READ_AND_WRITE = CL_MEM_KERNEL_READ_AND_WRITE => kernel_read_and_write;
    }

    /// What the host does with a mapping.
    pub struct MapFlags {
        /// It reads.
        READ = CL_MAP_READ => read;
        /// It writes, and sees the present contents.
        WRITE = CL_MAP_WRITE => write;
        /// It overwrites everything, so the present contents need not be fetched.
        #[requires(1.2)]
        WRITE_INVALIDATE_REGION = CL_MAP_WRITE_INVALIDATE_REGION => write_invalidate_region;
    }

    /// How memory migrates. With no flag, it moves to the queue's device.
    #[requires(1.2)]
    pub struct MemMigrationFlags {
        /// It moves to the host.
        OBJECT_HOST = CL_MIGRATE_MEM_OBJECT_HOST;
        /// Its contents need not move with it.
        OBJECT_CONTENT_UNDEFINED = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    }

    /// Kinds of memory object.
    pub enum MemObjectType {
        /// A buffer.
        Buffer = CL_MEM_OBJECT_BUFFER;
        /// A 2D image.
        Image2d = CL_MEM_OBJECT_IMAGE2D;
        /// A 3D image.
        Image3d = CL_MEM_OBJECT_IMAGE3D;
        /// An array of 2D images.
        #[requires(1.2)]
        Image2dArray = CL_MEM_OBJECT_IMAGE2D_ARRAY;
        /// A 1D image.
        #[requires(1.2)]
        Image1d = CL_MEM_OBJECT_IMAGE1D;
        /// An array of 1D images.
        #[requires(1.2)]
        Image1dArray = CL_MEM_OBJECT_IMAGE1D_ARRAY;
        /// A 1D image whose storage is a buffer.
        #[requires(1.2)]
        Image1dBuffer = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        /// A pipe.
        #[requires(2.0)]
        Pipe = CL_MEM_OBJECT_PIPE;
    }

    /// Ways to make a sub-buffer.
    #[requires(1.1)]
    pub enum BufferCreateType {
        /// From an origin and a size.
        Region = CL_BUFFER_CREATE_TYPE_REGION;
    }
}
