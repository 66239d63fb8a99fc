//! Creating contexts.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::{ptr, slice};

use super::ContextProperties;
use super::properties::APPLE_SHARE_GROUP;
use crate::api::{Function, get_device_ids, ranked_devices};
use crate::driver::{DeviceId, Gate, counted, create};
use crate::error::{Error, Result, ensure};
use crate::handle::{ClDeviceIdPtr, Context, devices_of};
use crate::reactor::callback;
use crate::reactor::callback::{Listener, Registration};
use crate::sys::{ContextNotifyFn, Level, MapToVec, Topic};
use crate::tables::DeviceType;

/// A C function that receives a context's errors: text, private data, its size, and `user_data`.
pub type CreateContextCallbackFn = extern "C" fn(*const c_char, *const c_void, usize, *mut c_void);

/// A pointer that is handed back to a C callback.
pub type UserDataPtr = *mut c_void;

/// Creates a context for devices of one platform. With a share group on macOS, it has that group's
/// GPUs in place of those listed.
///
/// `pfn_notify` is called as the closure of [`create_context_with_callback`] is.
#[doc(alias = "clCreateContext")]
pub fn create_context<D: ClDeviceIdPtr>(
    properties: Option<&ContextProperties>,
    device_ids: &[D],
    pfn_notify: Option<CreateContextCallbackFn>,
    user_data: Option<UserDataPtr>,
) -> Result<Context> {
    for_devices(properties, device_ids, c_listener(pfn_notify, user_data))
}

/// Creates a context whose errors go to `on_error`, as text and the driver's private data.
///
/// The closure runs on the helper thread, so it may call OpenCL. It is dropped with the last handle
/// to the context or to a queue, memory object, sampler or program of it.
pub fn create_context_with_callback<D: ClDeviceIdPtr>(
    properties: Option<&ContextProperties>,
    device_ids: &[D],
    on_error: impl Fn(&str, &[u8]) + Send + Sync + 'static,
) -> Result<Context> {
    for_devices(properties, device_ids, Some(Box::new(on_error)))
}

/// Creates a context for a platform's devices of one type. Without a platform in `properties`, it
/// takes that of the best such device.
///
/// `D` is unused; the signature is ocl-core 0.11's.
#[doc(alias = "clCreateContextFromType")]
#[allow(clippy::extra_unused_type_parameters)]
pub fn create_context_from_type<D: ClDeviceIdPtr>(
    properties: Option<&ContextProperties>,
    device_type: DeviceType,
    pfn_notify: Option<CreateContextCallbackFn>,
    user_data: Option<UserDataPtr>,
) -> Result<Context> {
    const CALL: &str = "clCreateContextFromType";
    let properties = properties.cloned().unwrap_or_default();
    let platforms = match properties.get_platform() {
        Some(platform) => vec![platform],
        None => ranked_devices()?.try_map_to_vec(Gate::platform_id)?,
    };
    for platform in platforms {
        let devices = get_device_ids(platform, Some(device_type), None)?;
        let Some(device) = devices.first() else { continue };
        let listeners = listeners(&properties, *device, c_listener(pfn_notify, user_data))?;
        let raw = properties.platform(platform).checked(CALL, device)?;
        let (notify, key) = notify_args(listeners.first());
        // SAFETY: the list is terminated and vouched for, and the new reference is handed over.
        let context = unsafe {
            let ptr =
                create!(clCreateContextFromType(raw.as_ptr(), device_type.bits(), notify, key));
            Context::from_raw_create_ptr(ptr?)
        };
        return introduced(&context.devices()?, context, listeners);
    }
    Err(Error::NoDriver(format!("{CALL}: there is no device of type {device_type:?}")))
}

fn for_devices(
    properties: Option<&ContextProperties>,
    devices: &[impl ClDeviceIdPtr],
    on_error: Option<Box<Listener>>,
) -> Result<Context> {
    const CALL: &str = "clCreateContext";
    let mut devices = devices_of(devices)?;
    ensure!(!devices.is_empty(), CALL, "the list of devices is empty");
    let properties = properties.cloned().unwrap_or_default();
    let platform = properties.get_platform().map_or_else(|| devices[0].platform_id(), Ok)?;
    devices.iter().try_for_each(|device| platform.ensure_same_platform(CALL, device))?;
    let listeners = listeners(&properties, devices[0], on_error)?;
    let raw = properties.platform(platform).checked(CALL, &devices[0])?;
    let (notify, key) = notify_args(listeners.first());
    // Apple's share group brings its own GPUs, and only a CPU may be listed beside it.
    let brings_gpus = raw.chunks_exact(2).any(|pair| pair[0] == APPLE_SHARE_GROUP);
    if brings_gpus {
        for device in std::mem::take(&mut devices) {
            if !device.device_type()?.contains(DeviceType::GPU) {
                devices.push(device);
            }
        }
    }
    let (count, list) = counted(&devices);
    // SAFETY: the list is terminated and vouched for, `DeviceId` is a transparent handle, and the
    // new reference is handed over.
    let context = unsafe {
        Context::from_raw_create_ptr(create!(clCreateContext(
            raw.as_ptr(),
            count,
            list.cast(),
            notify,
            key
        ))?)
    };
    let devices = if brings_gpus { context.devices()? } else { devices };
    introduced(&devices, context, listeners)
}

/// Completes a new context, and tells the logger of it.
fn introduced(
    devices: &[DeviceId],
    context: Context,
    listeners: Vec<Registration>,
) -> Result<Context> {
    context.introduce(devices, Arc::new(listeners))?;
    if Topic::Device.wants(Level::Info) {
        let names = devices.map_to_vec(DeviceId::label).join("`, `");
        let platform = context.platform_id()?.label();
        Topic::Device
            .log(Level::Info, format_args!("created a context for `{names}` of `{platform}`"));
        context.quirks()?.log(&platform);
    }
    Ok(context)
}

/// Registers the closures that the driver may call. The first receives the context's errors.
fn listeners(
    properties: &ContextProperties,
    device: DeviceId,
    on_error: Option<Box<Listener>>,
) -> Result<Vec<Registration>> {
    let log = properties.error_log.map(|log| log_writer(log, device)).transpose()?;
    if on_error.is_none() && log.is_none() && properties.printer.is_none() {
        return Ok(Vec::new());
    }
    let errors = Registration::listener(move |text, data| {
        log.iter().for_each(|log| log(text, data));
        on_error.iter().for_each(|on_error| on_error(text, data));
    })?;
    Ok(match properties.printer.as_ref().map(|printer| errors.twin((printer.0)())) {
        Some(printer) => vec![errors, printer],
        None => vec![errors],
    })
}

/// A closure that passes an error's text and private data to a logging function of the driver.
fn log_writer(log: &Function<ContextNotifyFn>, device: DeviceId) -> Result<Box<Listener>> {
    let log = log.of(&device)?;
    Ok(Box::new(move |text, data| {
        let text = format!("{text}\0");
        // SAFETY: the text ends in NUL, and the size is the data's.
        unsafe { log(text.as_ptr().cast(), data.as_ptr().cast(), data.len(), ptr::null_mut()) }
    }))
}

fn notify_args(listener: Option<&Registration>) -> (Option<ContextNotifyFn>, *mut c_void) {
    listener.map_or((None, ptr::null_mut()), |listener| (Some(notify), listener.key()))
}

/// # Safety
/// `text` is null or a C string, and `data` is null or `size` bytes.
unsafe extern "system" fn notify(
    text: *const c_char,
    data: *const c_void,
    size: usize,
    key: *mut c_void,
) {
    // SAFETY: the caller's contract.
    let (text, data) = unsafe {
        (
            if text.is_null() { c"" } else { CStr::from_ptr(text) },
            if data.is_null() { &[] } else { slice::from_raw_parts(data.cast(), size) },
        )
    };
    callback::report(key, text.to_bytes(), data);
}

fn c_listener(
    function: Option<CreateContextCallbackFn>,
    user_data: Option<UserDataPtr>,
) -> Option<Box<Listener>> {
    let function = function?;
    let user_data = user_data.map_or(0, |ptr| ptr.expose_provenance());
    Some(Box::new(move |text, data| {
        let text = format!("{text}\0");
        let user_data = ptr::with_exposed_provenance_mut(user_data);
        function(text.as_ptr().cast(), data.as_ptr().cast(), data.len(), user_data);
    }))
}
