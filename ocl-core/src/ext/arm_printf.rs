//! `cl_arm_printf`: what kernels print goes to a closure.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};
use std::{slice, str};

use crate::api::{ContextProperties, Printer};
use crate::reactor::callback;
use crate::reactor::callback::Listener;
use crate::sys::lock;
use crate::tables::ContextProperty;

super::extension! {
    "cl_arm_printf";

    impl ContextProperty {
        /// The function that receives what kernels print.
        PrintfCallbackArm = CL_PRINTF_CALLBACK_ARM(0x40B0);
        /// The size of each device's buffer for it.
        PrintfBufferSizeArm = CL_PRINTF_BUFFERSIZE_ARM(0x40B1);
    }
}

impl ContextProperties {
    /// Sends what kernels print to a closure, on the helper thread, in pieces of the driver's
    /// choosing. It needs `cl_arm_printf`.
    pub fn set_printf(&mut self, on_output: impl Fn(&str) + Send + Sync + 'static) {
        self.set_number(ContextProperty::PrintfCallbackArm, printed as *const () as isize);
        let on_output = Arc::new(on_output);
        self.printer = Some(Printer(Arc::new(move || decoding(on_output.clone()))));
    }

    /// Asks for this much room for what kernels print. It needs `cl_arm_printf`.
    pub fn set_printf_buffer_size_bytes(&mut self, size_bytes: usize) {
        self.set_number(ContextProperty::PrintfBufferSizeArm, size_bytes as isize);
    }
}

/// A listener that passes on the pieces as text.
#[inline]
fn decoding(on_output: Arc<dyn Fn(&str) + Send + Sync>) -> Box<Listener> {
    let unread = Mutex::new(Vec::new());
    Box::new(move |_, piece| {
        let mut unread = lock(&unread);
        unread.extend_from_slice(piece);
        // A piece may end within a character, whose start then waits for the next piece.
        let last = unread.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_cut = str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
        let whole = unread.len() - if is_cut { last.len() } else { 0 };
        let bytes: Vec<u8> = unread.drain(..whole).collect();
        if !bytes.is_empty() {
            on_output(&String::from_utf8_lossy(&bytes));
        }
    })
}

/// # Safety
/// `piece` is null or `len` bytes.
unsafe extern "C" fn printed(piece: *const c_char, len: usize, _last: usize, key: *mut c_void) {
    if !piece.is_null() {
        // SAFETY: the caller's contract.
        let piece = unsafe { slice::from_raw_parts(piece.cast(), len) };
        callback::report(callback::twin_of(key), b"", piece);
    }
}
