// Solves with a lower triangle of up to PANEL rows, in place. A work-item has one element.

#define COLUMNS (GROUP / PANEL)

KERNEL substitute(STACK(x), STACK(lower), const int rows, const Len columns, const uint divides) {
    local T triangle[PANEL][PANEL + 1], solved[PANEL][COLUMNS];
    const int row = get_local_id(0) / COLUMNS, lane = get_local_id(0) % COLUMNS;
    const Len across = div_ceil(columns, COLUMNS), column = group_id() % across * COLUMNS + lane;
    SELECT(x, group_id() / across);
    SELECT(lower, group_id() / across);

    const bool is_inside = row < rows && column < columns;
    T value = is_inside ? AT(x, row, column) : 1;
    EACH(turn, PANEL / COLUMNS) {
        const int k = turn * COLUMNS + lane;
        triangle[row][k] = row < rows && k <= row ? AT(lower, row, k) : 0;
    }
    SYNC();
    const T diagonal = triangle[row][row];
    for (int k = 0; k < rows; k++) {
        if (row == k) solved[k][lane] = divides ? value / diagonal : value;
        SYNC();
        if (row > k) value -= triangle[row][k] * solved[k][lane];
    }
    if (is_inside) AT(x, row, column) = solved[row][lane];
}
