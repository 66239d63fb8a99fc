// For results of only TERMS terms, which lie in one run. A work-item loads those of several results at once.

#define EACH_TERM UNROLL for (uint k = 0; k < TERMS; k++)

KERNEL reduce_axis(REDUCE_PARAMS) {
    const size_t tile = group_id() * TILE;
    T terms[ITEMS][TERMS];
    EACH_ITEM {
        // The last result stands in for a missing one, so that no branch keeps the loads apart.
        const Place place = PLACE_OF(min((Len)SPACED, outer - 1) * TERMS);
        EACH_TERM terms[item][k] = value_beside(place, k, ARGS);
    }
    EACH_ITEM if (SPACED < outer) {
#ifdef MOMENTS
        Partial total = {TERMS, terms[item][0], 0, 0};
        EACH_TERM total.offset += terms[item][k] -= total.base;
        total.offset *= 1 / (T)TERMS;
        EACH_TERM total.squares += (terms[item][k] - total.offset) * (terms[item][k] - total.offset);
#elif defined(BEATS)
        Partial total = terms[item][0];
        uint at = 0;
        EACH_TERM if (WINS(terms[item][k], total)) total = terms[item][k], at = k;
#else
        Partial total = IDENTITY;
        EACH_TERM total = COMBINE(total, lift(terms[item][k]));
#endif
        WRITE(SPACED, total, SPACED, at, 0);
    }
}
