// A scan across each team of a work-group.

typedef struct {
    Partial squads[GROUP / SQUAD][SQUAD + 1]; // The spare column spreads them over the memory banks.
    Partial totals[GROUP / SQUAD];
} ScanRoom;

// Combines the `x` of the team's earlier members, and sets `total` to that of all. The whole group
// must call it, and may call it again at once.
Partial group_scan(const Partial x, Partial *total, local ScanRoom *room) {
    const uint id = get_local_id(0);
    room->squads[id / SQUAD][id % SQUAD] = x;
    SYNC();
    if (id < GROUP / SQUAD) {
        Partial sum = IDENTITY;
        UNROLL for (uint k = 0; k < SQUAD; k++) {
            const Partial next = room->squads[id][k];
            room->squads[id][k] = sum;
            sum = COMBINE(sum, next);
        }
        room->totals[id] = sum;
    }
    SYNC();
    Partial before = IDENTITY, sum = IDENTITY;
    EACH_SQUAD {
        if (OWN_SQUADS + squad == id / SQUAD) before = sum;
        sum = COMBINE(sum, room->totals[OWN_SQUADS + squad]);
    }
    *total = sum;
    return COMBINE(before, room->squads[id / SQUAD][id % SQUAD]);
}
