// The second half of a scan of integers, after `reduce_chunks` over the same chunks.

KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    T sum = combine_totals(totals, group_id());
    for (size_t i = group_id() * chunk; i < end; i++) {
        const T term = value_at(i, ARGS), next = COMBINE(sum, term);
#if CHECKS_STEPS
        // The last element is in no exclusive sum.
        if (HAS_WRAPPED(IS_SIGNED_TYPE(T), sum, term, next) && (inclusive || i + 1 < len)) {
            report(REPORT_ARGS, RUNNING_SUM_OVERFLOWS, i, 0, 0);
            return;
        }
#endif
        out[i] = inclusive ? next : sum;
        sum = next;
    }
}
