// Atomic additions to one place in global memory run one at a time. So a work-group first adds up
// its chunk's terms in local memory, in SLOTS sums.
//
// If the output fits there, it is kept several times over, so that neighbours seldom collide. If not,
// TAGS of the slots are a cache: the first index that hashes to a slot keeps it. A frequent index
// most likely comes first, and the terms of the rest go straight to the output.

#define TAGS (4 * GROUP)
#define UNCLAIMED UINT_MAX

KERNEL add_terms(global SUM *out, const Len out_len, const Len chunk, PARAMS) {
    local SUM sums[SLOTS];
    local uint tags[TAGS];
    const uint id = get_local_id(0);
    const bool fits = out_len <= SLOTS;
    const uint copies = fits ? min(0x80000000u >> clz(SLOTS / (uint)out_len), 32u) : 1;
    const uint places = fits ? out_len : TAGS;
    for (uint slot = id; slot < places * copies; slot += GROUP) sums[slot] = 0;
    for (uint slot = id; slot < TAGS; slot += GROUP) tags[slot] = UNCLAIMED;
    SYNC();

    const size_t end = chunk_end(chunk, len);
    for (size_t tile = get_group_id(0) * chunk; tile < end; tile += TILE) {
        // As a Len, a negative index is beyond any length.
        Len indices[ITEMS];
        SUM terms[ITEMS];
        EACH_ITEM {
            indices[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : out_len;
            terms[item] = SPACED < len ? (SUM)kept_at(SPACED, ARGS) : 0;
        }
        EACH_ITEM if (indices[item] < out_len) {
            const uint j = indices[item];
            const uint slot = fits ? j * copies + (id & (copies - 1)) : mul_hi(j * 0x9e3779b1u, (uint)TAGS);
            bool is_local = fits;
            if (!fits && indices[item] < UNCLAIMED) {
                const uint tag = atomic_cmpxchg(tags + slot, UNCLAIMED, j);
                is_local = tag == j || tag == UNCLAIMED;
            }
            if (is_local) add_local(sums + slot, terms[item]);
            else add_global(out + indices[item], terms[item]);
        }
        // Work-items that have drifted apart in their retries would no longer read side by side.
        SYNC();
    }

    for (uint place = id; place < places; place += GROUP) {
        SUM sum = 0;
        // Each starts at another copy, which avoids bank conflicts.
        for (uint k = 0; k < copies; k++) sum += sums[place * copies + ((k + id) & (copies - 1))];
        const Len j = fits ? place : tags[place];
        if (sum != 0 && j < out_len) add_global(out + j, sum);
    }
}
