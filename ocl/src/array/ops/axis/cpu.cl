// Each work-item takes `share` *cells*. A cell is a chunk of the terms of one result, or unless the
// terms lie ALONG memory, of a STRIP of neighbouring results. A chunk has at most CHUNK terms.

// Independent results, which the compiler keeps in a vector register.
#define LANES 8
#define EACH_LANE UNROLL for (uint lane = 0; lane < LANES; lane++)

typedef JOIN(T, LANES) Vector;
typedef union {
    Vector whole;
    T lanes[LANES];
} Lanes;
#define AT(all, j) all[(j) / LANES].lanes[(j) % LANES]

#define VALUE_TERM(k) value_beside(place, k, ARGS)
#define EARLIER_TERM(k) earlier[i + (k)]

#if defined(ALONG) && defined(BEATS)

// With a number to start from, a NaN never wins, and this is one instruction.
#define PICK(a, b) (BEATS(b, a) ? (b) : (a))
#define WORST (IDENTITY == IDENTITY ? (T)IDENTITY : (T)(BEATS(0, 1) ? INFINITY : -INFINITY))
// Combines all lanes into each.
#define FOLD(v, F) v = F(v, v.s45670123), v = F(v, v.s23016745), v = F(v, v.s10325476)

// That of the first term that equals `best`, or 0 if all are NaN.
INLINE uint position(const Lanes *terms, const uint count, const T best) {
    int8 ks = (int8)(0, 1, 2, 3, 4, 5, 6, 7), ats = CHUNK;
    for (uint j = 0; j < count / LANES; j++, ks += LANES) {
        ats = min(ats, convert_int8(terms[j].whole == best) ? ks : (int8)CHUNK);
    }
    FOLD(ats, min);
    uint at = ats.s0;
    for (uint k = count - count % LANES; k < count; k++) at = min(at, AT(terms, k) == best ? k : CHUNK);
    return at % CHUNK;
}

// Looking the best term up afterwards is faster than keeping its position all along.
#define REDUCE_CELL(TERM) { \
        Lanes terms[CHUNK / LANES]; \
        Vector bests = WORST; \
        const size_t i = o * n + start; \
        const Place place = PLACE_OF(is_later ? 0 : i); \
        size_t k = 0; \
        for (; k + LANES <= count; k += LANES) { \
            Lanes some; \
            EACH_LANE some.lanes[lane] = TERM(k + lane); \
            terms[k / LANES] = some, bests = PICK(bests, some.whole); \
        } \
        FOLD(bests, PICK); \
        T best = bests.s0; \
        for (; k < count; k++) AT(terms, k) = TERM(k), best = PICK(best, AT(terms, k)); \
        const uint at = position(terms, count, best); \
        WRITE(o * chunks + c, AT(terms, at), o, start + at, 0); \
    }

#elif defined(ALONG)

#define REDUCE_CELL(TERM) { \
        T lanes[LANES]; \
        EACH_LANE lanes[lane] = IDENTITY; \
        const size_t i = o * n + start; \
        const Place place = PLACE_OF(is_later ? 0 : i); \
        size_t k = 0; \
        for (; k + LANES <= count; k += LANES) EACH_LANE lanes[lane] = COMBINE(lanes[lane], TERM(k + lane)); \
        UNROLL for (uint lane = 0; lane < 4; lane++) lanes[lane] = COMBINE(lanes[lane], lanes[lane + 4]); \
        UNROLL for (uint lane = 0; lane < 2; lane++) lanes[lane] = COMBINE(lanes[lane], lanes[lane + 2]); \
        T result = COMBINE(lanes[0], lanes[1]); \
        for (; k < count; k++) result = COMBINE(result, TERM(k)); \
        out[o * chunks + c] = result; \
    }

#else

// A position is below CHUNK, so a T holds it. With vectors spelt out, compilers make no branches.
#ifdef BEATS
#define TAKE(result, at, term, k) at = WINS(term, result) ? (k) : at, result = WINS(term, result) ? (term) : result
#define TAKE_LANES(result, at, terms) TAKE(result.whole, at.whole, terms.whole, (Vector)(T)k)
#else
#define TAKE(result, at, term, k) result = COMBINE(result, term)
#define TAKE_LANES(result, at, terms) EACH_LANE TAKE(result.lanes[lane], 0, terms.lanes[lane], 0)
#endif

#define REDUCE_CELL(TERM) { \
        Lanes results[STRIP / LANES], ats[STRIP / LANES]; \
        const size_t left = strip * STRIP, width = min((Len)STRIP, inner - (Len)left); \
        for (size_t j = 0; j * LANES < width; j++) results[j].whole = (T)IDENTITY, ats[j].whole = (T)0; \
        for (uint k = 0; k < count; k++) { \
            const size_t i = (o * n + start + k) * inner + left; \
            const Place place = PLACE_OF(is_later ? 0 : i); \
            size_t j = 0; \
            for (; j + LANES <= width; j += LANES) { \
                Lanes terms; \
                EACH_LANE terms.lanes[lane] = TERM(j + lane); \
                TAKE_LANES(results[j / LANES], ats[j / LANES], terms); \
            } \
            for (; j < width; j++) { \
                const T term = TERM(j); \
                TAKE(AT(results, j), AT(ats, j), term, (T)k); \
            } \
        } \
        for (size_t j = 0; j < width; j++) { \
            WRITE((o * chunks + c) * inner + left + j, AT(results, j), o, start + (uint)AT(ats, j), left + j); \
        } \
    }

#endif

KERNEL reduce_axis(REDUCE_PARAMS) {
    const Len chunks = max(div_ceil(n, CHUNK), (Len)1), strips = div_ceil(inner, STRIP);
    const Len cell = (Len)group_id() * share;
    Len strip = cell % strips, c = cell / strips % chunks, o = cell / strips / chunks;
    for (uint turn = 0; turn < share && o < outer; turn++) {
        const size_t start = c * CHUNK, count = min((Len)CHUNK, n - (Len)start);
        if (is_later) REDUCE_CELL(EARLIER_TERM) else REDUCE_CELL(VALUE_TERM)
        if (++strip == strips) strip = 0, c++;
        if (c == chunks) c = 0, o++;
    }
}
