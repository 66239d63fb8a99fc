//! Where each operating system keeps OpenCL, and how its users get a driver.

pub(super) struct System {
    /// The names of the OpenCL library, in the order to try them.
    pub libraries: &'static [&'static str],
    pub advice: &'static str,
}

pub(super) const THIS_SYSTEM: System = if cfg!(windows) {
    WINDOWS
} else if cfg!(target_vendor = "apple") {
    MACOS
} else if cfg!(target_os = "android") {
    ANDROID
} else {
    UNIX
};

/// The sentences that end an error about a missing library, platform or device.
pub(crate) const INSTALL_A_DRIVER: &str = THIS_SYSTEM.advice;

pub(super) const UNIX: System = System {
    libraries: &["libOpenCL.so.1", "libOpenCL.so"],
    advice: "Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU (Debian and \
        Ubuntu: `apt install pocl-opencl-icd ocl-icd-libopencl1`).",
};

pub(super) const WINDOWS: System = System {
    libraries: &["OpenCL.dll"],
    advice: "Install the graphics driver from your GPU's maker (NVIDIA, AMD, Intel or Qualcomm), \
        which includes OpenCL, or Intel's \"CPU Runtime for OpenCL Applications\" to run on the CPU.",
};

pub(super) const MACOS: System = System {
    libraries: &["/System/Library/Frameworks/OpenCL.framework/OpenCL"],
    advice: "OpenCL is part of macOS, but may have no device in a virtual machine; Apple's other \
        systems don't offer it. Install PoCL to run on the CPU (`brew install pocl`), and set \
        LIBOPENCL_SO to the libOpenCL.dylib of the loader that comes with it.",
};

/// Some makers put OpenCL only into a library of their own: Google, Arm and Imagination.
pub(super) const ANDROID: System = System {
    libraries: &["libOpenCL.so", "libOpenCL-pixel.so", "libGLES_mali.so", "libPVROCL.so"],
    advice: "Only the device's maker can supply OpenCL. From Android 12 on, an app can open it only \
        if its manifest names the library in a <uses-native-library> element.",
};
