// The second half of a compaction, after `reduce_chunks` has counted what each chunk keeps.

KERNEL compact_chunks(global OUT *out, const Len out_len, global const T *totals,
                      const Len chunk, PARAMS) {
    local TileRoom room;
    const size_t end = chunk_end(chunk, len);
    T carry = combine_totals(totals, group_id(), &room.scan);
    for (size_t tile = group_id() * chunk; tile < end; tile += TILE) {
        T keep[ROWS][PACK], before[ROWS];
        OUT elements[ROWS][PACK];
        load_tile(keep, tile, 0, ARGS);
        LOAD_TILE(elements, kept, 0)
        const T total = scan_packs(keep, before, &room);
        EACH_ROW {
            T at = carry + before[row];
            EACH_LANE {
                if (keep[row][lane] && at < out_len) out[at] = elements[row][lane];
                at += keep[row][lane];
            }
        }
        carry += total;
    }
}
