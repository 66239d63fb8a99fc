// Matrices that fit local memory. Each goes to a *team* of work-items, and a work-group has one team
// or several. The host defines ROOM, the elements that they have together, and PROBES.

// The rows of a matrix are `pitch` apart, which is odd, so a column is spread over the banks. A team
// has `lanes` work-items, which is a power of two, and at least `side`.
#define TEAM_PARAMS const Len count, const int side, const int pitch, const int lanes

// Declares a work-item's part: in its `row`, which may lie beyond the matrix, it takes every
// `spread`-th column from `phase` on. A team whose `number` is too great stores nothing.
#define JOIN_TEAM()                                                                                \
    local T room[ROOM];                                                                            \
    const int team = (int)get_local_id(0) / lanes, lane = get_local_id(0) & (lanes - 1);           \
    const int row_bits = 32 - clz(side - 1), spread = lanes >> row_bits;                           \
    const int row = lane & ((1 << row_bits) - 1), phase = lane >> row_bits;                        \
    const Len number = group_id() * (GROUP / lanes) + team, matrix = min(number, count - 1);       \
    local T *const work = room + team * side * pitch

#define WORK(row, column) work[(row) * pitch + (column)]
#define EACH_OWN(column, from, to) for (int column = (from) + phase; column < (to); column += spread)
// For memory that is row-major, the roles are swapped: `row` is a column.
#define EACH_DOWN(line) if (row < side) EACH_OWN(line, 0, side)

// As in ../scaling.rs.
T unit_near(const T size) {
    return !isfinite(size) ? NAN : size == 0 ? 1 : ldexp((T)1, ilogb(clamp(size, T_MIN, 1 / T_MIN)));
}

// As `solve_whole` in ../solve.rs. The outputs are row-major.
KERNEL solve_in_teams(global T *x, global T *pivots, global T *units, global uint *swaps,
                      global T *squares, STACK(a), STACK(b), global const T *probes, TEAM_PARAMS,
                      const int given) {
    JOIN_TEAM();
    local int chosen[GROUP];
    const int width = side + given + PROBES;
    SELECT(a, matrix);
    SELECT(b, matrix);
    EACH_DOWN(line) WORK(line, row) = AT(a, line, row);
    for (int at = lane; at < side * given; at += lanes) {
        WORK(at / given, side + at % given) = AT(b, at / given, at % given);
    }
    SYNC();

    T size = 0;
    if (row < side) {
        for (int column = 0; column < side; column++) {
            size = fmax(size, fmin(fabs(WORK(row, column)), (T)INFINITY));
        }
    }
    const T unit = unit_near(size), scale = 1 / unit;
    SYNC();
    if (row < side) {
        EACH_OWN(column, 0, side + given) WORK(row, column) *= scale;
        EACH_OWN(probe, 0, PROBES) WORK(row, side + given + probe) = probes[row * PROBES + probe];
    }
    SYNC();

    uint swap = 0;
    for (int step = 0; step < side; step++) {
        if (lane == 0) {
            int best = step;
            T greatest = fabs(WORK(step, step));
            for (int other = step + 1; other < side; other++) {
                const T size = fabs(WORK(other, step));
                if (size > greatest) best = other, greatest = size;
            }
            chosen[team] = best;
        }
        SYNC();
        const int best = chosen[team];
        if (row == step) swap = best - step;
        for (int column = step + lane; column < width && best != step; column += lanes) {
            const T value = WORK(best, column);
            WORK(best, column) = WORK(step, column);
            WORK(step, column) = value;
        }
        SYNC();
        if (row > step && row < side && WORK(step, step) != 0) {
            const T multiple = WORK(row, step) / WORK(step, step);
            EACH_OWN(column, step + 1, width) WORK(row, column) -= multiple * WORK(step, column);
        }
        SYNC();
    }

    // Each row is divided by its pivot only at the end, so that a step has one phase.
    for (int step = side - 1; step > 0; step--) {
        if (row < step) {
            const T multiple = WORK(row, step) / WORK(step, step);
            EACH_OWN(column, side, width) WORK(row, column) -= multiple * WORK(step, column);
        }
        SYNC();
    }
    if (row < side) EACH_OWN(column, side, width) WORK(row, column) /= WORK(row, row);
    SYNC();

    if (number >= count) return;
    for (int at = lane; at < side * given; at += lanes) {
        x[matrix * side * given + at] = WORK(at / given, side + at % given);
    }
    if (lane < side) {
        pivots[matrix * side + row] = WORK(row, row);
        units[matrix * side + row] = unit;
        swaps[matrix * side + row] = swap;
    }
    if (lane == 0) {
        T sum = 0;
        for (int line = 0; line < side; line++) {
            EACH(i, PROBES) sum += WORK(line, width - 1 - i) * WORK(line, width - 1 - i);
        }
        squares[matrix] = sum;
    }
}

// As `cholesky_whole` in ../cholesky.rs. `lower` may be `a`.
KERNEL cholesky_in_teams(STACK(lower), STACK(a), TEAM_PARAMS) {
    JOIN_TEAM();
    SELECT(a, matrix);
    SELECT(lower, matrix);
    if (number < count) EACH_DOWN(line) if (row <= line) WORK(line, row) = AT(a, line, row);
    SYNC();
    // Each column is divided by its root only at the end, so that a step has one phase.
    for (int step = 0; step < side - 1; step++) {
        if (number < count && row > step && row < side) {
            const T multiple = WORK(row, step) / WORK(step, step);
            EACH_OWN(column, step + 1, row + 1) WORK(row, column) -= multiple * WORK(column, step);
        }
        SYNC();
    }
    if (number >= count || row >= side) return;
    const T root = sqrt(fmax(WORK(row, row), (T)0));
    EACH_OWN(line, 0, side) AT(lower, line, row) = line < row ? 0 : line == row ? root : WORK(line, row) / root;
}
