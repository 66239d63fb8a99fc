// The scan of one tile. Elements stay in registers: only the packs' totals go through local memory.

typedef struct {
    T packs[ROWS * GROUP + ROWS * GROUP / 32];
    ScanRoom scan;
} TileRoom;

// A gap after every 32 entries avoids bank conflicts.
#define SPREAD(k) ((k) + (k) / 32)

// Sets `before[row]` to the sum of what precedes that pack in the tile. Returns the tile's total.
T scan_packs(T values[ROWS][PACK], T before[ROWS], local TileRoom *room) {
    const uint id = get_local_id(0);
    EACH_ROW {
        T sum = IDENTITY;
        EACH_LANE sum = COMBINE(sum, values[row][lane]);
        room->packs[SPREAD(row * GROUP + id)] = sum;
    }
    SYNC();
    T run[ROWS], sum = IDENTITY, total;
    EACH_ROW {
        run[row] = sum;
        sum = COMBINE(sum, room->packs[SPREAD(id * ROWS + row)]);
    }
    sum = group_scan(sum, &total, &room->scan);
    EACH_ROW room->packs[SPREAD(id * ROWS + row)] = COMBINE(sum, run[row]);
    SYNC();
    EACH_ROW before[row] = room->packs[SPREAD(row * GROUP + id)];
    return total;
}

// Replaces `values` by their running sums, given `carry`, the sum of all earlier tiles.
void finish_scan(T values[ROWS][PACK], T before[ROWS], const T carry, const uint inclusive) {
    EACH_ROW {
        T sum = before[row];
        EACH_LANE {
            const T next = COMBINE(sum, values[row][lane]);
            values[row][lane] = COMBINE(carry, inclusive ? next : sum);
            sum = next;
        }
    }
}
