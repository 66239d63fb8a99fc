// The sort as "onesweep": one launch counts every byte's digits, and then each pass reads the keys
// just once, finding where a tile's keys go by decoupled look-back, a work-item for each digit.

#define PASSES sizeof(KEY)
#define WARPS (GROUP / 32)
#define EACH_PASS UNROLL for (uint pass = 0; pass < PASSES; pass++)
#define EACH_WARP UNROLL for (uint other = 0; other < WARPS; other++)

// A tile's status for a digit is zero, then a flag above a 30-bit count. Passes alternate between
// two tables of statuses, and each launch clears the table of the next.
#define OWN_COUNT (1u << 30)
#define RUNNING_COUNT (2u << 30)
#define COUNT_BITS (OWN_COUNT - 1)

// An array of these, one for each pass, starts as zeros.
typedef struct {
    uint counts[DIGITS];
    uint tickets;
} Pass;

// `digit_of`, in one instruction.
uint byte_of(const KEY key, const uint pass) {
    const KEY bits = ordered(key);
    const uint word = sizeof bits == 8 && pass >= 4 ? (ulong)bits >> 32 : bits;
    uint byte;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(byte) : "r"(word), "r"(0x4440 + pass % 4));
    return byte;
}

KERNEL count_all_digits(global Pass *passes, global uint *tables, const uint len,
                        global const KEY *keys) {
    local uint counts[PASSES][DIGITS];
    const uint id = get_local_id(0);
    EACH_PASS counts[pass][id] = 0;
    SYNC();
    for (uint tile = get_group_id(0); tile * CHUNK < len; tile += get_num_groups(0)) {
        tables[tile * DIGITS + id] = 0;
        const uint first = tile * CHUNK + id;
        if (len - tile * CHUNK >= CHUNK) {
            KEY mine[ITEMS];
            EACH_ITEM mine[item] = (keys + first)[item * GROUP];
            EACH_ITEM EACH_PASS atomic_inc(&counts[pass][byte_of(mine[item], pass)]);
        } else {
            for (uint i = first; i < len; i += GROUP) {
                EACH_PASS atomic_inc(&counts[pass][byte_of(keys[i], pass)]);
            }
        }
    }
    SYNC();
    EACH_PASS atomic_add(&passes[pass].counts[id], counts[pass][id]);
}

// The lanes that have this lane's value of one bit of the digit.
#define AGREEING(lanes, bit) \
    "and.b32 " lanes ", %1, " bit "; setp.ne.u32 p, " lanes ", 0;" \
    "vote.sync.ballot.b32 " lanes ", p, -1; @!p not.b32 " lanes ", " lanes ";"
// A three-way AND, which the compiler doesn't find by itself.
#define KEEP_AGREEING(low, high) AGREEING("a", low) AGREEING("b", high) "lop3.b32 %0, %0, a, b, 0x80;"

// The lanes whose digit equals this one's. With `match.any` instead, the sort takes twice as long.
// As one statement, it compiles much faster.
uint lanes_with(const uint digit) {
    uint peers;
    __asm__ volatile("{ .reg .pred p; .reg .b32 a, b;" AGREEING("a", "1") AGREEING("b", "2")
                     "and.b32 %0, a, b;" KEEP_AGREEING("4", "8") KEEP_AGREEING("16", "32")
                     KEEP_AGREEING("64", "128") "}"
                     : "=&r"(peers) : "r"(digit));
    return peers;
}

// Takes the warp's next free place for `digit`, lower lanes first.
uint take_place(local uint *next, const uint digit) {
    const uint peers = lanes_with(digit), lower = (1u << LANE) - 1, higher = ~lower << 1;
    const uint place = next[digit] + popcount(peers & lower);
    sync_warp();
    if ((peers & higher) == 0) next[digit] = place + 1;
    sync_warp();
    return place;
}

// The sum of `x` over the earlier work-items. The whole group must call it.
uint digit_scan(const uint x, local uint *warp_sums) {
    const uint warp = get_local_id(0) / 32;
    uint sum = warp_scan(x);
    if (LANE == 31) warp_sums[warp] = sum;
    SYNC();
    EACH_WARP sum += other < warp ? warp_sums[other] : 0;
    return sum - x;
}

// Adds up one digit's counts in the tiles before `tile`, reading four at a time. Tile 0 only ever
// publishes a running count, so the walk ends there at the latest.
uint look_back(global const uint *status, int tile) {
    uint sum = 0;
    while (true) {
        uint seen[4];
        UNROLL for (int k = 0; k < 4; k++) {
            seen[k] = observe32(status + max(tile - 1 - k, 0) * DIGITS);
        }
        UNROLL for (int k = 0; k < 4; k++) {
            if (seen[k] == 0) break;
            sum += seen[k];
            if (seen[k] >= RUNNING_COUNT) return sum & COUNT_BITS;
            tile--;
        }
    }
}

KERNEL sweep(global Pass *passes, global uint *tables, const uint len, const uint pass,
             global KEY *keys_out, global const KEY *keys VALUE_PARAMS) {
    local WORD sorted[CHUNK];
    local uint next[WARPS][DIGITS], origins[DIGITS], warp_sums[2][WARPS], ticket;
    const uint id = get_local_id(0), warp = id / 32, table_len = get_num_groups(0) * DIGITS;
    UNROLL for (uint digit = 0; digit < DIGITS; digit += 32) next[warp][digit + LANE] = 0;
    const uint tile = take_ticket(&passes[pass].tickets, &ticket);
    global uint *status = tables + pass % 2 * table_len + id;

    // Each warp takes a run of the tile, and counts its digits.
    const uint count = min(len - tile * CHUNK, (uint)CHUNK), first = warp * 32 * ITEMS + LANE;
    KEY mine[ITEMS];
    keys += tile * CHUNK + first;
    if (count == CHUNK) {
        EACH_ITEM mine[item] = keys[item * 32];
    } else {
        EACH_ITEM mine[item] = first + item * 32 < count ? keys[item * 32] : LAST_KEY;
    }
    EACH_ITEM atomic_inc(&next[warp][byte_of(mine[item], pass)]);
    SYNC();

    // The counts are published before the slow ranking, so that later tiles seldom wait.
    uint own = 0;
    EACH_WARP own += next[other][id];
    if (tile > 0) publish32(status + tile * DIGITS, OWN_COUNT | own);
    tables[(pass + 1) % 2 * table_len + tile * DIGITS + id] = 0;
    const uint start = digit_scan(own, warp_sums[0]);
    uint before = tile == 0 ? digit_scan(passes[pass].counts[id], warp_sums[1]) : 0;
    uint place = start;
    EACH_WARP {
        const uint taken = next[other][id];
        next[other][id] = place;
        place += taken;
    }
    SYNC();

    uint places[ITEMS];
    EACH_ITEM {
        places[item] = take_place(next[warp], byte_of(mine[item], pass));
        sorted[places[item]] = mine[item];
    }
    if (tile > 0) before = look_back(status, tile);
    publish32(status + tile * DIGITS, RUNNING_COUNT | ((before + own) & COUNT_BITS));
    origins[id] = before - start;
    SYNC();

    // The bounds check drops the padding too: it follows the last of all keys.
    uint targets[ITEMS];
    EACH_ITEM {
        const KEY key = sorted[item * GROUP + id];
        targets[item] = origins[byte_of(key, pass)] + item * GROUP + id;
        if (targets[item] < len) keys_out[targets[item]] = key;
    }
#ifdef VAL
    values += tile * CHUNK + first;
    VAL carried[ITEMS];
    EACH_ITEM carried[item] = first + item * 32 < count ? values[item * 32] : 0;
    SYNC();
    EACH_ITEM sorted[places[item]] = carried[item];
    SYNC();
    EACH_ITEM if (targets[item] < len) values_out[targets[item]] = sorted[item * GROUP + id];
#endif
}
