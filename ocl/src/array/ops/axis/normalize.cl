// Scales each line of `n` neighbours by totals over that line. A team holds it meanwhile.
// The host defines NORMALIZE as one of the functions below, and PADDING as what it takes around a line.

typedef struct {
    T members[GROUP] __attribute__((aligned(16)));
    T squads[GROUP / SQUAD] __attribute__((aligned(16)));
} TeamRoom;

INLINE T joined(const T a, const T b, const bool is_max) { return is_max ? fmax(a, b) : a + b; }

// The sum or the maximum of all that the team holds. The whole group must call it, and use a room once.
INLINE T team_total(T values[ROWS][PACK], const bool is_max, local TeamRoom *room) {
    const uint id = get_local_id(0);
    const T neutral = is_max ? -INFINITY : -0.0f;
    T total = neutral;
    EACH_ROW EACH_LANE total = joined(total, values[row][lane], is_max);
    if (TEAM > 1) {
        room->members[id] = total;
        SYNC();
        total = neutral;
        UNROLL for (uint k = 0; k < SQUAD; k++) total = joined(total, room->members[id - id % SQUAD + k], is_max);
    }
    if (TEAM > SQUAD) {
        if (id % SQUAD == 0) room->squads[id / SQUAD] = total;
        SYNC();
        total = neutral;
        EACH_SQUAD total = joined(total, room->squads[OWN_SQUADS + squad], is_max);
    }
    return total;
}

#define LINE_PARAMS T values[ROWS][PACK], const Span span, const T share, const T epsilon, local TeamRoom *rooms
#define EACH_VALUE EACH_ROW EACH_LANE

// The maximum passes over NaN, which still reaches every result through the sum.
INLINE void softmax(LINE_PARAMS) {
    const T greatest = team_total(values, true, &rooms[0]);
    EACH_VALUE values[row][lane] = exp(values[row][lane] - greatest);
    const T scale = 1 / team_total(values, false, &rooms[1]);
    EACH_VALUE values[row][lane] *= scale;
}

INLINE void log_softmax(LINE_PARAMS) {
    const T greatest = team_total(values, true, &rooms[0]);
    T powers[ROWS][PACK];
    EACH_VALUE powers[row][lane] = exp(values[row][lane] -= greatest);
    const T shift = log(team_total(powers, false, &rooms[1]));
    EACH_VALUE values[row][lane] -= shift;
}

INLINE void layer_norm(LINE_PARAMS) {
    // Far from 0 the mean is rounded coarsely. The second turn takes away what that has left.
    UNROLL for (uint turn = 0; turn < 2; turn++) {
        const T mean = team_total(values, false, &rooms[turn]) * share;
        EACH_VALUE if (IS_HELD(span, row, lane)) values[row][lane] -= mean;
    }
    T squares[ROWS][PACK];
    EACH_VALUE squares[row][lane] = values[row][lane] * values[row][lane];
    const T scale = rsqrt(team_total(squares, false, &rooms[2]) * share + epsilon);
    EACH_VALUE values[row][lane] *= scale;
}

// `share` is 1 / n.
KERNEL normalize_lines(global OUT *out, const uint n, const T share, const T epsilon, PARAMS) {
    local TeamRoom rooms[3];
    const size_t start = team_id() * n;
    const Span span = span_of(start < len ? start : 0, start < len ? n : 0);
    T values[ROWS][PACK];
    load_span(values, span, PADDING, ARGS);
    NORMALIZE(values, span, share, epsilon, rooms);
    store_span(values, span, out);
}
