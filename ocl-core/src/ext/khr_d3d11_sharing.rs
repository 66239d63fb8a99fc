//! `cl_khr_d3d11_sharing`: Direct3D 11 buffers and textures as memory objects. NVIDIA's
//! `cl_nv_d3d11_sharing` serves too.
//!
//! The `ExtensionFunctions` parameters remain from ocl-core 0.11, and are ignored: the context or
//! queue decides whose function is called.

use std::ptr;

use super::ExtensionFunctions;
use super::sharing::{handovers, share};
use crate::driver::{DeviceId, OpenclVersion, list};
use crate::error::Result;
use crate::handle::{ClContextPtr, ClPlatformIdPtr, Mem};
use crate::sys::*;
use crate::tables::MemFlags;

super::extension! {
    "cl_khr_d3d11_sharing";

    impl ContextInfo {
        /// Whether resources made with `D3D11_RESOURCE_MISC_SHARED` are faster.
        D3d11PreferSharedResourcesKhr = CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR(0x402D)
            => d3d11_prefer_shared_resources: bool;
    }

    impl MemInfo {
        /// The address of the Direct3D 11 resource behind it.
        #[requires("cl_khr_d3d11_sharing" | "cl_nv_d3d11_sharing")]
        D3d11ResourceKhr = CL_MEM_D3D11_RESOURCE_KHR(0x401E) => d3d11_resource: usize;
    }

    impl ImageInfo {
        /// The Direct3D 11 subresource behind it.
        #[requires("cl_khr_d3d11_sharing" | "cl_nv_d3d11_sharing")]
        D3d11SubresourceKhr = CL_IMAGE_D3D11_SUBRESOURCE_KHR(0x401F) => d3d11_subresource: u32;
    }

    impl CommandType {
        /// Takes objects over from Direct3D 11.
        AcquireD3d11ObjectsKhr = CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR(0x4020);
        /// Hands objects back to Direct3D 11.
        ReleaseD3d11ObjectsKhr = CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR(0x4021);
    }

    impl Status {
        /// The Direct3D 11 device can't share with these devices.
        CL_INVALID_D3D11_DEVICE_KHR(-1006);
        /// The Direct3D 11 resource can't be shared.
        CL_INVALID_D3D11_RESOURCE_KHR(-1007);
        /// The resource was acquired before.
        CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR(-1008);
        /// The resource was used before it was acquired.
        CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR(-1009);
    }

    /// The kind of object for which [`get_device_ids_from_d3d11`] finds devices.
    pub enum D3d11DeviceSource {
        /// An `ID3D11Device`.
        Device = CL_D3D11_DEVICE_KHR(0x4019);
        /// An `IDXGIAdapter`.
        DxgiAdapter = CL_D3D11_DXGI_ADAPTER_KHR(0x401A);
    }

    /// Which devices [`get_device_ids_from_d3d11`] finds.
    pub enum D3d11DeviceSet {
        /// Those that share with it best.
        Preferred = CL_PREFERRED_DEVICES_FOR_D3D11_KHR(0x401B);
        /// All that can share with it.
        All = CL_ALL_DEVICES_FOR_D3D11_KHR(0x401C);
    }

    ["cl_khr_d3d11_sharing", "cl_nv_d3d11_sharing"] {
        fn clGetDeviceIDsFromD3D11KHR(
            platform: cl_platform_id, d3d_device_source: cl_uint, d3d_object: *mut c_void,
            d3d_device_set: cl_uint, num_entries: cl_uint, devices: *mut cl_device_id,
            num_devices: *mut cl_uint
        ) -> cl_int;
        fn clCreateFromD3D11BufferKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void; errcode_ret
        ) -> cl_mem;
        fn clCreateFromD3D11Texture2DKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void, subresource: cl_uint;
            errcode_ret
        ) -> cl_mem;
        fn clCreateFromD3D11Texture3DKHR(
            context: cl_context, flags: cl_mem_flags, resource: *mut c_void, subresource: cl_uint;
            errcode_ret
        ) -> cl_mem;
        fn clEnqueueAcquireD3D11ObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
        fn clEnqueueReleaseD3D11ObjectsKHR(
            queue: cl_command_queue, num_objects: cl_uint, mem_objects: *const cl_mem,
            num_events: cl_uint, wait_list: *const cl_event, event: *mut cl_event
        ) -> cl_int;
    }
}

/// The platform's devices that can share with a Direct3D 11 device or adapter.
///
/// # Safety
/// `object` is a live object of the kind that `source` says.
#[doc(alias = "clGetDeviceIDsFromD3D11KHR")]
pub unsafe fn get_device_ids_from_d3d11<P: ClPlatformIdPtr>(
    platform: P,
    source: D3d11DeviceSource,
    object: *mut c_void,
    set: D3d11DeviceSet,
) -> Result<Vec<DeviceId>> {
    let functions = ExtensionFunctions::of_platform(platform)?;
    let found = list(ptr::null_mut(), |capacity, devices, count| {
        // SAFETY: the caller's contract, and `list` passes room for `capacity` handles.
        clGetDeviceIDsFromD3D11KHR.call(&functions, |find| unsafe {
            find(platform.as_ptr(), source as u32, object, set as u32, capacity, devices, count)
        })
    });
    match found {
        Err(error) if error.api_code() == Some(CL_DEVICE_NOT_FOUND) => Ok(Vec::new()),
        found => crate::api::wrap(&found?),
    }
}

/// Shares a Direct3D 11 buffer with a context that was made for its device.
///
/// # Safety
/// `buffer` is a live `ID3D11Buffer`.
#[doc(alias = "clCreateFromD3D11BufferKHR")]
pub unsafe fn create_from_d3d11_buffer<C: ClContextPtr>(
    context: C,
    buffer: cl_id3d11_buffer,
    flags: MemFlags,
    _extension_fns: &ExtensionFunctions,
) -> Result<Mem> {
    let function = &clCreateFromD3D11BufferKHR;
    // SAFETY: the caller's contract.
    unsafe { share(function, context, |f, cx, status| f(cx, flags.bits(), buffer, status)) }
}

/// Shares a subresource of a 2-D texture, as an image.
///
/// # Safety
/// `texture` is a live `ID3D11Texture2D`.
#[doc(alias = "clCreateFromD3D11Texture2DKHR")]
pub unsafe fn create_from_d3d11_texture2d<C: ClContextPtr>(
    context: C,
    texture: cl_id3d11_texture2d,
    subresource: cl_uint,
    flags: MemFlags,
    _device_versions: Option<&[OpenclVersion]>,
    _extension_fns: &ExtensionFunctions,
) -> Result<Mem> {
    let (function, flags) = (&clCreateFromD3D11Texture2DKHR, flags.bits());
    // SAFETY: the caller's contract.
    unsafe { share(function, context, |f, cx, status| f(cx, flags, texture, subresource, status)) }
}

/// Shares a subresource of a 3-D texture, as an image.
///
/// # Safety
/// `texture` is a live `ID3D11Texture3D`.
#[doc(alias = "clCreateFromD3D11Texture3DKHR")]
pub unsafe fn create_from_d3d11_texture3d<C: ClContextPtr>(
    context: C,
    texture: cl_id3d11_texture3d,
    subresource: cl_uint,
    flags: MemFlags,
    _device_versions: Option<&[OpenclVersion]>,
    _extension_fns: &ExtensionFunctions,
) -> Result<Mem> {
    let (function, flags) = (&clCreateFromD3D11Texture3DKHR, flags.bits());
    // SAFETY: the caller's contract.
    unsafe { share(function, context, |f, cx, status| f(cx, flags, texture, subresource, status)) }
}

handovers! {
    /// Takes objects over from Direct3D 11, after its earlier calls. With `interop_user_sync`, the
    /// program must have waited for those.
    pub fn enqueue_acquire_d3d11_objects(_extension_fns: &ExtensionFunctions)
        = clEnqueueAcquireD3D11ObjectsKHR;
    /// Hands objects back to Direct3D 11, whose later calls wait for that. With `interop_user_sync`,
    /// the program must wait for the command.
    pub fn enqueue_release_d3d11_objects(_extension_fns: &ExtensionFunctions)
        = clEnqueueReleaseD3D11ObjectsKHR;
}
