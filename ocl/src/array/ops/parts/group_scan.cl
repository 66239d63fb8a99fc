// A scan across a work-group, in runs of 16.

#define RUNS (GROUP / 16)

typedef struct {
    Partial runs[RUNS][17]; // The spare column spreads the runs over the memory banks.
    Partial totals[RUNS];
} ScanRoom;

// Combines the `x` of all earlier work-items, and sets `total` to that of all. The whole group
// must call it, and may call it again at once.
Partial group_scan(const Partial x, Partial *total, local ScanRoom *room) {
    const uint id = get_local_id(0);
    room->runs[id / 16][id % 16] = x;
    SYNC();
    if (id < RUNS) {
        Partial sum = IDENTITY;
        UNROLL for (uint k = 0; k < 16; k++) {
            const Partial next = room->runs[id][k];
            room->runs[id][k] = sum;
            sum = COMBINE(sum, next);
        }
        room->totals[id] = sum;
    }
    SYNC();
    Partial before = IDENTITY, sum = IDENTITY;
    UNROLL for (uint run = 0; run < RUNS; run++) {
        if (run == id / 16) before = sum;
        sum = COMBINE(sum, room->totals[run]);
    }
    *total = sum;
    return COMBINE(before, room->runs[id / 16][id % 16]);
}
