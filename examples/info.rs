//! Lists the platforms and devices, and marks the default one. `--all` shows every property.

use ocl::enums::{DeviceInfo, PlatformInfo};
use ocl::{Device, Platform};

const PLATFORM_SUMMARY: &[PlatformInfo] = &[PlatformInfo::Vendor, PlatformInfo::Version];
const DEVICE_SUMMARY: &[DeviceInfo] = &[
    DeviceInfo::Type,
    DeviceInfo::Version,
    DeviceInfo::DriverVersion,
    DeviceInfo::MaxComputeUnits,
    DeviceInfo::MaxWorkGroupSize,
    DeviceInfo::GlobalMemSize,
    DeviceInfo::MaxMemAllocSize,
    DeviceInfo::LocalMemSize,
    DeviceInfo::ImageSupport,
];

fn main() -> ocl::Result<()> {
    let (platform_queries, device_queries) = match std::env::args_os().nth(1) {
        None => (PLATFORM_SUMMARY, DEVICE_SUMMARY),
        Some(option) if option == "--all" => (PlatformInfo::ALL, DeviceInfo::ALL),
        Some(_) => return Err("usage: info [--all]".into()),
    };
    let default = Device::best()?;
    let mut marked = 0;

    // A query fails if it needs a version or an extension that the driver lacks.
    for (p, platform) in Platform::list().into_iter().enumerate() {
        println!("Platform {p}: {}", platform.name()?);
        for &query in platform_queries {
            if let Ok(answer) = platform.info(query) {
                println!("  {:<48} {answer}", query.c_name());
            }
        }
        for (d, device) in Device::list_all(platform)?.into_iter().enumerate() {
            let mark = if device == default { " (the default)" } else { "" };
            marked += usize::from(device == default);
            println!("  Device {p}:{d}: {}{mark}", device.name()?);
            for &query in device_queries {
                if let Ok(answer) = device.info(query) {
                    println!("    {:<46} {answer}", query.c_name());
                }
            }
        }
    }
    assert_eq!(marked, 1, "the default device is listed once");
    println!("To choose another default, set OCL_DEVICE to its numbers or to part of its name.");
    Ok(())
}
