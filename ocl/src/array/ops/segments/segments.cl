// A total for each segment, from a tree of the totals of blocks. One work-item takes a segment: the
// elements before its first whole block and after its last, then likewise on each level above. So
// its work is small and bounded, however long the segment is and whatever the offsets hold.
//
// The host defines:
//   OFFSET    the offsets' type
//   CHECKS_OFFSETS  1 if two offsets that are no range of the elements are to be reported
//   BITS      an unsigned integer as wide as PARTIAL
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

#if PAIRED

#define TOTAL_OF_RANGE(ELEMENT) \
    Partial total = IDENTITY; \
    for (; start < end; start++) total = COMBINE(total, ELEMENT(start)); \
    return total;

#else

typedef JOIN(PARTIAL, 8) Lanes;
#define AS_BITS(lanes) JOIN(as_, JOIN(BITS, 8))(lanes)
// `select` looks at this bit of a mask, which Mesa 22 leaves 0 when it widens a -1.
#define TOP_BIT (BITS)(8 * sizeof(BITS) - 1)
#define EIGHT(X, i) (Lanes)(X(i), X(i + 1), X(i + 2), X(i + 3), X(i + 4), X(i + 5), X(i + 6), X(i + 7))

// Each operation of combine.cl, for vectors.
#define LANES_WRAPPING_SUM JOIN(as_, JOIN(PARTIAL, 8))(AS_BITS(a) + AS_BITS(b))
#define LANES_REAL_SUM (a + b)
#define LANES_LESSER min(a, b)
#define LANES_GREATER max(a, b)
#define LANES_LESSER_NUMBER fmin(a, b)
#define LANES_GREATER_NUMBER fmax(a, b)
#define LANES_lesser_or_nan ((b < a) | (b != b) ? b : a)
#define LANES_greater_or_nan ((b > a) | (b != b) ? b : a)
#define OF_LANES(name) LANES_##name
#define EXPANDED(X, name) X(name)
INLINE Lanes combine_lanes(const Lanes a, const Lanes b) { return EXPANDED(OF_LANES, COMBINE); }

// Returns the total of `start..end`, among `len` elements. It reads eight at a time, even past
// `end`: a CPU then needs one instruction and no branch, and a GPU has eight loads in flight.
#define TOTAL_OF_RANGE(ELEMENT) \
    Lanes lanes = IDENTITY; \
    for (; start < end && start + 8 <= len; start += 8) { \
        const int8 is_inside = (int8)(0, 1, 2, 3, 4, 5, 6, 7) < (int)(end - start); \
        const JOIN(BITS, 8) mask = JOIN(convert_, JOIN(BITS, 8))(is_inside) << TOP_BIT; \
        lanes = combine_lanes(lanes, select((Lanes)IDENTITY, EIGHT(ELEMENT, start), mask)); \
    } \
    lanes = combine_lanes(lanes, lanes.s45670123); \
    lanes = combine_lanes(lanes, lanes.s23016745); \
    Partial total = COMBINE(lanes.s0, lanes.s1); \
    for (; start < end; start++) total = COMBINE(total, ELEMENT(start)); \
    return total;

#endif

#define VALUE_AT(i) lift(value_at(i, ARGS))
#define ENTRY_AT(i) level[i]

Partial total_of_values(size_t start, const size_t end, PARAMS) { TOTAL_OF_RANGE(VALUE_AT) }

Partial total_of_entries(size_t start, const size_t end, global const Partial *tree, const Len len) {
    global const Partial *level = tree + level_start(len);
    TOTAL_OF_RANGE(ENTRY_AT)
}

// Makes the level above the one of `count` entries.
KERNEL total_entries(global Partial *tree, global const uint *flag, const uint is_flagged,
                     const Len count) {
    const size_t block = group_id() * GROUP + get_local_id(0), start = block * FAN;
    if (!IS_WANTED || block >= count / FAN) return;
    tree[level_start(count / FAN) + block] = total_of_entries(start, start + FAN, tree, count);
}

Partial total_of_segment(size_t start, size_t end, global const Partial *tree, PARAMS) {
    if (end <= start + SHORT) return total_of_values(start, end, ARGS);
    size_t low = (start + FAN - 1) / FAN, high = end / FAN;
    Partial total = total_of_values(start, low * FAN, ARGS);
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

KERNEL total_segments(global RESULT *out, global const OFFSET *offsets, const Len count,
                      global const Partial *tree, PARAMS) {
    const size_t first = group_id() * GROUP * SEGMENTS + get_local_id(0);
    const size_t end = chunk_end(GROUP * SEGMENTS, count);
    for (size_t s = first; s < end; s += GROUP) {
        const OFFSET from = offsets[s], to = offsets[s + 1];
#if CHECKS_OFFSETS
        if (from < 0 || to < from || (Len)to > len) report(REPORT_ARGS, BAD_SEGMENT, from, to, len);
#endif
        out[s] = finish(total_of_segment(place(from, len), place(to, len), tree, ARGS), ARGS);
    }
}
