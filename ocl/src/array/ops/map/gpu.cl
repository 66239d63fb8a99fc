// Writes an expression's values, a tile for each work-group.
KERNEL map(global T *out, PARAMS) {
    const size_t tile = group_id() * TILE;
    T values[ROWS][PACK];
    load_tile(values, tile, 0, ARGS);
    store_tile(values, tile, out, len);
}
