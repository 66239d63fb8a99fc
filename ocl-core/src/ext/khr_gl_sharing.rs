//! `cl_khr_gl_sharing`: OpenGL buffers and textures as memory objects.

ocl_macros::extension_rows! {
    "cl_khr_gl_sharing";

    ContextProperty {
        /// The OpenGL context to share objects with.
        GlContextKhr = CL_GL_CONTEXT_KHR;
        /// That context's `EGLDisplay`.
        EglDisplayKhr = CL_EGL_DISPLAY_KHR;
        /// That context's X11 `Display`.
        GlxDisplayKhr = CL_GLX_DISPLAY_KHR;
        /// That context's Windows `HDC`.
        WglHdcKhr = CL_WGL_HDC_KHR;
        /// The CGL share group to share objects with.
        CglSharegroupKhr = CL_CGL_SHAREGROUP_KHR;
    }
    Status {
        /// The OpenGL context or share group is not valid.
        CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
}
