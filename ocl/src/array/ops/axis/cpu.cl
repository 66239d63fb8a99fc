// Totals, and the positions of the best terms.

#ifdef BEATS
typedef JOIN(T, LANES) Vector;
typedef union {
    Vector whole;
    T lanes[LANES];
} Lanes;
#else
typedef struct {
    Partial lanes[LANES];
} Lanes;
#endif
#define AT(all, j) all[(j) / LANES].lanes[(j) % LANES]

#define VALUE_TERM(k) lift(value_beside(place, k, ARGS))
#define EARLIER_TERM(k) earlier[i + (k)]

// Takes what a piece came to into the cell's `total`. The piece starts after `done` terms.
#ifdef BEATS
#define TAKE_PIECE(total, total_at, result, at) \
    if (done == 0 || WINS(result, total.value)) total.value = result, total_at = done + (at)
#else
#define TAKE_PIECE(total, total_at, result, at) \
    if (done == 0) total.value = result, total.rest = 0; else add_to_total(&total, result)
#endif

#ifdef ALONG

#ifdef BEATS

// With a number to start from, this needs no other test for NaN.
#if NAN_WINS
#define PICK(a, b) (((b) BEATS (a)) | ((b) != (b)) ? (b) : (a))
#define IS_BEST(term) (((term) == best) | ((term) != (term)))
#else
#define PICK(a, b) ((b) BEATS (a) ? (b) : (a))
#define IS_BEST(term) ((term) == best)
#endif
#define WORST (IDENTITY == IDENTITY ? IDENTITY : (T)(0 BEATS 1 ? INFINITY : -INFINITY))
// Combines all lanes into each.
#define FOLD(v, F) v = F(v, v.s45670123), v = F(v, v.s23016745), v = F(v, v.s10325476)

// That of the first best term, or 0 if NaN loses and there is nothing else.
INLINE uint position(const Lanes *terms, const uint count, const T best) {
    int8 ks = (int8)(0, 1, 2, 3, 4, 5, 6, 7), ats = PIECE;
    for (uint j = 0; j < count / LANES; j++, ks += LANES) {
        ats = min(ats, convert_int8(IS_BEST(terms[j].whole)) ? ks : (int8)PIECE);
    }
    FOLD(ats, min);
    uint at = ats.s0;
    for (uint k = count - count % LANES; k < count; k++) at = min(at, IS_BEST(AT(terms, k)) ? k : PIECE);
    return at % PIECE;
}

// Looking the best term up afterwards is faster than keeping its position all along.
#define REDUCE_PIECE(TERM) \
    Lanes seen[PIECE / LANES]; \
    Vector bests = WORST; \
    for (; k + LANES <= count; k += LANES) { \
        Lanes some; \
        EACH_LANE some.lanes[lane] = TERM(k + lane); \
        seen[k / LANES] = some, bests = PICK(bests, some.whole); \
    } \
    FOLD(bests, PICK); \
    T best = bests.s0; \
    for (; k < count; k++) AT(seen, k) = TERM(k), best = PICK(best, AT(seen, k)); \
    const uint at = position(seen, count, best); \
    const T result = AT(seen, at);

#else

#define REDUCE_PIECE(TERM) \
    Partial lanes[LANES]; \
    EACH_LANE lanes[lane] = IDENTITY; \
    for (; k + LANES <= count; k += LANES) EACH_LANE lanes[lane] = COMBINE(lanes[lane], TERM(k + lane)); \
    UNROLL for (uint lane = 0; lane < 4; lane++) lanes[lane] = COMBINE(lanes[lane], lanes[lane + 4]); \
    UNROLL for (uint lane = 0; lane < 2; lane++) lanes[lane] = COMBINE(lanes[lane], lanes[lane + 2]); \
    Partial result = COMBINE(lanes[0], lanes[1]); \
    for (; k < count; k++) result = COMBINE(result, TERM(k));

#endif

#define REDUCE_CELL(TERM) { \
        Total total = EMPTY_TOTAL; \
        uint total_at = 0; \
        Len in_run = is_later ? terms : IN_FIRST_RUN; \
        for (size_t done = 0; done < terms;) { \
            const size_t i = o * n + start + done, count = min(min((Len)PIECE, terms - (Len)done), in_run); \
            const Place place = PLACE_OF(is_later ? 0 : i); \
            size_t k = 0; \
            REDUCE_PIECE(TERM) \
            TAKE_PIECE(total, total_at, result, at); \
            done += count, in_run = in_run == count ? RUN_LEN : in_run - count; \
        } \
        WRITE(o * chunks + c, total.value, o, start + total_at, 0); \
    }

#else

// A position is below PIECE, so a T holds it. With vectors spelt out, compilers make no branches.
#ifdef BEATS
#define TAKE(result, at, term, k) at = WINS(term, result) ? (k) : at, result = WINS(term, result) ? (term) : result
#define TAKE_LANES(result, at, some) TAKE(result.whole, at.whole, some.whole, (Vector)(T)k)
#define CLEAR(result, at) result.whole = IDENTITY, at.whole = (T)0
#else
#define TAKE(result, at, term, k) result = COMBINE(result, term)
#define TAKE_LANES(result, at, some) EACH_LANE TAKE(result.lanes[lane], 0, some.lanes[lane], 0)
#define CLEAR(result, at) EACH_LANE result.lanes[lane] = IDENTITY
#endif

#define REDUCE_CELL(TERM) { \
        Lanes results[STRIP / LANES], ats[STRIP / LANES]; \
        Total totals[STRIP]; \
        uint totals_at[STRIP]; \
        const size_t left = strip * STRIP, width = min((Len)STRIP, inner - (Len)left); \
        for (size_t done = 0; done < terms; done += PIECE) { \
            for (size_t j = 0; j * LANES < width; j++) CLEAR(results[j], ats[j]); \
            for (uint k = 0; k < PIECE && done + k < terms; k++) { \
                const size_t i = (o * n + start + done + k) * inner + left; \
                const Place place = PLACE_OF(is_later ? 0 : i); \
                size_t j = 0; \
                for (; j + LANES <= width; j += LANES) { \
                    Lanes some; \
                    EACH_LANE some.lanes[lane] = TERM(j + lane); \
                    TAKE_LANES(results[j / LANES], ats[j / LANES], some); \
                } \
                for (; j < width; j++) { \
                    const Partial term = TERM(j); \
                    TAKE(AT(results, j), AT(ats, j), term, (T)k); \
                } \
            } \
            for (size_t j = 0; j < width; j++) { \
                TAKE_PIECE(totals[j], totals_at[j], AT(results, j), (uint)AT(ats, j)); \
            } \
        } \
        for (size_t j = 0; j < width; j++) { \
            WRITE((o * chunks + c) * inner + left + j, totals[j].value, o, start + totals_at[j], left + j); \
        } \
    }

#endif

KERNEL reduce_axis(REDUCE_PARAMS) {
    FOR_CELLS(if (is_later) REDUCE_CELL(EARLIER_TERM) else REDUCE_CELL(VALUE_TERM))
}
