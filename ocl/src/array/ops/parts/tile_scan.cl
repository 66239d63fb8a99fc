// The scan of one tile. Elements stay in registers: only the packs' totals go through local memory.
// A Partial must be a T.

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

// The last element is in no exclusive sum, so it is left out, and can't overflow one.
INLINE void load_terms(T values[ROWS][PACK], const size_t tile, const uint inclusive, PARAMS) {
    const Len terms = inclusive ? len : len - 1;
    {
        const Len len = terms;
        load_tile(values, tile, 0, ARGS);
    }
}

// Replaces `values` by their running sums, given `carry`, the sum of all earlier tiles. If the host
// defines CHECKS_STEPS as 1, it reports a pack in which an addition wraps. If none does, all are exact.
INLINE void finish_scan(T values[ROWS][PACK], T before[ROWS], const T carry, const uint inclusive,
                        const size_t tile, PARAMS) {
#if CHECKS_STEPS
    uint bad_row = ROWS;
    EACH_ROW {
        T sum = COMBINE(carry, before[row]), signs = 0;
        bool has_fallen = false;
        EACH_LANE {
            const T term = values[row][lane], next = COMBINE(sum, term);
            signs |= SIGN_IF_WRAPPED(sum, term, next);
            has_fallen |= next < sum;
            values[row][lane] = inclusive ? next : sum;
            sum = next;
        }
        if (IS_SIGNED_TYPE(T) ? signs < 0 : has_fallen) bad_row = row;
    }
    if (bad_row < ROWS) report(REPORT_ARGS, RUNNING_SUM_OVERFLOWS, pack_start(tile, bad_row), 0, 0);
#else
    EACH_ROW {
        T sum = before[row];
        EACH_LANE {
            const T next = COMBINE(sum, values[row][lane]);
            values[row][lane] = COMBINE(carry, inclusive ? next : sum);
            sum = next;
        }
    }
#endif
}
