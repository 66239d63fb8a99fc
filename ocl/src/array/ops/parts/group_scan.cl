// A scan across a work-group, in runs of 16. The host defines T, COMBINE(a, b) and IDENTITY.

#define RUNS (GROUP / 16)

typedef struct {
    T runs[RUNS][17]; // The spare column spreads the runs over the memory banks.
    T totals[RUNS];
} ScanRoom;

// Combines the `x` of all earlier work-items, and sets `total` to that of all. The whole group
// must call it, and may call it again at once.
T group_scan(const T x, T *total, local ScanRoom *room) {
    const uint id = get_local_id(0);
    room->runs[id / 16][id % 16] = x;
    SYNC();
    if (id < RUNS) {
        T sum = IDENTITY;
        UNROLL for (uint k = 0; k < 16; k++) {
            const T next = room->runs[id][k];
            room->runs[id][k] = sum;
            sum = COMBINE(sum, next);
        }
        room->totals[id] = sum;
    }
    SYNC();
    T before = IDENTITY, sum = IDENTITY;
    UNROLL for (uint run = 0; run < RUNS; run++) {
        if (run == id / 16) before = sum;
        sum = COMBINE(sum, room->totals[run]);
    }
    *total = sum;
    return COMBINE(before, room->runs[id / 16][id % 16]);
}
