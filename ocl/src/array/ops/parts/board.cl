// Notes that the work-groups of one launch pass to each other.
//
// A board is a counter of tickets, which each launch leaves at 0, and then a slot of two notes for
// each group. A slot fills a sector of memory. A note is a Partial in pieces of 32 bits, each below
// the launch's tag. One of 16 bytes takes the whole slot.

#define BOARD_PARAMS global ulong *board, const uint tag

#define PIECES ((sizeof(Partial) + 3) / 4)
#define EACH_PIECE UNROLL for (uint piece = 0; piece < PIECES; piece++)
typedef union {
    uint pieces[PIECES];
    Partial whole;
} Pieces;

global ulong *note_at(global ulong *board, const size_t slot, const uint which) {
    return board + (1 + slot) * 4 + which * 2;
}

void post(global ulong *note, const uint tag, const Partial x) {
    Pieces bits = {{0}};
    bits.whole = x;
    EACH_PIECE publish64(note + piece, upsample(tag, bits.pieces[piece]));
}

// Waits for the note of each lane that wants one. The others get IDENTITY. The whole warp must call it.
Partial await_note(global const ulong *note, const uint tag, const bool is_wanted) {
    Pieces bits;
    bool is_missing;
    do {
        is_missing = false;
        if (is_wanted) EACH_PIECE {
            const ulong seen = observe64(note + piece);
            bits.pieces[piece] = seen;
            is_missing |= seen >> 32 != tag;
        }
    } while (ballot(is_missing));
    return is_wanted ? bits.whole : IDENTITY;
}

Partial value_of_lane(const Partial x, const uint lane) {
    Pieces bits = {{0}};
    bits.whole = x;
    EACH_PIECE bits.pieces[piece] = from_lane(bits.pieces[piece], lane);
    return bits.whole;
}

// Combines the `x` of all lanes, in a fixed order.
Partial warp_total(Partial x) {
    UNROLL for (uint step = 1; step < 32; step *= 2) {
        const Partial other = value_of_lane(x, LANE ^ step);
        x = COMBINE(x, other);
    }
    return x;
}
