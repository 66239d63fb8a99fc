// Running sums along lines of `n` neighbours. Each is cut into `spans` of `most` terms, one for each team.
//
// A launch `is_totalling`, and writes each span's total, or else writes all the running sums. It then
// reads those of each line's totals from `carries`.

KERNEL scan_lines(global T *out, global const T *carries, const uint is_totalling, const Len n,
                  const Len spans, const uint most, PARAMS) {
    local TileRoom room;
    const Len id = team_id(), line = spans == 1 ? id : id / spans, done = (id - line * spans) * most;
    const bool is_idle = line * n >= len;
    const Span span = span_of(is_idle ? 0 : line * n + done, is_idle ? 0 : min(n - done, (Len)most));
    T values[ROWS][PACK], before[ROWS];
    load_span(values, span, 0, ARGS);
    const T carry = is_totalling || is_idle || done == 0 ? 0 : carries[id - 1];
    const T total = scan_packs(values, before, &room);
    if (is_totalling) {
        if (MEMBER == 0 && !is_idle) out[id] = total;
    } else {
        finish_scan(values, before, carry, true, span.tile, ARGS);
        store_span(values, span, out);
    }
}
