// The product of large matrices on a GPU. A work-group computes a tile of the result, and brings
// DEPTH elements of each of its lines at a time through local memory. The host defines:
//   SIDE          a group's work-items are a square of this side, which is 8 or 16
//   SUMS          each keeps a square of sums of this side, which is 4 or 8
//   DEPTH         as above
//   STAGES        2 to fill one buffer of local memory while the other is read, or else 1
//
// Each work-item fetches every SPREAD-th line of a factor, at one place of the inner axis. Its
// neighbours go along whichever axis is in order, so any layout is read well, at any alignment.
// It stores four of its lines as one vector, and LINE tells which lines a vector therefore holds.

#define SPREAD (GROUP / DEPTH)
#define LINE(vector, i) ((vector) % SPREAD + SPREAD * ((vector) / SPREAD * 4 + (i)))
#define TILE (SIDE * SUMS)
typedef JOIN(T, 4) T4;

// Declares this work-item's place in fetching `lines` lines of the factor `f`, from `first` on.
#define START_FETCHING(f, first, lines)                                                            \
    const bool f##_runs_inwards = abs(f##_k) < abs(f##_line);                                      \
    const int f##_i = f##_runs_inwards ? item % DEPTH : item / SPREAD;                             \
    const int f##_first = f##_runs_inwards ? item / DEPTH : item % SPREAD;                         \
    const int f##_count = (lines - f##_first + SPREAD - 1) / SPREAD;                               \
    f += (Stride)(first + f##_first) * f##_line + f##_i * f##_k;                                   \
    T f##_next[TILE / SPREAD];                                                                     \
    EACH(j, TILE / SPREAD) f##_next[j] = 0

// Fetches the next `len` elements of the inner axis.
#define FETCH(f, len)                                                                              \
    EACH(j, TILE / SPREAD) {                                                                       \
        if (j < f##_count && f##_i < len) f##_next[j] = f[j * SPREAD * f##_line];                  \
    }                                                                                              \
    f += len * f##_k

#define PUBLISH(f)                                                                                 \
    EACH(j, TILE / SPREAD / 4) f##_tile[stage][f##_i][f##_first + j * SPREAD] = vload4(j, f##_next)

KERNEL multiply(PRODUCT_PARAMS) {
    // The extra vector puts neighbours along the inner axis in different banks.
    local T4 a_tile[STAGES][DEPTH][TILE / 4 + 1], b_tile[STAGES][DEPTH][TILE / 4 + 1];
    const uint item = get_local_id(0);
    Len index = group_id();
    const Len col = take(&index, div_ceil(n, TILE)) * TILE;
    const Len row = take(&index, div_ceil(m, TILE)) * TILE;
    const int rows = min(m - row, (Len)TILE), cols = min(n - col, (Len)TILE);
    SELECT_MATRICES(index);

    // The ragged step comes first, so the later ones needn't look for the end.
    const int ragged = (depth - 1) % DEPTH + 1;
    START_FETCHING(a, row, rows);
    START_FETCHING(b, col, cols);
    FETCH(a, ragged);
    FETCH(b, ragged);

    // Each 32 work-items form a block of 4 x 8, in the order that reads local memory fastest.
    const int x = item / 2 % 8 + item / 32 % (SIDE / 8) * 8;
    const int y = item % 2 + item / 16 % 2 * 2 + item / (4 * SIDE) * 4;
    T sums[SUMS][SUMS];
    EACH(r, SUMS) EACH(s, SUMS) sums[r][s] = 0;
    for (int left = depth, stage = 0; left > 0; left -= DEPTH, stage ^= STAGES - 1) {
        PUBLISH(a);
        PUBLISH(b);
        SYNC();
        if (left > DEPTH) {
            FETCH(a, DEPTH);
            FETCH(b, DEPTH);
        }
        EACH(i, DEPTH) {
            T as[SUMS], bs[SUMS];
            EACH(j, SUMS / 4) vstore4(a_tile[stage][i][y + j * SIDE], j, as);
            EACH(j, SUMS / 4) vstore4(b_tile[stage][i][x + j * SIDE], j, bs);
            // Going to and fro, each product shares a register with the one before.
            EACH(r, SUMS) EACH(j, SUMS) {
                const int s = r % 2 ? SUMS - 1 - j : j;
                sums[r][s] += as[r] * bs[s];
            }
        }
        if (STAGES == 1) SYNC();
    }

    c += row * n + col;
    EACH(r, SUMS) EACH(s, SUMS) {
        const int i = LINE(y + r / 4 * SIDE, r % 4), j = LINE(x + s / 4 * SIDE, s % 4);
        if (i < rows && j < cols) c[i * n + j] = sums[r][s];
    }
}
