// A team holds a *span* of neighbouring elements in its tile. The tile starts at a multiple of PACK,
// wherever the span does, so that its packs are aligned.

// A member's elements count from the start of its first pack. Those in `from..to` are the span's.
typedef struct {
    FIELD size_t tile;
    FIELD int from, to;
} Span;

#define IS_HELD(span, row, lane) ((row > 0 || (int)(lane) >= span.from) && (int)(row * ROW + lane) < span.to)

// The number of this team among all.
size_t team_id(void) { return group_id() * (GROUP / TEAM) + TEAM_ID; }

Span span_of(const size_t start, const uint count) {
    const int from = (int)(start % PACK) - (int)MEMBER * PACK;
    return (Span){start - start % PACK, from, from + (int)count};
}

// Sets `values` to the expression's over the span, with `padding` around it.
INLINE void load_span(T values[ROWS][PACK], const Span span, const T padding, PARAMS) {
    const size_t last = pack_start(span.tile, 0) + span.to - 1;
    if ((last | (PACK - 1)) < len && HAS_PACKS) {
        // The input's first pack stands in for a missing one, so that no branch keeps the loads apart.
        EACH_ROW EVALUATE_PACK(values[row], value, (int)(row * ROW) < span.to ? pack_start(span.tile, row) : 0)
        EACH_ROW EACH_LANE if (!IS_HELD(span, row, lane)) values[row][lane] = padding;
    } else {
        EACH_ROW EACH_LANE {
            const size_t i = pack_start(span.tile, row) + lane;
            values[row][lane] = IS_HELD(span, row, lane) ? value_at(i, ARGS) : padding;
        }
    }
}

// For results of another type, the host defines OUT, and NARROWED as the function that rounds to it.
#ifndef OUT
#define OUT T
#define NARROWED
#endif

INLINE void store_span(T values[ROWS][PACK], const Span span, global OUT *out) {
    EACH_ROW {
        global OUT *to = out + pack_start(span.tile, row);
        PACKED(OUT) pack;
        EACH_LANE pack.lanes[lane] = NARROWED(values[row][lane]);
        if (IS_HELD(span, row, 0) && IS_HELD(span, row, PACK - 1) && ALIGNED(out)) {
            *(global VECTOR(OUT) *)to = pack.whole;
        } else {
            EACH_LANE if (IS_HELD(span, row, lane)) to[lane] = pack.lanes[lane];
        }
    }
}
