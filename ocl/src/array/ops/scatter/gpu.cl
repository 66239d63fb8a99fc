// Atomic additions to one place in global memory run one at a time. So a work-group first adds up
// its chunk's terms in local memory, in SLOTS sums.
//
// If the output fits there, it is kept several times over, so that neighbours seldom collide. If not,
// TAGS of the slots are a cache: the first index that hashes to a slot keeps it. A frequent index
// most likely comes first, and the terms of the rest go straight to the output.

#define TAGS (4 * GROUP)
#define UNCLAIMED UINT_MAX

KERNEL add_terms(ADD_PARAMS, const Len chunk, PARAMS) {
    local SUM own_sums[SLOTS], own_rests[ROUNDS ? SLOTS : 1];
    local uint tags[TAGS];
    const uint id = get_local_id(0);
    const bool fits = out_len <= SLOTS;
    // With more copies, floats stay smaller, and seldom need their rests.
    const uint ways = fits ? min(0x80000000u >> clz(SLOTS / (uint)out_len), ROUNDS ? GROUP : 32u) : 1;
    const uint places = fits ? out_len : TAGS;
    for (uint slot = id; slot < places * ways; slot += GROUP) {
        own_sums[slot] = 0;
        if (ROUNDS) own_rests[slot] = 0;
    }
    for (uint slot = id; slot < TAGS; slot += GROUP) tags[slot] = UNCLAIMED;
    const Len copy_at = (uint)group_id() % copies * STRIDE;
    sums += copy_at, rests += rests_at + copy_at;
    SYNC();

    const size_t end = chunk_end(chunk, len);
    for (size_t tile = group_id() * chunk; tile < end; tile += TILE) {
        Len indices[ITEMS];
        SUM terms[ITEMS];
        EACH_ITEM {
            indices[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : out_len;
            terms[item] = SPACED < len ? (SUM)kept_at(SPACED, ARGS) : 0;
        }
        EACH_ITEM if (indices[item] < out_len) {
            const Len index = indices[item];
            const uint j = index;
            const uint slot = fits ? j * ways + (id & (ways - 1)) : mul_hi(j * 0x9e3779b1u, (uint)TAGS);
            bool is_local = fits;
            if (!fits && index < UNCLAIMED) {
                const uint tag = atomic_cmpxchg(tags + slot, UNCLAIMED, j);
                is_local = tag == j || tag == UNCLAIMED;
            }
            if (is_local) ADD_TERM(local, add_local, own_sums + slot, own_rests + slot, terms[item], index)
            else ADD_TERM(global, add_global, sums + index, rests + index, terms[item], index)
        } else {
            CHECK_INDEX(indices[item], SPACED);
        }
        // Work-items that have drifted apart in their retries would no longer read side by side.
        SYNC();
    }

    for (uint place = id; place < places; place += GROUP) {
        SUM total = 0, dropped = 0;
        for (uint k = 0; k < ways; k++) {
            // Each starts at another copy, which avoids bank conflicts.
            const uint slot = place * ways + ((k + id) & (ways - 1));
            add_privately(&total, &dropped, own_sums[slot]);
            if (ROUNDS) dropped += own_rests[slot];
        }
        const Len j = fits ? place : tags[place];
        if (ROUNDS) total += dropped;
        CHECK_SUM(dropped, j);
        if (total != 0 && j < out_len) ADD_TERM(global, add_global, sums + j, rests + j, total, j)
    }
}

// Adds the rests that `clear_rests` has cleared to the output. Only one work-item finds each.
KERNEL add_rests(global SUM *out, const Len out_len, global SUM *rests, PARAMS) {
#if ROUNDS
    EACH_MERGED(i, len) {
        const Len j = value_at(i, ARGS);
        const SUM rest = j < out_len ? TAKE_OUT(global, rests + j) : 0;
        if (rest != 0) out[j] += rest;
    }
#endif
}
