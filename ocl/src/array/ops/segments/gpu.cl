// Makes the first level of the tree, a tile for each work-group. A work-item has SHARE elements of
// it, in packs, and the packs' totals meet in local memory.

#define PACKS (FAN / PACK)
// A gap after every 32 entries avoids bank conflicts.
#define SPREAD(k) ((k) + (k) / 32)

KERNEL total_values(global Partial *tree, global const uint *flag, const uint is_flagged, PARAMS) {
    local Partial packs[SPREAD(ROWS * GROUP)];
    const uint id = get_local_id(0);
    const size_t tile = group_id() * TILE, block = tile / FAN + id;
    const bool is_wanted = IS_WANTED;
    if (is_wanted) {
        T values[ROWS][PACK];
        load_tile(values, tile, NEUTRAL, ARGS);
        EACH_ROW {
            Partial total = lift(values[row][0]);
            EACH_LANE if (lane > 0) total = COMBINE(total, lift(values[row][lane]));
            packs[SPREAD(row * GROUP + id)] = total;
        }
    }
    SYNC();
    if (is_wanted && id < TILE / FAN && block < len / FAN) {
        Partial total = IDENTITY;
        UNROLL for (uint k = 0; k < PACKS; k++) total = COMBINE(total, packs[SPREAD(id * PACKS + k)]);
        tree[level_start(len / FAN) + block] = total;
    }
}
