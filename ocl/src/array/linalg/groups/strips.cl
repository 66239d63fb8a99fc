// How one work-group factorises a column-major panel. It holds a *strip* of neighbouring columns in
// registers, brings that up to date with the columns before it, and then finishes its columns in
// turn. The host defines:
//   ROWS   the rows of each work-item, which are GROUP apart
//   STRIP  the columns of a strip
//
// Finishing a column moves the later ones to the left. So the next is always the first, and the
// loop needs no unrolling to stay in registers.

// The group combines its values in a square: first along each line, and then the lines.
#define SIDE 16

#define ROW(r) ((int)get_local_id(0) + (r) * GROUP)
// This work-item's element number `r` of a column.
#define OWN(x, r, column) (x + (column) * x##_column + get_local_id(0))[(r) * GROUP]

// Subtracts `column` times `row` from the strip, and moves that `by` 0 or 1 to the left.
#define SUBTRACT(strip, column, row, by)                                                           \
    EACH(c, STRIP - by) {                                                                          \
        const T factor = row[c + by];                                                              \
        EACH(r, ROWS) strip[r][c] = strip[r][c + by] - column[r] * factor;                         \
    }
