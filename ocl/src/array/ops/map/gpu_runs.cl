// Writes an expression's values along a walk, which has `height` runs. Each work-group takes a block of those,
// and `blocks_across` blocks cover a run. Its work-items stand `1 << across` abreast, and each takes LANES
// elements that are so far apart. So neighbours load and store neighbours, wherever a run starts.

#define EACH_LANE UNROLL for (uint lane = 0; lane < LANES; lane++)

KERNEL map_runs(global T *out, const Len height, const uint across, const uint blocks_across, PARAMS) {
    const uint id = get_local_id(0), group = group_id();
    const Count width = walk.axes[0].len;
    const Count x = ((Count)(group % blocks_across) << across) * LANES + id % (1u << across);
    const Count y = (Count)(group / blocks_across) * (GROUP >> across) + (id >> across);
    if (x >= width || y >= (Count)height) return;
    const Place place = PLACE_OF(y * width + x);

    // The first element stands in for a missing one, so that no branch keeps the loads apart.
    T values[LANES];
    EACH_LANE values[lane] = value_beside(place, x + (lane << across) < width ? lane << across : 0, ARGS);
    EACH_LANE if (x + (lane << across) < width) out[BESIDE(out, lane << across)] = values[lane];
}
