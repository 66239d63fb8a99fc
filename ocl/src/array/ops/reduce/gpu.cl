// Reduction in two launches: a total for each chunk of whole tiles, then the total of those.

KERNEL reduce_chunks(global RESULT *totals, const Len chunk, PARAMS) {
    local ScanRoom room;
    Partial sum;
    group_scan(share_total(chunk, ARGS), &sum, &room);
    if (get_local_id(0) == 0) write_total(totals, group_id(), sum, len <= chunk, ARGS);
}

Partial combine_totals(global const Partial *totals, const uint count, local ScanRoom *room) {
    Total mine = EMPTY_TOTAL;
    for (uint k = get_local_id(0); k < count; k += GROUP) add_to_total(&mine, totals[k]);
    Partial sum;
    group_scan(mine.value, &sum, room);
    return sum;
}

KERNEL reduce_totals(global RESULT *out, global const Partial *totals, const Len chunk, PARAMS) {
    local ScanRoom room;
    const Partial sum = combine_totals(totals, div_ceil(len, chunk), &room);
    if (get_local_id(0) == 0) *out = finish(sum, ARGS);
}
