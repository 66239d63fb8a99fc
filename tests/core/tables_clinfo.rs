//! The numbers and text of platforms and devices are those that `clinfo --raw` prints.

use std::collections::HashMap;

use ocl::core::__private::table_index::{Row, row};
use ocl::core::*;

/// `clinfo`'s values by C name, for one device and its platform.
fn clinfo(platform: usize, device: usize) -> Option<HashMap<String, String>> {
    let text =
        crate::common::output_of("clinfo", &["--raw", "-d", &format!("{platform}:{device}")])?;
    let lines = text.lines().map(|line| &line[line.find("CL_").unwrap_or(0)..]);
    let pairs = lines.map(|line| line.split_once(' ').unwrap_or((line, "")));
    Some(pairs.map(|(name, value)| (name.into(), value.trim().into())).collect())
}

fn name_versions(list: &[NameVersion]) -> String {
    let items = list.iter().map(|item| format!("{}:{:#x}", item.name, item.version.to_packed()));
    items.collect::<Vec<_>>().join(" ")
}

/// The value as `clinfo` writes it.
fn platform_text(result: PlatformInfoResult) -> String {
    match result {
        PlatformInfoResult::NumericVersion(version) => format!("{:#x}", version.to_packed()),
        PlatformInfoResult::ExtensionsWithVersion(list) => name_versions(&list),
        other => other.into(),
    }
}

/// The value as `clinfo` writes it, or `None` if it changes from one moment to the next.
fn device_text(result: DeviceInfoResult) -> Option<String> {
    use DeviceInfoResult::*;
    Some(match result {
        GlobalMemSize(_) | MaxMemAllocSize(_) | MaxClockFrequency(_) => return None,
        NumericVersion(version) => format!("{:#x}", version.to_packed()),
        Version(version) => format!("OpenCL {version}"),
        ExtensionsWithVersion(list)
        | IlsWithVersion(list)
        | BuiltInKernelsWithVersion(list)
        | OpenclCAllVersions(list)
        | OpenclCFeatures(list) => name_versions(&list),
        other => other.into(),
    })
}

/// Compares one value, unless `clinfo` has it in words of its own. Returns whether it did.
fn compare(row: &Row, ours: &str, clinfo: &HashMap<String, String>) -> bool {
    let mut names = [row.c_name].into_iter().chain(row.aliases.iter().copied());
    let Some(theirs) = names.find_map(|name| clinfo.get(name)) else { return false };
    let theirs = match theirs.as_str() {
        "CL_TRUE" => "true".into(),
        "CL_FALSE" => "false".into(),
        text if row.c_name == "CL_DEVICE_VERSION" => {
            text.split(' ').take(2).collect::<Vec<_>>().join(" ")
        }
        text if text.is_empty() || text.starts_with("CL_") || text.starts_with('<') => {
            return false;
        }
        text => text.to_owned(),
    };
    let bare = |text: &str| text.replace(['[', ']', ',', '-'], "").trim().to_owned();
    let is_same_number = || {
        theirs
            .strip_prefix("0x")
            .and_then(|hex| u64::from_str_radix(hex, 16).ok())
            .is_some_and(|n| n.to_string() == ours)
    };
    assert!(
        bare(ours) == bare(&theirs) || is_same_number(),
        "{}: {ours:?}, but clinfo has {theirs:?}",
        row.c_name
    );
    true
}

#[test]
fn platforms_and_devices_agree_with_clinfo() {
    let mut compared = 0;
    for (platform_index, platform) in get_platform_ids().unwrap().into_iter().enumerate() {
        let devices = get_device_ids(platform, Some(DeviceType::ALL), None).unwrap();
        for (device_index, device) in devices.into_iter().enumerate() {
            let theirs = clinfo(platform_index, device_index);
            need!(theirs.is_some(), "clinfo");
            let of_platform = PlatformInfo::ALL.iter().filter_map(|&query| {
                Some((row(query.c_name()), platform_text(get_platform_info(platform, query).ok()?)))
            });
            // A driver needn't write these unless it says that they are valid.
            let is_defined = |query: &&DeviceInfo| {
                !matches!(query.c_name(), "CL_DEVICE_LUID" | "CL_DEVICE_NODE_MASK")
                    || crate::common::has(device.luid_valid(), |is_valid| is_valid)
            };
            let of_device = DeviceInfo::ALL.iter().filter(is_defined).filter_map(|&query| {
                Some((row(query.c_name()), device_text(get_device_info(device, query).ok()?)?))
            });
            // Extensions' own values are compared only by their own tests.
            let core = of_platform.chain(of_device).filter(|(row, _)| row.version().is_some());
            compared +=
                core.filter(|(row, ours)| compare(row, ours, theirs.as_ref().unwrap())).count();
        }
    }
    assert!(compared >= 50, "only {compared} values were compared");
}
