// A bitonic sort of rows. A work-group has a tile of them, each padded to a power of two. The host
// defines ITEM_BITS and GROUP_BITS, the logarithms of ITEMS and GROUP.
//
// The network compares keys whose *slots* in the tile differ in one bit. A work-item holds in
// registers the keys whose slots differ in ITEM_BITS neighbouring bits, its *window*, so it makes
// that many stages alone. Then the keys go through local memory, to another window.

// Equal keys are ordered by their places in the row. Where nobody could tell, those aren't kept.
typedef struct {
    WORD keys[ITEMS];
    uint places[ITEMS];
} Hand;

// The slot of this work-item's first key, in the window whose lowest bit is `low`.
INLINE uint first_slot(const uint low) {
    const uint id = get_local_id(0);
    return id >> low << (low + ITEM_BITS) | (id & ((1u << low) - 1));
}

// Where a slot is in local memory, in bytes, so that no window has bank conflicts. The offset of
// `a ^ b` is the XOR of theirs.
INLINE uint offset_of(const uint slot) {
    return (slot ^ (slot >> ITEM_BITS & (ITEMS - 1))) * sizeof(WORD);
}

#define AT(offset) (*(local WORD *)((local uchar *)tile + (offset)))

// Where one of this work-item's keys is. With a `mirror`, the later half have those bits flipped.
INLINE local WORD *find(local WORD *tile, const uint low, const uint mirror, const uint item) {
    uint offset = offset_of(first_slot(low) ^ (item < ITEMS / 2 ? 0 : mirror));
    UNROLL for (int bit = ITEM_BITS - 1; bit >= 0; bit--) {
        if (item >> bit & 1) offset ^= offset_of(1u << (low + bit));
    }
    return &AT(offset);
}

#define PUT(words, low)                                                                            \
    SYNC();                                                                                        \
    EACH_ITEM *find(tile, low, 0, item) = words[item];                                             \
    SYNC()
#define TAKE(words, low, mirror) EACH_ITEM words[item] = *find(tile, low, mirror, item)

// Orders each pair of the hand whose numbers differ in `bit`, and in the bits of `mirror`.
INLINE void stage(Hand *hand, const bool has_places, const uint bit, const uint mirror) {
    EACH_ITEM if ((item >> bit & 1) == 0) {
        const uint other = item ^ 1 << bit ^ mirror, p = hand->places[item], q = hand->places[other];
        const WORD a = hand->keys[item], b = hand->keys[other];
        const bool swaps = (a > b) | ((a == b) & (p > q));
        hand->keys[item] = has_places ? (swaps ? b : a) : a < b ? a : b;
        hand->keys[other] = has_places ? (swaps ? a : b) : a < b ? b : a;
        if (has_places) hand->places[item] = swaps ? q : p, hand->places[other] = swaps ? p : q;
    }
}

// Each level merges pairs of runs, of which it reads the second backwards. The hand comes and goes
// in the lowest window.
INLINE void sort_tile(Hand *hand, const bool has_places, local WORD *tile, const uint levels) {
    UNROLL for (uint level = 0; level < ITEM_BITS; level++) {
        if (level >= levels) continue;
        stage(hand, has_places, level, (1 << level) - 1);
        UNROLL for (int bit = ITEM_BITS - 1; bit >= 0; bit--) {
            if (bit < level) stage(hand, has_places, bit, 0);
        }
    }
    // The stages for the bits below `left` remain of this level.
    for (uint level = ITEM_BITS, left = level + 1, low = 0; level < levels;) {
        const uint next = sub_sat(left, (uint)ITEM_BITS), mirror = left > level ? (1u << level) - 1 : 0;
        PUT(hand->keys, low);
        TAKE(hand->keys, next, mirror);
        if (has_places) {
            PUT(hand->places, low);
            TAKE(hand->places, next, mirror);
        }
        UNROLL for (int bit = ITEM_BITS - 1; bit >= 0; bit--) {
            if (next + bit < left) stage(hand, has_places, bit, 0);
        }
        low = next;
        level += low == 0;
        left = low == 0 ? level + 1 : low;
    }
}

// Writes the first `kept` of each row, to those of the two outputs that it `wants`. A row has up to
// 2^levels keys. `flip` is all ones for a descending order, and else 0.
KERNEL sort_rows(global KEY *sorted, global uint *places, const uint wants_sorted,
                 const uint wants_places, global const KEY *keys, const Len start, const uint count,
                 const uint len, const uint kept, const uint levels, const int flip) {
    local WORD tile[CHUNK];
    const uint id = get_local_id(0), first = group_id() * (CHUNK >> levels);
    const uint rows = min(count - first, (uint)CHUNK >> levels), last_column = (1u << levels) - 1;
    keys += start + first * len;
#define SLOT (item * GROUP + id)
#define ROW (SLOT >> levels)
#define COLUMN (SLOT & last_column)

    // A tile is *blurred* if some key can't be told from its ordered bits.
    if (id == 0) tile[0] = 0;
    SYNC();
    Hand hand;
    bool is_blurred = false;
    EACH_ITEM hand.keys[item] = keys[min(ROW, rows - 1) * len + min(COLUMN, len - 1)];
    EACH_ITEM {
        const KEY key = hand.keys[item];
        is_blurred |= unordered(ordered(key)) != key;
        hand.keys[item] = COLUMN < len ? (KEY)(ordered(key) ^ flip) : (WORD)-1;
    }
    if (is_blurred) tile[0] = 1;
    SYNC();
    is_blurred = tile[0];
    PUT(hand.keys, GROUP_BITS);
    TAKE(hand.keys, 0, 0);
    EACH_ITEM hand.places[item] = (id * ITEMS + item) & last_column;

    const bool has_places = wants_places || is_blurred;
    if (has_places) {
        sort_tile(&hand, true, tile, levels);
    } else {
        sort_tile(&hand, false, tile, levels);
    }

#define EACH_KEPT                                                                                  \
    _Pragma("unroll 4") for (uint item = 0; item < ITEMS; item++) if (ROW < rows && COLUMN < kept)
#define OUT ((first + ROW) * kept + COLUMN)
    if (wants_sorted && !is_blurred) {
        PUT(hand.keys, 0);
        EACH_KEPT sorted[OUT] = unordered(AT(offset_of(SLOT)) ^ flip);
    }
    if (has_places) {
        PUT(hand.places, 0);
        EACH_KEPT {
            const uint place = AT(offset_of(SLOT));
            if (wants_places) places[OUT] = place;
            if (wants_sorted && is_blurred) sorted[OUT] = keys[ROW * len + place];
        }
    }
}
