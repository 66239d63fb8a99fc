// The start of every program. Before it the host defines:
//   GROUP   the work-group size
//   FOLDED  if launches are folded: see `group_id`
//   U64     the unsigned 64-bit integer type, if the device has one; I64, the signed one
//   FIELD   what must qualify the numbers of a struct that is copied, returned or built in a loop
//   IN_32_BITS(x)  a result that is about to be cut to 16 bits, and must not be computed in so few

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Results must not depend on whether a compiler fuses a product with a sum.
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

// A number of elements, and a distance between two.
#ifdef U64
typedef U64 Len;
typedef I64 Stride;
#else
typedef uint Len;
typedef int Stride;
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// This work-group's number. Long work is split into launches, and the offset of each is the number
// of its first group. So kernels must use neither `get_group_id` nor `get_global_id`.
//
// A FOLDED launch has rows of 256 groups, and those beyond the input must do nothing. PoCL gives a thread
// neighbouring groups. So long chunks, and the groups of a lone row, are dealt across it, to reach many threads.
size_t group_id(void) {
    const size_t x = get_group_id(0);
#ifdef FOLDED
    return get_group_id(1) * 256 + (GROUP == 1 || get_num_groups(1) == 1 ? x % 16 * 16 + x / 16 : x);
#else
    return get_global_offset(0) + x;
#endif
}

// Where this work-group's share of the input ends.
size_t chunk_end(const Len chunk, const Len len) { return min((Len)(group_id() + 1) * chunk, len); }

INLINE Len div_ceil(const Len x, const Len y) { return (x + y - 1) / y; }
