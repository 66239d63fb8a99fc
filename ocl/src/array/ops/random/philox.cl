// Random numbers from Philox4x32-10. Block n of 16 bytes has the counter (n, 0) and the seed as
// its key. The host defines:
//   T, BITS     the element type, and the unsigned integer of its size
//   PER_BLOCK   the elements in a block
//   PRECISION   the bits in T's significand, if it is a float
//   DRAW        `integers`, `uniform_reals`, `uniform_halves` or `normal_reals`

// Sets `high` and `low` to the halves of a 64-bit product.
void multiply(const uint a, const uint b, uint *high, uint *low) {
#ifdef U64
    const U64 product = (U64)a * b;
    *high = product >> 32;
    *low = product;
#else
    *high = mul_hi(a, b);
    *low = a * b;
#endif
}

uint4 philox(const size_t counter, uint key0, uint key1) {
    // Two shifts, since a `size_t` may have only 32 bits.
    uint a = counter, b = counter >> 16 >> 16, c = 0, d = 0;
    UNROLL for (uint step = 0; step < 10; step++) {
        uint a_high, a_low, c_high, c_low;
        multiply(0xD2511F53u, a, &a_high, &a_low);
        multiply(0xCD9E8D57u, c, &c_high, &c_low);
        a = c_high ^ b ^ key0;
        b = c_low;
        c = a_high ^ d ^ key1;
        d = a_low;
        key0 += 0x9E3779B9u;
        key1 += 0xBB67AE85u;
    }
    return (uint4)(a, b, c, d);
}

#define EACH_LANE UNROLL for (uint lane = 0; lane < PER_BLOCK; lane++)
#define VECTOR JOIN(T, PER_BLOCK)

typedef union {
    uint4 words;
    BITS bits[PER_BLOCK];
    T values[PER_BLOCK];
    VECTOR whole;
} Block;

void integers(Block *block) {}

#ifdef PRECISION
#if PRECISION == 24
#define REAL(x) x##f
#define ROOT_GUESS 0x5f375a86u
#define NEWTON_STEPS 3
#define TERMS 5
#else
#define REAL(x) x
#define ROOT_GUESS 0x5fe6eb50c7b537a9ul
#define NEWTON_STEPS 4
#define TERMS 10
#endif

#define AS_REAL JOIN(as_, T)
#define AS_BITS JOIN(as_, BITS)

// The top bits as a fraction in [0, 1).
T fraction(const BITS bits) {
    return (T)(bits >> (8 * sizeof bits - PRECISION)) * (PRECISION == 24 ? 0x1p-24f : 0x1p-53f);
}

void uniform_reals(Block *block) { EACH_LANE block->values[lane] = fraction(block->bits[lane]); }

// Fractions that the short floats hold exactly, so that none is rounded up to 1.
void uniform_halves(Block *block) { EACH_LANE block->values[lane] = (block->bits[lane] >> 21) * 0x1p-11f; }
void uniform_bfloats(Block *block) { EACH_LANE block->values[lane] = (block->bits[lane] >> 24) * 0x1p-8f; }

// Devices round log, sqrt, sin, cos and even division differently. These use only sums and
// products, which all round alike, so normal numbers too are the same bits everywhere.

#define OVER(n) (REAL(1.0) / (n))
#define TABLE(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9)}
#define ATANH_TERM(k) OVER(2 * k + 1)
#define SINE_RATIO(k) OVER((2 * k + 2) * (2 * k + 3))
#define COSINE_RATIO(k) OVER((2 * k + 1) * (2 * k + 2))
constant T ATANH_SERIES[] = TABLE(ATANH_TERM);
constant T SINE_RATIOS[] = TABLE(SINE_RATIO);
constant T COSINE_RATIOS[] = TABLE(COSINE_RATIO);

T inverse_root(const T x) {
    T y = AS_REAL(ROOT_GUESS - (AS_BITS(x) >> 1));
    UNROLL for (uint step = 0; step < NEWTON_STEPS; step++) y = y * (1.5f - 0.5f * x * y * y);
    return y;
}

// -ln x, for x in (0, 1].
T minus_log(const T x) {
    // x = m / 2^halvings, with m within a factor of the square root of 2 from 1.
    const BITS halvings = (AS_BITS(REAL(1.4142135623730951)) - AS_BITS(x)) >> (PRECISION - 1);
    const T m = AS_REAL(AS_BITS(x) + (halvings << (PRECISION - 1)));
    const T root = inverse_root(1 + m), s = (1 - m) * root * root;
    T series = 0;
    UNROLL for (int k = TERMS - 1; k >= 0; k--) series = series * (s * s) + ATANH_SERIES[k];
    return (T)(uint)halvings * REAL(0.6931471805599453) + 2 * s * series;
}

// The Box-Muller transform, on each pair of lanes.
void normal_reals(Block *block) {
    UNROLL for (uint lane = 0; lane < PER_BLOCK; lane += 2) {
        const T square = 2 * minus_log(1 - fraction(block->bits[lane]));
        const T radius = square * inverse_root(square);
        // The angle is whole quarter turns and at most an eighth of a turn either way.
        const T quarters = 4 * fraction(block->bits[lane + 1]);
        const int whole = (int)(quarters + 0.5f);
        const T angle = (quarters - whole) * REAL(1.5707963267948966);
        T sine = 1, cosine = 1;
        UNROLL for (int k = TERMS - 1; k >= 0; k--) {
            sine = 1 - angle * angle * SINE_RATIOS[k] * sine;
            cosine = 1 - angle * angle * COSINE_RATIOS[k] * cosine;
        }
        sine *= angle;
        const T signed_radius = whole & 2 ? -radius : radius;
        block->values[lane] = signed_radius * (whole & 1 ? -sine : cosine);
        block->values[lane + 1] = signed_radius * (whole & 1 ? cosine : sine);
    }
}
#endif

KERNEL draw(global T *out, const Len len, const uint seed_low, const uint seed_high) {
    if (group_id() * GROUP * PER_BLOCK >= len) return;
    const size_t counter = group_id() * GROUP + get_local_id(0), first = counter * PER_BLOCK;
    Block block;
    block.words = philox(counter, seed_low, seed_high);
    DRAW(&block);
    if (first + PER_BLOCK <= len && (size_t)out % 16 == 0) {
        *(global VECTOR *)(out + first) = block.whole;
    } else {
        EACH_LANE if (first + lane < len) out[first + lane] = block.values[lane];
    }
}
