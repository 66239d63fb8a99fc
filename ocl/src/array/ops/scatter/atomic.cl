// `add_local` and `add_global`: atomic additions of a SUM, of which OpenCL itself has only that of
// 32-bit integers. A sum is right only once the kernel has ended.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define ADD_TO_uint(space) atomic_add(sum, x);

#ifdef __ENDIAN_LITTLE__
#define LOW_WORD 0
#else
#define LOW_WORD 1
#endif

// Whoever makes the low word wrap adds the carry.
#define ADD_TO_ulong(space) \
    space uint *words = (space uint *)sum; \
    const uint low = x, high = (x >> 32) + (atomic_add(words + LOW_WORD, low) > ~low); \
    if (high != 0) atomic_add(words + 1 - LOW_WORD, high);

// A work-item takes the sum out, leaving zero, adds its term, and puts the result back. If that
// displaces another's result, it has a new term. Unlike retries of a compare-and-swap, contention
// thus merges terms and wastes no turn. Neighbours may run in lockstep, so after the first try half
// of them take while the others put.
#define ADD_BY_EXCHANGE(space, BITS, exchange) \
    for (uint turn = 0; JOIN(as_, BITS)(x) != 0; turn++) { \
        const bool takes = turn < 2 ? turn == 0 : (turn + (uint)get_local_id(0)) % 2; \
        const BITS found = exchange((space BITS *)sum, takes ? 0 : JOIN(as_, BITS)(x)); \
        x = takes ? x + JOIN(as_, SUM)(found) : JOIN(as_, SUM)(found); \
    }
#define ADD_TO_float(space) ADD_BY_EXCHANGE(space, uint, atomic_xchg)
#define ADD_TO_double(space) ADD_BY_EXCHANGE(space, U64, atom_xchg)

#define ADD_TO(space) JOIN(ADD_TO_, SUM)(space)

void add_local(local SUM *sum, SUM x) { ADD_TO(local) }

void add_global(global SUM *sum, SUM x) {
#ifdef NATIVE_ADD
    if (NATIVE_ADD(sum, x)) return;
#endif
    ADD_TO(global)
}
