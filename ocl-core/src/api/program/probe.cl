// OCL_PROBE(k, T) writes the size of the type T, and a number that tells which built-in type it is: 32
// times the scalar's place in `Scalar::ALL`, plus the lanes. `bool` is 31, and any other type 0.

// Some programs pick their precision by redefining one of these.
#undef half
#undef float
#undef double

#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#define OCL_IS(T, U, code) (__builtin_types_compatible_p(T, U) ? (code) : 0)
#else
#define OCL_IS(T, U, code) 0
#endif
#define OCL_ANY(T, S, k) (OCL_IS(T, S, 32 * k + 1) + OCL_IS(T, S##2, 32 * k + 2) \
    + OCL_IS(T, S##3, 32 * k + 3) + OCL_IS(T, S##4, 32 * k + 4) + OCL_IS(T, S##8, 32 * k + 8) \
    + OCL_IS(T, S##16, 32 * k + 16))

#ifdef __EMBEDDED_PROFILE__
#define OCL_LONGS(T) 0
#else
#define OCL_LONGS(T) (OCL_ANY(T, long, 6) + OCL_ANY(T, ulong, 7))
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define OCL_HALVES(T) OCL_ANY(T, half, 8)
#else
#define OCL_HALVES(T) 0
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define OCL_DOUBLES(T) OCL_ANY(T, double, 10)
#else
#define OCL_DOUBLES(T) 0
#endif

#define OCL_PROBE(k, T) ocl_out[2 * k] = sizeof(T); \
    ocl_out[2 * k + 1] = OCL_ANY(T, char, 0) + OCL_ANY(T, uchar, 1) + OCL_ANY(T, short, 2) \
        + OCL_ANY(T, ushort, 3) + OCL_ANY(T, int, 4) + OCL_ANY(T, uint, 5) + OCL_LONGS(T) \
        + OCL_HALVES(T) + OCL_ANY(T, float, 9) + OCL_DOUBLES(T) + OCL_IS(T, bool, 31);
