//! The values that device queries return.

use super::define_tables;

define_tables! {
    /// Kinds of device. The default is `ALL`.
    pub struct DeviceType = ALL {
        /// The platform's default device.
        DEFAULT = CL_DEVICE_TYPE_DEFAULT => system_default;
        /// The host's processor.
        CPU = CL_DEVICE_TYPE_CPU => cpu;
        /// A graphics processor.
        GPU = CL_DEVICE_TYPE_GPU => gpu;
        /// A dedicated accelerator.
        ACCELERATOR = CL_DEVICE_TYPE_ACCELERATOR => accelerator;
        /// A device that doesn't run OpenCL C.
        #[requires(1.2)]
        CUSTOM = CL_DEVICE_TYPE_CUSTOM => custom;
        /// Every device but the custom ones.
        ALL = CL_DEVICE_TYPE_ALL;
    }

    /// What floating-point arithmetic of one precision can do.
    pub struct DeviceFpConfig {
        /// Subnormal numbers.
        DENORM = CL_FP_DENORM;
        /// Infinities and quiet NaNs.
        INF_NAN = CL_FP_INF_NAN;
        /// Rounding to the nearest even number.
        ROUND_TO_NEAREST = CL_FP_ROUND_TO_NEAREST;
        /// Rounding toward zero.
        ROUND_TO_ZERO = CL_FP_ROUND_TO_ZERO;
        /// Rounding toward either infinity.
        ROUND_TO_INF = CL_FP_ROUND_TO_INF;
        /// Fused multiply-add.
        FMA = CL_FP_FMA;
        /// The basic operations are done in software.
        #[requires(1.1)]
        SOFT_FLOAT = CL_FP_SOFT_FLOAT;
        /// Division and square root round as IEEE 754 says.
        #[requires(1.2)]
        CORRECTLY_ROUNDED_DIVIDE_SQRT = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    }

    /// The kinds of kernel that a device runs.
    pub struct DeviceExecCapabilities {
        /// OpenCL kernels.
        KERNEL = CL_EXEC_KERNEL;
        /// Host functions.
        NATIVE_KERNEL = CL_EXEC_NATIVE_KERNEL;
    }

    /// What the compute units of a sub-device share.
    #[requires(1.2)]
    pub struct DeviceAffinityDomain {
        /// A NUMA node.
        NUMA = CL_DEVICE_AFFINITY_DOMAIN_NUMA;
        /// A level 4 data cache.
        L4_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE;
        /// A level 3 data cache.
        L3_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE;
        /// A level 2 data cache.
        L2_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE;
        /// A level 1 data cache.
        L1_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE;
        /// The first of the others along which the device divides.
        NEXT_PARTITIONABLE = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }

    /// Kinds of shared virtual memory.
    #[requires(2.0)]
    pub struct DeviceSvmCapabilities {
        /// Allocations that the host maps to use.
        COARSE_GRAIN_BUFFER = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
        /// Allocations that the host uses without mapping.
        FINE_GRAIN_BUFFER = CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
        /// All of the host's memory.
        FINE_GRAIN_SYSTEM = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
        /// Atomic operations that the host and kernels both see.
        ATOMICS = CL_DEVICE_SVM_ATOMICS;
    }

    /// Memory orders and scopes of atomic operations and fences.
    #[requires(3.0)]
    pub struct DeviceAtomicCapabilities {
        /// The relaxed order.
        ORDER_RELAXED = CL_DEVICE_ATOMIC_ORDER_RELAXED(1 << 0);
        /// The acquire and release orders.
        ORDER_ACQ_REL = CL_DEVICE_ATOMIC_ORDER_ACQ_REL(1 << 1);
        /// The sequentially consistent order.
        ORDER_SEQ_CST = CL_DEVICE_ATOMIC_ORDER_SEQ_CST(1 << 2);
        /// Within a work-item.
        SCOPE_WORK_ITEM = CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM(1 << 3);
        /// Across a work-group.
        SCOPE_WORK_GROUP = CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP(1 << 4);
        /// Across the device.
        SCOPE_DEVICE = CL_DEVICE_ATOMIC_SCOPE_DEVICE(1 << 5);
        /// Across all devices that share virtual memory.
        SCOPE_ALL_DEVICES = CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES(1 << 6);
    }

    /// Support for kernels that enqueue kernels.
    #[requires(3.0)]
    pub struct DeviceEnqueueCapabilities {
        /// The device has on-device queues.
        SUPPORTED = CL_DEVICE_QUEUE_SUPPORTED(1 << 0);
        /// Its default on-device queue can be replaced.
        REPLACEABLE_DEFAULT = CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT(1 << 1);
    }

    /// The inputs of integer dot products.
    #[requires(3.1 | "cl_khr_integer_dot_product")]
    pub struct DeviceIntegerDotProductCapabilities {
        /// Four bytes packed in a 32-bit integer.
        INPUT_4X8BIT_PACKED = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED(1 << 0)
            | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR
           ;
        /// Vectors of four bytes.
        INPUT_4X8BIT = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT(1 << 1)
            | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR
           ;
    }

    /// What a device's cache of global memory holds.
    pub enum DeviceMemCacheType {
        /// There is no cache.
        None = CL_NONE;
        /// Reads only.
        ReadOnlyCache = CL_READ_ONLY_CACHE;
        /// Reads and writes.
        ReadWriteCache = CL_READ_WRITE_CACHE;
    }

    /// Where a device's local memory lives.
    pub enum DeviceLocalMemType {
        /// A custom device has none.
        None = CL_NONE;
        /// In storage of its own.
        Local = CL_LOCAL;
        /// In global memory.
        Global = CL_GLOBAL;
    }

    /// Ways to divide a device into sub-devices.
    #[requires(1.2)]
    pub enum DevicePartitionProperty: isize {
        /// Into parts with the same number of compute units.
        Equally = CL_DEVICE_PARTITION_EQUALLY;
        /// Into parts with the listed numbers of compute units.
        ByCounts = CL_DEVICE_PARTITION_BY_COUNTS;
        /// The end of that list.
        ByCountsListEnd = CL_DEVICE_PARTITION_BY_COUNTS_LIST_END;
        /// Into parts that share a cache or a NUMA node.
        ByAffinityDomain = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    }
}

/// Which integer dot products a device computes faster than equivalent code would. See [an example](crate#queries).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DotProductAcceleration {
    /// Of two signed vectors.
    pub signed: bool,
    /// Of two unsigned vectors.
    pub unsigned: bool,
    /// Of one of each.
    pub mixed_signedness: bool,
    /// Of two signed vectors, added to a sum that saturates.
    pub accumulating_saturating_signed: bool,
    /// Of two unsigned vectors, added to a sum that saturates.
    pub accumulating_saturating_unsigned: bool,
    /// Of one of each, added to a sum that saturates.
    pub accumulating_saturating_mixed_signedness: bool,
}
