// Adding terms at their indices. The host defines:
//   SUM          the type that terms are added in: theirs, or for integers, uint or ulong
//   ROUNDS       1 if they are floats. Each sum then has a *rest*, of what rounding has dropped
//   CHECKS_SUMS  1 if they are integers, and a sum that wraps is to be reported
//   MERGED       the elements for each work-item of the kernels in this file
//
// The terms go to `copies` arrays of `sums`, each padded to a multiple of PADDING. If there is just
// one, it may be the output itself. As many arrays of rests start at `rests_at`.

#define ADD_PARAMS \
    global SUM *sums, const Len out_len, const uint copies, global SUM *rests, const Len rests_at
#define STRIDE (div_ceil(out_len, PADDING) * PADDING)

// What `sum = a + b` has lost: its rounding error, or 1 if it has wrapped.
INLINE SUM loss(const SUM a, const SUM b, const SUM sum) {
#if ROUNDS
    const SUM error = ROUNDING_ERROR(a, b, sum);
    return isfinite(error) ? error : 0;
#else
    return HAS_WRAPPED(IS_SIGNED_TYPE(OUT), a, b, sum);
#endif
}

// Adds `x` to `sum`, and what that loses to `lost`.
INLINE void add_privately(SUM *sum, SUM *lost, const SUM x) {
    const SUM next = *sum + x;
    *lost += loss(*sum, x, next);
    *sum = next;
}

#if CHECKS_SUMS
#define CHECK_SUM(lost, index) if (lost) report(REPORT_ARGS, ELEMENT_OVERFLOWS, index, 0, 0)
#else
#define CHECK_SUM(lost, index)
#endif

#define EACH_MERGED(i, count) \
    for (size_t i = group_id() * GROUP * MERGED + get_local_id(0), end = chunk_end(GROUP * MERGED, count); \
         i < end; i += GROUP)

// Adds `count` padded arrays of sums or rests to the output.
KERNEL add_copies(global OUT *out, const Len out_len, global const SUM *copies, const uint count,
                  PARAMS) {
    EACH_MERGED(j, out_len) {
        SUM sum = 0, lost = 0;
        for (uint copy = 0; copy < count; copy++) add_privately(&sum, &lost, copies[copy * STRIDE + j]);
        if (sum == 0 && lost == 0) continue;
        add_privately(&sum, &lost, out[j]);
        out[j] = ROUNDS ? sum + lost : sum;
        CHECK_SUM(lost || (SUM)(OUT)sum != sum, j);
    }
}

// Clears just the rests that the terms can reach.
KERNEL clear_rests(global SUM *rests, const Len out_len, PARAMS) {
#if ROUNDS
    EACH_MERGED(i, len) {
        const Len j = value_at(i, ARGS);
        if (j < out_len) rests[j] = 0;
    }
#endif
}
