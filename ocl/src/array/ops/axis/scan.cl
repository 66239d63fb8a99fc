// Running sums along `n`, in [outer, n, inner]. Each work-item takes SHARE *cells*. A cell is a SPAN
// of the terms of a STRIP of neighbouring sums.
//
// A launch `is_totalling`, and writes [outer, spans, inner], or else writes all the running sums. It
// then reads those of the totals from `before`. If it `is_later`, the terms are in `earlier`.
// If the host defines CHECKS_STEPS as 1, it reports an addition to a running sum that wraps.

KERNEL scan_axis(global T *out, global const T *before, global const T *earlier, const uint is_later,
                 const uint is_totalling, const Len outer, const Len n, const Len inner, PARAMS) {
    const Len spans = div_ceil(n, SPAN), strips = div_ceil(inner, STRIP);
    const Len cell = ((Len)group_id() * GROUP + get_local_id(0)) * SHARE;
    Len strip = cell % strips, span = cell / strips % spans, o = cell / strips / spans;
    Len wrapped = len;
    for (uint turn = 0; turn < SHARE && o < outer; turn++) {
        const size_t left = strip * STRIP, width = min((Len)STRIP, inner - (Len)left);
        const size_t total = (o * spans + span) * inner + left;
        T sums[STRIP], carries[STRIP];
        for (size_t j = 0; j < STRIP && j < width; j++) {
            sums[j] = 0;
            carries[j] = is_totalling || span == 0 ? 0 : before[total - inner + j];
        }
        for (size_t k = span * SPAN; k < min((span + 1) * SPAN, n); k++) {
            const size_t i = (o * n + k) * inner + left;
            for (size_t j = 0; j < STRIP && j < width; j++) {
                const T term = is_later ? earlier[i + j] : value_at(i + j, ARGS);
                const T last = COMBINE(carries[j], sums[j]);
                sums[j] = COMBINE(sums[j], term);
                const T next = COMBINE(carries[j], sums[j]);
                if (!is_totalling) out[i + j] = next;
#if CHECKS_STEPS
                if (!is_totalling & !is_later & HAS_WRAPPED(IS_SIGNED_TYPE(T), last, term, next)) wrapped = i + j;
#endif
            }
        }
        for (size_t j = 0; j < STRIP && j < width && is_totalling; j++) out[total + j] = sums[j];
        if (++strip == strips) strip = 0, span++;
        if (span == spans) span = 0, o++;
    }
#if CHECKS_STEPS
    if (wrapped < len) report(REPORT_ARGS, RUNNING_SUM_OVERFLOWS, wrapped, 0, 0);
#endif
}
