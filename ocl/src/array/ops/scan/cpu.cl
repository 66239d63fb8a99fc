// The second half of a scan of integers, after `reduce_chunks` over the same chunks.

KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const size_t end = chunk_end(chunk, len);
    T sum = combine_totals(totals, group_id());
    for (size_t i = group_id() * chunk; i < end; i++) {
        const T next = COMBINE(sum, value_at(i, ARGS));
        out[i] = inclusive ? next : sum;
        sum = next;
    }
}
