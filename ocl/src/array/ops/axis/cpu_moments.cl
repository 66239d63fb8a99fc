// Variances. Each function adds `terms` terms of `width` neighbouring results to their `totals`. The first
// term is element `first`, and the others follow `inner` apart.

#define CELL_PARAMS Total *totals, const size_t first, const Len terms, const size_t width, const Len inner

typedef JOIN(T, LANES) Vector;
typedef union {
    Vector whole;
    T lanes[LANES];
} Lanes;

#ifdef ALONG

#define WIDTH 1

INLINE T sum_of(const Vector v) { return ((v.s0 + v.s4) + (v.s2 + v.s6)) + ((v.s1 + v.s5) + (v.s3 + v.s7)); }

// Two loops over terms that lie in one run. The second finds them in the cache.
INLINE Partial moments_of(const Place place, const size_t count, PARAMS) {
    const T base = value_beside(place, 0, ARGS);
    const size_t vectors = count / LANES, rest = count % LANES;
    Lanes seen[PIECE / LANES + 1];
    Vector sums = 0, squares = 0;
    for (size_t j = 0; j < vectors; j++) {
        Lanes some;
        EACH_LANE some.lanes[lane] = value_beside(place, j * LANES + lane, ARGS);
        sums += seen[j].whole = some.whole - base;
    }
    T *last = seen[vectors].lanes, sum = sum_of(sums);
    for (size_t k = 0; k < rest; k++) sum += last[k] = value_beside(place, vectors * LANES + k, ARGS) - base;
    const T offset = sum / (int)count;
    for (size_t j = 0; j < vectors; j++) squares += (seen[j].whole - offset) * (seen[j].whole - offset);
    sum = sum_of(squares);
    for (size_t k = 0; k < rest; k++) sum += (last[k] - offset) * (last[k] - offset);
    return (Partial){(int)count, base, offset, sum};
}

INLINE void add_values(CELL_PARAMS, Len in_run, PARAMS) {
    for (size_t done = 0; done < terms;) {
        const size_t count = min(min((Len)PIECE, terms - (Len)done), in_run);
        const Partial piece = moments_of(PLACE_OF(first + done), count, ARGS);
        if (done == 0) totals->value = piece; else add_to_total(totals, piece);
        done += count, in_run = in_run == count ? RUN_LEN : in_run - count;
    }
}

#else

#define WIDTH STRIP

// Welford's update, of one result or a vector of them, for the term number `k`.
#define UPDATE(type, term, base, offset, squares) { \
        if (k == 0) base = term, offset = 0, squares = 0; \
        const type distance = term - base - offset, step = distance * share; \
        offset += step, squares += distance * (distance - step); \
    }
#define AT(all, j) all[(j) / LANES].lanes[(j) % LANES]

INLINE void add_values(CELL_PARAMS, const Len in_run, PARAMS) {
    Lanes bases[STRIP / LANES], offsets[STRIP / LANES], squares[STRIP / LANES];
    for (size_t done = 0; done < terms; done += PIECE) {
        const int count = min((Len)PIECE, terms - (Len)done);
        for (int k = 0; k < count; k++) {
            const Place place = PLACE_OF(first + (done + k) * inner);
            const T share = 1 / (T)(k + 1);
            for (size_t j = 0; j < width / LANES; j++) {
                Lanes some;
                EACH_LANE some.lanes[lane] = value_beside(place, j * LANES + lane, ARGS);
                UPDATE(Vector, some.whole, bases[j].whole, offsets[j].whole, squares[j].whole)
            }
            for (size_t j = width - width % LANES; j < width; j++) {
                const T term = value_beside(place, j, ARGS);
                UPDATE(T, term, AT(bases, j), AT(offsets, j), AT(squares, j))
            }
        }
        for (size_t j = 0; j < width; j++) {
            const Partial piece = {count, AT(bases, j), AT(offsets, j), AT(squares, j)};
            if (done == 0) totals[j].value = piece; else add_to_total(&totals[j], piece);
        }
    }
}

#endif

INLINE void add_earlier(CELL_PARAMS, global const Partial *earlier) {
    for (size_t k = 0; k < terms; k++) {
        for (size_t j = 0; j < width; j++) add_to_total(&totals[j], earlier[first + k * inner + j]);
    }
}

#define REDUCE_CELL { \
        const size_t left = strip * WIDTH, width = WIDTH == 1 ? 1 : min((Len)WIDTH, inner - (Len)left); \
        const size_t first = (o * n + start) * inner + left; \
        Total totals[WIDTH]; \
        for (size_t j = 0; j < width; j++) totals[j] = (Total)EMPTY_TOTAL; \
        if (is_later) add_earlier(totals, first, terms, width, inner, earlier); \
        else add_values(totals, first, terms, width, inner, IN_FIRST_RUN, ARGS); \
        for (size_t j = 0; j < width; j++) { \
            WRITE((o * chunks + c) * inner + left + j, totals[j].value, o, 0, 0); \
        } \
    }

KERNEL reduce_axis(REDUCE_PARAMS) { FOR_CELLS(REDUCE_CELL) }
