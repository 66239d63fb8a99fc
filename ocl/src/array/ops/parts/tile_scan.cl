// The scan of one tile. Elements stay in registers: only the packs' totals go through local memory.
// A Partial must be a T.

typedef struct {
    T packs[ROWS * GROUP + ROWS * GROUP / 32];
    ScanRoom scan;
} TileRoom;

// A gap after every 32 entries avoids bank conflicts.
#define SPREAD(k) ((k) + (k) / 32)
#define OWN_PACK(row) SPREAD((TEAM_ID * ROWS + row) * TEAM + (uint)MEMBER)

// Sets `before[row]` to the sum of what precedes that pack in the tile. Returns the tile's total.
T scan_packs(T values[ROWS][PACK], T before[ROWS], local TileRoom *room) {
    const uint id = get_local_id(0);
    EACH_ROW {
        T sum = IDENTITY;
        EACH_LANE sum = COMBINE(sum, values[row][lane]);
        room->packs[OWN_PACK(row)] = sum;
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
    EACH_ROW before[row] = room->packs[OWN_PACK(row)];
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

#if CHECKS_STEPS
// Reports an addition that wraps. If none does, all the running sums are exact.
INLINE void check_scan(T values[ROWS][PACK], T before[ROWS], const T carry, const size_t tile, PARAMS) {
    // Small terms can't wrap a sum that is far from the limits, and that is quick to see.
    const WIDE small = (WIDE)1 << (8 * sizeof(T) - 8), margin = PACK * small;
    WIDE sizes = 0;
    bool is_near = false;
    EACH_ROW {
        EACH_LANE sizes |= (WIDE)values[row][lane] + (IS_SIGNED_TYPE(T) ? small / 2 : 0);
        const WIDE room = (WIDE)T_HIGHEST - (WIDE)carry - (WIDE)before[row];
        is_near |= IS_SIGNED_TYPE(T) ? room + margin < 2 * margin : room < margin;
    }
    if (sizes < small && !is_near) return;

    uint wrapped = UINT_MAX;
    EACH_ROW {
        T sum = COMBINE(carry, before[row]);
        EACH_LANE {
            const T term = values[row][lane], next = COMBINE(sum, term);
            if (HAS_WRAPPED(IS_SIGNED_TYPE(T), sum, term, next)) wrapped = row * ROW + lane;
            sum = next;
        }
    }
    if (wrapped != UINT_MAX) report(REPORT_ARGS, RUNNING_SUM_OVERFLOWS, pack_start(tile, 0) + wrapped, 0, 0);
}
#endif

// Replaces `values` by their running sums, given `carry`, the sum of all earlier tiles. The host
// defines CHECKS_STEPS as 1 if they are to be exact.
INLINE void finish_scan(T values[ROWS][PACK], T before[ROWS], const T carry, const uint inclusive,
                        const size_t tile, PARAMS) {
#if CHECKS_STEPS
    check_scan(values, before, carry, tile, ARGS);
#endif
    EACH_ROW {
        // Only floats gain by adding the carry last.
        T sum = ROUNDS ? before[row] : COMBINE(carry, before[row]);
        EACH_LANE {
            const T next = COMBINE(sum, values[row][lane]), own = inclusive ? next : sum;
            values[row][lane] = ROUNDS ? COMBINE(carry, own) : own;
            sum = next;
        }
    }
}
