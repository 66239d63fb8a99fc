//! Contexts.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use ocl_core::{
    self as core, ClContextPtr, ClVersions, ContextInfo, ContextInfoResult, ContextProperties,
    ContextPropertyValue, CreateContextCallbackFn, DeviceInfo, DeviceInfoResult, OpenclVersion,
    PlatformInfo, PlatformInfoResult, UserDataPtr, ffi,
};

use crate::error::Result;
use crate::objects::device::DeviceSpecifier;
use crate::objects::handle_macros::{displays_info, newtype};
use crate::objects::{Device, Platform};

/// A group of devices of one platform, to which buffers, programs, queues and events belong. Clones
/// share it.
///
/// A command can only use objects of one context, so most programs create one and keep it.
///
/// ```
/// let context = ocl::Context::builder().build()?;
/// let queue = ocl::Queue::new(&context, context.devices()[0], None)?;
/// assert_eq!(queue.device(), ocl::Device::best()?);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context(core::Context);

newtype!(Context, core::Context);
displays_info!(Context, info, ContextInfo::ALL);

impl Context {
    /// A builder.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::new()
    }

    /// Creates a context, with the defaults of [`ContextBuilder::build`].
    ///
    /// # Errors
    /// As for [`ContextBuilder::build`].
    pub fn new(
        properties: Option<ContextProperties>,
        device_spec: Option<DeviceSpecifier>,
        pfn_notify: Option<CreateContextCallbackFn>,
        user_data: Option<UserDataPtr>,
    ) -> Result<Context> {
        let properties = properties.unwrap_or_default();
        let devices = choose_devices(&properties, device_spec.as_ref())?;
        Ok(Context(core::create_context(Some(&properties), &devices, pfn_notify, user_data)?))
    }

    /// The devices. Empty only if the driver fails to answer.
    pub fn devices(&self) -> Vec<Device> {
        Device::list_from_core(self.0.devices().unwrap_or_default())
    }

    /// The devices at these indices, which wrap around.
    pub fn resolve_wrapping_device_idxs(&self, idxs: &[usize]) -> Vec<Device> {
        Device::resolve_idxs_wrap(idxs, &self.devices())
    }

    /// The device at an index, which wraps around.
    ///
    /// # Panics
    /// If the driver fails to list the devices.
    pub fn get_device_by_wrapping_index(&self, index: usize) -> Device {
        self.resolve_wrapping_device_idxs(&[index])[0]
    }

    /// The version of each device.
    ///
    /// # Errors
    /// If the driver refuses the query.
    #[inline]
    pub fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        Ok(self.0.device_versions()?)
    }

    /// The platform. Always `Some`; the signature is ocl 0.19's.
    ///
    /// # Errors
    /// If the driver refuses the query.
    pub fn platform(&self) -> Result<Option<Platform>> {
        Ok(self.0.platform()?.map(Platform::new))
    }

    /// The answer to a query about the platform.
    ///
    /// # Errors
    /// As for [`Platform::info`].
    #[inline]
    pub fn platform_info(&self, info_kind: PlatformInfo) -> Result<PlatformInfoResult> {
        self.device_at(0)?.platform()?.info(info_kind)
    }

    /// The answer to a query about the device at `index`.
    ///
    /// # Errors
    /// If the context has no device at `index`, and as for [`Device::info`].
    #[inline]
    pub fn device_info(&self, index: usize, info_kind: DeviceInfo) -> Result<DeviceInfoResult> {
        self.device_at(index)?.info(info_kind)
    }

    /// The answer to a query.
    ///
    /// # Errors
    /// If the query needs a version or an extension that the platform lacks, or the driver refuses
    /// it.
    #[inline]
    pub fn info(&self, info_kind: ContextInfo) -> Result<ContextInfoResult> {
        Ok(core::get_context_info(&self.0, info_kind)?)
    }

    pub(crate) fn device_at(&self, index: usize) -> Result<Device> {
        Ok(Device::resolve_idxs(&[index], &Device::list_from_core(self.0.devices()?))?[0])
    }
}

// SAFETY: it forwards to the core handle.
unsafe impl ClContextPtr for &Context {
    fn as_ptr(&self) -> ffi::cl_context {
        self.0.as_ptr()
    }
}

macro_rules! versions {
    ($($context:ty),*) => {$(
        impl ClVersions for $context {
            #[inline]
            fn device_versions(&self) -> core::Result<Vec<OpenclVersion>> {
                self.0.device_versions()
            }

            fn platform_version(&self) -> core::Result<OpenclVersion> {
                self.0.platform_version()
            }
        }
    )*};
}
versions!(Context, &Context);

fn choose_devices(
    properties: &ContextProperties,
    spec: Option<&DeviceSpecifier>,
) -> Result<Vec<Device>> {
    let platform = properties.get_platform().map(Platform::new);
    let all = match (spec, platform) {
        (Some(spec), _) => return spec.resolve(platform),
        (None, Some(_)) => DeviceSpecifier::All.resolve(platform)?,
        (None, None) => {
            // Programs take `devices()[0]`, so that must be the best one.
            let best = Device::best()?;
            let others =
                Device::list_all(best.platform()?)?.into_iter().filter(|&other| other != best);
            [best].into_iter().chain(others).collect()
        }
    };
    // Apple's share group brings its own GPUs, and most have no renderer for a CPU.
    if properties.contains_gl_context_or_sharegroup() {
        for &device in &all {
            let is_gpu = device.device_type()?.contains(core::DeviceType::GPU);
            if is_gpu && device.has_extension("cl_APPLE_gl_sharing")? {
                return Ok(vec![device]);
            }
        }
    }
    Ok(all)
}

/// Builds a [`Context`].
///
/// ```
/// let device = ocl::Device::best()?;
/// let context = ocl::Context::builder()
///     .devices(device)
///     .on_error(|report| eprintln!("the driver says: {report}"))
///     .build()?;
/// assert_eq!(context.devices(), [device]);
/// # Ok::<(), ocl::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct ContextBuilder {
    pub(crate) properties: ContextProperties,
    devices: Option<DeviceSpecifier>,
    on_error: Option<Arc<OnError>>,
}

type OnError = dyn Fn(&str) + Send + Sync;

impl ContextBuilder {
    /// A builder with nothing set.
    pub fn new() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// Replaces all properties, except a platform that `properties` leaves open.
    pub fn properties(&mut self, mut properties: ContextProperties) -> &mut ContextBuilder {
        if let (None, Some(platform)) = (properties.get_platform(), self.properties.get_platform())
        {
            properties.set_platform(platform);
        }
        self.properties = properties;
        self
    }

    /// Sets one property; see [`ContextProperties::set_property_value`].
    pub fn property(&mut self, prop_val: ContextPropertyValue) -> &mut ContextBuilder {
        self.properties.set_property_value(prop_val);
        self
    }

    /// Sets the platform.
    pub fn platform(&mut self, platform: Platform) -> &mut ContextBuilder {
        self.properties.set_platform(platform);
        self
    }

    /// Sets the OpenGL context to share with.
    ///
    /// # Safety
    /// As for [`ContextProperties::set_foreign_value`].
    pub unsafe fn gl_context(&mut self, gl_handle: *mut c_void) -> &mut ContextBuilder {
        // SAFETY: the caller's contract.
        unsafe { self.properties.set_gl_context(gl_handle) };
        self
    }

    /// Sets the X display of the OpenGL context.
    ///
    /// # Safety
    /// As for [`ContextProperties::set_foreign_value`].
    pub unsafe fn glx_display(&mut self, glx_display: *mut c_void) -> &mut ContextBuilder {
        // SAFETY: the caller's contract.
        unsafe { self.properties.set_glx_display(glx_display) };
        self
    }

    /// Sets the devices.
    pub fn devices<D: Into<DeviceSpecifier>>(&mut self, device_spec: D) -> &mut ContextBuilder {
        self.devices = Some(device_spec.into());
        self
    }

    /// Sends the driver's error reports to a closure. It runs on the library's background thread,
    /// so it may call OpenCL, but should not block for long.
    pub fn on_error(
        &mut self,
        on_error: impl Fn(&str) + Send + Sync + 'static,
    ) -> &mut ContextBuilder {
        self.on_error = Some(Arc::new(on_error));
        self
    }

    /// Creates the context. With nothing set it has all devices of the
    /// [best device](Device::best)'s platform, that one first.
    ///
    /// # Errors
    /// - There is no device, or none matches the [`devices`](Self::devices); see
    ///   [`DeviceSpecifier::to_device_list`].
    /// - The devices are of different platforms, or not of the [`platform`](Self::platform).
    /// - A property needs a version or an extension that the device lacks.
    /// - A pointer of OpenGL or Direct3D was set with the safe [`property`](Self::property).
    pub fn build(&self) -> Result<Context> {
        let devices = choose_devices(&self.properties, self.devices.as_ref())?;
        let properties = Some(&self.properties);
        Ok(Context(match self.on_error.clone() {
            Some(on_error) => {
                core::create_context_with_callback(properties, &devices, move |text, _| {
                    on_error(text)
                })?
            }
            None => core::create_context(properties, &devices, None, None)?,
        }))
    }
}

impl fmt::Debug for ContextBuilder {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContextBuilder")
            .field("properties", &self.properties)
            .field("devices", &self.devices)
            .finish_non_exhaustive()
    }
}
