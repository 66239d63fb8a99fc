// NVIDIA's own atomic additions of floats. Each returns whether it has added the term.

#ifdef NATIVE_ADD

// The instruction flushes subnormal numbers to zero, which can't matter beside a larger term.
bool add_float(global float *sum, const float x) {
    if (fabs(x) < 0x1p-100f) return false;
    __asm__ volatile("red.global.add.f32 [%0], %1;" :: "l"(sum), "f"(x) : "memory");
    return true;
}

bool add_double(global double *sum, const double x) {
    __asm__ volatile("red.global.add.f64 [%0], %1;" :: "l"(sum), "d"(x) : "memory");
    return true;
}

#endif
