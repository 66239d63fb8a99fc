//! Contexts.

use crate::device::Unit;
use crate::platform;
use crate::prelude::*;

type Report = extern "system" fn(*const u8, *const u8, usize, Address);

pub(crate) struct Context {
    pub devices: Vec<Handle>,
    pub properties: Vec<u64>,
    pub reporter: Option<Reporter>,
    pub default_device_queue: Handle,
}
object!(Context, "context", INVALID_CONTEXT);

/// A context's error callback.
#[derive(Clone, Copy)]
pub(crate) struct Reporter(Report, pub Address);

impl Reporter {
    pub fn report(self, message: &[u8], private_info: &[u8]) {
        let message = [message, &[0]].concat();
        let info = if private_info.is_empty() { std::ptr::null() } else { private_info.as_ptr() };
        self.0(message.as_ptr(), info, private_info.len(), self.1);
    }
}

const SHARE_GROUP_KEYS: [(u32, &str); 2] = [
    (CGL_SHAREGROUP_KHR, "cl_khr_gl_sharing"),
    (CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE, "cl_APPLE_gl_sharing"),
];

/// Apple's share group brings every GPU, and only a CPU may be listed beside it.
fn with_share_group(cl: &mut Locked, listed: Vec<Handle>) -> Result<Vec<Handle>> {
    for &device in &listed {
        require(cl.get::<Unit>(device)?.device.kind == DEVICE_TYPE_CPU, INVALID_DEVICE)?;
    }
    let apple = cl.platforms.iter().find(|&&it| cl.has_extension(it, "cl_APPLE_gl_sharing"));
    let apple = *apple.ok_or(INVALID_PROPERTY)?;
    Ok([platform::devices(cl, apple, DEVICE_TYPE_GPU)?, listed].concat())
}

fn create(
    cl: &mut Locked,
    properties: Properties,
    devices: Vec<Handle>,
    reporter: Option<Reporter>,
) -> Result<Handle> {
    let platform = cl.slot_mut(*devices.first().ok_or(INVALID_VALUE)?).platform;
    let platform = properties.get(CONTEXT_PLATFORM).map_or(platform, |p| Handle(p as usize));
    if devices.iter().any(|&device| cl.slot_mut(device).platform != platform) {
        return Err(cl.violation("a device belongs to another platform", INVALID_DEVICE));
    }
    let keys = Vec::from_iter(properties.words().into_iter().step_by(2));
    require((0..keys.len()).all(|i| !keys[..i].contains(&keys[i])), INVALID_PROPERTY)?;
    for (key, extension) in SHARE_GROUP_KEYS {
        let is_known = properties.get(key).is_none() || cl.has_extension(platform, extension);
        require(is_known, INVALID_PROPERTY)?;
    }
    let (properties, parents) = (properties.words(), devices.clone());
    let context = Context { devices, properties, reporter, default_device_queue: Handle::NULL };
    Ok(cl.create(context, &parents))
}

entry_points! {
    since 1, 0 {
        create fn clCreateContext(
            cl, properties: Properties, num_devices: u32, devices: In<Handle>,
            notify: Option<Report>, user_data: Address,
        ) {
            let mut devices = cl.list::<Unit>("devices", devices, num_devices)?;
            if properties.get(CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE).is_some() {
                devices = with_share_group(cl, devices)?;
            }
            create(cl, properties, devices, notify.map(|notify| Reporter(notify, user_data)))
        }

        create fn clCreateContextFromType(
            cl, properties: Properties, kind: u64, notify: Option<Report>, user_data: Address,
        ) {
            let chosen = properties.get(CONTEXT_PLATFORM).map(|p| Handle(p as usize));
            let platform = chosen.or(cl.platforms.first().copied()).ok_or(INVALID_PLATFORM)?;
            let devices = platform::devices(cl, platform, kind)?;
            create(cl, properties, devices, notify.map(|notify| Reporter(notify, user_data)))
        }

        status fn clRetainContext(cl, context: Handle) {
            cl.retain::<Context>(context)
        }

        status fn clReleaseContext(cl, context: Handle) {
            cl.release::<Context>(context)
        }

        info fn clGetContextInfo(cl, context: Handle, param: u32) {
            let version = cl.version_of(context);
            let Context { devices, properties, .. } = cl.get(context)?;
            Ok(match param {
                CONTEXT_DEVICES => Info::list(devices.clone()),
                CONTEXT_PROPERTIES => Info::list(properties.clone()),
                CONTEXT_REFERENCE_COUNT => cl.references(context),
                CONTEXT_NUM_DEVICES if version >= (1, 1) => (devices.len() as u32).into(),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 3, 0 {
        status fn clSetContextDestructorCallback(
            cl, context: Handle, notify: Notify, user_data: Address,
        ) {
            cl.on_destruction::<Context>(context, notify, user_data)
        }
    }
}
