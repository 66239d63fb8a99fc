// Makes a panel's swaps all at once. They move its first rows and the pivots' rows, and a work-item
// fetches what belongs in TURNS columns of one of those. The host defines TURNS.

#define MOVED (2 * PANEL)
#define LANES (GROUP / MOVED)

KERNEL swap_rows(STACK(x), STACK_OF(uint, swaps), const uint steps, const Len columns) {
    local uint partners[PANEL];
    const uint id = get_local_id(0), step = id % PANEL;
    const Len across = div_ceil(columns, LANES * TURNS);
    const Len first = group_id() % across * (LANES * TURNS) + id / MOVED;
    SELECT(x, group_id() / across);
    SELECT(swaps, group_id() / across);
    if (id < PANEL) partners[id] = id + (id < steps ? AT(swaps, id, 0) : 0);
    SYNC();

    // Undoing the swaps leads from where a row ends to where it began.
    const uint to = id % MOVED < PANEL ? step : partners[step];
    uint from = to;
    EACH(i, PANEL) {
        const uint own = PANEL - 1 - i, other = partners[own];
        from = from == own ? other : from == other ? own : from;
    }
#define EACH_MOVED EACH(i, TURNS) if (from != to && first + i * LANES < columns)
    T values[TURNS];
    EACH_MOVED values[i] = AT(x, from, first + i * LANES);
    SYNC_ALL();
    EACH_MOVED AT(x, to, first + i * LANES) = values[i];
}
