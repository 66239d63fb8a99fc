//! What can be asked about buffers and pipes.

use crate::handle::{Context, Mem};
use crate::tables::*;
use std::ffi::c_void;

define_tables! {
    /// Properties of a buffer, image or pipe.
    pub enum MemInfo -> MemInfoResult for Mem {
        /// What kind of object it is.
        Type = CL_MEM_TYPE => mem_type: MemObjectType;
        /// The flags that it was created with, or inherited.
        Flags = CL_MEM_FLAGS => flags: MemFlags;
        /// The size of its storage.
        Size = CL_MEM_SIZE => size_bytes: usize;
        /// The host memory that it uses, if created with `USE_HOST_PTR`. The pointer includes a
        /// sub- buffer's offset, so the second field is `None`.
        HostPtr = CL_MEM_HOST_PTR => host_ptr: Option<(*mut c_void, Option<usize>)>;
        /// How many mappings it has, for debugging.
        MapCount = CL_MEM_MAP_COUNT => map_count: u32;
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_MEM_REFERENCE_COUNT => reference_count: u32;
        /// The context that it belongs to.
        Context = CL_MEM_CONTEXT => context: Context;
        /// The object that a sub-buffer or image was made from.
        #[requires(1.1)]
        AssociatedMemobject = CL_MEM_ASSOCIATED_MEMOBJECT => associated_memobject: Option<Mem>;
        /// Where a sub-buffer starts in its parent; 0 for other objects.
        #[requires(1.1)]
        Offset = CL_MEM_OFFSET => offset_bytes: usize;
        /// Whether its host memory is shared virtual memory.
        #[requires(2.0)]
        UsesSvmPointer = CL_MEM_USES_SVM_POINTER => uses_svm_pointer: bool;
        /// The keys and values that it was created with, and their closing 0.
        #[requires(3.0)]
        Properties = CL_MEM_PROPERTIES(0x110A) => properties: Vec<u64>;
    }

    /// Properties of a pipe.
    #[requires(2.0)]
    pub enum PipeInfo -> PipeInfoResult for Mem {
        /// The size of a pipe's packets.
        PacketSize = CL_PIPE_PACKET_SIZE => pipe_packet_size_bytes: u32;
        /// How many packets a pipe holds.
        MaxPackets = CL_PIPE_MAX_PACKETS => pipe_max_packets: u32;
        /// The keys and values that a pipe was created with, and their closing 0.
        #[requires(3.0)]
        Properties = CL_PIPE_PROPERTIES(0x1122) => pipe_properties: Vec<isize>;
    }
}
