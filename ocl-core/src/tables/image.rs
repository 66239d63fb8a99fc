//! Images.

use super::define_tables;
use enum_primitive_derive::Primitive;

pub use ImageChannelDataType as ChannelType;

define_tables! {
    /// The channels of a pixel, in the order in which they are stored.
    #[derive(Primitive)]
    pub enum ImageChannelOrder {
        /// Red.
        R = CL_R;
        /// Alpha.
        A = CL_A;
        /// Red, green.
        Rg = CL_RG;
        /// Red, alpha.
        Ra = CL_RA;
        /// Red, green, blue, in a packed data type.
        Rgb = CL_RGB;
        /// Red, green, blue, alpha.
        Rgba = CL_RGBA;
        /// Blue, green, red, alpha.
        Bgra = CL_BGRA;
        /// Alpha, red, green, blue.
        Argb = CL_ARGB;
        /// One value, read as all four channels.
        Intensity = CL_INTENSITY;
        /// One value, read as red, green and blue.
        Luminance = CL_LUMINANCE;
        /// Red, padding.
        #[requires(1.1)]
        Rx = CL_Rx;
        /// Red, green, padding.
        #[requires(1.1)]
        Rgx = CL_RGx;
        /// Red, green, blue, padding, in a packed data type.
        #[requires(1.1)]
        Rgbx = CL_RGBx;
        /// Depth.
        #[requires(2.0 | "cl_khr_depth_images")]
        Depth = CL_DEPTH;
        /// Depth and stencil.
        #[requires("cl_khr_gl_depth_images")]
        DepthStencil = CL_DEPTH_STENCIL;
        /// Red, green, blue, in sRGB.
        #[requires(2.0)]
        Srgb = CL_sRGB;
        /// Red, green, blue, padding, in sRGB.
        #[requires(2.0)]
        Srgbx = CL_sRGBx;
        /// Red, green, blue, alpha, in sRGB.
        #[requires(2.0)]
        Srgba = CL_sRGBA;
        /// Blue, green, red, alpha, in sRGB.
        #[requires(2.0)]
        Sbgra = CL_sBGRA;
        /// Alpha, blue, green, red.
        #[requires(2.0)]
        Abgr = CL_ABGR;
    }

    /// How the channels of a pixel are encoded.
    #[derive(Primitive)]
    pub enum ImageChannelDataType {
        /// An `i8`, read as -1 to 1.
        SnormInt8 = CL_SNORM_INT8;
        /// An `i16`, read as -1 to 1.
        SnormInt16 = CL_SNORM_INT16;
        /// A `u8`, read as 0 to 1.
        UnormInt8 = CL_UNORM_INT8;
        /// A `u16`, read as 0 to 1.
        UnormInt16 = CL_UNORM_INT16;
        /// Channels of 5, 6 and 5 bits in a `u16`, read as 0 to 1.
        UnormShort565 = CL_UNORM_SHORT_565;
        /// Three channels of 5 bits in a `u16`, read as 0 to 1.
        UnormShort555 = CL_UNORM_SHORT_555;
        /// Three channels of 10 bits in a `u32`, read as 0 to 1.
        UnormInt101010 = CL_UNORM_INT_101010;
        /// An `i8`.
        SignedInt8 = CL_SIGNED_INT8;
        /// An `i16`.
        SignedInt16 = CL_SIGNED_INT16;
        /// An `i32`.
        SignedInt32 = CL_SIGNED_INT32;
        /// A `u8`.
        UnsignedInt8 = CL_UNSIGNED_INT8;
        /// A `u16`.
        UnsignedInt16 = CL_UNSIGNED_INT16;
        /// A `u32`.
        UnsignedInt32 = CL_UNSIGNED_INT32;
        /// A 16-bit float.
        HalfFloat = CL_HALF_FLOAT;
        /// An `f32`.
        Float = CL_FLOAT;
        /// 24 bits of depth, read as 0 to 1.
        #[requires("cl_khr_gl_depth_images")]
        UnormInt24 = CL_UNORM_INT24;
        /// Channels of 10, 10, 10 and 2 bits in a `u32`, read as 0 to 1.
        #[requires(2.1)]
        UnormInt101010_2 = CL_UNORM_INT_101010_2;
    }
}
