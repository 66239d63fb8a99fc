// Subtracts a product with a short inner axis, in place. A work-group has a tile of the result, of
// which each work-item has TALL neighbouring rows of WIDE columns that are 32 apart. The host
// defines those, and DEPTH, the part of the inner axis that is in local memory at once.

#define TILE_ROWS (GROUP / 32 * TALL)
#define TILE_COLUMNS (32 * WIDE)
#define LONGEST (TILE_ROWS > TILE_COLUMNS ? TILE_ROWS : TILE_COLUMNS)
// Rows stay aligned for vectors, yet start in different banks.
#define GAP 4

// Brings `depth` elements of `count` lines to a tile for `most` lines, and pads them with zeros.
// Neighbouring work-items go `inwards` along a line, or else from line to line.
INLINE void fetch_along(const bool inwards, local T *tile, const int most, global const T *lines,
                        const Stride line_stride, const Stride stride, const int count,
                        const int depth) {
    const uint id = get_local_id(0);
    const int line = inwards ? id / DEPTH : id % most, lines_on = inwards ? GROUP / DEPTH : 0;
    const int k = inwards ? id % DEPTH : id / most, k_on = inwards ? 0 : GROUP / most;
#define EACH_TURN EACH(i, LONGEST * DEPTH / GROUP) if (i < most * DEPTH / GROUP)
    T values[LONGEST * DEPTH / GROUP];
    lines += line * line_stride + k * stride;
    EACH_TURN {
        values[i] = (i * lines_on < count - line) & (i * k_on < depth - k) ? *lines : 0;
        lines += lines_on * line_stride + k_on * stride;
    }
    EACH_TURN tile[(k + i * k_on) * (most + GAP) + line + i * lines_on] = values[i];
}

// They go along whichever axis is in order.
#define FETCH(tile, most, first, line_stride, stride, count)                                       \
    if (abs(stride) < abs(line_stride)) {                                                          \
        fetch_along(true, tile[0], most, first, line_stride, stride, count, inner - from);         \
    } else {                                                                                       \
        fetch_along(false, tile[0], most, first, line_stride, stride, count, inner - from);        \
    }

// If it `skips_upper`, what is above the diagonal may stay as it was.
KERNEL subtract_product(STACK(c), STACK(a), STACK(b), const Len rows, const Len columns,
                        const int inner, const uint skips_upper) {
    local T a_tile[DEPTH][TILE_ROWS + GAP] __attribute__((aligned(16)));
    local T b_tile[DEPTH][TILE_COLUMNS + GAP];
    const Len across = div_ceil(columns, TILE_COLUMNS), down = div_ceil(rows, TILE_ROWS);
    const Len left = group_id() % across * TILE_COLUMNS, top = group_id() / across % down * TILE_ROWS;
    const Len matrix = group_id() / across / down;
    if (skips_upper && left >= top + TILE_ROWS) return;
    const int height = min(rows - top, (Len)TILE_ROWS), width = min(columns - left, (Len)TILE_COLUMNS);
    const int y = get_local_id(0) / 32 * TALL, x = get_local_id(0) % 32;
    SELECT(a, matrix);
    SELECT(b, matrix);
    SELECT(c, matrix);

    T sums[TALL][WIDE];
    EACH(r, TALL) EACH(s, WIDE) sums[r][s] = 0;
    _Pragma("unroll 1") for (int from = 0; from < inner; from += DEPTH) {
        SYNC();
        FETCH(a_tile, TILE_ROWS, &AT(a, top, from), a_row, a_column, height)
        FETCH(b_tile, TILE_COLUMNS, &AT(b, from, left), b_column, b_row, width)
        SYNC();
        _Pragma("unroll 8") for (int k = 0; k < DEPTH; k++) {
            EACH(r, TALL) EACH(s, WIDE) sums[r][s] += a_tile[k][y + r] * b_tile[k][x + 32 * s];
        }
    }

    // Nothing uses a load until all have started.
#define IS_INSIDE(r, s) ((r < height - y) & (32 * s < width - x))
    c = &AT(c, top + y, left + x);
    T old[TALL][WIDE];
    EACH(r, TALL) EACH(s, WIDE) old[r][s] = IS_INSIDE(r, s) ? AT(c, r, 32 * s) : 0;
    EACH(r, TALL) EACH(s, WIDE) if (IS_INSIDE(r, s)) AT(c, r, 32 * s) = old[r][s] - sums[r][s];
}
