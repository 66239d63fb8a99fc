//! `cl_amd_device_attribute_query`: what an AMD GPU is made of.

use std::fmt::{self, Formatter};

use super::khr_pci_bus_info::PciBusInfo;
use crate::api::info::decode::Decode;
use crate::driver::{Decoded, Reply};

super::extension! {
    "cl_amd_device_attribute_query";

    impl DeviceInfo {
        /// The size of work-group that suits it best.
        PreferredWorkGroupSizeAmd = CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD(0x4030)
            => preferred_work_group_size_amd: usize;
        /// The largest work-group that a kernel can require.
        MaxWorkGroupSizeAmd = CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD(0x4031)
            => max_work_group_size_amd: usize;
        /// The size of constant buffer that suits it best.
        PreferredConstantBufferSizeAmd = CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD(0x4033)
            => preferred_constant_buffer_size_bytes_amd: usize;
        /// Its PCI device identifier.
        PcieIdAmd = CL_DEVICE_PCIE_ID_AMD(0x4034) => pcie_id_amd: u32;
        /// The time from the Unix epoch to the zero of its profiling clock.
        ProfilingTimerOffsetAmd = CL_DEVICE_PROFILING_TIMER_OFFSET_AMD(0x4036)
            => profiling_timer_offset_ns_amd: u64;
        /// Its address, if it is on a PCI bus. The domain is not reported, and reads 0.
        TopologyAmd = CL_DEVICE_TOPOLOGY_AMD(0x4037)
            => topology_amd: Option<crate::ext::khr_pci_bus_info::PciBusInfo>
                as crate::ext::amd_device_attribute_query::Topology;
        /// The name that its board is sold under.
        BoardNameAmd = CL_DEVICE_BOARD_NAME_AMD(0x4038) => board_name_amd: String;
        /// Free global memory in KiB: all of it, then the largest block.
        GlobalFreeMemoryAmd = CL_DEVICE_GLOBAL_FREE_MEMORY_AMD(0x4039)
            => global_free_memory_kib_amd: Vec<usize>;
        /// How many SIMD units a compute unit has.
        SimdPerComputeUnitAmd = CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD(0x4040)
            => simd_per_compute_unit_amd: u32;
        /// How many lanes a SIMD unit has.
        SimdWidthAmd = CL_DEVICE_SIMD_WIDTH_AMD(0x4041) => simd_width_amd: u32;
        /// How many operations an instruction holds.
        SimdInstructionWidthAmd = CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD(0x4042)
            => simd_instruction_width_amd: u32;
        /// How many work-items run in step.
        WavefrontWidthAmd = CL_DEVICE_WAVEFRONT_WIDTH_AMD(0x4043) => wavefront_width_amd: u32;
        /// How many channels global memory has.
        GlobalMemChannelsAmd = CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD(0x4044)
            => global_mem_channels_amd: u32;
        /// How many banks each channel has.
        GlobalMemChannelBanksAmd = CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD(0x4045)
            => global_mem_channel_banks_amd: u32;
        /// The width of each bank.
        GlobalMemChannelBankWidthAmd = CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD(0x4046)
            => global_mem_channel_bank_width_bytes_amd: u32;
        /// The size of a compute unit's local memory.
        LocalMemSizePerComputeUnitAmd = CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD(0x4047)
            => local_mem_size_per_compute_unit_bytes_amd: u32;
        /// How many banks local memory has.
        LocalMemBanksAmd = CL_DEVICE_LOCAL_MEM_BANKS_AMD(0x4048) => local_mem_banks_amd: u32;
        /// Whether its threads can be traced.
        ThreadTraceSupportedAmd = CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD(0x4049)
            => thread_trace_supported_amd: bool;
        /// The first number of its architecture's version.
        GfxipMajorAmd = CL_DEVICE_GFXIP_MAJOR_AMD(0x404A) => gfxip_major_amd: u32;
        /// The second number of its architecture's version.
        GfxipMinorAmd = CL_DEVICE_GFXIP_MINOR_AMD(0x404B) => gfxip_minor_amd: u32;
        /// How many hardware queues it has.
        AvailableAsyncQueuesAmd = CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD(0x404C)
            => available_async_queues_amd: u32;
    }
}

/// A `cl_device_topology_amd`: a 32-bit type first, and a byte each for the address last.
pub(crate) struct Topology;

impl Decode<Option<PciBusInfo>> for Topology {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Option<PciBusInfo>> {
        const PCIE: u32 = 1;
        let [a, b, c, d, .., bus, device, function] = reply.value::<[u8; 24]>()?;
        let [bus, device, function] = [bus, device, function].map(u32::from);
        let address = PciBusInfo { domain: 0, bus, device, function };
        Ok((u32::from_ne_bytes([a, b, c, d]) == PCIE).then_some(address))
    }

    fn show(value: &Option<PciBusInfo>, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&value.map_or("not on a PCI bus".to_owned(), |address| address.to_string()))
    }
}
