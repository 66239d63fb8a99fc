// The expression gives the indices. The host defines BITS, an unsigned integer as wide as an element.

KERNEL gather(global BITS *out, global const BITS *table, const Len table_len, PARAMS) {
    const size_t tile = group_id() * TILE;
    if (tile >= len) return;
    // As a Len, a negative index is beyond any length.
    Len places[ITEMS];
    BITS picked[ITEMS];
    EACH_ITEM places[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : table_len;
    EACH_ITEM picked[item] = places[item] < table_len ? table[places[item]] : 0;
    EACH_ITEM if (SPACED < len) out[SPACED] = picked[item];
}
