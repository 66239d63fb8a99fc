// A CPU's atomic addition costs as much as twenty plain ones, so no two workers add to one place.
// Each adds a chunk of the input to a copy of the sums of its own. If there are fewer `copies` than
// WORKERS, those that share one all read the chunk, and each takes the terms for a part of the copy.
//
// A launch has up to `most` terms for each copy, from `start` on. It has SPACING work-groups for each
// worker, of which the last does the work.

KERNEL add_terms(ADD_PARAMS, global SUM *spares, const Len start, const Len most, PARAMS) {
    const uint parts = WORKERS / copies, worker = group_id() / SPACING;
    const uint copy = worker / parts;
    if (group_id() % SPACING != SPACING - 1 || copy >= copies) return;
    const Len share = out_len / parts + 1, first = min(worker % parts * share, out_len);
    const Len count = min(share, out_len - first);
    sums += copy * STRIDE + first;
    rests += rests_at + copy * STRIDE + first;
    spares += worker * PADDING;

    // The last launch's input is shared out evenly too.
    const Len chunk = min(div_ceil(len - start, copies), most);
    size_t i = start + copy * chunk;
    const size_t end = min((Len)i + chunk, len);

    // Others' terms go to a spare place, since a branch would be mispredicted half of the time. A rest
    // joins the next term, so it never grows to change its sum.
#define ADD(k) { \
        const Len index = value_at(i + k, ARGS), j = index - first; \
        global SUM *const sum = j < count ? sums + j : spares + k; \
        global SUM *const rest = j < count ? rests + j : spares + 8 + k; \
        const SUM term = (SUM)kept_at(i + k, ARGS) + (ROUNDS ? *rest : 0), next = *sum + term; \
        const SUM lost = loss(*sum, term, next); \
        *sum = next; \
        if (ROUNDS) *rest = lost; \
        CHECK_INDEX(index, i + k); \
        CHECK_SUM(lost & (j < count), index); \
    }
    for (; i + 8 <= end; i += 8) { ADD(0) ADD(1) ADD(2) ADD(3) ADD(4) ADD(5) ADD(6) ADD(7) }
    for (; i < end; i++) ADD(0)
}
