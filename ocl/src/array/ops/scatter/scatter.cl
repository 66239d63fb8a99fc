// The expression's VALUE is the index, and KEPT is the element.

KERNEL scatter(global OUT *out, const Len out_len, PARAMS) {
    const size_t tile = group_id() * TILE;
    if (tile >= len) return;
    // As a Len, a negative index is beyond any length.
    Len places[ITEMS];
    OUT elements[ITEMS];
    EACH_ITEM {
        places[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : out_len;
        elements[item] = SPACED < len ? kept_at(SPACED, ARGS) : 0;
    }
    EACH_ITEM if (places[item] < out_len) out[places[item]] = elements[item];
}
