// A CPU's atomic addition costs as much as twenty plain ones, so no two workers add to one place.
// Each adds a chunk of the input to a copy of the sums of its own. If there are fewer `copies` than
// WORKERS, those that share one all read the chunk, and each takes the terms for a part of the copy.
//
// A launch is one `round`, with a CHUNK for each copy. It has SPACING work-groups for each worker,
// of which the last does the work. A copy is padded to a multiple of PADDING sums.

KERNEL add_terms(global SUM *sums, const Len out_len, global SUM *spares, const uint copies,
                 const uint round, PARAMS) {
    const uint parts = WORKERS / copies, worker = get_group_id(0) / SPACING;
    const uint copy = worker / parts;
    if (get_group_id(0) % SPACING != SPACING - 1 || copy >= copies) return;
    const Len share = out_len / parts + 1, first = min(worker % parts * share, out_len);
    const Len count = min(share, out_len - first);
    sums += copy * ((out_len + PADDING - 1) / PADDING * PADDING) + first;
    spares += worker * PADDING;

    // The last round's input is shared out evenly too.
    const Len start = (Len)round * copies * CHUNK;
    const Len chunk = min((len - start + copies - 1) / copies, (Len)CHUNK);
    size_t i = start + copy * chunk;
    const size_t end = min((Len)i + chunk, len);

    // Others' terms go to a spare place, since a branch would be mispredicted half of the time.
#define ADD(k) { \
        const Len j = (Len)value_at(i + k, ARGS) - first; \
        *(j < count ? sums + j : spares + k) += (SUM)kept_at(i + k, ARGS); \
    }
    for (; i + 8 <= end; i += 8) { ADD(0) ADD(1) ADD(2) ADD(3) ADD(4) ADD(5) ADD(6) ADD(7) }
    for (; i < end; i++) ADD(0)
}
