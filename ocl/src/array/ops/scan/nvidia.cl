// A scan in one pass, in which each tile learns from the board what the earlier ones add up to.
//
// The sums form a tree. Level 0 has each tile's, and each higher level that of 32 sums below it. So
// at each level a tile needs at most 31, and one warp takes each level. The order of the additions
// doesn't depend on timing, so floats give the same result on every run.

#define LEVELS (GROUP / 32)

// A sum is posted by the last of its tiles. Above level 0 it takes a spare note near that tile's.
global ulong *sum_at(global ulong *board, const uint level, const size_t index) {
    return note_at(board, ((index + 1) << 5 * level) - 1 - level, level > 0);
}

// What the sums of one level add to a tile, whose own sum is `total`.
T look_back(BOARD_PARAMS, const size_t tile, const uint level, const T total) {
    const size_t index = tile >> 5 * level;
    const uint place = index % 32;
    const bool is_last = (tile + 1) % (32ul << 5 * level) == 0;
    if (level == 0 && LANE == 0) post(sum_at(board, 0, tile), tag, total);
    if (index == 0) return IDENTITY;
    const bool is_wanted = LANE < place || (is_last && level > 0);
    const T sum = await_note(sum_at(board, level, index - place + LANE), tag, is_wanted);
    const T before = warp_total(LANE < place ? sum : IDENTITY), own = level > 0 ? sum : total;
    if (is_last && LANE == 31) post(sum_at(board, level + 1, index / 32), tag, COMBINE(before, own));
    return before;
}

KERNEL scan_once(BOARD_PARAMS, global T *out, const uint inclusive, PARAMS) {
    local TileRoom room;
    local uint ticket;
    local T carries[LEVELS];
    const size_t tile = take_ticket((global uint *)board, &ticket);
    T values[ROWS][PACK], before[ROWS];
    load_terms(values, tile * TILE, inclusive, ARGS);
    const T total = scan_packs(values, before, &room);
    const uint level = get_local_id(0) / 32;
    const T part = look_back(board, tag, tile, level, total);
    if (LANE == 0) carries[level] = part;
    SYNC();
    T carry = IDENTITY;
    UNROLL for (uint k = 0; k < LEVELS; k++) carry = COMBINE(carry, carries[k]);
    finish_scan(values, before, carry, inclusive, tile * TILE, ARGS);
    store_tile(values, tile * TILE, out, len);
}
