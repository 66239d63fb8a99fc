//! Which device to use when the program doesn't say.

use std::env;
use std::fmt::{self, Display};

use super::{get_device_ids, get_platform_ids};
use crate::driver::{Abilities, DeviceId, PlatformId};
use crate::error::{Error, Result};
use crate::sys::{INSTALL_A_DRIVER, Level, MapToVec, Topic};
use crate::tables::DeviceType;

/// Kinds of device, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    DiscreteGpu,
    OtherGpu,
    Accelerator,
    Cpu,
    Other,
}

struct Candidate {
    device: DeviceId,
    /// The platform's index and the device's, in the loader's order.
    position: (usize, usize),
    name: String,
    platform_name: String,
    device_type: DeviceType,
    rank: Rank,
}

impl Candidate {
    fn on(index: usize, platform: PlatformId) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for (i, device) in get_device_ids(platform, Some(DeviceType::ALL), None)?.iter().enumerate()
        {
            if !device.available()? {
                continue;
            }
            // No context can be made for a device whose version is unreadable.
            Abilities::of_device(*device)?;
            let device_type = device.device_type()?;
            // CPU comes first because simulators claim every type.
            let rank = if device_type.contains(DeviceType::CPU) {
                Rank::Cpu
            } else if device_type.contains(DeviceType::GPU) {
                // The query is absent from 1.0 and deprecated from 2.0.
                let integrated = device.host_unified_memory().unwrap_or(false);
                if integrated { Rank::OtherGpu } else { Rank::DiscreteGpu }
            } else if device_type.contains(DeviceType::ACCELERATOR) {
                Rank::Accelerator
            } else {
                Rank::Other
            };
            candidates.push(Candidate {
                device: *device,
                position: (index, i),
                name: device.name()?,
                platform_name: platform.name()?,
                device_type,
                rank,
            });
        }
        Ok(candidates)
    }

    /// `wanted` is a lower-case value of `OCL_DEVICE`.
    fn matches(&self, wanted: &str) -> bool {
        let position = wanted.split_once(':').and_then(|(p, d)| p.parse().ok().zip(d.parse().ok()));
        match (wanted, position) {
            ("gpu", _) => self.device_type.contains(DeviceType::GPU),
            ("cpu", _) => self.device_type.contains(DeviceType::CPU),
            ("accelerator", _) => self.device_type.contains(DeviceType::ACCELERATOR),
            (_, Some(position)) => self.position == position,
            _ => {
                [&self.name, &self.platform_name].iter().any(|n| n.to_lowercase().contains(wanted))
            }
        }
    }
}

impl Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.rank {
            Rank::DiscreteGpu | Rank::OtherGpu => "gpu",
            Rank::Accelerator => "accelerator",
            Rank::Cpu => "cpu",
            Rank::Other => "custom",
        };
        let (platform, device) = self.position;
        write!(f, "{platform}:{device}  {} ({kind}, {})", self.name, self.platform_name)
    }
}

fn setting(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// The usable devices of all platforms, best first: discrete GPUs, other GPUs, accelerators, CPUs.
/// Devices that the environment asks for (see [`default_device`]) come before all others.
pub fn ranked_devices() -> Result<Vec<DeviceId>> {
    Ok(ranked()?.map_to_vec(|candidate| candidate.device))
}

fn ranked() -> Result<Vec<Candidate>> {
    let (mut all, mut failure) = (Vec::new(), None);
    for (index, platform) in get_platform_ids()?.into_iter().enumerate() {
        // One broken driver must not hide the others.
        match Candidate::on(index, platform) {
            Ok(candidates) => all.extend(candidates),
            Err(error) => {
                Topic::Device
                    .log_once(Level::Warn, format_args!("platform {index} is left out: {error}"));
                failure = Some(error);
            }
        }
    }
    if all.is_empty() {
        let none = || format!("no OpenCL platform has a device. {INSTALL_A_DRIVER}");
        return Err(failure.unwrap_or_else(|| Error::NoDriver(none())));
    }

    let wanted = setting("OCL_DEVICE").map(|wanted| wanted.to_lowercase());
    let (platform, types) = match wanted {
        Some(_) => (None, DeviceType::ALL),
        None => (platform_setting()?, default_device_type()?),
    };
    let asked_for = |candidate: &Candidate| {
        wanted.as_ref().is_none_or(|wanted| candidate.matches(wanted))
            && platform.is_none_or(|index| candidate.position.0 == index)
            // Devices needn't report the DEFAULT bit, and every platform has such a device.
            && (candidate.device_type | DeviceType::DEFAULT).intersects(types)
    };
    if !all.iter().any(asked_for) {
        return Err(no_match(&all));
    }
    let (mut keys, mut ranked) = (Vec::new(), Vec::new());
    for candidate in all {
        let key = (!asked_for(&candidate), candidate.rank);
        let place = keys.partition_point(|&earlier| earlier <= key);
        keys.insert(place, key);
        ranked.insert(place, candidate);
    }
    Ok(ranked)
}

/// The variables that narrow the choice, with their values. Empty if there are none.
fn settings() -> String {
    let names: &[_] = match setting("OCL_DEVICE") {
        Some(_) => &["OCL_DEVICE"],
        None => &["OCL_DEFAULT_PLATFORM_IDX", "OCL_DEFAULT_DEVICE_TYPE"],
    };
    let settings: Vec<_> =
        names.iter().filter_map(|name| Some(format!("{name}={}", setting(name)?))).collect();
    settings.join(" and ")
}

fn listed(candidates: &[Candidate]) -> String {
    candidates.map_to_vec(|candidate| format!("\n  {candidate}")).concat()
}

#[cold]
fn no_match(all: &[Candidate]) -> Error {
    Error::NoDriver(format!(
        "no device matches {}. Set OCL_DEVICE to `gpu`, `cpu`, a position such as `0:0`, or part \
         of a name:{}",
        settings(),
        listed(all)
    ))
}

/// Says why the first of the `ranked` is the default.
fn log_choice(ranked: &[Candidate]) {
    let (best, others, settings) = (&ranked[0], &ranked[1..], settings());
    let why = match others.first() {
        _ if !settings.is_empty() => format!("it is the best that matches {settings}"),
        None => "it is the only one".to_owned(),
        Some(next) if next.rank == best.rank => "it is the first of the best kind".to_owned(),
        Some(_) => "the order is discrete GPUs, other GPUs, accelerators, CPUs".to_owned(),
    };
    let rest = if others.is_empty() { "" } else { ". The others:" };
    let text = format!("the default device is {best}, since {why}{rest}{}", listed(others));
    Topic::Device.log_once(Level::Info, format_args!("{text}"));
}

/// The best device of all platforms.
///
/// `OCL_DEVICE` narrows the choice: `gpu`, `cpu`, `accelerator`, a platform and device index such
/// as `1:0`, or part of the device's or platform's name, in any letter case. Without it,
/// `OCL_DEFAULT_PLATFORM_IDX` and `OCL_DEFAULT_DEVICE_TYPE` do. No match is an error that lists the
/// devices.
pub fn default_device() -> Result<DeviceId> {
    let ranked = ranked()?;
    if Topic::Device.wants(Level::Info) {
        log_choice(&ranked);
    }
    Ok(ranked[0].device)
}

/// The platform of the [`default_device`].
pub fn default_platform() -> Result<PlatformId> {
    default_device()?.platform()
}

/// The index of the [`default_platform`]; failing that `OCL_DEFAULT_PLATFORM_IDX`, or 0.
#[inline]
pub fn default_platform_idx() -> usize {
    let position = || {
        let default = default_platform().ok()?;
        get_platform_ids().ok()?.iter().position(|&platform| platform == default)
    };
    position().or_else(|| platform_setting().ok()?).unwrap_or(0)
}

fn platform_setting() -> Result<Option<usize>> {
    const NAME: &str = "OCL_DEFAULT_PLATFORM_IDX";
    let parse = |text: String| {
        text.parse().map_err(|_| Error::invalid(NAME, format_args!("`{text}` is not an index")))
    };
    setting(NAME).map(parse).transpose()
}

/// The types in `OCL_DEFAULT_DEVICE_TYPE`, such as `GPU` or `CPU|GPU`; all types if it is unset.
pub fn default_device_type() -> Result<DeviceType> {
    const NAME: &str = "OCL_DEFAULT_DEVICE_TYPE";
    let Some(text) = setting(NAME) else { return Ok(DeviceType::ALL) };
    bitflags::parser::from_str_strict(&text.to_uppercase()).map_err(|_| {
        let known = "DEFAULT, CPU, GPU, ACCELERATOR, CUSTOM or ALL";
        Error::invalid(NAME, format_args!("`{text}` is not one of {known}"))
    })
}
