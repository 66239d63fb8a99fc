// Reduction in two launches: a total for each chunk of whole tiles, then the total of those.

KERNEL reduce_chunks(global T *totals, const Len chunk, PARAMS) {
    local ScanRoom room;
    T sum;
    group_scan(share_total(chunk, ARGS), &sum, &room);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = sum;
}

T combine_totals(global const T *totals, const uint count, local ScanRoom *room) {
    Total mine = EMPTY_TOTAL;
    for (uint k = get_local_id(0); k < count; k += GROUP) add_to_total(&mine, totals[k]);
    T sum;
    group_scan(mine.value, &sum, room);
    return sum;
}

KERNEL reduce_totals(global T *out, global const T *totals, const uint count) {
    local ScanRoom room;
    const T sum = combine_totals(totals, count, &room);
    if (get_local_id(0) == 0) *out = sum;
}
