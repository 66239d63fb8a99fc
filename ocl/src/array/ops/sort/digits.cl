// What the sorts share. The host defines:
//   VAL          an unsigned integer as wide as a value, if there are values
//   WORD         the widest of KEY, VAL and uint
//   ITEMS        the keys for each work-item
// The radix sorts take a byte at a time, from the lowest: a pass counts digits and then moves keys.
// Should the keys change in between, the counts are wrong, so every store checks its position.

#define DIGITS 256
// The keys for each work-group.
#define CHUNK (GROUP * ITEMS)
#define EACH_ITEM UNROLL for (uint item = 0; item < ITEMS; item++)

#ifdef VAL
#define VALUE_PARAMS , global VAL *values_out, global const VAL *values
#else
#define VALUE_PARAMS
#endif

uint digit_of(const KEY key, const uint shift) {
    return (uint)(ordered(key) >> shift) % DIGITS;
}

// The place of this work-group's count. Scanning that table gives each digit's first position.
size_t table_entry(const uint digit, const Len len) {
    return digit * (size_t)((len + CHUNK - 1) / CHUNK) + group_id();
}
