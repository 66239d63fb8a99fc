// The expression gives the indices. The host defines BITS, an unsigned integer as wide as an element,
// and CHECKS_INDICES, which is 1 if an index that is out of range is to be reported.

KERNEL gather(global BITS *out, global const BITS *table, const Len table_len, const BITS fill,
              PARAMS) {
    const size_t tile = group_id() * TILE;
    if (tile >= len) return;
    // As a Len, a negative index is beyond any length.
    Len places[ITEMS];
    BITS picked[ITEMS];
    EACH_ITEM places[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : table_len;
    EACH_ITEM picked[item] = places[item] < table_len ? table[places[item]] : fill;
    EACH_ITEM if (SPACED < len) out[SPACED] = picked[item];
#if CHECKS_INDICES
    EACH_ITEM if (places[item] >= table_len && SPACED < len) {
        report(REPORT_ARGS, BAD_INDEX, places[item], SPACED, table_len);
    }
#endif
}
