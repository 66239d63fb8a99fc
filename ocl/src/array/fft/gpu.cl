// A pass for GPUs. A work-group transforms a *tile* of pieces, which stays in its registers. Between stages
// the elements change hands through local memory: first the real parts and then the others, so that a tile
// can be twice as large. The host defines:
//   LEN, PADDED              the length of a piece, and that of its stages
//   PIECES                   how many a tile has
//   HELD                     the most elements that a work-item has in any stage
//   READS_ROWS, WRITES_ROWS  whether the step is 1
//   IS_TWIDDLED              whether another pass came before
//   FIRST, LAST              those stages
//   EACH_STEP(DO)            DO(stage, next) for each stage but the last
// A stage is `(radix, done, by_rows)`. If `by_rows`, neighbouring work-items have neighbouring elements of a
// piece, and otherwise the same element of neighbouring pieces. So they are neighbours in memory too.

#define RADIX(stage) RADIX_OF stage
#define RADIX_OF(radix, done, by_rows) radix
#define STAGE(stage) STAGE_OF stage
#define STAGE_OF(radix, done, by_rows) ((Stage){radix, done, by_rows})
#define TURNS(radix) ((PIECES * PADDED / (radix) + GROUP - 1) / GROUP)

typedef struct {
    uint radix, done, by_rows;
} Stage;

// An element of the tile.
typedef struct {
    uint piece, t;
} Place;

// A work-item has one butterfly in each turn, but perhaps none in the last.
INLINE bool is_busy(const Stage stage, const uint turn) {
    const uint count = PIECES * PADDED / stage.radix;
    return (turn + 1) * GROUP <= count || turn * GROUP + (uint)get_local_id(0) < count;
}

INLINE Place operand(const Stage stage, const uint turn, const uint r) {
    const uint number = turn * GROUP + (uint)get_local_id(0) % GROUP, count = PADDED / stage.radix;
    const uint piece = stage.by_rows ? number / count : number % PIECES;
    return (Place){piece, (stage.by_rows ? number % count : number / PIECES) + r * count};
}

INLINE Place result(const Stage stage, const uint turn, const uint r) {
    const Place first = operand(stage, turn, 0);
    const uint k = first.t % stage.done;
    return (Place){first.piece, (first.t - k) * stage.radix + k + r * stage.done};
}

// Its place in local memory. Each run of 32 is shuffled, so that strides of 16 and 256 reach all the banks.
INLINE uint cell(const Place place) {
    const uint at = READS_ROWS ? place.piece * PADDED + place.t : place.t * PIECES + place.piece;
    return at ^ (at >> 4 & 31);
}

#define EACH_TURN(stage) EACH(turn, TURNS(RADIX(stage))) if (is_busy(STAGE(stage), turn))
#define EACH_HELD(stage) EACH_TURN(stage) EACH(r, RADIX(stage))
#define HELD_IN(stage) v[turn * RADIX(stage) + r]
#define BUTTERFLIES(stage) EACH_TURN(stage) JOIN(butterfly_, RADIX(stage))(v + turn * RADIX(stage));

#define HAND_OVER(part, stage, next)                                                               \
    EACH_HELD(stage) cells[cell(result(STAGE(stage), turn, r))] = HELD_IN(stage).part;             \
    SYNC();                                                                                        \
    EACH_HELD(next) HELD_IN(next).part = cells[cell(operand(STAGE(next), turn, r))];               \
    SYNC();

#define STEP(stage, next)                                                                          \
    HAND_OVER(re, stage, next)                                                                     \
    HAND_OVER(im, stage, next)                                                                     \
    EACH_HELD(next) if (r > 0) {                                                                   \
        const uint done = STAGE(next).done, k = operand(STAGE(next), turn, 0).t % done;            \
        HELD_IN(next) = times(HELD_IN(next), spread(twiddles[r * done + k]));                      \
    }                                                                                              \
    BUTTERFLIES(next)

KERNEL fft_pass(PASS_PARAMS) {
    local T cells[(PIECES * PADDED + 31) / 32 * 32];
    global const Pair *const chirp = twiddles + PADDED, *const filter = chirp + LEN;
    const Len first = (Len)group_id() * PIECES;
    const Len in_step = READS_ROWS ? 1 : read_step, out_step = WRITES_ROWS ? 1 : write_step;
    Z v[HELD];
    EACH(i, HELD) v[i] = spread(0);

    EACH_TURN(FIRST) {
        const Place head = operand(STAGE(FIRST), turn, 0);
        const Len piece = min(first + head.piece, pieces - 1);
        global const Pair *const from = in + in_start + start_of(piece, in_step, LEN);
        const uint power = IS_TWIDDLED ? power_of(piece, write_step, inner) : 0;
        EACH(r, RADIX(FIRST)) {
            const uint t = operand(STAGE(FIRST), turn, r).t;
            if (PADDED > LEN && t >= LEN) continue;
            Z z = signed_as(spread(from[t * in_step]), sign);
            if (IS_TWIDDLED) {
                // As products, the twiddles of 16 elements take 7 look-ups.
                const uint near = operand(STAGE(FIRST), turn, r % 4).t;
                const Z twiddle = spread(root(roots, fine_bits, power * near));
                z = times(z, r < 4 ? twiddle : times(twiddle, spread(root(roots, fine_bits, power * (t - near)))));
            }
            HELD_IN(FIRST) = PADDED > LEN ? times(z, spread(chirp[t])) : z;
        }
    }
    BUTTERFLIES(FIRST)
    EACH_STEP(STEP)

#if PADDED > LEN
    EACH_HELD(LAST) {
        const uint t = operand(STAGE(LAST), turn, r).t;
        HELD_IN(LAST) = conjugate(times(HELD_IN(LAST), spread(filter[t])));
    }
    HAND_OVER(re, LAST, FIRST)
    HAND_OVER(im, LAST, FIRST)
    BUTTERFLIES(FIRST)
    EACH_STEP(STEP)
#endif

    // The last stage's results have the places of its operands.
    EACH_TURN(LAST) {
        const Len piece = first + operand(STAGE(LAST), turn, 0).piece;
        if (piece >= pieces) continue;
        global Pair *const to = out + start_of(piece, out_step, LEN);
        EACH(r, RADIX(LAST)) {
            const uint t = operand(STAGE(LAST), turn, r).t;
            if (PADDED > LEN && t >= LEN) continue;
            const Z z = PADDED > LEN ? times(conjugate(HELD_IN(LAST)), spread(chirp[t])) : HELD_IN(LAST);
            to[t * out_step] = (Pair)(z.re * scale, z.im * (scale * sign));
        }
    }
}
