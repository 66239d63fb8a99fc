// The second half of a scan of integers, after `reduce_chunks` over the same chunks.

#if CHECKS_STEPS
// Reports an addition to `sum` that wraps. If none does, all the running sums are exact.
INLINE void check_scan(T sum, const size_t start, const size_t end, const uint inclusive, PARAMS) {
    Len wrapped = len;
    for (size_t i = start; i < end; i++) {
        const T term = value_at(i, ARGS), next = COMBINE(sum, term);
        if (HAS_WRAPPED(IS_SIGNED_TYPE(T), sum, term, next)) wrapped = min(wrapped, (Len)i);
        sum = next;
    }
    // The last element is in no exclusive sum.
    if (wrapped < len - !inclusive) report(REPORT_ARGS, RUNNING_SUM_OVERFLOWS, wrapped, 0, 0);
}
#endif

KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    T sum = combine_totals(totals, group_id());
#if CHECKS_STEPS
    // With a report in or after the loop below, PoCL 7 scans in place wrongly.
    check_scan(sum, group_id() * chunk, end, inclusive, ARGS);
#endif
    for (size_t i = group_id() * chunk; i < end; i++) {
        const T next = COMBINE(sum, value_at(i, ARGS));
        out[i] = inclusive ? next : sum;
        sum = next;
    }
}
