// A stable radix sort, a byte at a time from the lowest. The host defines:
//   KEY          an unsigned integer as wide as a key; VAL likewise, if there are values
//   ORDERED      one of the orders below; LAST_KEY, the key that comes last in it
//   WORD         the widest of KEY, VAL and uint
//   ITEMS        the keys for each work-item
// Each pass counts digits and then moves keys. Should the keys change in between, the counts are
// wrong, so every store checks its position.

#define DIGITS 256
// The keys for each work-group.
#define CHUNK (GROUP * ITEMS)

// A key's bits, changed so that they compare as the keys should.
#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define UNSIGNED_ORDER(key) (key)
#define SIGNED_ORDER(key) (key ^ SIGN)
#define FLOAT_ORDER(key) (key & SIGN ? ~key : key ^ SIGN)

#ifdef VAL
#define VALUE_PARAMS , global VAL *values_out, global const VAL *values
#else
#define VALUE_PARAMS
#endif

uint digit_of(const KEY key, const uint shift) {
    return (uint)((KEY)(ORDERED(key)) >> shift) % DIGITS;
}

// The place of this work-group's count. Scanning that table gives each digit's first position.
size_t table_entry(const uint digit, const Len len) {
    return digit * (size_t)((len + CHUNK - 1) / CHUNK) + group_id();
}
