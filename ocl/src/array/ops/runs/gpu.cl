// Finds the runs, with a work-group for each chunk. A work-item has adjacent keys.

// A bit for each of this work-item's keys that starts a run.
uint find_starts(global const KEY *keys, const Len len) {
    const size_t first = group_id() * CHUNK + get_local_id(0) * ITEMS;
    uint bits = first == 0;
    if (first > 0 && first + ITEMS <= len) {
        UNROLL for (uint item = 0; item < ITEMS; item++) bits |= differs(keys + first - 1, item + 1) << item;
    } else {
        for (size_t i = first + bits; i < first + ITEMS && i < len; i++) {
            bits |= differs(keys, i) << (i - first);
        }
    }
    return bits;
}

KERNEL count_runs(global uint *total, global uint *counts, global const KEY *keys, const Len len) {
    local ScanRoom room;
    uint count;
    group_scan(popcount(find_starts(keys, len)), &count, &room);
    if (get_local_id(0) == 0) {
        counts[group_id()] = count;
        atomic_add(total, count);
    }
}

KERNEL write_runs(RUNS_PARAMS) {
    local ScanRoom room;
    // The starts are lined up here first, so that the stores coalesce.
    local ushort found[CHUNK];
    const uint id = get_local_id(0), bits = find_starts(keys, len);
    uint own, next = group_scan(popcount(bits), &own, &room);
    UNROLL for (uint item = 0; item < ITEMS; item++) {
        if (bits >> item & 1) found[next++] = id * ITEMS + item;
    }
    SYNC();
    const size_t chunk = group_id() * CHUNK, before = earlier[group_id()];
    for (uint k = id; k < own && before + k < count; k += GROUP) {
        write_run(before + k, chunk + found[k], firsts, starts, has_starts, keys);
    }
    if (chunk + id == 0 && has_starts) starts[count] = len;
}
