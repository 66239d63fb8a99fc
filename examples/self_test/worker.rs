//! The side that calls OpenCL.

use ocl::enums::DeviceInfo;
use ocl::{Device, Error, Platform, Queue, Result, core};

use super::checks::CHECKS;
use super::protocol::{Answer, Listed, Task, Verdict};

pub fn perform(task: Task) {
    match task {
        Task::CountPlatforms => answer(platforms().map(|all| all.len().to_string())),
        Task::ListDevices(platform) => answer(device_names(platform)),
        Task::Check(listed, first) => {
            let (device, description) = match find(&listed) {
                Ok(device) => (device, describe(device)),
                Err(error) => return answer(Err(error)),
            };
            let queue = match Queue::builder().device(device).build() {
                Ok(queue) => queue,
                Err(error) => return answer(Err(format!("{error}\n{description}").into())),
            };
            answer(Ok(description));
            for (_, check) in &CHECKS[first..] {
                answer(check(&queue).map(|()| String::new()));
            }
        }
    }
}

fn answer(result: Result<String>) {
    let (verdict, text) = match result {
        Ok(text) => (Verdict::Passed, text),
        Err(Error::OclCore(core::Error::Unsupported(why))) => (Verdict::Skipped, why),
        Err(error) => (Verdict::Failed, error.to_string()),
    };
    Answer { verdict, text }.send();
}

fn platforms() -> Result<Vec<Platform>> {
    // Unlike the list, this says what to install when there is none.
    Platform::first()?;
    Ok(Platform::list())
}

fn devices(platform: usize) -> Result<Vec<Device>> {
    Device::list_all(platforms()?.get(platform).ok_or("the platform is no longer listed")?)
}

/// The device's name and its platform's, on one line.
fn full_name(device: &Device) -> Result<String> {
    let name = format!("{} ({})", device.name()?.trim(), device.platform()?.name()?);
    Ok(name.replace(char::is_control, " "))
}

fn device_names(platform: usize) -> Result<String> {
    // A device that can't say its name is still listed, so that it doesn't hide the others.
    let name = |device| full_name(device).unwrap_or_else(|_| "a device with no name".to_owned());
    Ok(devices(platform)?.iter().map(name).collect::<Vec<_>>().join("\n"))
}

/// The device, unless this process sees other drivers than the one that listed it.
fn find(listed: &Listed) -> Result<Device> {
    let device = *devices(listed.platform)?.get(listed.index).ok_or("it is no longer listed")?;
    match full_name(&device)? {
        name if name == listed.name => Ok(device),
        name => Err(format!("another device has taken its place in the list: {name}").into()),
    }
}

fn describe(device: Device) -> String {
    use DeviceInfo::*;
    let queries = [
        Type, Vendor, Version, DriverVersion, Profile, AddressBits, MaxComputeUnits,
        MaxWorkGroupSize, GlobalMemSize, LocalMemSize,
    ];
    let line = |query: DeviceInfo| match device.info(query) {
        Ok(answer) => format!("{}: {answer}", query.c_name()),
        Err(error) => format!("{}: {error}", query.c_name()),
    };
    queries.map(line).join("\n")
}
