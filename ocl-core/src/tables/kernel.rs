//! Kernels and their arguments.

use crate::ext::rows::{enum_table, flags_table, info_table};
use crate::{ClDeviceIdPtr, Context, Kernel, Program, Status};

info_table! {
    /// Properties of a kernel.
    pub enum KernelInfo -> KernelInfoResult for Kernel;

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

info_table! {
    /// Properties of a kernel's parameter. Drivers need keep them only for programs built from
    /// source with `-cl-kernel-arg-info`.
    #[requires(1.2)]
    pub enum KernelArgInfo -> KernelArgInfoResult for Kernel(index: u32);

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

info_table! {
    /// Properties of a kernel on one device.
    pub enum KernelWorkGroupInfo -> KernelWorkGroupInfoResult
    for Kernel(device: impl ClDeviceIdPtr) else {
        /// Kept so that patterns which name it compile. A failed query is an `Err`.
        Unavailable(Status) => "unavailable";
        /// The query is only for custom devices and built-in kernels.
        CustomBuiltinOnly => "only for custom devices and built-in kernels";
    };

    /// The most work-items in a work-group of this kernel.
    WorkGroupSize = CL_KERNEL_WORK_GROUP_SIZE => work_group_size: usize;
    /// The size that `reqd_work_group_size` demands; otherwise zeros.
    CompileWorkGroupSize = CL_KERNEL_COMPILE_WORK_GROUP_SIZE => compile_work_group_size: [usize; 3];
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
}

enum_table! {
    /// Properties of a kernel's sub-groups on one device.
    #[requires(2.1)]
    pub enum KernelSubGroupInfo;

    /// The size of the largest sub-group, for a given local size.
    #[requires(2.1 | "cl_khr_subgroups")]
    MaxSubGroupSizeForNdrange = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE | CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR
       ;
    /// How many sub-groups a work-group of a given local size has.
    #[requires(2.1 | "cl_khr_subgroups")]
    SubGroupCountForNdrange = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE | CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR
       ;
    /// A local size that yields a given number of sub-groups; zeros if none does.
    LocalSizeForSubGroupCount = CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
    /// The most sub-groups in a work-group.
    MaxNumSubGroups = CL_KERNEL_MAX_NUM_SUB_GROUPS;
    /// The number of sub-groups that the program demands; otherwise 0.
    CompileNumSubGroups = CL_KERNEL_COMPILE_NUM_SUB_GROUPS;
}

enum_table! {
    /// What a kernel can be told besides its arguments.
    #[requires(2.0)]
    pub enum KernelExecInfo;

    /// The shared virtual memory that it reaches other than through arguments.
    SvmPtrs = CL_KERNEL_EXEC_INFO_SVM_PTRS;
    /// Whether it may reach any of the host's memory.
    SvmFineGrainSystem = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
}

enum_table! {
    /// The address space of a kernel's parameter.
    #[requires(1.2)]
    pub enum KernelArgAddressQualifier;

    /// A `global` pointer, an image or a pipe.
    Global = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    /// A `local` pointer.
    Local = CL_KERNEL_ARG_ADDRESS_LOCAL;
    /// A `constant` pointer.
    Constant = CL_KERNEL_ARG_ADDRESS_CONSTANT;
    /// A value.
    Private = CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

enum_table! {
    /// What a kernel may do with an image or a pipe.
    #[requires(1.2)]
    pub enum KernelArgAccessQualifier;

    /// Read it.
    ReadOnly = CL_KERNEL_ARG_ACCESS_READ_ONLY;
    /// Write it.
    WriteOnly = CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    /// Read and write it.
    ReadWrite = CL_KERNEL_ARG_ACCESS_READ_WRITE;
    /// The parameter is neither an image nor a pipe.
    None = CL_KERNEL_ARG_ACCESS_NONE;
}

flags_table! {
    /// The qualifiers of a kernel's parameter.
    #[requires(1.2)]
    pub struct KernelArgTypeQualifier;

    /// No qualifier.
    NONE = CL_KERNEL_ARG_TYPE_NONE;
    /// It points to `const` data, or into `constant` memory.
    CONST = CL_KERNEL_ARG_TYPE_CONST;
    /// It is a `restrict` pointer.
    RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT;
    /// It points to `volatile` data.
    VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE;
    /// It is a pipe.
    #[requires(2.0)]
    PIPE = CL_KERNEL_ARG_TYPE_PIPE;
}
