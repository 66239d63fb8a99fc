//! Keeps this library's code in memory.
//!
//! The library may be part of a plugin: a DLL or shared object that its host can unload. Our
//! threads, and the drivers that call us back, would then run code that is no longer there.

use std::ffi::c_void;
use std::sync::Once;

/// From now on, unloading the module that holds this code does nothing.
pub(crate) fn pin_this_module() {
    static PINNED: Once = Once::new();
    PINNED.call_once(|| pin((&raw const PINNED).cast()));
}

#[cfg(windows)]
fn pin(address: *const c_void) {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const c_void, module: *mut *mut c_void) -> i32;
    }
    // SAFETY: with `FROM_ADDRESS`, any address may stand for the name.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address, &mut std::ptr::null_mut()) };
}

#[cfg(unix)]
fn pin(address: *const c_void) {
    use super::libc::{Dl_info, RTLD_LAZY, RTLD_NOLOAD, dladdr, dlerror, dlopen};
    // SAFETY: zeros are a valid `Dl_info`, and `dladdr` gives the name of a module that is loaded.
    // `RTLD_NOLOAD` runs no code: it only adds a reference, which is never released.
    unsafe {
        let mut module: Dl_info = std::mem::zeroed();
        if dladdr(address, &mut module) != 0
            && dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD).is_null()
        {
            // This is the main program, which needs no pin. Leave no error for others to find.
            dlerror();
        }
    }
}
