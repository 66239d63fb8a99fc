//! Kernels and their arguments.

use super::define_tables;

define_tables! {
    /// Properties of a kernel's sub-groups on one device.
    #[requires(2.1)]
    pub enum KernelSubGroupInfo {
        /// The size of the largest sub-group, for a given local size.
        #[requires(2.1 | "cl_khr_subgroups")]
        MaxSubGroupSizeForNdrange = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE
            | CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR
           ;
        /// How many sub-groups a work-group of a given local size has.
        #[requires(2.1 | "cl_khr_subgroups")]
        SubGroupCountForNdrange = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE
            | CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR
           ;
        /// A local size that yields a given number of sub-groups; zeros if none does.
        LocalSizeForSubGroupCount = CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
        /// The most sub-groups in a work-group.
        MaxNumSubGroups = CL_KERNEL_MAX_NUM_SUB_GROUPS;
        /// The number of sub-groups that the program demands; otherwise 0.
        CompileNumSubGroups = CL_KERNEL_COMPILE_NUM_SUB_GROUPS;
    }

    /// What a kernel can be told besides its arguments.
    #[requires(2.0)]
    pub enum KernelExecInfo {
        /// The shared virtual memory that it reaches other than through arguments.
        SvmPtrs = CL_KERNEL_EXEC_INFO_SVM_PTRS;
        /// Whether it may reach any of the host's memory.
        SvmFineGrainSystem = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    }

    /// The address space of a kernel's parameter.
    #[requires(1.2)]
    pub enum KernelArgAddressQualifier {
        /// A `global` pointer, an image or a pipe.
        Global = CL_KERNEL_ARG_ADDRESS_GLOBAL;
        /// A `local` pointer.
        Local = CL_KERNEL_ARG_ADDRESS_LOCAL;
        /// A `constant` pointer.
        Constant = CL_KERNEL_ARG_ADDRESS_CONSTANT;
        /// A value.
        Private = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }

    /// What a kernel may do with an image or a pipe.
    #[requires(1.2)]
    pub enum KernelArgAccessQualifier {
        /// Read it.
        ReadOnly = CL_KERNEL_ARG_ACCESS_READ_ONLY;
        /// Write it.
        WriteOnly = CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        /// Read and write it.
        ReadWrite = CL_KERNEL_ARG_ACCESS_READ_WRITE;
        /// The parameter is neither an image nor a pipe.
        None = CL_KERNEL_ARG_ACCESS_NONE;
    }

    /// The qualifiers of a kernel's parameter.
    #[requires(1.2)]
    pub struct KernelArgTypeQualifier {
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
}
