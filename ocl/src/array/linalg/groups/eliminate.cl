// Eliminates in a panel, as ../lu.rs describes, but leaves the swaps to swap.cl. A row stays where
// it is, and is *free* until it has had a pivot.

#define IS_FREE(r) (free_rows >> (r) & 1)

typedef struct {
    FIELD T size;
    FIELD int index;
} Candidate;

// The first of the greatest among `count` sizes, which it spoils. That is a power of two.
INLINE Candidate greatest(T *sizes, int *indices, const int count) {
    EACH(i, count) indices[i] = i;
    EACH(level, 5) EACH(i, count) {
        const int other = i + (1 << level);
        if (i % (2 << level) != 0 || other >= count) continue;
        indices[i] = sizes[other] > sizes[i] ? indices[other] : indices[i];
        sizes[i] = fmax(sizes[i], sizes[other]);
    }
    return (Candidate){sizes[0], indices[0]};
}

INLINE Candidate greatest_of_line(local const T *line) {
    T sizes[SIDE];
    int indices[SIDE];
    EACH(i, SIDE) sizes[i] = line[i];
    return greatest(sizes, indices, SIDE);
}

typedef struct {
    // The gaps put the lines in different banks.
    T of_items[SIDE][SIDE + 4], of_lines[SIDE];
    int winners[SIDE];
} __attribute__((aligned(16))) Contest;

// Whether this is the first work-item with the greatest size. The whole group must call it.
INLINE bool wins(const T size, local Contest *contest) {
    const int id = get_local_id(0);
    contest->of_items[id / SIDE][id % SIDE] = size;
    SYNC();
    if (id < SIDE) {
        const Candidate best = greatest_of_line(contest->of_items[id]);
        contest->of_lines[id] = best.size;
        contest->winners[id] = id * SIDE + best.index;
    }
    SYNC();
    return contest->winners[id / SIDE] == id && greatest_of_line(contest->of_lines).index == id / SIDE;
}

KERNEL eliminate_panel(STACK(panel), STACK_OF(uint, swaps), const int height, const int width) {
    local Contest contest;
    // For each step, its pivot's row: a strip of it, where it is, and where the swaps have put it.
    local T tops[PANEL][STRIP] __attribute__((aligned(16)));
    local int chosen[PANEL], partners[PANEL];
    const int id = get_local_id(0);
    SELECT(panel, group_id());
    SELECT(swaps, group_id());
    uint free_rows = 0;
    EACH(r, ROWS) free_rows |= (uint)(ROW(r) < height) << r;

    for (int first = 0; first < width; first += STRIP) {
        const int end = min(first + STRIP, width);
        T strip[ROWS][STRIP], multiples[ROWS];
        EACH(c, STRIP) EACH(r, ROWS) {
            strip[r][c] = IS_FREE(r) ? OWN(panel, r, min(first + c, end - 1)) : 0;
        }

        // The rows that are no longer free are shared out, an element for each work-item.
        const int own_step = id / STRIP, own_column = first + id % STRIP;
        const bool has_top = own_step < first && own_column < end;
        const int own_row = has_top ? chosen[own_step] : 0;
        T top = has_top ? AT(panel, own_row, own_column) : 0;
        for (int step = 0; step < first; step++) {
            EACH(r, ROWS) multiples[r] = IS_FREE(r) ? OWN(panel, r, step) : 0;
            const T multiple = AT(panel, own_row, step);
            if (own_step == step) tops[step][id % STRIP] = top;
            SYNC();
            if (own_step > step) top -= multiple * tops[step][id % STRIP];
            SUBTRACT(strip, multiples, tops[step], 0)
        }
        if (has_top) AT(panel, own_row, own_column) = top;
        SYNC_ALL();

        for (int step = first; step < end; step++) {
            T sizes[ROWS];
            int indices[ROWS];
            // NaN counts as infinite, so some free row always wins.
            EACH(r, ROWS) sizes[r] = IS_FREE(r) ? fmin(fabs(strip[r][0]), (T)INFINITY) : -1;
            const Candidate best = greatest(sizes, indices, ROWS);
            if (wins(best.size, &contest)) {
                // Comparing `r` with the index would let a compiler index the strip, and keep it in memory.
                const uint taken = free_rows & 1u << best.index;
                EACH(r, ROWS) if (taken >> r & 1) EACH(c, STRIP) tops[step][c] = strip[r][c];
                free_rows ^= taken;
                int place = chosen[step] = ROW(best.index);
                while (place < step) place = partners[place];
                partners[step] = place;
            }
            SYNC();

            // One division serves all rows. The scale keeps its result a normal number.
            const T pivot = tops[step][0];
            const T scale = fabs(pivot) < T_MIN ? 1 / T_EPSILON : fabs(pivot) > 1 / T_MIN ? 0.25f : 1;
            const T inverse = pivot == 0 ? 0 : 1 / (pivot * scale);
            EACH(r, ROWS) {
                multiples[r] = strip[r][0] * scale * inverse;
                if (IS_FREE(r)) OWN(panel, r, step) = multiples[r];
            }
            SUBTRACT(strip, multiples, tops[step], 1)
        }
        const int done = first + own_step, later = done + id % STRIP;
        if (later < end) AT(panel, chosen[done], later) = tops[done][id % STRIP];
        SYNC_ALL();
    }
    if (id < width) AT(swaps, id, 0) = partners[id] - id;
}
