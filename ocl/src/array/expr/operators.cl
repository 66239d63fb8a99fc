// The operations of expressions, with Rust's wrapping meaning. Each takes the type T of its result
// and U, an unsigned type at least as wide as T and int, in which overflow is defined.

#define IS_SIGNED(T) ((T)-1 < 0)
#define HIGHEST(T, U) ((T)(IS_SIGNED(T) ? ((U)1 << (8 * sizeof(T) - 1)) - 1 : ~(U)0))
#define LOWEST(T, U) ((T)~HIGHEST(T, U))

#define INT_ADD(T, U, a, b) ((T)((U)(a) + (U)(b)))
#define INT_SUB(T, U, a, b) ((T)((U)a - (U)b))
#define INT_MUL(T, U, a, b) ((T)((U)a * (U)b))
#define INT_NEG(T, U, a) ((T)-(U)a)
#define INT_ABS(T, U, a) (a < 0 ? INT_NEG(T, U, a) : a)
#define INT_MIN_OF(T, U, a, b) min((T)(a), (T)(b))
#define INT_MAX_OF(T, U, a, b) max((T)(a), (T)(b))

// Dividing by 0, or the lowest value by -1, traps on a CPU, so neither reaches the divider.
#define IS_MINUS_ONE(T, b) (IS_SIGNED(T) && b == (T)-1)
#define DIVISOR(T, b) (b == 0 || IS_MINUS_ONE(T, b) ? (T)1 : b)
#define INT_DIV(T, U, a, b) (b == 0 ? 0 : IS_MINUS_ONE(T, b) ? INT_NEG(T, U, a) : a / DIVISOR(T, b))
#define INT_REM(T, U, a, b) (a % DIVISOR(T, b))

#define INT_SHL(T, U, a, b) ((T)((U)a << (b & (8 * sizeof(T) - 1))))
#define INT_SHR(T, U, a, b) (a >> (b & (8 * sizeof(T) - 1)))
#define INT_AND(T, U, a, b) (a & b)
#define INT_OR(T, U, a, b) (a | b)
#define INT_XOR(T, U, a, b) (a ^ b)
#define INT_NOT(T, U, a) (~a)

#define REAL_ADD(T, U, a, b) ((a) + (b))
#define REAL_SUB(T, U, a, b) (a - b)
#define REAL_MUL(T, U, a, b) (a * b)
#define REAL_DIV(T, U, a, b) (a / b)
#define REAL_REM(T, U, a, b) fmod(a, b)
#define REAL_NEG(T, U, a) (-a)
#define REAL_ABS(T, U, a) fabs(a)
#define REAL_MIN_OF(T, U, a, b) fmin((T)(a), (T)(b))
#define REAL_MAX_OF(T, U, a, b) fmax((T)(a), (T)(b))

// A truth value is a uint, 0 or 1.
#define LT(T, U, a, b) (a < b)
#define LE(T, U, a, b) (a <= b)
#define GT(T, U, a, b) (a > b)
#define GE(T, U, a, b) (a >= b)
#define EQ(T, U, a, b) (a == b)
#define NE(T, U, a, b) (a != b)
#define IS_SET(T, U, a) (a != 0)
#define NOT(T, U, a) (a ^ 1)
#define SELECT(T, U, mask, a, b) (mask ? a : b)

#define CAST(T, U, a) ((T)a)
// llvmpipe can't convert a float straight to a narrow integer.
#define TRUNCATE(T, a) (sizeof(T) < 4 ? (T)(int)a : (T)a)
#define SATURATE(T, U, a) \
    (a != a ? (T)0 \
     : a >= HIGHEST(T, U) ? HIGHEST(T, U) \
     : a <= LOWEST(T, U) ? LOWEST(T, U) : TRUNCATE(T, a))

// A `half` is kept as its bits. These two conversions need no extension.
#define FROM_HALF(T, U, a) from_half(a)
#define TO_HALF(T, U, a) to_half(a)

INLINE float from_half(const ushort bits) { return vload_half(0, (const half *)&bits); }

INLINE ushort to_half(const float value) {
    ushort bits;
    vstore_half(value, 0, (half *)&bits);
    return bits;
}
