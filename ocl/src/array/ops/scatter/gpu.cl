// Atomic additions to one place in global memory run one at a time. So a work-group first adds up
// its chunk's terms in local memory, in SLOTS sums.
//
// If the output fits there, it is kept several times over, so that neighbours seldom collide. If not,
// TAGS of the slots are a cache: the first index that hashes to a slot keeps it. A frequent index
// most likely comes first, and the terms of the rest go straight to the output.

#define TAGS (4 * GROUP)
#define UNCLAIMED UINT_MAX
// Together these keep the error within that of any other sum.
#define TERM_SLACK 64
#define TOTAL_SLACK 8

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
    // Only short arrays of floats have copies.
    const uint copy_at = ROUNDS ? (uint)group_id() % copies * (uint)STRIDE : 0;
    rests += rests_at;
    SYNC();

    const size_t end = chunk_end(chunk, len);
    bool has_bad_index = false;
    for (size_t tile = group_id() * chunk; tile < end; tile += TILE) {
        Len indices[ITEMS];
        SUM terms[ITEMS];
        if (tile + TILE <= len) {
            EACH_ITEM indices[item] = value_at(SPACED, ARGS), terms[item] = kept_at(SPACED, ARGS);
            EACH_ITEM has_bad_index |= indices[item] >= out_len;
        } else EACH_ITEM {
            indices[item] = SPACED < len ? (Len)value_at(SPACED, ARGS) : out_len;
            terms[item] = SPACED < len ? (SUM)kept_at(SPACED, ARGS) : 0;
            has_bad_index |= SPACED < len && indices[item] >= out_len;
        }

#define ADD_TO_SLOT(slot) add_term_locally(own_sums + (slot), own_rests + (slot), terms[item], TERM_SLACK)
        if (fits) {
            EACH_ITEM if (indices[item] < out_len) {
                const bool has_wrapped = ADD_TO_SLOT((uint)indices[item] * ways + (id & (ways - 1)));
                CHECK_SUM(has_wrapped, indices[item]);
            }
        } else EACH_ITEM if (indices[item] < out_len) {
            const Len index = indices[item], at = copy_at + index;
            const uint j = index, slot = mul_hi(j * 0x9e3779b1u, (uint)TAGS);
            bool is_local = false;
            if (index < UNCLAIMED) {
                const uint tag = atomic_cmpxchg(tags + slot, UNCLAIMED, j);
                is_local = tag == j || tag == UNCLAIMED;
            }
            const bool has_wrapped =
                is_local ? ADD_TO_SLOT(slot) : add_term(sums + at, rests + at, terms[item], TERM_SLACK);
            CHECK_SUM(has_wrapped, index);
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
        if (total != 0 && j < out_len) {
            const bool has_wrapped = add_term(sums + (copy_at + j), rests + (copy_at + j), total, TOTAL_SLACK);
            CHECK_SUM(has_wrapped, j);
        }
    }

    // Finding it again keeps the report's values out of the busy loop's registers.
    if (CHECKS_INDICES && has_bad_index) {
        for (size_t i = group_id() * chunk + id; i < end; i += GROUP) {
            const Len index = value_at(i, ARGS);
            CHECK_INDEX(index, i);
        }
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
