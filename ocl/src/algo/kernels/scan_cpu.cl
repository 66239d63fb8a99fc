// The second half of a scan or a compaction, after `reduce_chunks` over the same chunks.

#ifdef KEPT
KERNEL compact_chunks(global OUT *out, const ulong out_len, global const T *totals,
                      const ulong chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    size_t at = combine_totals(totals, group_id());
    const size_t limit = min((ulong)at + totals[group_id()], out_len);
    // No branch on the predicate: the next element overwrites one that is not to be kept.
    for (size_t i = group_id() * chunk; i < end && at < limit; i++) {
        const T keep = value_at(i, ARGS);
        out[at] = kept_at(i, ARGS);
        at += keep;
    }
}
#else
KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const ulong chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    // Kept apart from the running sum, so that small floats are not lost against a large carry.
    const T carry = combine_totals(totals, group_id());
    T sum = IDENTITY;
    for (size_t i = group_id() * chunk; i < end; i++) {
        const T next = COMBINE(sum, value_at(i, ARGS));
        out[i] = COMBINE(carry, inclusive ? next : sum);
        sum = next;
    }
}
#endif
