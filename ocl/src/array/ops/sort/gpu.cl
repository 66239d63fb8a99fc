// One pass of the sort, with a work-group for each tile.
//
// A tile is first sorted in local memory, so that keys with one digit leave side by side. What is
// sorted there is a tag: a key's digit above its index in the tile.

// A work-item's share of a tile is spaced out, so that accesses coalesce.
#define SPACED (item * GROUP + id)
// The work-items share out the digits likewise.
#define EACH_DIGIT \
    UNROLL for (uint turn = 0, digit = id; turn < DIGITS / GROUP; turn++, digit += GROUP)
// A gap after every 32 entries avoids bank conflicts.
#define SPREAD(k) ((k) + (k) / 32)

#define TAG_DIGIT(tag) ((tag) >> 16)
#define TAG_INDEX(tag) ((tag) & 0xffff)

KERNEL count_digits(global uint *table, const uint shift, const Len len, global const KEY *keys) {
    // Several copies, so that equal digits don't all contend for one counter.
    local uint counts[DIGITS][4];
    const uint id = get_local_id(0), count = chunk_end(CHUNK, len) - group_id() * CHUNK;
    EACH_DIGIT UNROLL for (uint copy = 0; copy < 4; copy++) counts[digit][copy] = 0;
    KEY mine[ITEMS];
    keys += group_id() * CHUNK;
    EACH_ITEM mine[item] = keys[min(SPACED, count - 1)];
    SYNC();
    EACH_ITEM if (SPACED < count) atomic_inc(&counts[digit_of(mine[item], shift)][id % 4]);
    SYNC();
    EACH_DIGIT {
        local const uint *copies = counts[digit];
        table[table_entry(digit, len)] = copies[0] + copies[1] + copies[2] + copies[3];
    }
}

typedef struct {
    WORD tile[SPREAD(CHUNK)];
    // Each work-item's count of each half-digit h, in 16 bits: row h % 8, half h / 8.
    uint counts[SPREAD(8 * GROUP)];
    uint origins[DIGITS];
    ScanRoom scan;
} SortRoom;

// Sorts the tile's tags, stably, by the four bits at `shift`. AMD's compiler would make a call
// of it, and save registers to memory around that.
__attribute__((always_inline)) void split_tags(local SortRoom *room, const uint shift) {
    const uint id = get_local_id(0);
    uint tags[ITEMS], ranks[ITEMS];
#define COUNTER room->counts[(tags[item] >> shift & 7) * SPREAD(GROUP) + SPREAD(id)]
#define HALF ((tags[item] >> shift & 8) * 2)
    UNROLL for (uint row = 0; row < 8; row++) room->counts[row * SPREAD(GROUP) + SPREAD(id)] = 0;
    EACH_ITEM tags[item] = room->tile[SPREAD(id * ITEMS) + item];
    EACH_ITEM {
        ranks[item] = COUNTER;
        COUNTER = ranks[item] + (1 << HALF);
    }
    SYNC();
    uint run[8], sum = 0, total;
    UNROLL for (uint k = 0; k < 8; k++) {
        run[k] = sum;
        sum += room->counts[SPREAD(id * 8) + k];
    }
    // The upper halves' tags come after all of the lower halves'.
    sum = group_scan(sum, &total, &room->scan);
    sum += total << 16;
    UNROLL for (uint k = 0; k < 8; k++) room->counts[SPREAD(id * 8) + k] = sum + run[k];
    SYNC();
    EACH_ITEM {
        const uint rank = (ranks[item] + COUNTER) >> HALF & 0xffff;
        room->tile[SPREAD(rank)] = tags[item];
    }
    SYNC();
}

KERNEL move_keys(global const uint *table, const uint shift, const Len len,
                 global KEY *keys_out, global const KEY *keys VALUE_PARAMS) {
    local SortRoom room;
    const size_t tile = group_id() * CHUNK;
    const uint id = get_local_id(0), count = chunk_end(CHUNK, len) - tile;
    EACH_DIGIT room.origins[digit] = table[table_entry(digit, len)];
    KEY mine[ITEMS];
    EACH_ITEM mine[item] = keys[tile + min(SPACED, count - 1)];
    EACH_ITEM {
        // Padding takes the last digit, so it stays at the end.
        const uint digit = SPACED < count ? digit_of(mine[item], shift) : DIGITS - 1;
        room.tile[item * SPREAD(GROUP) + SPREAD(id)] = digit << 16 | SPACED;
    }
    SYNC();
    split_tags(&room, 16);
    split_tags(&room, 20);

    // The first tag of each digit makes that digit's position relative to the tile.
    uint tags[ITEMS];
    EACH_ITEM {
        tags[item] = room.tile[item * SPREAD(GROUP) + SPREAD(id)];
        const uint digit = TAG_DIGIT(tags[item]), previous = max(SPACED, 1u) - 1;
        if (TAG_DIGIT(room.tile[SPREAD(previous)]) != digit) room.origins[digit] -= SPACED;
    }

#define MOVE(out, ELEMENT) \
    SYNC(); \
    EACH_ITEM room.tile[SPACED] = ELEMENT; \
    SYNC(); \
    EACH_ITEM { \
        const uint at = room.origins[TAG_DIGIT(tags[item])] + SPACED; \
        if (SPACED < count && at < len) out[at] = room.tile[TAG_INDEX(tags[item])]; \
    }
    MOVE(keys_out, mine[item])
#ifdef VAL
    MOVE(values_out, values[tile + min(SPACED, count - 1)])
#endif
}
