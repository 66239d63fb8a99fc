//! Device queries.

use crate::api::info::decode::{PartitionScheme, StaticStrings, VersionText};
use crate::driver::{DeviceId, NameVersion, OpenclVersion, PlatformId};
use crate::tables::*;

define_tables! {
    /// Properties of a device.
    pub enum DeviceInfo -> DeviceInfoResult for DeviceId {
        /// What kind of device it is.
        Type = CL_DEVICE_TYPE => device_type: DeviceType;
        /// The vendor's PCI or Khronos identifier.
        VendorId = CL_DEVICE_VENDOR_ID => vendor_id: u32;
        /// How many compute units run work-groups in parallel.
        MaxComputeUnits = CL_DEVICE_MAX_COMPUTE_UNITS => max_compute_units: u32;
        /// How many dimensions a launch can have.
        MaxWorkItemDimensions = CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => max_work_item_dimensions: u32;
        /// The most work-items in a work-group. A kernel's own limit may be lower.
        MaxWorkGroupSize = CL_DEVICE_MAX_WORK_GROUP_SIZE => max_work_group_size: usize;
        /// The most work-items along each dimension of a work-group.
        MaxWorkItemSizes = CL_DEVICE_MAX_WORK_ITEM_SIZES | CL_DEVICE_MAX_WORK_GROUP_SIZES
            => max_work_item_sizes: Vec<usize>;
        /// The vector width that suits `char` best.
        PreferredVectorWidthChar = CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR
            => preferred_vector_width_char: u32;
        /// The vector width that suits `short` best.
        PreferredVectorWidthShort = CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT
            => preferred_vector_width_short: u32;
        /// The vector width that suits `int` best.
        PreferredVectorWidthInt = CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT
            => preferred_vector_width_int: u32;
        /// The vector width that suits `long` best.
        PreferredVectorWidthLong = CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG
            => preferred_vector_width_long: u32;
        /// The vector width that suits `float` best.
        PreferredVectorWidthFloat = CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
            => preferred_vector_width_float: u32;
        /// The vector width that suits `double` best; 0 without that type.
        PreferredVectorWidthDouble = CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            => preferred_vector_width_double: u32;
        /// The vector width that suits `half` best; 0 without that type.
        #[requires(1.1)]
        PreferredVectorWidthHalf = CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
            => preferred_vector_width_half: u32;
        /// How many `char` values fit in a hardware vector.
        #[requires(1.1)]
        NativeVectorWidthChar = CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR => native_vector_width_char: u32;
        /// How many `short` values fit in a hardware vector.
        #[requires(1.1)]
        NativeVectorWidthShort = CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT
            => native_vector_width_short: u32;
        /// How many `int` values fit in a hardware vector.
        #[requires(1.1)]
        NativeVectorWidthInt = CL_DEVICE_NATIVE_VECTOR_WIDTH_INT => native_vector_width_int: u32;
        /// How many `long` values fit in a hardware vector.
        #[requires(1.1)]
        NativeVectorWidthLong = CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG => native_vector_width_long: u32;
        /// How many `float` values fit in a hardware vector.
        #[requires(1.1)]
        NativeVectorWidthFloat = CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
            => native_vector_width_float: u32;
        /// How many `double` values fit in a hardware vector; 0 without that type.
        #[requires(1.1)]
        NativeVectorWidthDouble = CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
            => native_vector_width_double: u32;
        /// How many `half` values fit in a hardware vector; 0 without that type.
        #[requires(1.1)]
        NativeVectorWidthHalf = CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => native_vector_width_half: u32;
        /// The highest clock rate, in MHz.
        MaxClockFrequency = CL_DEVICE_MAX_CLOCK_FREQUENCY => max_clock_frequency: u32;
        /// The width of a pointer to global memory: 32 or 64.
        AddressBits = CL_DEVICE_ADDRESS_BITS => address_bits: u32;
        /// The most `read_only` images that a kernel can take.
        MaxReadImageArgs = CL_DEVICE_MAX_READ_IMAGE_ARGS => max_read_image_args: u32;
        /// The most `write_only` images that a kernel can take.
        MaxWriteImageArgs = CL_DEVICE_MAX_WRITE_IMAGE_ARGS => max_write_image_args: u32;
        /// The size of the largest memory object.
        MaxMemAllocSize = CL_DEVICE_MAX_MEM_ALLOC_SIZE => max_mem_alloc_size_bytes: u64;
        /// The greatest width of a 1D or 2D image, in pixels.
        Image2dMaxWidth = CL_DEVICE_IMAGE2D_MAX_WIDTH => image2d_max_width: usize;
        /// The greatest height of a 2D image, in pixels.
        Image2dMaxHeight = CL_DEVICE_IMAGE2D_MAX_HEIGHT => image2d_max_height: usize;
        /// The greatest width of a 3D image, in pixels.
        Image3dMaxWidth = CL_DEVICE_IMAGE3D_MAX_WIDTH => image3d_max_width: usize;
        /// The greatest height of a 3D image, in pixels.
        Image3dMaxHeight = CL_DEVICE_IMAGE3D_MAX_HEIGHT => image3d_max_height: usize;
        /// The greatest depth of a 3D image, in pixels.
        Image3dMaxDepth = CL_DEVICE_IMAGE3D_MAX_DEPTH => image3d_max_depth: usize;
        /// Whether it has images and samplers.
        ImageSupport = CL_DEVICE_IMAGE_SUPPORT => image_support: bool;
        /// The limit on the total size of a kernel's arguments.
        MaxParameterSize = CL_DEVICE_MAX_PARAMETER_SIZE => max_parameter_size_bytes: usize;
        /// The most samplers that a kernel can use.
        MaxSamplers = CL_DEVICE_MAX_SAMPLERS => max_samplers: u32;
        /// The alignment of a sub-buffer's origin, in bits.
        MemBaseAddrAlign = CL_DEVICE_MEM_BASE_ADDR_ALIGN => mem_base_addr_align: u32;
        /// The smallest alignment that suits every built-in type.
        MinDataTypeAlignSize = CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE
            => min_data_type_align_size_bytes: u32;
        /// What single-precision arithmetic can do.
        SingleFpConfig = CL_DEVICE_SINGLE_FP_CONFIG => single_fp_config: DeviceFpConfig;
        /// What the cache of global memory holds.
        GlobalMemCacheType = CL_DEVICE_GLOBAL_MEM_CACHE_TYPE
            => global_mem_cache_type: DeviceMemCacheType;
        /// The size of a line of that cache.
        GlobalMemCachelineSize = CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE
            => global_mem_cacheline_size_bytes: u32;
        /// The size of the cache of global memory.
        GlobalMemCacheSize = CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => global_mem_cache_size_bytes: u64;
        /// The size of global memory.
        GlobalMemSize = CL_DEVICE_GLOBAL_MEM_SIZE => global_mem_size_bytes: u64;
        /// The size of the largest `constant` buffer.
        MaxConstantBufferSize = CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
            => max_constant_buffer_size_bytes: u64;
        /// The most `constant` pointers that a kernel can take.
        MaxConstantArgs = CL_DEVICE_MAX_CONSTANT_ARGS => max_constant_args: u32;
        /// Where local memory lives.
        LocalMemType = CL_DEVICE_LOCAL_MEM_TYPE => local_mem_type: DeviceLocalMemType;
        /// How much local memory a work-group can use.
        LocalMemSize = CL_DEVICE_LOCAL_MEM_SIZE => local_mem_size_bytes: u64;
        /// Whether its memory corrects errors.
        ErrorCorrectionSupport = CL_DEVICE_ERROR_CORRECTION_SUPPORT
            => error_correction_support: bool;
        /// The tick of the profiling timer, in nanoseconds.
        ProfilingTimerResolution = CL_DEVICE_PROFILING_TIMER_RESOLUTION
            => profiling_timer_resolution: usize;
        /// Whether it is little-endian.
        EndianLittle = CL_DEVICE_ENDIAN_LITTLE => endian_little: bool;
        /// Whether it can run commands now.
        Available = CL_DEVICE_AVAILABLE => available: bool;
        /// Whether programs can be built from source for it.
        CompilerAvailable = CL_DEVICE_COMPILER_AVAILABLE => compiler_available: bool;
        /// The kinds of kernel that it runs.
        ExecutionCapabilities = CL_DEVICE_EXECUTION_CAPABILITIES
            => execution_capabilities: DeviceExecCapabilities;
        /// The properties that a host queue can have. OpenCL 2.0 renamed it
        /// `CL_DEVICE_QUEUE_ON_HOST_PROPERTIES`.
        QueueProperties = CL_DEVICE_QUEUE_PROPERTIES => queue_properties: CommandQueueProperties;
        /// The device's name.
        Name = CL_DEVICE_NAME => name: String;
        /// Who makes the device.
        Vendor = CL_DEVICE_VENDOR => vendor: String;
        /// The driver's version, in the vendor's own form.
        DriverVersion = CL_DRIVER_VERSION => driver_version: String;
        /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
        Profile = CL_DEVICE_PROFILE => profile: String;
        /// The version of OpenCL that it supports.
        Version = CL_DEVICE_VERSION => version: OpenclVersion as VersionText;
        /// Its extensions, separated by spaces.
        #[list(extension_list, ' ')]
        Extensions = CL_DEVICE_EXTENSIONS => extensions: String;
        /// The platform that it belongs to.
        Platform = CL_DEVICE_PLATFORM => platform: PlatformId;
        /// Whether it shares its memory with the host.
        #[requires(1.1)]
        HostUnifiedMemory = CL_DEVICE_HOST_UNIFIED_MEMORY => host_unified_memory: bool;
        /// The newest OpenCL C that it supports with no optional part missing, as text.
        #[requires(1.1)]
        OpenclCVersion = CL_DEVICE_OPENCL_C_VERSION => opencl_c_version: String;
        /// What double-precision arithmetic can do; empty without it.
        #[requires(1.2 | "cl_khr_fp64")]
        DoubleFpConfig = CL_DEVICE_DOUBLE_FP_CONFIG => double_fp_config: DeviceFpConfig;
        /// Whether compiled programs can be linked for it.
        #[requires(1.2)]
        LinkerAvailable = CL_DEVICE_LINKER_AVAILABLE => linker_available: bool;
        /// Its built-in kernels, separated by semicolons.
        #[requires(1.2)]
        #[list(built_in_kernel_list, ';')]
        BuiltInKernels = CL_DEVICE_BUILT_IN_KERNELS => built_in_kernels: String;
        /// The most pixels in a 1D image made from a buffer.
        #[requires(1.2)]
        ImageMaxBufferSize = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => image_max_buffer_size: usize;
        /// The most images in an image array.
        #[requires(1.2)]
        ImageMaxArraySize = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => image_max_array_size: usize;
        /// The device that a sub-device is part of.
        #[requires(1.2)]
        ParentDevice = CL_DEVICE_PARENT_DEVICE => parent_device: Option<DeviceId>;
        /// The most sub-devices that it divides into.
        #[requires(1.2)]
        PartitionMaxSubDevices = CL_DEVICE_PARTITION_MAX_SUB_DEVICES
            => partition_max_sub_devices: u32;
        /// The ways in which it can be divided.
        #[requires(1.2)]
        PartitionProperties = CL_DEVICE_PARTITION_PROPERTIES
            => partition_properties: Vec<DevicePartitionProperty>;
        /// The affinity domains along which it can be divided.
        #[requires(1.2)]
        PartitionAffinityDomain = CL_DEVICE_PARTITION_AFFINITY_DOMAIN
            => partition_affinity_domain: DeviceAffinityDomain;
        /// The way in which a sub-device was made; empty for a root device.
        #[requires(1.2)]
        PartitionType = CL_DEVICE_PARTITION_TYPE
            => partition_type: Vec<DevicePartitionProperty> as PartitionScheme;
        /// The driver's count of references; 1 for a root device.
        #[requires(1.2)]
        ReferenceCount = CL_DEVICE_REFERENCE_COUNT => reference_count: u32;
        /// Whether it prefers that the user synchronise objects shared with other APIs.
        #[requires(1.2)]
        PreferredInteropUserSync = CL_DEVICE_PREFERRED_INTEROP_USER_SYNC
            => preferred_interop_user_sync: bool;
        /// How much a launch can `printf`.
        #[requires(1.2)]
        PrintfBufferSize = CL_DEVICE_PRINTF_BUFFER_SIZE => printf_buffer_size_bytes: usize;
        /// The alignment, in pixels, of the rows of a 2D image made from a buffer.
        #[requires(2.0 | "cl_khr_image2d_from_buffer")]
        ImagePitchAlignment = CL_DEVICE_IMAGE_PITCH_ALIGNMENT => image_pitch_alignment: u32;
        /// The alignment, in pixels, of the host memory under such an image.
        #[requires(2.0 | "cl_khr_image2d_from_buffer")]
        ImageBaseAddressAlignment = CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
            => image_base_address_alignment: u32;
        /// The most `write_only` and `read_write` images that a kernel can take.
        #[requires(2.0)]
        MaxReadWriteImageArgs = CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS
            => max_read_write_image_args: u32;
        /// The size of the largest program-scope variable.
        #[requires(2.0)]
        MaxGlobalVariableSize = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
            => max_global_variable_size_bytes: usize;
        /// The properties that an on-device queue can have.
        #[requires(2.0)]
        QueueOnDeviceProperties = CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
            => queue_on_device_properties: CommandQueueProperties;
        /// The best size for an on-device queue.
        #[requires(2.0)]
        QueueOnDevicePreferredSize = CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
            => queue_on_device_preferred_size_bytes: u32;
        /// The size of the largest on-device queue.
        #[requires(2.0)]
        QueueOnDeviceMaxSize = CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
            => queue_on_device_max_size_bytes: u32;
        /// The most on-device queues in a context.
        #[requires(2.0)]
        MaxOnDeviceQueues = CL_DEVICE_MAX_ON_DEVICE_QUEUES => max_on_device_queues: u32;
        /// The most events in use by an on-device queue.
        #[requires(2.0)]
        MaxOnDeviceEvents = CL_DEVICE_MAX_ON_DEVICE_EVENTS => max_on_device_events: u32;
        /// The kinds of shared virtual memory that it has.
        #[requires(2.0)]
        SvmCapabilities = CL_DEVICE_SVM_CAPABILITIES => svm_capabilities: DeviceSvmCapabilities;
        /// The total size up to which program-scope variables are fast.
        #[requires(2.0)]
        GlobalVariablePreferredTotalSize = CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE
            => global_variable_preferred_total_size_bytes: usize;
        /// The most pipes that a kernel can take.
        #[requires(2.0)]
        MaxPipeArgs = CL_DEVICE_MAX_PIPE_ARGS => max_pipe_args: u32;
        /// The most reservations that a work-item can hold on a pipe.
        #[requires(2.0)]
        PipeMaxActiveReservations = CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
            => pipe_max_active_reservations: u32;
        /// The size of the largest packet of a pipe.
        #[requires(2.0)]
        PipeMaxPacketSize = CL_DEVICE_PIPE_MAX_PACKET_SIZE => pipe_max_packet_size_bytes: u32;
        /// The best alignment for atomics in fine-grained SVM; 0 for their own size.
        #[requires(2.0)]
        PreferredPlatformAtomicAlignment = CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
            => preferred_platform_atomic_alignment_bytes: u32;
        /// The best alignment for atomics in global memory; 0 for their own size.
        #[requires(2.0)]
        PreferredGlobalAtomicAlignment = CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
            => preferred_global_atomic_alignment_bytes: u32;
        /// The best alignment for atomics in local memory; 0 for their own size.
        #[requires(2.0)]
        PreferredLocalAtomicAlignment = CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
            => preferred_local_atomic_alignment_bytes: u32;
        /// The intermediate languages that it takes, such as `SPIR-V_1.2`, separated by spaces.
        #[requires(2.1 | "cl_khr_il_program")]
        #[list(il_list, ' ')]
        IlVersion = CL_DEVICE_IL_VERSION | CL_DEVICE_IL_VERSION_KHR => il_version: String;
        /// The most sub-groups in a work-group; 0 without sub-groups.
        #[requires(2.1)]
        MaxNumSubGroups = CL_DEVICE_MAX_NUM_SUB_GROUPS => max_num_sub_groups: u32;
        /// Whether sub-groups make progress independently of each other.
        #[requires(2.1)]
        SubGroupIndependentForwardProgress = CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
            => sub_group_independent_forward_progress: bool;
        /// The version of OpenCL that it supports, with its patch number.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        NumericVersion = CL_DEVICE_NUMERIC_VERSION(0x105E) | CL_DEVICE_NUMERIC_VERSION_KHR
            => numeric_version: OpenclVersion;
        /// Its extensions, with their revisions.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        ExtensionsWithVersion = CL_DEVICE_EXTENSIONS_WITH_VERSION(0x1060)
            | CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR
            => extensions_with_version: Vec<NameVersion>;
        /// The intermediate languages that it takes, with their versions.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        IlsWithVersion = CL_DEVICE_ILS_WITH_VERSION(0x1061) | CL_DEVICE_ILS_WITH_VERSION_KHR
            => ils_with_version: Vec<NameVersion>;
        /// Its built-in kernels, with their versions.
        #[requires(3.0 | "cl_khr_extended_versioning")]
        BuiltInKernelsWithVersion = CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION(0x1062)
            | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR
            => built_in_kernels_with_version: Vec<NameVersion>;
        /// The orders and scopes of its atomic operations.
        #[requires(3.0)]
        AtomicMemoryCapabilities = CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES(0x1063)
            => atomic_memory_capabilities: DeviceAtomicCapabilities;
        /// The orders and scopes of its fences.
        #[requires(3.0)]
        AtomicFenceCapabilities = CL_DEVICE_ATOMIC_FENCE_CAPABILITIES(0x1064)
            => atomic_fence_capabilities: DeviceAtomicCapabilities;
        /// Whether a global size need not be a multiple of the local size.
        #[requires(3.0)]
        NonUniformWorkGroupSupport = CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT(0x1065)
            => non_uniform_work_group_support: bool;
        /// Every version of OpenCL C that it compiles.
        #[requires(3.0)]
        OpenclCAllVersions = CL_DEVICE_OPENCL_C_ALL_VERSIONS(0x1066)
            => opencl_c_all_versions: Vec<NameVersion>;
        /// Work-groups run best at a multiple of this size.
        #[requires(3.0)]
        PreferredWorkGroupSizeMultiple = CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE(0x1067)
            => preferred_work_group_size_multiple: usize;
        /// Whether kernels can broadcast, reduce and scan across a work-group.
        #[requires(3.0)]
        WorkGroupCollectiveFunctionsSupport
            = CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT(0x1068)
            => work_group_collective_functions_support: bool;
        /// Whether kernels have the generic address space.
        #[requires(3.0)]
        GenericAddressSpaceSupport = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT(0x1069)
            => generic_address_space_support: bool;
        /// The optional features of OpenCL C that it has.
        #[requires(3.0)]
        OpenclCFeatures = CL_DEVICE_OPENCL_C_FEATURES(0x106F)
            => opencl_c_features: Vec<NameVersion>;
        /// Whether and how kernels can enqueue kernels.
        #[requires(3.0)]
        DeviceEnqueueCapabilities = CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES(0x1070)
            => device_enqueue_capabilities: DeviceEnqueueCapabilities;
        /// Whether it has pipes.
        #[requires(3.0)]
        PipeSupport = CL_DEVICE_PIPE_SUPPORT(0x1071) => pipe_support: bool;
        /// The newest conformance test suite that it passed.
        #[requires(3.0)]
        LatestConformanceVersionPassed = CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED(0x1072)
            => latest_conformance_version_passed: String;
        /// The inputs that its integer dot products take.
        #[requires(3.1 | "cl_khr_integer_dot_product")]
        IntegerDotProductCapabilities = CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES(0x1073)
            | CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR
            => integer_dot_product_capabilities: DeviceIntegerDotProductCapabilities;
        /// Which dot products of 8-bit vectors are accelerated.
        #[requires(3.1 | "cl_khr_integer_dot_product")]
        IntegerDotProductAccelerationProperties8bit
            = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT(0x1074)
            | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR
            => integer_dot_product_acceleration_properties_8bit: DotProductAcceleration;
        /// Which dot products of four bytes packed in an integer are accelerated.
        #[requires(3.1 | "cl_khr_integer_dot_product")]
        IntegerDotProductAccelerationProperties4x8bitPacked
            = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED(0x1075)
            | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR
            => integer_dot_product_acceleration_properties_4x8bit_packed: DotProductAcceleration;
        /// The SPIR-V extended instruction sets that it takes.
        #[requires(3.1 | "cl_khr_spirv_queries")]
        SpirvExtendedInstructionSets = CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS(0x12B9)
            | CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR
            => spirv_extended_instruction_sets: Vec<String> as StaticStrings;
        /// The SPIR-V extensions that it takes.
        #[requires(3.1 | "cl_khr_spirv_queries")]
        SpirvExtensions = CL_DEVICE_SPIRV_EXTENSIONS(0x12BA) | CL_DEVICE_SPIRV_EXTENSIONS_KHR
            => spirv_extensions: Vec<String> as StaticStrings;
        /// The SPIR-V capabilities that it has, by their numbers in SPIR-V.
        #[requires(3.1 | "cl_khr_spirv_queries")]
        SpirvCapabilities = CL_DEVICE_SPIRV_CAPABILITIES(0x12BB) | CL_DEVICE_SPIRV_CAPABILITIES_KHR
            => spirv_capabilities: Vec<u32>;
    }
}
