// A running total of any number of terms. The host defines ROUNDS, which is 1 if COMBINE is a sum
// of floats.
//
// Each addition of floats may be off by 2^-24, so a plain f32 sum is sure to be within 1e-5 only if
// no term passes through more than 160 additions. Kernels therefore combine only short runs of
// terms plainly, and add the runs' results to a Total, whose error doesn't grow.

typedef struct {
    FIELD Partial value;
    // What rounding has dropped from `value`.
    FIELD Partial rest;
} Total;

#define EMPTY_TOTAL {IDENTITY, (Partial)0}

// The value that `total` would have with `x` added. A larger `x` never gives less, and 0 gives the
// present value.
Partial total_with(const Total *total, const Partial x) {
    return COMBINE(total->value, (ROUNDS ? total->rest + x : x));
}

void add_to_total(Total *total, const Partial x) {
    const Partial sum = total_with(total, x);
#if ROUNDS
    const Partial term = total->rest + x, rest = ROUNDING_ERROR(total->value, term, sum);
    // It is NaN if the sum is infinite, and must not turn that into NaN.
    total->rest = isfinite(rest) ? rest : 0;
#endif
    total->value = sum;
}
