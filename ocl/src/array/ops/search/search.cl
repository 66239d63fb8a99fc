// Binary searches, ITEMS at a time so that their loads overlap, and TILES such tiles for each group.
//
// The first steps of a search read elements that lie far apart, and waste the rest of each cache
// line. So those are first copied side by side: each level of the tree has the last element of every
// block below it. FAN is 2 to the power of FAN_BITS.

KERNEL sample_table(global KEY *tree, global const KEY *table, const Len table_len) {
    const size_t first = group_id() * TILES * GROUP + get_local_id(0);
    for (size_t k = first; k < chunk_end(TILES * GROUP, table_len / FAN); k += GROUP) {
        // The element that ends a block of entries ends one of the level above too.
        size_t ordinal = (k + 1) * FAN, count = table_len;
        const KEY last = table[ordinal - 1];
        do {
            ordinal /= FAN, count /= FAN;
            tree[level_start(count) + ordinal - 1] = last;
        } while (ordinal % FAN == 0);
    }
}

// Counts the elements of the table that are less than each key, or with `right`, not greater. The
// tree is read only if it `has_tree`. Each group also checks the order of its share of the table's
// first `pairs` pairs of neighbours.
KERNEL search(global uint *out, global const KEY *keys, const Len len, global const KEY *table,
              const uint table_len, global const KEY *tree, const uint has_tree, const uint right,
              const Len pairs, REPORT_PARAMS) {
    const size_t pairs_end = chunk_end(TILES * TILE, pairs);
    uint fall = 0;
    for (size_t k = group_id() * TILES * TILE + get_local_id(0); k < pairs_end; k += GROUP) {
        const KEY before = ordered(table[k]), after = ordered(table[k + 1]);
        fall = max(fall, after < before ? (uint)k + 1 : 0u);
    }
    if (fall) report(REPORT_ARGS, 1, fall, 0, 0);

    const size_t end = chunk_end(TILES * TILE, len);
    for (size_t tile = group_id() * TILES * TILE; tile < end; tile += TILE) {
        // The last element that counts. For the least of all keys it wraps, and none does.
        KEY limits[ITEMS];
        uint counts[ITEMS];
        EACH_ITEM {
            limits[item] = ordered(keys[min((Len)SPACED, len - 1)]) - !right;
            counts[item] = 0;
        }
        for (int bit = 31 - (int)clz(table_len); bit >= 0; bit--) {
            const uint shift = has_tree ? bit / FAN_BITS * FAN_BITS : 0, count = table_len >> shift;
            global const KEY *level = shift == 0 ? table : tree + level_start(count);
            uint nexts[ITEMS];
            KEY elements[ITEMS];
            // The loads come first, since a compiler may make branches of `ordered`.
            EACH_ITEM {
                nexts[item] = min(counts[item] + (1u << bit), count << shift);
                elements[item] = level[(nexts[item] >> shift) - 1];
            }
            EACH_ITEM counts[item] = ordered(elements[item]) <= limits[item] ? nexts[item] : counts[item];
        }
        EACH_ITEM if (SPACED < len) out[SPACED] = !right && limits[item] == (KEY)-1 ? 0 : counts[item];
    }
}
