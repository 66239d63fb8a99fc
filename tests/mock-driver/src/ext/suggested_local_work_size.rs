//! `cl_khr_suggested_local_work_size`.

use crate::kernel::suggest_local_size;
use crate::prelude::*;

extension_functions! {
    "cl_khr_suggested_local_work_size" {
        status fn clGetKernelSuggestedLocalWorkSizeKHR(
            cl, queue: Handle, kernel: Handle, dims: u32, offset: In<usize>, global: In<usize>,
            local: Out<usize>,
        ) {
            suggest_local_size(cl, queue, kernel, dims, offset, global, local)
        }
    }
}
