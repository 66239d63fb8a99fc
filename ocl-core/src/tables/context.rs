//! Contexts.

use super::define_tables;

pub use ContextProperty as ContextInfoOrPropertiesPointerType;

define_tables! {
    /// The keys of a context's list of properties.
    pub enum ContextProperty: isize {
        /// The platform to use.
        Platform = CL_CONTEXT_PLATFORM;
        /// Whether the user synchronises objects shared with other APIs.
        #[requires(1.2)]
        InteropUserSync = CL_CONTEXT_INTEROP_USER_SYNC;
        /// The `ID3D10Device` to share resources with.
        #[requires("cl_khr_d3d10_sharing")]
        D3d10DeviceKhr = CL_CONTEXT_D3D10_DEVICE_KHR;
        /// The `ID3D11Device` to share resources with.
        #[requires("cl_khr_d3d11_sharing")]
        D3d11DeviceKhr = CL_CONTEXT_D3D11_DEVICE_KHR;
        /// The `IDirect3DDevice9` to share surfaces with.
        #[requires("cl_khr_dx9_media_sharing")]
        AdapterD3d9Khr = CL_CONTEXT_ADAPTER_D3D9_KHR;
        /// The `IDirect3DDevice9Ex` to share surfaces with.
        #[requires("cl_khr_dx9_media_sharing")]
        AdapterD3d9exKhr = CL_CONTEXT_ADAPTER_D3D9EX_KHR;
        /// The `IDXVAHD_Device` to share surfaces with.
        #[requires("cl_khr_dx9_media_sharing")]
        AdapterDxvaKhr = CL_CONTEXT_ADAPTER_DXVA_KHR;
    }
}
