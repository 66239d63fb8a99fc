// The second half of a compaction, after `reduce_chunks` has counted what each chunk keeps.

KERNEL compact_chunks(global OUT *out, const Len out_len, global const T *totals,
                      const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    size_t at = combine_totals(totals, group_id());
    const size_t limit = min((Len)at + totals[group_id()], out_len);
    // No branch on the predicate: the next element overwrites one that is not to be kept.
    for (size_t i = group_id() * chunk; i < end && at < limit; i++) {
        const T keep = value_at(i, ARGS);
        out[at] = kept_at(i, ARGS);
        at += keep;
    }
}
