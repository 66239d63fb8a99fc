//! Platforms that act as the documents and sources of real drivers say that those do.
//!
//! Each is a description: versions, extensions, answers to queries, and [`Habits`]. None was
//! measured on its driver.

use crate::cl::*;
use crate::{ArgInfo, Device, Flushing, Habits, Platform};

/// Queries whose answer is zero on a device that lacks an optional feature, and their sizes.
const OPTIONAL_FEATURES: [(u32, usize); 12] = [
    (DEVICE_SVM_CAPABILITIES, 8),
    (DEVICE_MAX_PIPE_ARGS, 4),
    (DEVICE_PIPE_SUPPORT, 4),
    (DEVICE_MAX_ON_DEVICE_QUEUES, 4),
    (DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 8),
    (DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 4),
    (DEVICE_IL_VERSION, 1),
    (DEVICE_ILS_WITH_VERSION, 0),
    (DEVICE_MAX_NUM_SUB_GROUPS, 4),
    (DEVICE_PARTITION_PROPERTIES, size_of::<usize>()),
    (DEVICE_PARTITION_AFFINITY_DOMAIN, 8),
    (DEVICE_DOUBLE_FP_CONFIG, 8),
];

/// Runs commands in order, and no native kernels.
fn in_order(device: Device) -> Device {
    device
        .info(DEVICE_QUEUE_PROPERTIES, QUEUE_PROFILING_ENABLE.to_ne_bytes())
        .info(DEVICE_EXECUTION_CAPABILITIES, 1u64.to_ne_bytes())
}

/// Of what OpenCL 3.0 leaves optional, has only images and built-in kernels.
fn minimal(device: Device) -> Device {
    let device = in_order(device).info(DEVICE_LOCAL_MEM_SIZE, (32u64 << 10).to_ne_bytes());
    let lacking = |device: Device, (query, size)| device.info(query, vec![0; size]);
    OPTIONAL_FEATURES.into_iter().fold(device, lacking)
}

/// Apple's framework: OpenCL 1.2, with OpenGL sharing of its own, and a CPU whose work-groups have
/// one dimension. A test hides the later entry points, which its library lacks.
pub fn apple() -> Platform {
    let cpu = in_order(Device::cpu("Core i7"))
        .info(DEVICE_MAX_WORK_ITEM_SIZES, [256usize, 1, 1].map(usize::to_ne_bytes).concat());
    let gpus = ["Radeon Pro", "Iris Pro"].map(|name| in_order(Device::gpu(name)));
    Platform::new("Apple", [&[cpu][..], &gpus].concat())
        .version((1, 2))
        .extensions("cl_APPLE_gl_sharing cl_APPLE_ContextLoggingFunctions")
        .habits(Habits { flushing: Flushing::WhenTold, ..Habits::default() })
}

/// AMD's ROCm: an OpenCL 2.1 platform whose devices say 2.0 and 1.2.
pub fn rocm() -> Platform {
    let devices = [("gfx1030", (2, 0)), ("gfx803", (1, 2))].map(|(name, version)| {
        Device::gpu(name).version(version).extensions("cl_khr_fp64 cl_khr_image2d_from_buffer")
    });
    Platform::new("AMD Accelerated Parallel Processing", devices)
        .version((2, 1))
        .extensions("cl_khr_icd")
        .habits(Habits {
            flushing: Flushing::WhenAskedOrAwaited,
            refuses_empty_svm_set: true,
            ..Habits::default()
        })
}

/// Intel's GPU driver, which makes up the argument info that a binary or SPIR-V lacks.
pub fn intel_gpu() -> Platform {
    let device = Device::integrated_gpu("Intel(R) Iris(R) Xe Graphics");
    Platform::new("Intel(R) OpenCL Graphics", [device])
        .extensions("cl_khr_icd cl_khr_il_program cl_khr_image2d_from_buffer")
        .habits(Habits {
            flushing: Flushing::WhenAsked,
            arg_info: ArgInfo::OfSourceOrMadeUp,
            ..Habits::default()
        })
}

/// A phone: the embedded profile without 64-bit integers, and kernels that are limited to groups
/// of 64 on a device that allows 256. `phone().extensions("cles_khr_int64")` has those integers.
pub fn phone() -> Platform {
    let device =
        minimal(Device::integrated_gpu("Phone GPU")).info(DEVICE_ADDRESS_BITS, 32u32.to_ne_bytes());
    Platform::new("Phone", [device]).habits(Habits {
        flushing: Flushing::WhenTold,
        is_embedded: true,
        max_kernel_group: 64,
        ..Habits::default()
    })
}

/// A driver that does no more than OpenCL 3.0 demands.
pub fn strict() -> Platform {
    Platform::new("Strict", [minimal(Device::gpu("Strict GPU"))]).habits(Habits {
        flushing: Flushing::WhenTold,
        arg_info: ArgInfo::OfSourceOnRequest,
        is_pedantic: true,
        ..Habits::default()
    })
}
