// The moments of some floats, from which their variance follows. It stands in for result.cl and total.cl.
//
// Sums of squares lose everything far from 0. So kernels measure a short piece from its first term, and
// the pieces are merged by the formula of Chan, Golub and LeVeque.

#define MOMENTS
#define NEUTRAL 0
#define RESULT T
#define COMBINE merged

// The mean is `base + offset`, which has twice the digits. `squares` sums the squared distances from it.
typedef struct __attribute__((aligned(4 * sizeof(T)))) {
    FIELD T count, base, offset, squares;
} Partial;

typedef struct {
    Partial value;
    // What rounding has dropped from the squares.
    FIELD T rest;
} Total;

#define EMPTY_TOTAL {{0, 0, 0, 0}, 0}

// A GPU's exact division takes many registers. Two of Newton's steps give a `float` its digits too.
INLINE T one_over(const T count) {
    if (sizeof(T) > sizeof(float)) return 1 / count;
    T x = half_recip((float)count);
    UNROLL for (uint step = 0; step < 2; step++) x += x * (1 - count * x);
    return x;
}

INLINE void add_to_total(Total *total, const Partial b) {
    const Partial a = total->value;
    const T count = a.count + b.count, share = b.count * one_over(fmax(count, (T)1));
    const T base = a.count > 0 ? a.base : b.base;
    const T distance = (b.base - base) + (b.offset - a.offset), step = distance * share;
    const T offset = a.offset + step, mean = base + offset;
    const T term = total->rest + (b.squares + step * a.count * distance), squares = a.squares + term;
    total->value = (Partial){count, mean, offset - (mean - base), squares};
    // Squares that have overflowed must not turn into NaN.
    total->rest = isfinite(squares) ? term - (squares - a.squares) : 0;
}

INLINE Partial merged(const Partial a, const Partial b) {
    Total total = {a, 0};
    add_to_total(&total, b);
    return total.value;
}

// The last pass writes the squares over `divisor`, or the root of that.
#define FINISH_PARAMS const T divisor, const uint is_root,
#define WRITE(to, total, o, k, j) \
    if (n <= chunk) out[to] = is_root ? sqrt((total).squares / divisor) : (total).squares / divisor; \
    else ((global Partial *)out)[to] = total
