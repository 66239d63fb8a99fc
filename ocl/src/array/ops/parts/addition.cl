// What an addition `sum = a + b` has lost.

// Of floats: the exact error, by Knuth's two-sum. It is NaN if the sum is infinite.
#define ROUNDING_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

// Of integers of at least 32 bits: whether the sum has wrapped.
#define HAS_WRAPPED(is_signed, a, b, sum) \
    ((is_signed) ? ((((a) ^ (sum)) & ((b) ^ (sum))) >> (8 * sizeof(sum) - 1) & 1) != 0 : (sum) < (a))

#define IS_SIGNED_TYPE(type) ((type)-1 < 0)
