// A sort of a few keys in one launch: a key's position is the number of keys that belong before it.
// Each work-group has OWN keys, and several of its work-items share the counting for each.

KERNEL rank_keys(const uint len, global KEY *keys_out, global const KEY *keys VALUE_PARAMS) {
    local KEY tile[CHUNK];
    local uint ranks[GROUP];
    const uint id = get_local_id(0), i = group_id() * OWN + id % OWN;
    const KEY key = keys[min(i, len - 1)], mine = ordered(key);
    uint rank = 0;
    for (uint first = 0; first < len; first += CHUNK) {
        EACH_ITEM tile[item * GROUP + id] = ordered(keys[min(first + item * GROUP + id, len - 1)]);
        SYNC();
        const uint count = min(len - first, (uint)CHUNK), earlier = min(sub_sat(i, first), count);
        uint k = id / OWN;
        for (; k < earlier; k += GROUP / OWN) rank += tile[k] <= mine;
        for (; k < count; k += GROUP / OWN) rank += tile[k] < mine;
        SYNC();
    }
    ranks[id] = rank;
    SYNC();
    if (id >= OWN || i >= len) return;
    for (uint other = id + OWN; other < GROUP; other += OWN) rank += ranks[other];
    if (rank >= len) return;
    keys_out[rank] = key;
#ifdef VAL
    values_out[rank] = values[i];
#endif
}

// One launch costs less than the driver's copies.
KERNEL copy_keys(const uint len, global KEY *keys_out, global const KEY *keys VALUE_PARAMS) {
    const uint i = group_id() * GROUP + get_local_id(0);
    if (i >= len) return;
    keys_out[i] = keys[i];
#ifdef VAL
    values_out[i] = values[i];
#endif
}
