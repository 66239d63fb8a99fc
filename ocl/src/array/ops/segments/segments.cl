// A total for each segment, from a tree of the totals of blocks. One work-item takes a segment: the
// elements before its first whole block and after its last, then likewise on each level above. So
// its work is small and bounded, however long the segment is and whatever the offsets hold.
//
// The host defines:
//   OFFSET    the offsets' type
//   BITS      an unsigned integer as wide as T; COMBINE_LANES, which is COMBINE for vectors
//   SHORT     a range of up to so many elements or entries is taken without the level above
//   SHARE     the elements or offsets for each work-item, in the kernels that read all of them
//   SEGMENTS  the segments for each work-item

// The tree is wanted unless `find_long` has run and left the flag at zero.
#define IS_WANTED (!is_flagged || *flag)

// As an index, an offset is held between 0 and `len`.
size_t place(const OFFSET offset, const Len len) { return offset > 0 ? min((Len)offset, len) : 0; }

KERNEL find_long(global uint *flag, global const OFFSET *offsets, const Len count, const Len len) {
    const size_t first = group_id() * GROUP * SHARE + get_local_id(0);
    const size_t end = chunk_end(GROUP * SHARE, count);
    uint found = 0;
    for (size_t s = first; s < end; s += GROUP) {
        found |= place(offsets[s + 1], len) > place(offsets[s], len) + SHORT;
    }
    if (found) *flag = 1;
}

typedef JOIN(T, 8) Lanes;
#define AS_BITS(lanes) JOIN(as_, JOIN(BITS, 8))(lanes)
#define WRAPPING_ADD(a, b) JOIN(as_, JOIN(T, 8))(AS_BITS(a) + AS_BITS(b))
#define EIGHT(X, i) (Lanes)(X(i), X(i + 1), X(i + 2), X(i + 3), X(i + 4), X(i + 5), X(i + 6), X(i + 7))

// Returns the total of `start..end`, among `len` elements. It reads eight at a time, even past
// `end`: a CPU then needs one instruction and no branch, and a GPU has eight loads in flight.
#define TOTAL_OF_RANGE(ELEMENT) \
    Lanes lanes = (T)IDENTITY; \
    for (; start < end && start + 8 <= len; start += 8) { \
        const int8 is_inside = (int8)(0, 1, 2, 3, 4, 5, 6, 7) < (int)(end - start); \
        const JOIN(BITS, 8) mask = JOIN(convert_, JOIN(BITS, 8))(is_inside); \
        lanes = COMBINE_LANES(lanes, select((Lanes)(T)IDENTITY, EIGHT(ELEMENT, start), mask)); \
    } \
    lanes = COMBINE_LANES(lanes, lanes.s45670123); \
    lanes = COMBINE_LANES(lanes, lanes.s23016745); \
    T total = COMBINE(lanes.s0, lanes.s1); \
    for (; start < end; start++) total = COMBINE(total, ELEMENT(start)); \
    return total;
#define VALUE_AT(i) value_at(i, ARGS)
#define ENTRY_AT(i) level[i]

T total_of_values(size_t start, const size_t end, PARAMS) { TOTAL_OF_RANGE(VALUE_AT) }

T total_of_entries(size_t start, const size_t end, global const T *tree, const Len len) {
    global const T *level = tree + level_start(len);
    TOTAL_OF_RANGE(ENTRY_AT)
}

// Makes the level above the one of `count` entries.
KERNEL total_entries(global T *tree, global const uint *flag, const uint is_flagged,
                     const Len count) {
    const size_t block = group_id() * GROUP + get_local_id(0), start = block * FAN;
    if (!IS_WANTED || block >= count / FAN) return;
    tree[level_start(count / FAN) + block] = total_of_entries(start, start + FAN, tree, count);
}

T total_of_segment(size_t start, size_t end, global const T *tree, PARAMS) {
    if (end <= start + SHORT) return total_of_values(start, end, ARGS);
    size_t low = (start + FAN - 1) / FAN, high = end / FAN;
    T total = total_of_values(start, low * FAN, ARGS);
    total = COMBINE(total, total_of_values(high * FAN, end, ARGS));
    size_t count = len / FAN;
    for (; high > low + SHORT; count /= FAN) {
        start = low, end = high;
        low = (start + FAN - 1) / FAN, high = end / FAN;
        total = COMBINE(total, total_of_entries(start, low * FAN, tree, count));
        total = COMBINE(total, total_of_entries(high * FAN, end, tree, count));
    }
    return COMBINE(total, total_of_entries(low, high, tree, count));
}

KERNEL total_segments(global T *out, global const OFFSET *offsets, const Len count,
                      global const T *tree, PARAMS) {
    const size_t first = group_id() * GROUP * SEGMENTS + get_local_id(0);
    const size_t end = chunk_end(GROUP * SEGMENTS, count);
    for (size_t s = first; s < end; s += GROUP) {
        out[s] = total_of_segment(place(offsets[s], len), place(offsets[s + 1], len), tree, ARGS);
    }
}
