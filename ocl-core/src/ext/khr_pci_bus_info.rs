//! `cl_khr_pci_bus_info`: where a device is plugged in.

use std::fmt::{self, Display, Formatter};

use crate::api::info::decode::Decode;
use crate::driver::{Decoded, Reply};

super::extension! {
    "cl_khr_pci_bus_info";

    impl DeviceInfo {
        /// Its address on the PCI bus.
        PciBusInfoKhr = CL_DEVICE_PCI_BUS_INFO_KHR(0x410F)
            => pci_bus_info: crate::ext::khr_pci_bus_info::PciBusInfo;
    }
}

/// An address on the PCI bus. It displays as `lspci -D` shows it: `0000:65:00.0`. See [an example](crate#queries).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PciBusInfo {
    /// The domain.
    pub domain: u32,
    /// The bus in the domain.
    pub bus: u32,
    /// The device on the bus.
    pub device: u32,
    /// The function of the device.
    pub function: u32,
}

impl Display for PciBusInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let PciBusInfo { domain, bus, device, function } = self;
        f.pad(&format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
    }
}

impl Decode for PciBusInfo {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let [domain, bus, device, function] = reply.value()?;
        Ok(PciBusInfo { domain, bus, device, function })
    }

    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(value, f)
    }
}
