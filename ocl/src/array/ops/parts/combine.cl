// How reductions and scans combine elements. Each is lifted to a Partial, which can hold the total
// of any of them. The host defines:
//   T        the type of the elements
//   PARTIAL  that of a Partial, or if it is PAIRED, of its low and its high word
//   WIDE     an unsigned type at least as wide as PARTIAL and int, in which overflow is defined
//   COMBINE  one of the operations below, of two Partials
//   NEUTRAL  an element that changes no total

#define T_HIGHEST ((T)(IS_SIGNED_TYPE(T) ? ((WIDE)1 << (8 * sizeof(T) - 1)) - 1 : ~(WIDE)0))
#define T_LOWEST ((T)~T_HIGHEST)
#define IDENTITY lift(NEUTRAL)

#if PAIRED

typedef JOIN(WIDE, 2) Partial;

INLINE Partial lift(const T x) { return (Partial)((WIDE)x, x < 0 ? ~(WIDE)0 : 0); }

INLINE Partial pair_sum(const Partial a, const Partial b) {
    const WIDE low = a.x + b.x;
    return (Partial)(low, a.y + b.y + (low < a.x));
}

#else

typedef PARTIAL Partial;

INLINE Partial lift(const T x) { return x; }

#define WRAPPING_SUM(a, b) ((Partial)((WIDE)(a) + (WIDE)(b)))
#define REAL_SUM(a, b) ((a) + (b))
#define LESSER(a, b) min((Partial)(a), (Partial)(b))
#define GREATER(a, b) max((Partial)(a), (Partial)(b))
#define LESSER_NUMBER(a, b) fmin((Partial)(a), (Partial)(b))
#define GREATER_NUMBER(a, b) fmax((Partial)(a), (Partial)(b))
INLINE Partial lesser_or_nan(const Partial a, const Partial b) { return (b < a) | (b != b) ? b : a; }
INLINE Partial greater_or_nan(const Partial a, const Partial b) { return (b > a) | (b != b) ? b : a; }

#endif
