//! Devices and sub-devices.

use crate::platform::{Version, names, names_with_versions, packed};
use crate::prelude::*;
use std::collections::BTreeMap;

pub(crate) const MAX_ALLOCATION: usize = 1 << 28;
pub(crate) const MAX_WORK_GROUP: usize = 256;
pub(crate) const BUILT_IN_KERNELS: &str = "mock.copy mock.scale";

/// Parts of the names of optional entry points, and the query that is zero where they are lacking.
const OPTIONAL_CALLS: [(&str, u32); 8] = [
    ("SVM", DEVICE_SVM_CAPABILITIES),
    ("clSetKernelExecInfo", DEVICE_SVM_CAPABILITIES),
    ("Pipe", DEVICE_MAX_PIPE_ARGS),
    ("DeviceCommandQueue", DEVICE_MAX_ON_DEVICE_QUEUES),
    ("WithIL", DEVICE_IL_VERSION),
    ("SubGroupInfo", DEVICE_MAX_NUM_SUB_GROUPS),
    ("clCreateSubDevices", DEVICE_PARTITION_PROPERTIES),
    ("clCreateImage", DEVICE_IMAGE_SUPPORT),
];

/// A device to pose as. It has every optional feature of its version, unless an
/// [answer](Self::info) denies it.
#[derive(Clone, Debug)]
pub struct Device {
    name: String,
    pub(crate) kind: u64,
    version: Option<Version>,
    pub(crate) extensions: String,
    answers: BTreeMap<u32, Vec<u8>>,
}

impl Device {
    /// A device with these `CL_DEVICE_TYPE` bits.
    pub fn new(name: &str, kind: u64) -> Device {
        let (version, extensions, answers) = Default::default();
        Device { name: name.into(), kind, version, extensions, answers }
    }

    /// A GPU with memory of its own.
    pub fn gpu(name: &str) -> Device {
        Device::new(name, DEVICE_TYPE_GPU)
    }

    /// A GPU that shares the host's memory.
    pub fn integrated_gpu(name: &str) -> Device {
        Device::gpu(name).info(DEVICE_HOST_UNIFIED_MEMORY, 1u32.to_ne_bytes())
    }

    /// A CPU.
    pub fn cpu(name: &str) -> Device {
        Device::new(name, DEVICE_TYPE_CPU)
    }

    /// Gives it another version than its platform's.
    pub fn version(self, version: Version) -> Device {
        Device { version: Some(version), ..self }
    }

    /// Sets the extensions, separated by spaces. A name may end in a version: `cl_a@0.9.5`.
    pub fn extensions(self, names: &str) -> Device {
        Device { extensions: names.into(), ..self }
    }

    /// Sets the answer to one `clGetDeviceInfo` query.
    pub fn info(mut self, param: u32, bytes: impl Into<Vec<u8>>) -> Device {
        self.answers.insert(param, bytes.into());
        self
    }

    /// Whether it denies the optional feature that an entry point belongs to.
    pub(crate) fn lacks(&self, call: &str) -> bool {
        let mut queries = OPTIONAL_CALLS.iter().filter(|(part, _)| call.contains(part));
        let is_zero = |bytes: &Vec<u8>| bytes.iter().all(|&byte| byte == 0);
        queries.any(|(_, query)| self.answers.get(query).is_some_and(is_zero))
    }
}

/// A whole device, or a part of one.
#[derive(Clone)]
pub(crate) struct Unit {
    pub device: Device,
    profile: &'static str,
    compute_units: u32,
    parent: Handle,
    partition: Vec<usize>,
}
object!(Unit, "device", INVALID_DEVICE);

impl Unit {
    pub fn root(device: Device, profile: &'static str) -> Unit {
        Unit { device, profile, compute_units: 8, parent: Handle::NULL, partition: Vec::new() }
    }

    pub fn half(&self, whole: Handle) -> Unit {
        Unit { compute_units: self.compute_units / 2, parent: whole, ..self.clone() }
    }

    fn info(&self, param: u32, version: Version) -> Result<Info> {
        let Device { name, kind, extensions, answers, .. } = &self.device;
        let version @ (major, minor) = self.device.version.unwrap_or(version);
        if let Some(bytes) = answers.get(&param) {
            return Ok(Info(bytes.clone()));
        }
        Ok(match param {
            DEVICE_TYPE => (*kind).into(),
            DEVICE_NAME => name.as_str().into(),
            DEVICE_VENDOR => "Mock vendor".into(),
            DRIVER_VERSION => "1.0".into(),
            DEVICE_PROFILE => self.profile.into(),
            DEVICE_VERSION => format!("OpenCL {major}.{minor} mock").into(),
            DEVICE_EXTENSIONS => names(extensions, " "),
            DEVICE_MAX_COMPUTE_UNITS => self.compute_units.into(),
            DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
            DEVICE_MAX_WORK_GROUP_SIZE => MAX_WORK_GROUP.into(),
            DEVICE_MAX_WORK_ITEM_SIZES => Info::list([MAX_WORK_GROUP; 3]),
            DEVICE_MAX_MEM_ALLOC_SIZE => (MAX_ALLOCATION as u64).into(),
            DEVICE_GLOBAL_MEM_SIZE => (4 * MAX_ALLOCATION as u64).into(),
            DEVICE_LOCAL_MEM_SIZE | DEVICE_MAX_CONSTANT_BUFFER_SIZE => 65_536u64.into(),
            DEVICE_ADDRESS_BITS => usize::BITS.into(),
            DEVICE_VENDOR_ID | DEVICE_MAX_CLOCK_FREQUENCY => 1000u32.into(),
            DEVICE_MEM_BASE_ADDR_ALIGN => 1024u32.into(),
            DEVICE_IMAGE2D_MAX_WIDTH..=DEVICE_IMAGE3D_MAX_DEPTH => 2048usize.into(),
            DEVICE_MAX_PARAMETER_SIZE | DEVICE_PROFILING_TIMER_RESOLUTION => 1024usize.into(),
            DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            | DEVICE_LOCAL_MEM_TYPE => 1u32.into(),
            DEVICE_IMAGE_SUPPORT | DEVICE_ENDIAN_LITTLE..=DEVICE_COMPILER_AVAILABLE => true.into(),
            DEVICE_EXECUTION_CAPABILITIES | DEVICE_QUEUE_PROPERTIES => 0b11u64.into(),
            DEVICE_SINGLE_FP_CONFIG | DEVICE_DOUBLE_FP_CONFIG => 0b11_1111u64.into(),

            DEVICE_EXTENSIONS_WITH_VERSION if extensions.contains("cl_khr_extended_versioning") => {
                names_with_versions(extensions)
            }

            _ if version < (1, 1) => return Err(INVALID_VALUE),
            DEVICE_HOST_UNIFIED_MEMORY => (*kind == DEVICE_TYPE_CPU).into(),
            DEVICE_OPENCL_C_VERSION if major == 2 => "OpenCL C 2.0".into(),
            DEVICE_OPENCL_C_VERSION => format!("OpenCL C 1.{}", minor.max(major - 1)).into(),

            _ if version < (1, 2) => return Err(INVALID_VALUE),
            DEVICE_LINKER_AVAILABLE => true.into(),
            DEVICE_BUILT_IN_KERNELS => names(BUILT_IN_KERNELS, ";"),
            DEVICE_IMAGE_MAX_BUFFER_SIZE | DEVICE_IMAGE_MAX_ARRAY_SIZE => 2048usize.into(),
            DEVICE_PARENT_DEVICE => self.parent.into(),
            DEVICE_PARTITION_MAX_SUB_DEVICES => self.compute_units.into(),
            DEVICE_PARTITION_PROPERTIES => Info::list(
                (DEVICE_PARTITION_EQUALLY..=DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
                    .map(|p| p as usize),
            ),
            DEVICE_PARTITION_AFFINITY_DOMAIN => 0b11_1111u64.into(),
            DEVICE_PARTITION_TYPE => Info::list(self.partition.clone()),

            _ if version < (2, 0) => return Err(INVALID_VALUE),
            DEVICE_SVM_CAPABILITIES => 0b1111u64.into(),
            DEVICE_QUEUE_ON_DEVICE_PROPERTIES => 0b11u64.into(),
            DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE..=DEVICE_MAX_ON_DEVICE_EVENTS
            | DEVICE_MAX_PIPE_ARGS..=DEVICE_PIPE_MAX_PACKET_SIZE => 16_384u32.into(),
            DEVICE_IMAGE_PITCH_ALIGNMENT | DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => 1u32.into(),

            _ if version < (2, 1) => return Err(INVALID_VALUE),
            DEVICE_IL_VERSION => "SPIR-V_1.2".into(),
            DEVICE_MAX_NUM_SUB_GROUPS => 8u32.into(),

            _ if version < (3, 0) => return Err(INVALID_VALUE),
            DEVICE_NUMERIC_VERSION => packed(version).into(),
            DEVICE_EXTENSIONS_WITH_VERSION => names_with_versions(extensions),
            DEVICE_ILS_WITH_VERSION => names_with_versions("SPIR-V@1.2.0"),
            DEVICE_BUILT_IN_KERNELS_WITH_VERSION => names_with_versions(BUILT_IN_KERNELS),
            DEVICE_OPENCL_C_FEATURES if self.profile == "FULL_PROFILE" => {
                names_with_versions("__opencl_c_int64")
            }
            DEVICE_OPENCL_C_ALL_VERSIONS | DEVICE_OPENCL_C_FEATURES => names_with_versions(""),
            DEVICE_DEVICE_ENQUEUE_CAPABILITIES => 0b11u64.into(),
            DEVICE_PIPE_SUPPORT | DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT => true.into(),
            DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT => false.into(),
            _ => return Err(INVALID_VALUE),
        })
    }
}

impl Locked {
    /// A device's answer to a query, as numbers of `N` bytes each.
    pub fn device_says<const N: usize, T>(
        &mut self,
        device: Handle,
        param: u32,
        decode: fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        let version = self.version_of(device);
        let Info(bytes) = self.get::<Unit>(device)?.info(param, version)?;
        Ok(bytes.chunks_exact(N).map(|number| decode(number.try_into().unwrap())).collect())
    }
}

fn is_root(cl: &mut Locked, device: Handle) -> Result<bool> {
    Ok(cl.get::<Unit>(device)?.parent == Handle::NULL)
}

entry_points! {
    since 1, 0 {
        info fn clGetDeviceInfo(cl, device: Handle, param: u32) {
            let (version, is_root) = (cl.version_of(device), is_root(cl, device)?);
            match param {
                DEVICE_PLATFORM => Ok(cl.slot_mut(device).platform.into()),
                DEVICE_REFERENCE_COUNT if is_root => Ok(1u32.into()),
                DEVICE_REFERENCE_COUNT => Ok(cl.references(device)),
                _ => cl.get::<Unit>(device)?.info(param, version),
            }
        }
    }

    since 1, 2 {
        status fn clCreateSubDevices(
            cl, device: Handle, properties: In<usize>, capacity: u32, parts: Out<Handle>,
            count: Out<u32>,
        ) {
            let whole = cl.get::<Unit>(device)?.clone();
            let total = whole.compute_units as usize;
            let given: Vec<_> = (0..).map(|i| properties.at(i)).take_while(|&p| p != 0).collect();
            cl.note("properties", &given[..]);
            let sizes = match (properties.at(0) as u32, given.get(1)) {
                (DEVICE_PARTITION_EQUALLY, Some(&size)) => vec![size; total / size],
                (DEVICE_PARTITION_BY_COUNTS, Some(_)) => given[1..].into(),
                (DEVICE_PARTITION_BY_AFFINITY_DOMAIN, Some(_)) => vec![total / 2; 2],
                _ => return Err(INVALID_VALUE),
            };
            require((1..=total).contains(&sizes.iter().sum()), INVALID_DEVICE_PARTITION_COUNT)?;
            count.set(sizes.len() as u32);
            if !parts.is_null() {
                require(capacity as usize >= sizes.len(), INVALID_VALUE)?;
                let part = |size| Unit {
                    compute_units: size as u32,
                    parent: device,
                    partition: [&given[..], &[0]].concat(),
                    ..whole.clone()
                };
                parts.fill(&Vec::from_iter(sizes.iter().map(|&n| cl.create(part(n), &[device]))));
            }
            Ok(())
        }

        status fn clRetainDevice(cl, device: Handle) {
            if is_root(cl, device)? { Ok(()) } else { cl.retain::<Unit>(device) }
        }

        status fn clReleaseDevice(cl, device: Handle) {
            if is_root(cl, device)? { Ok(()) } else { cl.release::<Unit>(device) }
        }
    }

    since 2, 1 {
        status fn clGetDeviceAndHostTimer(cl, device: Handle, on_device: Out<u64>, host: Out<u64>) {
            cl.get::<Unit>(device)?;
            on_device.set(cl.tick() + 1_000_000_000);
            host.set(cl.tick());
            Ok(())
        }

        status fn clGetHostTimer(cl, device: Handle, host: Out<u64>) {
            cl.get::<Unit>(device)?;
            host.set(cl.tick());
            Ok(())
        }
    }
}
