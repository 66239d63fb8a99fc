// A pass for GPUs. A work-group transforms a tile, which stays in its registers. tile.rs has the terms. The
// host defines:
//   LEN, PADDED              the length of a piece, and that of its stages
//   PIECES, ROUNDS           as in the tile
//   HELD                     the most elements that a work-item has in any stage
//   CELLS                    how many numbers local memory must hold
//   READS_ROWS, WRITES_ROWS  whether the step is 1
//   IS_TWIDDLED              whether another pass came before
//   TO_HALF, FROM_HALF       whether the pass has that form
//   FIRST, LAST              those stages, each as `(radix, done, by_rows, pitch)`
//   EACH_STEP(DO)            DO(stage, next) for each stage but the last
//   EACH_STEP_BACK(DO)       the same, from the end

#define HAS_CHIRP (PADDED > LEN)
#define RADIX(stage) RADIX_OF stage
#define RADIX_OF(radix, done, by_rows, pitch) radix
#define STAGE(stage) STAGE_OF stage
#define STAGE_OF(radix, done, by_rows, pitch) ((Stage){radix, done, by_rows, pitch})
#define TURNS(radix) ((PIECES * PADDED / (radix) + GROUP - 1) / GROUP)

typedef struct {
    uint radix, done, by_rows, pitch;
} Stage;

// Butterfly `j` of a piece of the tile.
typedef struct {
    FIELD uint piece, j;
} Place;

// The remainder tells the compiler the range.
INLINE uint number_in(const uint turn) { return turn * GROUP + (uint)get_local_id(0) % GROUP; }

// A work-item has one butterfly in each turn, but perhaps none in the last.
INLINE bool is_busy(const Stage stage, const uint turn) {
    const uint count = PIECES * PADDED / stage.radix;
    return (turn + 1) * GROUP <= count || number_in(turn) < count;
}

INLINE Place place(const Stage stage, const uint turn) {
    const uint number = number_in(turn), count = PADDED / stage.radix;
    return stage.by_rows ? (Place){number / count, number % count} : (Place){number % PIECES, number / PIECES};
}

// Which element of its piece an operand is. The last stage's results are the same ones.
INLINE uint element(const Stage stage, const uint turn, const uint r) {
    return place(stage, turn).j + r * (PADDED / stage.radix);
}

// A round moves so many operands of each of the next butterflies. They come from so many butterflies of a piece.
INLINE uint takers(const Stage next) { return (next.radix + ROUNDS - 1) / ROUNDS; }
INLINE uint givers(const Stage stage, const Stage next) { return PADDED / stage.radix / next.radix * takers(next); }

INLINE uint round_of(const Stage stage, const Stage next, const uint turn) {
    return ROUNDS == 1 ? 0 : place(stage, turn).j / givers(stage, next);
}

INLINE uint cell(const Stage stage, const Stage next, const uint piece, const uint j, const uint r) {
    return r * stage.pitch + (stage.by_rows ? piece * givers(stage, next) + j : j * PIECES + piece);
}

INLINE uint result_cell(const Stage stage, const Stage next, const uint turn, const uint r) {
    const Place own = place(stage, turn);
    return cell(stage, next, own.piece, own.j % givers(stage, next), r);
}

INLINE uint operand_cell(const Stage stage, const Stage next, const uint turn, const uint r) {
    const Place own = place(next, turn);
    const uint j = own.j / next.done * stage.done + own.j % stage.done;
    const uint apart = PADDED / stage.radix / next.radix * (stage.by_rows ? 1 : PIECES);
    return cell(stage, next, own.piece, j, own.j / stage.done % stage.radix) + r % takers(next) * apart;
}

#define EACH_TURN(stage) EACH(turn, TURNS(RADIX(stage))) if (is_busy(STAGE(stage), turn))
#define EACH_HELD(stage) EACH_TURN(stage) EACH(r, RADIX(stage))
#define AT(stage) (turn * RADIX(stage) + r)
#define BUTTERFLIES(stage) EACH_TURN(stage) JOIN(butterfly_, RADIX(stage))(v + turn * RADIX(stage));
#define TWIDDLES(stage)                                                                            \
    EACH_HELD(stage) if (r > 0) v[AT(stage)] = times(v[AT(stage)], twiddle(twiddles, STAGE(stage), turn, r));

INLINE Z twiddle(global const Pair *twiddles, const Stage stage, const uint turn, const uint r) {
    return spread((twiddles + place(stage, turn).j % stage.done)[r * stage.done]);
}

// The two sides of an exchange, in one round.
#define RESULTS(DO, part, stage, next)                                                             \
    EACH_TURN(stage) if (round_of(STAGE(stage), STAGE(next), turn) == round)                       \
        EACH(r, RADIX(stage)) DO(part, AT(stage), result_cell(STAGE(stage), STAGE(next), turn, r));
#define OPERANDS(DO, part, stage, next)                                                            \
    EACH_HELD(next) if (r / takers(STAGE(next)) == round)                                          \
        DO(part, AT(next), operand_cell(STAGE(stage), STAGE(next), turn, r));
#define GIVE(part, at, cell) cells[cell] = v[at].part
#define TAKE(part, at, cell) taken[at] = cells[cell]

#define EXCHANGE(part, FROM, TO, stage, next)                                                      \
    EACH(i, HELD) taken[i] = 0;                                                                    \
    EACH(round, ROUNDS) {                                                                          \
        FROM(GIVE, part, stage, next)                                                              \
        SYNC();                                                                                    \
        TO(TAKE, part, stage, next)                                                                \
        SYNC();                                                                                    \
    }                                                                                              \
    EACH(i, HELD) v[i].part = taken[i];

#define STEP(stage, next)                                                                          \
    EXCHANGE(re, RESULTS, OPERANDS, stage, next)                                                   \
    EXCHANGE(im, RESULTS, OPERANDS, stage, next)                                                   \
    TWIDDLES(next)                                                                                 \
    BUTTERFLIES(next)

// The transform's matrix is symmetric, so its steps may be taken backwards too. Those start with the elements
// where the others leave them.
#define STEP_BACK(stage, next)                                                                     \
    BUTTERFLIES(next)                                                                              \
    TWIDDLES(next)                                                                                 \
    EXCHANGE(re, OPERANDS, RESULTS, stage, next)                                                   \
    EXCHANGE(im, OPERANDS, RESULTS, stage, next)

// The stage whose places the results have.
#if HAS_CHIRP
#define FINAL FIRST
#else
#define FINAL LAST
#endif
// The operands of a butterfly that aren't padding.
#define EACH_ELEMENT(stage)                                                                        \
    EACH(r, RADIX(stage)) if (!HAS_CHIRP || element(STAGE(stage), turn, r) < LEN)

// Fetches that part of element `LEN - t` for each element `t`.
#define REFLECT(part)                                                                              \
    EACH_TURN(FINAL) EACH_ELEMENT(FINAL) {                                                         \
        const uint t = element(STAGE(FINAL), turn, r), row = place(STAGE(FINAL), turn).piece * LEN; \
        cells[row + t] = v[AT(FINAL)].part;                                                        \
    }                                                                                              \
    SYNC();                                                                                        \
    EACH_TURN(FINAL) EACH_ELEMENT(FINAL) {                                                         \
        const uint t = element(STAGE(FINAL), turn, r), row = place(STAGE(FINAL), turn).piece * LEN; \
        opposite[AT(FINAL)].part = cells[row + (r == 0 && t == 0 ? 0 : LEN - t)];                  \
    }                                                                                              \
    SYNC();

// As `unmix` in real.rs. Of conjugates, it is the conjugate of `mix` too.
INLINE Z unmixed(const Z z, const Z opposite, const Pair root) {
    const Z other = conjugate(opposite);
    return plus(plus(z, other), turned(times(minus(z, other), spread(root))));
}

KERNEL fft_pass(PASS_PARAMS) {
    local T cells[CELLS];
    global const Pair *const chirp = twiddles + PADDED, *const filter = chirp + LEN;
    const Len first = (Len)group_id() * PIECES;
    const Len in_step = READS_ROWS ? 1 : read_step, out_step = WRITES_ROWS ? 1 : write_step;
    Z v[HELD];
    T taken[HELD];
    EACH(i, HELD) v[i] = spread(0);

    EACH_TURN(FIRST) {
        const Place own = place(STAGE(FIRST), turn);
        const Len piece = min(first + own.piece, pieces - 1);
        global const Pair *const from = in + in_start + start_of(piece, in_step, LEN + FROM_HALF);
        EACH_ELEMENT(FIRST) {
            // `far` is a constant, so the operands of a row need only one address.
            const uint t = element(STAGE(FIRST), turn, r), far = t - own.j;
            Z z = signed_as(spread((from + own.j * in_step)[far * in_step]), TO_HALF ? 1 : sign);
#if FROM_HALF
            Z opposite = signed_as(spread((from - own.j)[LEN - far]), sign);
            if (r == 0 && t == 0) z.im = opposite.im = 0;
            z = unmixed(z, opposite, roots[t]);
#endif
            v[AT(FIRST)] = z;
        }
    }
#if IS_TWIDDLED
    // A twiddle is the product of a root for the butterfly and one for the operand. The second is the same in all
    // the butterflies of a piece, so the group looks it up once.
    const uint shared = PIECES * RADIX(FIRST);
    EACH(turn, (PIECES * RADIX(FIRST) + GROUP - 1) / GROUP) {
        const uint at = number_in(turn), far = at / PIECES * (PADDED / RADIX(FIRST));
        if (at >= shared || far >= LEN) continue;
        const Pair z = root(roots, fine_bits, power_of(first + at % PIECES, write_step, inner) * far);
        cells[at] = z.x, cells[shared + at] = z.y;
    }
    Z near[TURNS(RADIX(FIRST))];
    EACH_TURN(FIRST) {
        const Place own = place(STAGE(FIRST), turn);
        near[turn] = spread(root(roots, fine_bits, power_of(first + own.piece, write_step, inner) * own.j));
    }
    SYNC();
    EACH_TURN(FIRST) EACH_ELEMENT(FIRST) {
        const uint at = r * PIECES + place(STAGE(FIRST), turn).piece;
        const Z by = r == 0 ? near[turn] : times(near[turn], (Z){cells[at], cells[shared + at]});
        v[AT(FIRST)] = times(v[AT(FIRST)], by);
    }
    SYNC();
#endif
#if HAS_CHIRP
    EACH_TURN(FIRST) EACH_ELEMENT(FIRST)
        v[AT(FIRST)] = times(v[AT(FIRST)], spread(chirp[element(STAGE(FIRST), turn, r)]));
#endif
    BUTTERFLIES(FIRST)
    EACH_STEP(STEP)

#if HAS_CHIRP
    EACH_HELD(LAST) v[AT(LAST)] = conjugate(times(v[AT(LAST)], spread(filter[element(STAGE(LAST), turn, r)])));
    EACH_STEP_BACK(STEP_BACK)
    BUTTERFLIES(FIRST)
    EACH_TURN(FIRST) EACH_ELEMENT(FIRST)
        v[AT(FIRST)] = times(conjugate(v[AT(FIRST)]), spread(chirp[element(STAGE(FIRST), turn, r)]));
#endif
#if TO_HALF
    Z opposite[HELD];
    REFLECT(re)
    REFLECT(im)
#endif

    const Pair factors = (Pair)(scale, FROM_HALF ? -scale : scale * sign);
    EACH_TURN(FINAL) {
        const Place own = place(STAGE(FINAL), turn);
        if (first + own.piece >= pieces) continue;
        global Pair *const to = out + start_of(first + own.piece, out_step, LEN + TO_HALF) + own.j * out_step;
        EACH_ELEMENT(FINAL) {
            const uint t = element(STAGE(FINAL), turn, r);
            Z z = v[AT(FINAL)];
#if TO_HALF
            if (r == 0 && t == 0) to[LEN] = (Pair)(2 * (z.re - z.im) * scale, 0);
            z = unmixed(z, opposite[AT(FINAL)], roots[t]);
#endif
            to[(t - own.j) * out_step] = (Pair)(z.re, z.im) * factors;
        }
    }
}
