// Finds the runs, with a one-item work-group for each chunk.

// The keys that are checked at once for being all equal.
#define STRETCH 32

KERNEL count_runs(global uint *total, global uint *counts, global const KEY *keys, const Len len) {
    const size_t first = group_id() * CHUNK, end = chunk_end(CHUNK, len);
    if (first >= len) return;
    uint count = first == 0;
    for (size_t i = first + count; i < end; i++) count += differs(keys, i);
    counts[group_id()] = count;
    atomic_add(total, count);
}

KERNEL write_runs(RUNS_PARAMS) {
    const size_t end = chunk_end(CHUNK, len);
    size_t i = group_id() * CHUNK;
    if (i >= len) return;
    size_t at = earlier[group_id()];
    const size_t limit = end == len ? count : min(earlier[group_id() + 1], count);
    if (i == 0) {
        write_run(at++, i++, firsts, starts, has_starts, keys);
        if (has_starts) starts[count] = len;
    }
    while (i < end && at < limit) {
        const size_t stop = min((Len)i + STRETCH, (Len)end);
        if (stop - i == STRETCH) {
            KEY changes = 0;
            UNROLL for (uint k = 0; k < STRETCH; k++) changes |= keys[i + k] ^ keys[i + k - 1];
            if (changes == 0) i = stop;
        }
        // No branch on the keys: the next one overwrites what starts no run.
        for (; i < stop && at < limit; i++) {
            write_run(at, i, firsts, starts, has_starts, keys);
            at += differs(keys, i);
        }
    }
}
