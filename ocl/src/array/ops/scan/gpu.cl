// The second half of a scan, after `reduce_chunks` over the same chunks.

KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const Len chunk, PARAMS) {
    local TileRoom room;
    const size_t end = chunk_end(chunk, len);
    Total carry = {combine_totals(totals, group_id(), &room.scan), 0};
    for (size_t tile = group_id() * chunk; tile < end; tile += TILE) {
        T values[ROWS][PACK], before[ROWS];
        load_terms(values, tile, inclusive, ARGS);
        const T total = scan_packs(values, before, &room);
        finish_scan(values, before, carry.value, inclusive, tile, ARGS);
        store_tile(values, tile, out, len);
        add_to_total(&carry, total);
    }
}
