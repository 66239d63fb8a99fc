// The end of a reduction. The host defines RESULT, the type that totals are wanted in, and
// CHECKS_RESULT, which is 1 if a Partial may not fit that.

INLINE RESULT finish(const Partial total, PARAMS) {
#if !CHECKS_RESULT
    const RESULT result = total;
#elif PAIRED
    const RESULT result = total.x;
    const WIDE high = result < 0 ? ~(WIDE)0 : 0;
    if ((WIDE)result != total.x || high != total.y) report(REPORT_ARGS, SUM_OVERFLOWS, total.x, total.y, 0);
#else
    const RESULT result = total;
    if (result != total) report(REPORT_ARGS, SUM_OVERFLOWS, total, total < 0 ? -1 : 0, 0);
#endif
    return result;
}

// Writes a total that `is_last`. Otherwise `out` is scratch memory, and holds Partials.
INLINE void write_total(global RESULT *out, const size_t at, const Partial total, const bool is_last,
                        PARAMS) {
    if (is_last) out[at] = finish(total, ARGS);
    else ((global Partial *)out)[at] = total;
}
