// A running total of any number of terms. The host defines T, COMBINE(a, b) and IDENTITY, and
// ROUNDS, which is 1 if COMBINE is a sum of floats.
//
// Each addition of floats may be off by 2^-24, so a plain f32 sum is sure to be within 1e-5 only if
// no term passes through more than 160 additions. Kernels therefore combine only short runs of
// terms plainly, and add the runs' results to a Total, whose error doesn't grow.

typedef struct {
    T value;
    // What rounding has dropped from `value`.
    T rest;
} Total;

#define EMPTY_TOTAL {IDENTITY, 0}

// The value that `total` would have with `x` added. A larger `x` never gives less, and 0 gives the
// present value.
T total_with(const Total *total, const T x) {
    return COMBINE(total->value, (ROUNDS ? total->rest + x : x));
}

void add_to_total(Total *total, const T x) {
    const T sum = total_with(total, x);
#if ROUNDS
    // Knuth's two-sum, which finds the exact error of `value + term`.
    const T term = total->rest + x, taken = sum - total->value;
    const T rest = (total->value - (sum - taken)) + (term - taken);
    // It is NaN if the sum is infinite, and must not turn that into NaN.
    total->rest = isfinite(rest) ? rest : 0;
#endif
    total->value = sum;
}
