//! The properties of a new context.

use std::ffi::c_void;
use std::sync::Arc;
use std::{fmt, ptr};

use crate::api::Function;
use crate::driver::{Gate, PlatformId, PropertyList};
use crate::error::{Result, ensure};
use crate::reactor::callback::Listener;
use crate::sys::{self, CLeglDisplayKHR, ContextNotifyFn, cl_d3d10_device_source_khr};
use crate::tables::{ContextProperty, Need};

const GL: &[Need] = &[Need::Extension("cl_khr_gl_sharing"), Need::Extension("cl_APPLE_gl_sharing")];
const D3D10: &[Need] = &[Need::Extension("cl_khr_d3d10_sharing")];
const D3D11: &[Need] =
    &[Need::Extension("cl_khr_d3d11_sharing"), Need::Extension("cl_nv_d3d11_sharing")];
const DX9: &[Need] = &[Need::Extension("cl_khr_dx9_media_sharing")];

const KHRONOS_SHARE_GROUP: isize = sys::CL_CGL_SHAREGROUP_KHR;
pub(super) const APPLE_SHARE_GROUP: isize = sys::CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE;

/// The key of a CGL share group in a C list of properties: Apple's on macOS, and Khronos's
/// elsewhere.
pub const CL_CGL_SHAREGROUP_KHR_OS_SPECIFIC: isize =
    if cfg!(target_os = "macos") { APPLE_SHARE_GROUP } else { KHRONOS_SHARE_GROUP };

/// One property with its value. See [an example](ContextProperties).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ContextPropertyValue {
    /// The platform to use.
    Platform(PlatformId),
    /// Whether the program, not the driver, synchronises with other APIs.
    InteropUserSync(bool),
    /// An `ID3D10Device`.
    D3d10DeviceKhr(*mut cl_d3d10_device_source_khr),
    /// An OpenGL context.
    GlContextKhr(*mut c_void),
    /// The EGL display of the OpenGL context.
    EglDisplayKhr(CLeglDisplayKHR),
    /// The X display of the OpenGL context.
    GlxDisplayKhr(*mut c_void),
    /// A CGL share group.
    CglSharegroupKhr(*mut c_void),
    /// The Windows device context of the OpenGL context.
    WglHdcKhr(*mut c_void),
    /// An `IDirect3DDevice9`.
    AdapterD3d9Khr(isize),
    /// An `IDirect3DDevice9Ex`.
    AdapterD3d9exKhr(isize),
    /// An `IDXVAHD_Device`.
    AdapterDxvaKhr(isize),
    /// An `ID3D11Device`.
    D3d11DeviceKhr(*mut c_void),
}

// SAFETY: the pointers are only passed on, never followed.
unsafe impl Send for ContextPropertyValue {}
// SAFETY: as above.
unsafe impl Sync for ContextPropertyValue {}

impl ContextPropertyValue {
    fn encode(self) -> (ContextProperty, isize, &'static [Need]) {
        use ContextProperty as Key;
        match self {
            Self::Platform(platform) => (Key::Platform, platform.as_ptr() as isize, &[]),
            Self::InteropUserSync(on) => (Key::InteropUserSync, on.into(), &[Need::Version(1, 2)]),
            Self::D3d10DeviceKhr(ptr) => (Key::D3d10DeviceKhr, ptr as isize, D3D10),
            Self::GlContextKhr(ptr) => (Key::GlContextKhr, ptr as isize, GL),
            Self::EglDisplayKhr(ptr) => (Key::EglDisplayKhr, ptr as isize, GL),
            Self::GlxDisplayKhr(ptr) => (Key::GlxDisplayKhr, ptr as isize, GL),
            Self::CglSharegroupKhr(ptr) => (Key::CglSharegroupKhr, ptr as isize, GL),
            Self::WglHdcKhr(ptr) => (Key::WglHdcKhr, ptr as isize, GL),
            Self::AdapterD3d9Khr(address) => (Key::AdapterD3d9Khr, address, DX9),
            Self::AdapterD3d9exKhr(address) => (Key::AdapterD3d9exKhr, address, DX9),
            Self::AdapterDxvaKhr(address) => (Key::AdapterDxvaKhr, address, DX9),
            Self::D3d11DeviceKhr(ptr) => (Key::D3d11DeviceKhr, ptr as isize, D3D11),
        }
    }
}

/// The properties of a new context.
///
/// The driver follows the pointers of other APIs, so setting one is `unsafe`:
///
/// ```compile_fail,E0133
/// ocl_core::ContextProperties::new().gl_context(8 as *mut _);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ContextProperties {
    pub(crate) list: PropertyList<isize>,
    /// Keys whose values may be pointers that no `unsafe` call has vouched for.
    unvouched: Vec<isize>,
    pub(crate) printer: Option<Printer>,
    /// A function of the driver that also gets the context's errors.
    pub(crate) error_log: Option<&'static Function<ContextNotifyFn>>,
}

macro_rules! foreign_setters {
    ($($with:ident, $set:ident: $variant:ident, $what:literal;)*) => {$(
        #[doc = concat!("Sets ", $what, ".")]
        ///
        /// # Safety
        /// As for [`set_foreign_value`](Self::set_foreign_value).
        pub unsafe fn $with(mut self, handle: *mut c_void) -> ContextProperties {
            // SAFETY: the caller's contract.
            unsafe { self.$set(handle) };
            self
        }

        #[doc = concat!("Sets ", $what, ".")]
        ///
        /// # Safety
        /// As for [`set_foreign_value`](Self::set_foreign_value).
        pub unsafe fn $set(&mut self, handle: *mut c_void) {
            // SAFETY: the caller's contract.
            unsafe { self.set_foreign_value(ContextPropertyValue::$variant(handle)) }
        }
    )*};
}

impl ContextProperties {
    /// No properties.
    pub fn new() -> ContextProperties {
        ContextProperties::default()
    }

    /// Sets the platform.
    pub fn platform<P: Into<PlatformId>>(self, platform: P) -> ContextProperties {
        self.property_value(ContextPropertyValue::Platform(platform.into()))
    }

    /// Sets the platform.
    pub fn set_platform<P: Into<PlatformId>>(&mut self, platform: P) {
        self.set_property_value(ContextPropertyValue::Platform(platform.into()));
    }

    /// Says whether the program, not the driver, synchronises with other APIs.
    pub fn interop_user_sync(self, sync: bool) -> ContextProperties {
        self.property_value(ContextPropertyValue::InteropUserSync(sync))
    }

    /// Says whether the program, not the driver, synchronises with other APIs.
    pub fn set_interop_user_sync(&mut self, sync: bool) {
        self.set_property_value(ContextPropertyValue::InteropUserSync(sync));
    }

    foreign_setters! {
        gl_context, set_gl_context: GlContextKhr, "the OpenGL context to share with";
        glx_display, set_glx_display: GlxDisplayKhr, "the X display of the OpenGL context";
        egl_display, set_egl_display: EglDisplayKhr, "the EGL display of the OpenGL context";
        wgl_hdc, set_wgl_hdc: WglHdcKhr, "the Windows device context of the OpenGL context";
        cgl_sharegroup, set_cgl_sharegroup: CglSharegroupKhr, "the CGL share group";
    }

    /// As [`set_property_value`](Self::set_property_value).
    pub fn property_value(mut self, prop: ContextPropertyValue) -> ContextProperties {
        self.set_property_value(prop);
        self
    }

    /// Sets a property. A pointer of another API needs
    /// [`set_foreign_value`](Self::set_foreign_value); one that is set here makes creating the
    /// context fail.
    pub fn set_property_value(&mut self, prop: ContextPropertyValue) {
        let (key, value, needs) = prop.encode();
        self.list.set_gated(key as isize, value, key.c_name(), needs);
        if is_foreign(key as isize) {
            self.unvouched.push(key as isize);
        }
    }

    /// Sets a property whose value belongs to OpenGL or Direct3D.
    ///
    /// # Safety
    /// The value is a valid object of its kind whenever these properties are used, and for as long
    /// as a context made with them lives.
    ///
    /// OpenCL uses the objects that are shared with such a context only while they are acquired, and
    /// the other API only while they are not. It doesn't delete or redefine them while they are shared.
    pub unsafe fn set_foreign_value(&mut self, prop: ContextPropertyValue) {
        let (key, value, needs) = prop.encode();
        self.list.set_gated(key as isize, value, key.c_name(), needs);
        self.unvouched.retain(|&unvouched| unvouched != key as isize);
    }

    /// Sets an extension's property whose value is no pointer of the user's.
    pub(crate) fn set_number(&mut self, key: ContextProperty, value: isize) {
        self.list.set_gated(key as isize, value, key.c_name(), key.row().needs);
        self.unvouched.retain(|&unvouched| unvouched != key as isize);
    }

    /// The platform, if one is set.
    pub fn get_platform(&self) -> Option<PlatformId> {
        let address = self.list.get(sys::CL_CONTEXT_PLATFORM as isize).filter(|&a| a != 0)?;
        // SAFETY: it came from a `PlatformId`, from the driver, or from `from_raw`.
        Some(unsafe { PlatformId::from_raw(ptr::with_exposed_provenance_mut(address as usize)) })
    }

    /// Whether an OpenGL context or share group is set.
    pub fn contains_gl_context_or_sharegroup(&self) -> bool {
        self.get(ContextProperty::GlContextKhr)
            .or(self.get(ContextProperty::CglSharegroupKhr))
            .is_some()
    }

    /// A C list may have a share group under either key.
    fn get(&self, key: ContextProperty) -> Option<isize> {
        let is_share_group = key == ContextProperty::CglSharegroupKhr;
        self.list.get(key as isize).or(self.list.get(APPLE_SHARE_GROUP).filter(|_| is_share_group))
    }

    /// The zero-terminated list that C takes.
    pub fn to_raw(&self) -> Vec<isize> {
        self.with_share_group_key(CL_CGL_SHAREGROUP_KHR_OS_SPECIFIC)
    }

    fn with_share_group_key(&self, theirs: isize) -> Vec<isize> {
        let mut raw = self.list.to_raw();
        for pair in raw.chunks_exact_mut(2) {
            if pair[0] == KHRONOS_SHARE_GROUP {
                pair[0] = theirs;
            }
        }
        raw
    }

    /// Reads a C list, up to its terminator. Keys that this crate doesn't know are kept.
    ///
    /// # Safety
    /// Every value is valid for its key, as for [`set_foreign_value`](Self::set_foreign_value).
    #[inline]
    pub unsafe fn from_raw(raw_context_properties: &[isize]) -> Result<ContextProperties> {
        let mut properties = ContextProperties::new();
        for pair in raw_context_properties.chunks(2).take_while(|pair| pair[0] != 0) {
            ensure!(pair.len() == 2, "ContextProperties", "key {:#x} has no value", pair[0]);
            properties.list.set(pair[0], pair[1]);
        }
        Ok(properties)
    }

    /// The value of one property in a C list, if it is there and is a [`ContextPropertyValue`].
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    #[inline]
    pub unsafe fn extract_property_from_raw(
        property: ContextProperty,
        raw_context_properties: &[isize],
    ) -> Option<ContextPropertyValue> {
        use ContextPropertyValue::*;
        // SAFETY: the caller's contract.
        let all = unsafe { ContextProperties::from_raw(raw_context_properties) }.ok()?;
        let word = all.get(property)?;
        let ptr = ptr::with_exposed_provenance_mut::<c_void>(word as usize);
        let candidates = [
            InteropUserSync(word != 0),
            D3d10DeviceKhr(ptr.cast()),
            GlContextKhr(ptr),
            EglDisplayKhr(ptr),
            GlxDisplayKhr(ptr),
            CglSharegroupKhr(ptr),
            WglHdcKhr(ptr),
            AdapterD3d9Khr(word),
            AdapterD3d9exKhr(word),
            AdapterDxvaKhr(word),
            D3d11DeviceKhr(ptr),
        ];
        let mut candidates = candidates.into_iter().chain(all.get_platform().map(Platform));
        candidates.find(|value| value.clone().encode().0 == property)
    }

    /// Reads the list that an existing context reports. Its pointers may dangle before it is used
    /// for another.
    ///
    /// # Safety
    /// The list is a driver's reply.
    #[inline]
    pub(crate) unsafe fn reported(raw: &[isize]) -> Result<ContextProperties> {
        // SAFETY: a driver reports a valid platform, and the other values are marked below.
        let mut properties = unsafe { ContextProperties::from_raw(raw) }?;
        properties.unvouched =
            properties.list.iter().map(|(key, _)| key).filter(|&key| is_foreign(key)).collect();
        Ok(properties)
    }

    /// The C list, if `gate` can take it and every pointer in it is vouched for.
    pub(crate) fn checked(&self, call: &'static str, gate: &impl Gate) -> Result<Vec<isize>> {
        self.list.check(gate)?;
        ensure!(
            self.unvouched.is_empty(),
            call,
            "property {:#x} may be a pointer, so it must be set with the unsafe \
             `ContextProperties::set_foreign_value`",
            self.unvouched[0]
        );
        let is_apples = gate.meets(&[Need::Extension("cl_APPLE_gl_sharing")])?;
        Ok(self.with_share_group_key(if is_apples {
            APPLE_SHARE_GROUP
        } else {
            KHRONOS_SHARE_GROUP
        }))
    }
}

fn is_foreign(key: isize) -> bool {
    use ContextProperty::*;
    let numbers = [
        Platform, InteropUserSync, MemoryInitializeKhr, TerminateKhr, ShowDiagnosticsIntel,
        PrintfBufferSizeArm,
    ];
    numbers.iter().all(|&number| number as isize != key)
}

impl From<ContextProperties> for Vec<isize> {
    fn from(properties: ContextProperties) -> Vec<isize> {
        properties.to_raw()
    }
}

/// Makes, for each new context, the listener that receives what kernels print.
#[derive(Clone)]
pub(crate) struct Printer(pub Arc<dyn Fn() -> Box<Listener> + Send + Sync>);

impl PartialEq for Printer {
    fn eq(&self, other: &Printer) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Printer {}

// The closure is only ever called where a panic is contained.
impl std::panic::UnwindSafe for Printer {}
impl std::panic::RefUnwindSafe for Printer {}

impl fmt::Debug for Printer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Printer")
    }
}
