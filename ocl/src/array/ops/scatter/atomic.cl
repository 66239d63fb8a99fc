// Atomic additions of a SUM, of which OpenCL itself has only that of 32-bit integers. Each returns its
// `loss`. A sum is right only once the kernel has ended.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define ADD_TO_uint(space) \
    const uint old = atomic_add(sum, x); \
    return loss(old, x, old + x);

#ifdef __ENDIAN_LITTLE__
#define LOW_WORD 0
#else
#define LOW_WORD 1
#endif

// Whoever makes the low word wrap adds the carry.
#define EXTENDED(word) (IS_SIGNED_TYPE(OUT) ? (I64)(int)(word) : (I64)(uint)(word))
#define ADD_TO_ulong(space) \
    space uint *words = (space uint *)sum; \
    const uint low = x; \
    const I64 high = EXTENDED(x >> 32) + (atomic_add(words + LOW_WORD, low) > ~low); \
    if (high == 0) return 0; \
    const uint old = atomic_add(words + 1 - LOW_WORD, (uint)high); \
    const I64 next = EXTENDED(old) + high; \
    return next != EXTENDED(next);

// A work-item takes the sum out, leaving zero, adds its term, and puts the result back. If that
// displaces another's result, it has a new term. Unlike retries of a compare-and-swap, contention
// thus merges terms and wastes no turn. Neighbours may run in lockstep, so after the first try half
// of them take while the others put.
#define EXCHANGE_float(space, at, x) as_float(atomic_xchg((space uint *)(at), as_uint(x)))
#define EXCHANGE_double(space, at, x) as_double(atom_xchg((space U64 *)(at), as_ulong(x)))
#define ADD_BY_EXCHANGE(space, exchange, as_bits) \
    SUM lost = 0; \
    for (uint turn = 0; as_bits(x) != 0; turn++) { \
        const bool takes = turn < 2 ? turn == 0 : (turn + (uint)get_local_id(0)) % 2; \
        const SUM found = exchange(space, sum, takes ? (SUM)0 : x), own = takes ? x : 0; \
        x = own + found; \
        lost += ROUNDING_ERROR(own, found, x); \
    } \
    return lost;
#define ADD_TO_float(space) ADD_BY_EXCHANGE(space, EXCHANGE_float, as_uint)
#define ADD_TO_double(space) ADD_BY_EXCHANGE(space, EXCHANGE_double, as_ulong)

#define ADD_TO(space) JOIN(ADD_TO_, SUM)(space)
#define TAKE_OUT(space, at) JOIN(EXCHANGE_, SUM)(space, at, (SUM)0)

INLINE SUM add_local(local SUM *sum, SUM x) { ADD_TO(local) }

INLINE SUM add_global(global SUM *sum, SUM x) {
#ifdef NATIVE_ADD
    SUM before;
    if (NATIVE_ADD(sum, x, &before)) return ROUNDING_ERROR(before, x, before + x);
#endif
    ADD_TO(global)
}

// Adds the term `x`. It gives whether a sum of integers has wrapped.
#if ROUNDS
// An error of up to `slack` units in the last place of its term is dropped. Any other goes to the rest.
// Should that have grown to lose as much, it moves into the sum. The error of an infinite sum is NaN,
// and never counts.
#define COUNTS(lost) (fabs(lost) > fabs(x) * (slack * (sizeof(SUM) == 4 ? 0x1p-23f : 0x1p-52f)))
#define ADD_TERM(space, add) \
    SUM lost = add(sum, x); \
    if (!COUNTS(lost)) return false; \
    lost = add(rest, lost); \
    if (!COUNTS(lost)) return false; \
    lost = add(sum, TAKE_OUT(space, rest) + lost); \
    if (isfinite(lost)) add(rest, lost); \
    return false;
#else
#define ADD_TERM(space, add) return add(sum, x);
#endif

INLINE bool add_term_locally(local SUM *sum, local SUM *rest, const SUM x, const float slack) {
    ADD_TERM(local, add_local)
}

INLINE bool add_term(global SUM *sum, global SUM *rest, const SUM x, const float slack) {
    ADD_TERM(global, add_global)
}
