// Keys are handled as bits. The host defines:
//   KEY       an unsigned integer as wide as a key; KEY_IS_SIGNED, as 0 or 1
//   INFINITE  the bits of infinity, if the keys are floats

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
// No key comes after this one.
#define LAST_KEY (KEY)(KEY_IS_SIGNED ? ~SIGN : -1)

// A key's bits, changed so that they compare as the keys should.
INLINE KEY ordered(const KEY key) {
#ifdef INFINITE
    // Negating, rather than flipping the bits, makes the two zeros one.
    // Written with fewer branches, it makes NVIDIA's sort a third slower.
    return (KEY)(key << 1) > (KEY)INFINITE << 1 ? -1 : key & SIGN ? -key : key | SIGN;
#else
    return KEY_IS_SIGNED ? key ^ SIGN : key;
#endif
}

// Undoes that, except that all zeros become one, and so do all NaNs.
INLINE KEY unordered(const KEY bits) {
#ifdef INFINITE
    return bits & SIGN ? bits ^ SIGN : -bits;
#else
    return ordered(bits);
#endif
}
