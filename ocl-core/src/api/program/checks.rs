//! Keeps from drivers the programs and devices that they crash on instead of refusing.

use crate::driver::{DeviceId, Gate};
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::{ClDeviceIdPtr, Origin, Program, ProgramLock, devices_of};
use crate::sys::{self, cl_int};
use crate::tables::{ProgramBinaryType, ProgramBuildStatus};

/// The error that the specification asks of the driver.
#[cold]
pub(super) fn refusal<T>(call: &'static str, code: cl_int, why: &str) -> Result<T> {
    Err(Error::api(call, code)).detail(|| why.to_owned())
}

/// The device that this one was divided from, or else itself.
fn whole(mut device: DeviceId) -> Result<DeviceId> {
    while let Some(parent) = device.parent_device()? {
        device = parent;
    }
    Ok(device)
}

/// Where the list has the device, as its driver sees it.
pub(super) fn position(devices: &[DeviceId], device: DeviceId) -> Result<Option<usize>> {
    if let Some(index) = devices.iter().position(|&one| one == device) {
        return Ok(Some(index));
    }
    if !device.quirks()?.merges_sub_devices {
        return Ok(None);
    }
    for (index, &one) in devices.iter().enumerate() {
        if whole(one)? == whole(device)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The devices' handles, if they are among the owner's, which are `own`.
pub(super) fn devices_for(
    call: &'static str,
    owner: &impl Gate,
    own: &[DeviceId],
    devices: &[impl ClDeviceIdPtr],
) -> Result<Vec<DeviceId>> {
    let devices = devices_of(devices)?;
    for device in &devices {
        owner.ensure_same_platform(call, device)?;
        if position(own, *device)?.is_none() {
            let why = format!("`{}` is not a device of the context or program", device.name()?);
            return refusal(call, sys::CL_INVALID_DEVICE, &why);
        }
    }
    Ok(devices)
}

/// The devices to build for: the `chosen` or else all, once each and in the program's order.
pub(super) fn build_devices(
    call: &'static str,
    program: &Program,
    chosen: &[impl ClDeviceIdPtr],
) -> Result<Vec<DeviceId>> {
    let own = program.devices()?;
    let chosen = devices_for(call, program, &own, chosen)?;
    if chosen.is_empty() { Ok(own) } else { in_order_of(&own, &chosen) }
}

/// Those of the `devices` that `order` has, once each.
fn in_order_of(order: &[DeviceId], devices: &[DeviceId]) -> Result<Vec<DeviceId>> {
    let mut ordered = Vec::new();
    for index in 0..order.len() {
        for &device in devices {
            if position(order, device)? == Some(index) && !ordered.contains(&device) {
                ordered.push(device);
            }
        }
    }
    Ok(ordered)
}

impl Program {
    /// Locks the program for a call about its kernels. Intel's driver looks for those of a program
    /// that has none yet, and crashes.
    pub(crate) fn lock_executable(&self, call: &'static str) -> Result<ProgramLock<'_>> {
        let locked = self.lock();
        let is_unbuilt_binary =
            self.0.state.origin == Origin::Binary && self.last_build().devices.is_empty();
        if self.last_build().is_partial
            || (is_unbuilt_binary && self.quirks()?.crashes_on_unbuilt_binaries)
        {
            let why = "the program has no kernels until it is built or linked";
            return refusal(call, sys::CL_INVALID_PROGRAM_EXECUTABLE, why);
        }
        Ok(locked)
    }

    /// Fails if a launch on the device would crash, because the program has no code for it.
    pub(crate) fn ensure_built_for(&self, device: DeviceId) -> Result<()> {
        if !self.quirks()?.knows_only_the_last_build {
            return Ok(());
        }
        let last = self.last_build();
        if !last.devices.is_empty() && position(&last.devices, device)?.is_none() {
            let why = "the kernel's program is not built for the queue's device";
            return refusal("a launch", sys::CL_INVALID_PROGRAM_EXECUTABLE, why);
        }
        Ok(())
    }
}

/// The devices that a locked program has code for.
fn compiled_devices(program: &Program) -> Result<Vec<DeviceId>> {
    let mut devices = program.last_build().devices.clone();
    if devices.is_empty() || !program.quirks()?.knows_only_the_last_build {
        devices = program.devices()?;
    }
    let came_compiled = match program.0.state.origin {
        Origin::Binary => true,
        Origin::Unknown => program.source()?.is_empty(),
        _ => false,
    };
    let mut compiled = Vec::new();
    for device in devices {
        match program.build_status(device)? {
            ProgramBuildStatus::Success => compiled.push(device),
            ProgramBuildStatus::None if came_compiled => compiled.push(device),
            _ => {}
        }
    }
    Ok(compiled)
}

/// The devices to link the locked `inputs` for: those of the `chosen`, or else all, that the first
/// has code for.
pub(super) fn link_devices(
    call: &'static str,
    inputs: &[&Program],
    chosen: &[DeviceId],
) -> Result<Vec<DeviceId>> {
    let mut devices = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let compiled = compiled_devices(input)?;
        if index == 0 {
            devices =
                if chosen.is_empty() { compiled.clone() } else { in_order_of(&compiled, chosen)? };
        }
        ensure!(!compiled.is_empty(), call, "program {index} has not been compiled");
        let mut last = None;
        for &device in &devices {
            ensure!(
                !input.quirks()?.aborts_on_linking_executables
                    || input.binary_type(device)? != ProgramBinaryType::EXECUTABLE,
                call,
                "program {index} is linked already; compile it instead of building it"
            );
            let next = last.map_or(0, |last| last + 1);
            last = position(&compiled, device)?;
            ensure!(
                last.is_some(),
                call,
                "program {index} is not compiled for `{}`",
                device.name()?
            );
            ensure!(
                last <= Some(next) || !input.quirks()?.knows_only_the_last_build,
                call,
                "on this driver, program {index} must be compiled for just the link's devices"
            );
        }
    }
    ensure!(!devices.is_empty(), call, "program 0 is not compiled for any of the devices");
    Ok(devices)
}
