//! The ways in which real drivers differ, where the specification lets them or in spite of it.

use crate::device::MAX_WORK_GROUP;

/// How a [`Platform`](crate::Platform) acts. The default is the most obliging.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// What starts its commands.
    pub flushing: Flushing,
    /// Which kernels' parameters it describes.
    pub arg_info: ArgInfo,
    /// The largest work-group of every kernel, whatever the device allows.
    pub max_kernel_group: usize,
    /// Whether it has the embedded profile. Without `cles_khr_int64`, a program whose source or
    /// options name `long` or `ulong` then fails to build.
    pub is_embedded: bool,
    /// Whether an empty `CL_KERNEL_EXEC_INFO_SVM_PTRS` is refused even in its lawful form.
    pub refuses_empty_svm_set: bool,
    /// Whether it refuses what real drivers let pass: image formats beyond the required ones,
    /// `-D` without a space after it, and building a program that has kernels or is built in.
    pub is_pedantic: bool,
}

impl Default for Habits {
    fn default() -> Habits {
        Habits {
            flushing: Flushing::Needless,
            arg_info: ArgInfo::OnRequest,
            max_kernel_group: MAX_WORK_GROUP,
            is_embedded: false,
            refuses_empty_svm_set: false,
            is_pedantic: false,
        }
    }
}

/// What starts the commands of a queue. Each is more helpful than the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flushing {
    /// A flush, a blocking call or the last release of that very queue.
    WhenTold,
    /// Also a query of the status of one of its events.
    WhenAsked,
    /// Also one of its events in the wait list of another queue's command.
    WhenAskedOrAwaited,
    /// They start as soon as they are enqueued.
    Needless,
}

/// Which programs `clGetKernelArgInfo` answers for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArgInfo {
    /// Those built with `-cl-kernel-arg-info`.
    OnRequest,
    /// Those built from source with that option, which is all that the specification promises.
    OfSourceOnRequest,
    /// All. For a binary or IL, it makes up names, types such as `__opaque_ptr;8`, and qualifiers.
    OfSourceOrMadeUp,
}
