// A scan of floats in two launches of one-item work-groups.
//
// A running sum has three parts: the earlier chunks, the earlier runs of this chunk, and the start
// of this run. Both launches add them up in just the same way. So a run or a chunk starts at
// exactly the sum that the one before it ended at, and the sums of non-negative values never fall.

#define RUN 32
#define EACH_RUN \
    for (size_t run = group_id() * chunk, end = chunk_end(chunk, len); run < end; run += RUN)
// Intel's compiler would vectorise the loop that only totals, and so add in another order.
#define EACH_ELEMENT \
    _Pragma("clang loop vectorize(disable)") \
    for (size_t i = run, stop = run + RUN < end ? run + RUN : end; i < stop; i++)

KERNEL reduce_chunks(global T *totals, const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    Total runs = EMPTY_TOTAL;
    EACH_RUN {
        T sum = 0;
        EACH_ELEMENT sum += value_at(i, ARGS);
        add_to_total(&runs, sum);
    }
    totals[group_id()] = runs.value;
}

KERNEL scan_chunks(global T *out, const uint inclusive, global const T *totals,
                   const Len chunk, PARAMS) {
    if (group_id() * chunk >= len) return;
    Total chunks = EMPTY_TOTAL, runs = EMPTY_TOTAL;
    for (size_t k = 0; k < group_id(); k++) add_to_total(&chunks, totals[k]);
    EACH_RUN {
        T sum = 0;
        EACH_ELEMENT {
            const T next = sum + value_at(i, ARGS);
            out[i] = total_with(&chunks, total_with(&runs, inclusive ? next : sum));
            sum = next;
        }
        add_to_total(&runs, sum);
    }
}
