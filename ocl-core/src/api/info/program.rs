//! What can be asked about programs.

use crate::api::info::decode::Binaries;
use crate::driver::DeviceId;
use crate::handle::{ClDeviceIdPtr, Context, Program};
use crate::tables::*;

define_tables! {
    /// Properties of a program.
    pub enum ProgramInfo -> ProgramInfoResult for Program {
        /// The driver's count of references, for debugging.
        ReferenceCount = CL_PROGRAM_REFERENCE_COUNT => reference_count: u32;
        /// The context that it belongs to.
        Context = CL_PROGRAM_CONTEXT => context: Context;
        /// How many devices it is for.
        NumDevices = CL_PROGRAM_NUM_DEVICES => num_devices: u32;
        /// The devices that it is for.
        Devices = CL_PROGRAM_DEVICES => devices: Vec<DeviceId>;
        /// Its source, in one piece. May be empty if it wasn't made from source.
        Source = CL_PROGRAM_SOURCE => source: String;
        /// The size of each device's binary; 0 where there is none.
        BinarySizes = CL_PROGRAM_BINARY_SIZES => binary_sizes_bytes: Vec<usize>;
        /// Each device's binary; empty where there is none.
        Binaries = CL_PROGRAM_BINARIES => binaries: Vec<Vec<u8>> as Binaries;
        /// How many kernels it has, once built.
        #[requires(1.2)]
        NumKernels = CL_PROGRAM_NUM_KERNELS => num_kernels: usize;
        /// The names of its kernels, once built, separated by semicolons.
        #[requires(1.2)]
        #[list(kernel_name_list, ';')]
        KernelNames = CL_PROGRAM_KERNEL_NAMES => kernel_names: String;
        /// The intermediate language that it was made from; otherwise empty.
        #[requires(2.1 | "cl_khr_il_program")]
        Il = CL_PROGRAM_IL | CL_PROGRAM_IL_KHR => il: Vec<u8>;
        /// Whether its global variables have constructors.
        #[requires(2.2)]
        ScopeGlobalCtorsPresent = CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT(0x116A)
            => scope_global_ctors_present: bool;
        /// Whether its global variables have destructors.
        #[requires(2.2)]
        ScopeGlobalDtorsPresent = CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT(0x116B)
            => scope_global_dtors_present: bool;
    }

    /// Properties of a program's last build, compilation or link for one device.
    pub enum ProgramBuildInfo -> ProgramBuildInfoResult for Program(device: impl ClDeviceIdPtr) {
        /// How the last build for the device ended.
        BuildStatus = CL_PROGRAM_BUILD_STATUS => build_status: ProgramBuildStatus;
        /// The options of the last build for the device.
        BuildOptions = CL_PROGRAM_BUILD_OPTIONS => build_options: String;
        /// What the compiler said in the last build for the device.
        BuildLog = CL_PROGRAM_BUILD_LOG => build_log: String;
        /// What kind of binary the device has.
        #[requires(1.2)]
        BinaryType = CL_PROGRAM_BINARY_TYPE => binary_type: ProgramBinaryType;
        /// The total size of the program-scope variables on the device.
        #[requires(2.0)]
        BuildGlobalVariableTotalSize = CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
            => build_global_variable_total_size_bytes: usize;
    }
}
