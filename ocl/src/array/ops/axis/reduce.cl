// One pass of a reduction along `n`, in [outer, n, inner]. It writes [outer, chunks, inner]: a result
// for each `chunk` terms. A later pass reduces those, and reads them from `earlier`.
//
// The host defines ALONG if `inner` is 1, so that the terms of one result are neighbours. It defines
// BEATS(a, b) if the position of the best term is wanted too. Positions count from `stride * o`, where
// `o` is the outer index.

#define REDUCE_PARAMS \
    global T *out, global uint *out_at, global const T *earlier, global const uint *earlier_at, \
    const uint is_later, const uint stride, const Len outer, const Len n, const Len inner, \
    const Len chunk, const uint share, PARAMS

#ifdef BEATS
// Whether `a` takes the place of an earlier `b`. Any number beats NaN.
#define WINS(a, b) (BEATS(a, b) | (((b) != (b)) & ((a) == (a))))
// Writes result number `to`, which is term `k` of [o, .., j].
#define WRITE(to, value, o, k, j) \
    out[to] = value, out_at[to] = is_later ? earlier_at[((o) * n + (k)) * inner + (j)] : stride * (o) + (k)
#else
#define WRITE(to, value, o, k, j) out[to] = value
#endif
