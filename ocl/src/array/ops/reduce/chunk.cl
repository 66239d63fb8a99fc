// The total of this work-item's share of its group's chunk, which is of whole tiles.
Partial share_total(const Len chunk, PARAMS) {
    const size_t end = chunk_end(chunk, len);
    Total mine = EMPTY_TOTAL;
    for (size_t tile = group_id() * chunk; tile < end; tile += TILE) {
        T values[ROWS][PACK];
        load_tile(values, tile, NEUTRAL, ARGS);
        Partial part = IDENTITY;
        EACH_ROW EACH_LANE part = COMBINE(part, lift(values[row][lane]));
        add_to_total(&mine, part);
    }
    return mine.value;
}
