// Reduction in one launch. Each work-group posts its chunk's total, and one more group adds those up.
// Only that group waits, so the others always find room to run.

KERNEL reduce_once(BOARD_PARAMS, global T *out, const Len chunk, PARAMS) {
    local T warps[GROUP / 32];
    const uint id = get_local_id(0), count = get_num_groups(0) - 1;
    const bool posts = get_group_id(0) < count;
    Total mine = EMPTY_TOTAL;
    if (posts || count == 0) {
        mine.value = share_total(chunk, ARGS);
    } else {
        for (uint k = id; k - id < count; k += GROUP) {
            add_to_total(&mine, await_note(note_at(board, k, 0), tag, k < count));
        }
    }
    T sum = warp_total(mine.value);
    if (LANE == 0) warps[id / 32] = sum;
    SYNC();
    if (id > 0) return;
    UNROLL for (uint warp = 1; warp < GROUP / 32; warp++) sum = COMBINE(sum, warps[warp]);
    if (posts) post(note_at(board, get_group_id(0), 0), tag, sum);
    else *out = sum;
}
