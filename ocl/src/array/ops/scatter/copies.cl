// Adding terms at their indices. The expression's VALUE is the index, and KEPT is the term. The host
// defines SUM, the type that terms are added in: theirs, or for integers, uint or ulong.

// Adds `count` arrays of sums, which start `stride` apart, to the output.
KERNEL add_copies(global OUT *out, const Len out_len, global const SUM *copies, const Len stride,
                  const uint count) {
    const size_t start = group_id() * GROUP * MERGED + get_local_id(0);
    const size_t end = chunk_end(GROUP * MERGED, out_len);
    for (uint copy = 0; copy < count; copy++) {
        for (size_t j = start; j < end; j += GROUP) out[j] = (SUM)out[j] + copies[copy * stride + j];
    }
}
