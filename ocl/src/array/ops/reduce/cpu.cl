// Reduction in two launches of one-item work-groups: a total for each chunk, then their total.

// Independent running totals, which the compiler keeps in vector registers.
#define LANES 32
// The elements that the lanes take before their sum joins the Total: 32 each.
#define RUN 1024

#define RETURN_TOTAL(start, end, ELEMENT) \
    Total total = EMPTY_TOTAL; \
    size_t i = start; \
    while (i + LANES <= end) { \
        const size_t stop = ROUNDS && i + RUN < end ? i + RUN : end; \
        Partial lanes[LANES]; \
        UNROLL for (uint lane = 0; lane < LANES; lane++) lanes[lane] = IDENTITY; \
        for (; i + LANES <= stop; i += LANES) { \
            UNROLL for (uint lane = 0; lane < LANES; lane++) \
                lanes[lane] = COMBINE(lanes[lane], ELEMENT(i + lane)); \
        } \
        Partial sum = IDENTITY; \
        for (uint lane = 0; lane < LANES; lane++) sum = COMBINE(sum, lanes[lane]); \
        add_to_total(&total, sum); \
    } \
    for (; i < end; i++) add_to_total(&total, ELEMENT(i)); \
    return total.value;

#define VALUE_AT(i) lift(value_at(i, ARGS))
Partial combine_values(const size_t start, const size_t end, PARAMS) {
    RETURN_TOTAL(start, end, VALUE_AT)
}

#define TOTAL_AT(i) totals[i]
Partial combine_totals(global const Partial *totals, const uint count) { RETURN_TOTAL(0, count, TOTAL_AT) }

KERNEL reduce_chunks(global RESULT *totals, const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    const Partial total = combine_values(group_id() * chunk, chunk_end(chunk, len), ARGS);
    write_total(totals, group_id(), total, len <= chunk, ARGS);
}

KERNEL reduce_totals(global RESULT *out, global const Partial *totals, const Len chunk, PARAMS) {
    if (group_id() == 0) *out = finish(combine_totals(totals, div_ceil(len, chunk)), ARGS);
}
