// Each work-item takes `share` *cells*. A cell is a chunk of the terms of one result, or unless the
// terms lie ALONG memory, of a STRIP of neighbouring results. It is combined a *piece* at a time,
// which has at most PIECE terms of each result.

// Independent results, which the compiler keeps in a vector register.
#define LANES 8
#define EACH_LANE UNROLL for (uint lane = 0; lane < LANES; lane++)

#ifdef AXES
#define RUN_LEN (Len)walk.axes[0].len
#else
#define RUN_LEN len
#endif
// A piece lies within one run, but the terms of a cell ALONG memory can be of several.
#define IN_FIRST_RUN (n <= RUN_LEN ? terms : RUN_LEN - start % RUN_LEN)

// Does the work for each cell of this work-item. That has `terms` from `start` on, and is chunk `c` of
// `chunks`, in `[o, .., strip]`.
#define FOR_CELLS(work) \
    const Len chunks = div_ceil(n, chunk), strips = div_ceil(inner, STRIP); \
    const Len cell = (Len)group_id() * share; \
    Len strip = cell % strips, c = cell / strips % chunks, o = cell / strips / chunks; \
    for (uint turn = 0; turn < share && o < outer; turn++) { \
        const Len start = c * chunk, terms = min(chunk, n - start); \
        work \
        if (++strip == strips) strip = 0, c++; \
        if (c == chunks) c = 0, o++; \
    }
