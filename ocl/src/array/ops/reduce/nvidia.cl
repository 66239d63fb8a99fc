// Reduction in one launch. Each work-group posts its chunk's total, and the last to start adds those up.

// Combines the `x` of all work-items. The whole group must call it.
Partial group_total(Partial x, local Partial *warps) {
    x = warp_total(x);
    if (LANE == 0) warps[get_local_id(0) / 32] = x;
    SYNC();
    x = warps[0];
    UNROLL for (uint warp = 1; warp < GROUP / 32; warp++) x = COMBINE(x, warps[warp]);
    return x;
}

KERNEL reduce_once(BOARD_PARAMS, global RESULT *out, const Len chunk, PARAMS) {
    local Partial warps[2][GROUP / 32];
    local uint ticket;
    const uint id = get_local_id(0), count = get_num_groups(0);
    if (count > 1) draw_ticket((global uint *)board, &ticket);
    Partial sum = group_total(share_total(chunk, ARGS), warps[0]);
    if (count > 1) {
        if (id == 0) post(note_at(board, group_id(), 0), tag, sum);
        if (ticket != count - 1) return;
        Total all = EMPTY_TOTAL;
        for (uint k = id; k - id < count; k += GROUP) {
            add_to_total(&all, await_note(note_at(board, k, 0), tag, k < count));
        }
        sum = group_total(all.value, warps[1]);
    }
    if (id == 0) *out = finish(sum, ARGS);
}
