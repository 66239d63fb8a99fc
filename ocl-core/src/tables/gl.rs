//! Sharing with OpenGL.

use super::define_tables;
use enum_primitive_derive::Primitive;

define_tables! {
    /// The kind of OpenGL object behind a memory object.
    #[requires("cl_khr_gl_sharing")]
    #[derive(Primitive)]
    pub enum ClGlObjectType {
        /// A buffer.
        ClGlObjectBuffer = CL_GL_OBJECT_BUFFER;
        /// A 2D texture.
        ClGlObjectTexture2D = CL_GL_OBJECT_TEXTURE2D;
        /// A 3D texture.
        ClGlObjectTexture3D = CL_GL_OBJECT_TEXTURE3D;
        /// A renderbuffer.
        ClGlObjectRenderbuffer = CL_GL_OBJECT_RENDERBUFFER;
        /// An array of 2D textures.
        ClGlObjectTexture2DArray = CL_GL_OBJECT_TEXTURE2D_ARRAY;
        /// A 1D texture.
        ClGlObjectTexture1D = CL_GL_OBJECT_TEXTURE1D;
        /// An array of 1D textures.
        ClGlObjectTexture1DArray = CL_GL_OBJECT_TEXTURE1D_ARRAY;
        /// A buffer texture.
        ClGlObjectTextureBuffer = CL_GL_OBJECT_TEXTURE_BUFFER;
    }

    /// The OpenGL texture targets that can be shared.
    #[unregistered]
    pub enum GlTextureTarget {
        /// A 1D texture.
        GlTexture1d = GL_TEXTURE_1D;
        /// An array of 1D textures.
        GlTexture1dArray = GL_TEXTURE_1D_ARRAY;
        /// A buffer texture.
        GlTextureBuffer = GL_TEXTURE_BUFFER;
        /// A 2D texture.
        GlTexture2d = GL_TEXTURE_2D;
        /// An array of 2D textures.
        GlTexture2dArray = GL_TEXTURE_2D_ARRAY;
        /// A 3D texture.
        GlTexture3d = GL_TEXTURE_3D;
        /// The +x face of a cube map.
        GlTextureCubeMapPositiveX = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
        /// The +y face of a cube map.
        GlTextureCubeMapPositiveY = GL_TEXTURE_CUBE_MAP_POSITIVE_Y;
        /// The +z face of a cube map.
        GlTextureCubeMapPositiveZ = GL_TEXTURE_CUBE_MAP_POSITIVE_Z;
        /// The -x face of a cube map.
        GlTextureCubeMapNegativeX = GL_TEXTURE_CUBE_MAP_NEGATIVE_X;
        /// The -y face of a cube map.
        GlTextureCubeMapNegativeY = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
        /// The -z face of a cube map.
        GlTextureCubeMapNegativeZ = GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
        /// A rectangle texture.
        GlTextureRectangle = GL_TEXTURE_RECTANGLE;
    }
}
