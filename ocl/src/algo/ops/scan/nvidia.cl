// A scan in one pass, by decoupled look-back, for integers of up to 32 bits.

// A tile's status is zero, then a flag above a 32-bit sum. Statuses lie STRIDE words apart, so
// that no two share a memory sector.
#define OWN_SUM (1ul << 32)
#define RUNNING_SUM (2ul << 32)

// Publishes a tile's `total` and returns the sum of all earlier tiles. One warp calls it.
uint look_back(global ulong *status, const int tile, const uint total) {
    if (LANE == 0) publish64(status + tile * STRIDE, OWN_SUM | total);
    uint carry = 0, finished = 0;
    // Neighbours publish at about this moment, and polling them too soon slows them down.
    __asm__ volatile("nanosleep.u32 400;");
    for (int other = tile - 1 - LANE; !finished; other -= 32) {
        ulong seen;
        do seen = other < 0 ? RUNNING_SUM : observe64(status + other * STRIDE);
        while (ballot(seen == 0));
        finished = ballot(seen >= RUNNING_SUM);
        // Lanes beyond the nearest running sum are already counted in it.
        const bool counts = (finished & ((1u << LANE) - 1)) == 0;
        carry += from_lane(warp_scan(counts ? (uint)seen : 0), 31);
    }
    if (LANE == 0) publish64(status + tile * STRIDE, RUNNING_SUM | (carry + total));
    return carry;
}

// `state` starts as zeros: the ticket counter, then a status for each work-group.
KERNEL scan_once(global T *out, const uint inclusive, global ulong *state, PARAMS) {
    local TileRoom room;
    local uint ticket, carry;
    const size_t tile = take_ticket((global uint *)state, &ticket);
    T values[ROWS][PACK], before[ROWS];
    load_tile(values, tile * TILE, IDENTITY, ARGS);
    const T total = scan_packs(values, before, &room);
    if (get_local_id(0) < 32) {
        const uint sum = look_back(state + STRIDE, tile, total);
        if (LANE == 0) carry = sum;
    }
    SYNC();
    finish_scan(values, before, carry, inclusive);
    store_tile(values, tile * TILE, out, len);
}
