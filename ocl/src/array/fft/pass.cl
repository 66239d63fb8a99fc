// What the kernels for a pass share. plan.rs has the terms. The host defines:
//   T       float or double
//   SUFFIX  that of its literals, unless they have none
//   WIDTH   how many pieces a work-item computes with at once, in the lanes of its vectors

#pragma OPENCL FP_CONTRACT ON

#ifdef SUFFIX
#define REAL(literal) JOIN(literal, SUFFIX)
#else
#define REAL(literal) literal
#endif
#define EACH(i, count) UNROLL for (uint i = 0; i < (count); i++)

// A complex number in memory, and one for each lane.
typedef JOIN(T, 2) Pair;
#if WIDTH == 1
typedef T Part;
#else
typedef JOIN(T, WIDTH) Part;
#endif
typedef struct {
    FIELD Part re, im;
} Z;

// `roots` is the table of that name in tables.rs, or for a real form, `HalfTurn`.
// The inverse transform is the conjugate of the forward one of the conjugates. So the imaginary parts of
// what is read and written are multiplied by `sign`. What is written is multiplied by `scale` too.
#define PASS_PARAMS                                                                                \
    global Pair *restrict out, global const Pair *restrict in, const Len in_start,                 \
        global const Pair *restrict twiddles, global const Pair *restrict roots,                   \
        const uint fine_bits, const Len pieces, const Len read_step, const Len write_step,         \
        const Len inner, const T sign, const T scale

INLINE Z spread(const Pair z) { return (Z){(Part)z.x, (Part)z.y}; }
INLINE Z plus(const Z a, const Z b) { return (Z){a.re + b.re, a.im + b.im}; }
INLINE Z minus(const Z a, const Z b) { return (Z){a.re - b.re, a.im - b.im}; }
INLINE Z times(const Z a, const Z b) { return (Z){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
INLINE Z scaled(const Z z, const T by) { return (Z){z.re * by, z.im * by}; }
INLINE Z plus_scaled(const Z a, const Z b, const T by) { return (Z){a.re + b.re * by, a.im + b.im * by}; }
INLINE Z signed_as(const Z z, const T sign) { return (Z){z.re, z.im * sign}; }
// Intel's CPU driver loses a negated number across a barrier, but not a difference.
INLINE Z conjugate(const Z z) { return (Z){z.re, 0 - z.im}; }
// Times -i.
INLINE Z turned(const Z z) { return (Z){z.im, -z.re}; }

// As in tables.rs.
INLINE Pair root(global const Pair *roots, const uint fine_bits, const uint power) {
    const uint count = 1u << fine_bits;
    const Pair coarse = roots[count + (power >> fine_bits)], fine = roots[power & (count - 1)];
    return coarse + (Pair)(coarse.x * fine.x - coarse.y * fine.y, coarse.x * fine.y + coarse.y * fine.x);
}

INLINE Len start_of(const Len piece, const Len step, const uint len) {
    return (piece - piece % step) * len + piece % step;
}

// Element `t` of a piece is twiddled by the root of `t` times this power.
INLINE uint power_of(const Len piece, const Len write_step, const Len inner) {
    return piece % write_step / inner;
}
