// Reflects a panel, as ../qr.rs describes. Its upper triangle becomes that of `r`.

typedef struct {
    // The gaps put neighbouring work-items' terms in different banks.
    T of_items[STRIP][GROUP + SIDE], of_lines[STRIP][SIDE + 1], totals[STRIP];
} Sums;

INLINE T sum_of_line(local const T *line, const int stride) {
    T sums[4] = {0, 0, 0, 0};
    EACH(i, SIDE) sums[i % 4] += line[i * stride];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Makes the totals the products of a column with those of the strip. The whole group must call it.
INLINE void multiply(const T column[ROWS], T strip[ROWS][STRIP], local Sums *sums) {
    const int id = get_local_id(0);
    EACH(c, STRIP) {
        T sum = 0;
        EACH(r, ROWS) sum += column[r] * strip[r][c];
        sums->of_items[c][id] = sum;
    }
    SYNC();
    if (id < STRIP * SIDE) {
        sums->of_lines[id / SIDE][id % SIDE] = sum_of_line(&sums->of_items[id / SIDE][id % SIDE], SIDE);
    }
    SYNC();
    if (id < STRIP) sums->totals[id] = sum_of_line(sums->of_lines[id], 1);
    SYNC();
}

KERNEL reflect_panel(STACK(panel), STACK(mirrors), const int height, const int width) {
    local Sums sums;
    // For each step, a strip of the row that has the diagonal.
    local T tops[PANEL][STRIP];
    const int id = get_local_id(0);
    SELECT(panel, group_id());
    SELECT(mirrors, group_id());

    for (int first = 0; first < width; first += STRIP) {
        const int end = min(first + STRIP, width);
        T strip[ROWS][STRIP], mirror[ROWS];
        EACH(c, STRIP) EACH(r, ROWS) {
            strip[r][c] = ROW(r) < height ? OWN(panel, r, min(first + c, end - 1)) : 0;
        }
        for (int step = 0; step < first; step++) {
            EACH(r, ROWS) mirror[r] = ROW(r) < height ? OWN(mirrors, r, step) : 0;
            multiply(mirror, strip, &sums);
            SUBTRACT(strip, mirror, sums.totals, 0)
        }

        for (int step = first; step < end; step++) {
            if (id == step) EACH(c, STRIP) tops[step][c] = strip[0][c];
            EACH(r, ROWS) mirror[r] = r > 0 || id > step ? strip[r][0] : 0;
            multiply(mirror, strip, &sums);

            // This is `reflection`.
            const T top = tops[step][0], below = sums.totals[0];
            const bool is_done = below < T_MIN / T_EPSILON;
            const T length = copysign(sqrt(top * top + below), top);
            const T scale = is_done ? 0 : 1 / sqrt(length * (top + length));
            const T head = (top + length) * scale;
            if (id <= step) OWN(panel, 0, step) = id < step || is_done ? strip[0][0] : -length;
            EACH(r, ROWS) {
                mirror[r] = r == 0 && id == step ? head : mirror[r] * scale;
                if (ROW(r) < height) OWN(mirrors, r, step) = mirror[r];
            }
            T dots[STRIP];
            EACH(c, STRIP) dots[c] = sums.totals[c] * scale + head * tops[step][c];
            SUBTRACT(strip, mirror, dots, 1)
        }
    }
}
