// Writes an expression's values along a walk, whose runs have `width` elements. Each work-item takes
// a block of `rows` runs and `columns` of their elements.

#define LANES 16

KERNEL map_blocks(global T *out, const Len width, const uint columns, const uint rows, PARAMS) {
    const Len blocks_across = div_ceil(width, columns), x = group_id() % blocks_across * columns;
    const Len y = group_id() / blocks_across * rows, bottom = min(y + rows, len / width);
    const size_t count = min((Len)columns, width - x);
    for (Len row = y; row < bottom; row++) {
        const Place place = PLACE_OF(row * width + x);
        size_t k = 0;
        // `out` may be an input, so the compiler can use vectors only if the loads come first.
        for (; k + LANES <= count; k += LANES) {
            T values[LANES];
            UNROLL for (uint lane = 0; lane < LANES; lane++) values[lane] = value_beside(place, k + lane, ARGS);
            UNROLL for (uint lane = 0; lane < LANES; lane++) out[BESIDE(out, k + lane)] = values[lane];
        }
        for (; k < count; k++) out[BESIDE(out, k)] = value_beside(place, k, ARGS);
    }
}
