// Where narrow stores to one place can mix, the host defines STAGED as 1, and launches this twice.
// First the elements go to whole words of `stage`, and one of them stays there. Then all those that
// have the index copy the same word.

KERNEL scatter(global OUT *out, const Len out_len, global uint *stage, const uint is_copying, PARAMS) {
    const size_t tile = group_id() * TILE;
    if (tile >= len) return;
    Len places[ITEMS];
    OUT elements[ITEMS];
    EACH_ITEM {
        places[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : out_len;
        elements[item] = SPACED < len ? kept_at(SPACED, ARGS) : 0;
    }
    EACH_ITEM if (places[item] < out_len) {
#if STAGED
        if (is_copying) out[places[item]] = stage[places[item]];
        else stage[places[item]] = elements[item];
#else
        out[places[item]] = elements[item];
#endif
    }
    EACH_ITEM CHECK_INDEX(places[item], SPACED);
}
