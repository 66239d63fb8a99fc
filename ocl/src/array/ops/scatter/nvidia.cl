// NVIDIA's own atomic additions of floats. Each returns whether it has added the term, and if so, sets
// `old` to what it has added it to.

#ifdef NATIVE_ADD

// The instruction flushes subnormal numbers to zero, which can't matter beside a larger term.
INLINE bool add_float(global float *sum, const float x, float *old) {
    if (fabs(x) < 0x1p-100f) return false;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(*old) : "l"(sum), "f"(x) : "memory");
    return true;
}

INLINE bool add_double(global double *sum, const double x, double *old) {
    __asm__ volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(*old) : "l"(sum), "d"(x) : "memory");
    return true;
}

#endif
