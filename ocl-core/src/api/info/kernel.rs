//! What can be asked about kernels.

use crate::api::Kernel;
use crate::handle::{ClDeviceIdPtr, Context, Program};
use crate::tables::*;

define_tables! {
    /// Properties of a kernel.
    pub enum KernelInfo -> KernelInfoResult for Kernel {
        /// Its name in the program.
        FunctionName = CL_KERNEL_FUNCTION_NAME => function_name: String;
        /// How many arguments it takes.
        NumArgs = CL_KERNEL_NUM_ARGS => num_args: u32;
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_KERNEL_REFERENCE_COUNT => reference_count: u32;
        /// The context that it belongs to.
        Context = CL_KERNEL_CONTEXT => context: Context;
        /// The program that it is part of.
        Program = CL_KERNEL_PROGRAM => program: Program;
        /// The `__attribute__`s of its declaration, separated by spaces.
        #[requires(1.2)]
        Attributes = CL_KERNEL_ATTRIBUTES => attributes: String;
    }

    /// Properties of a kernel's parameter. Drivers need keep them only for programs built from
    /// source with `-cl-kernel-arg-info`.
    #[requires(1.2)]
    pub enum KernelArgInfo -> KernelArgInfoResult for Kernel(index: u32) {
        /// The parameter's address space.
        AddressQualifier = CL_KERNEL_ARG_ADDRESS_QUALIFIER
            => arg_address_qualifier: KernelArgAddressQualifier;
        /// What the kernel may do with an image or pipe parameter.
        AccessQualifier = CL_KERNEL_ARG_ACCESS_QUALIFIER
            => arg_access_qualifier: KernelArgAccessQualifier;
        /// The parameter's type without qualifiers, such as `float4*`. Typedefs aren't resolved.
        TypeName = CL_KERNEL_ARG_TYPE_NAME => arg_type_name: String;
        /// The qualifiers of a pointer or pipe parameter.
        TypeQualifier = CL_KERNEL_ARG_TYPE_QUALIFIER => arg_type_qualifier: KernelArgTypeQualifier;
        /// The parameter's name.
        Name = CL_KERNEL_ARG_NAME => arg_name: String;
    }

    /// Properties of a kernel on one device.
    pub enum KernelWorkGroupInfo -> KernelWorkGroupInfoResult
    for Kernel(device: impl ClDeviceIdPtr) {
        /// The most work-items in a work-group of this kernel.
        WorkGroupSize = CL_KERNEL_WORK_GROUP_SIZE => work_group_size: usize;
        /// The size that `reqd_work_group_size` demands; otherwise zeros.
        CompileWorkGroupSize = CL_KERNEL_COMPILE_WORK_GROUP_SIZE
            => compile_work_group_size: [usize; 3];
        /// How much local memory it uses, with the arguments set so far.
        LocalMemSize = CL_KERNEL_LOCAL_MEM_SIZE => local_mem_size_bytes: u64;
        /// Its work-groups run best at a multiple of this size.
        PreferredWorkGroupSizeMultiple = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
            => preferred_work_group_size_multiple: usize;
        /// How much private memory each work-item uses at least.
        PrivateMemSize = CL_KERNEL_PRIVATE_MEM_SIZE => private_mem_size_bytes: u64;
        /// The largest global size. Only for custom devices and built-in kernels.
        #[requires(1.2)]
        GlobalWorkSize = CL_KERNEL_GLOBAL_WORK_SIZE => max_global_work_size: [usize; 3];
    } else {
        /// Kept so that patterns which name it compile. A failed query is an `Err`.
        Unavailable(Status) => "unavailable";
        /// The query is only for custom devices and built-in kernels.
        CustomBuiltinOnly => "only for custom devices and built-in kernels";
    }
}
