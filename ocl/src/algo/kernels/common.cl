// The start of every program. Before it the host defines GROUP, the work-group size.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Results must not depend on whether a compiler fuses a product with a sum.
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLL _Pragma("unroll")
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// Where this work-group's share of the input ends.
size_t chunk_end(const ulong chunk, const ulong len) {
    return min((get_group_id(0) + 1) * chunk, len);
}
