//! Extensions of contexts: termination, logging, hints and `printf`.

use crate::context::Context;
use crate::prelude::*;
use crate::{Mock, Value};

const CONTEXT_TERMINATE: u64 = 0x2032;
const CONTEXT_TERMINATED: Code = -1121;
const PRINTF_CALLBACK: u64 = 0x40B0;

impl Context {
    fn property(&self, key: u64) -> Option<u64> {
        self.properties.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1])
    }
}

impl Mock {
    /// Sends a piece of a kernel's output to the `cl_arm_printf` callback of every live context.
    pub fn print(self, piece: &[u8]) {
        let callbacks: Vec<_> = (self.lock().objects.iter())
            .filter_map(|slot| slot.data.as_ref()?.downcast_ref::<Context>())
            .filter_map(|context| Some((context.property(PRINTF_CALLBACK)?, context.reporter?.1)))
            .collect();
        for (callback, user_data) in callbacks {
            // SAFETY: whoever created the context vouches for the type of its callback.
            let callback: extern "C" fn(*const u8, usize, usize, Address) =
                unsafe { std::mem::transmute(callback as usize) };
            callback(piece.as_ptr(), piece.len(), 1, user_data);
        }
    }
}

fn log(cl: &mut Locked, data: Address, size: usize) -> Result {
    cl.note("data", Value::Bytes(data.read(size)));
    Ok(())
}

extension_functions! {
    "cl_khr_terminate_context" {
        status fn clTerminateContextKHR(cl, context: Handle) {
            let is_terminable = cl.get::<Context>(context)?.property(CONTEXT_TERMINATE) == Some(1);
            require(is_terminable, INVALID_OPERATION)?;
            cl.fail_commands(CONTEXT_TERMINATED);
            Ok(())
        }
    }

    "cl_APPLE_ContextLoggingFunctions" {
        status fn clLogMessagesToSystemLogAPPLE(cl, text: Text, data: Address, size: usize, user: Address) {
            log(cl, data, size)
        }

        status fn clLogMessagesToStdoutAPPLE(cl, text: Text, data: Address, size: usize, user: Address) {
            log(cl, data, size)
        }

        status fn clLogMessagesToStderrAPPLE(cl, text: Text, data: Address, size: usize, user: Address) {
            log(cl, data, size)
        }
    }

    "cl_qcom_perf_hint" {
        status fn clSetPerfHintQCOM(cl, context: Handle, hint: u32) {
            cl.get::<Context>(context).map(drop)
        }
    }
}
