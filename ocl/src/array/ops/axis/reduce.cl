// One pass of a reduction along `n`, in [outer, n, inner]. It writes [outer, chunks, inner]: a result
// for each `chunk` terms. A later pass reduces those, and reads them from `earlier`.
//
// The host defines ALONG if `inner` is 1, so that the terms of one result are neighbours. It defines
// BEATS as an operator if the position of the best term is wanted too, and then NAN_WINS as 0 or 1.
// A program for variances has moments.cl before this file.

#ifndef FINISH_PARAMS
#define FINISH_PARAMS
#endif

#define REDUCE_PARAMS \
    global RESULT *out, global uint *out_at, global const Partial *earlier, \
    global const uint *earlier_at, const uint is_later, const Len outer, const Len n, \
    const Len inner, const Len chunk, const uint share, FINISH_PARAMS PARAMS

#ifdef BEATS
// Whether `a` takes the place of an earlier `b`.
#if NAN_WINS
#define WINS(a, b) (((a) BEATS (b)) | (((a) != (a)) & ((b) == (b))))
#else
#define WINS(a, b) (((a) BEATS (b)) | (((b) != (b)) & ((a) == (a))))
#endif
// Writes result number `to`, which is term `k` of [o, .., j].
#define WRITE(to, value, o, k, j) \
    out[to] = value, out_at[to] = is_later ? earlier_at[((o) * n + (k)) * inner + (j)] : (k)
#elif !defined(MOMENTS)
#define WRITE(to, value, o, k, j) write_total(out, to, value, n <= chunk, ARGS)
#endif
