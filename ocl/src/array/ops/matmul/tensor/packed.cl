// The form in which the tensor cores get their factors. The host defines:
//   GIVEN   the type of the elements as they come, which is ushort for the short floats
//   FACTOR  their type once they are packed
//   PIECE   how many of those make 16 bytes
//
// Four pieces of each line make a *slab*, and a packed matrix is an array of [slab, line, piece]. Zeros fill it up
// to whole tiles, and to an even number of slabs. So any tile of a slab is one aligned block, whatever the strides.

#define SLAB (4 * PIECE)
typedef JOIN(GIVEN, PIECE) GivenPiece;
typedef JOIN(FACTOR, PIECE) Piece;

// Where a line is kept, and also which line is kept there. The tensor cores give a work-item two of every eight
// columns of the result. In this order, its four pairs among 32 are neighbours.
INLINE uint shuffled(const uint line) { return line & ~30 | line >> 2 & 6 | line << 2 & 24; }

// Where piece `i` of a slab is kept, so that eight lines' pieces lie in different banks of local memory.
INLINE uint swizzled(const uint i) { return i ^ i >> 3 & 3; }

// A factor with its `padded` lines, of which `lines` are its own. The batch is as in product.cl.
#define FACTOR_PARAMS(f)                                                                           \
    global const GIVEN *restrict f##in, const Len f##at, const Stride f##line_stride,              \
        const Stride f##k_stride, const Len f##lines, const Len f##padded, const Len f##len0,      \
        const Stride f##s0, const Len f##len1, const Stride f##s1, const Stride f##s2
#define FACTOR_ARGS(f)                                                                             \
    f##in, f##at, f##line_stride, f##k_stride, f##lines, f##padded, f##len0, f##s0, f##len1, f##s1, f##s2

// Packs the block that has this `index`. A block is two slabs of 64 lines.
INLINE void pack_block(global Piece *restrict out, Len index, const Len k, FACTOR_PARAMS()) {
    // Neighbouring groups and work-items go along whichever axis is in order.
    const bool runs_inwards = abs(k_stride) < abs(line_stride);
    const Len pairs = div_ceil(k, 2 * SLAB), blocks = padded / 64;
    const Len fast = take(&index, runs_inwards ? pairs : blocks), slow = take(&index, runs_inwards ? blocks : pairs);
    const Len slab = 2 * (runs_inwards ? fast : slow), first = 64 * (runs_inwards ? slow : fast);
    const uint item = get_local_id(0);
    const uint line = runs_inwards ? item / 4 : item % 16 + item / 64 * 16, piece = (runs_inwards ? item : item / 16) % 4;

    out += ((index * pairs * 2 + slab) * padded + first) * 4 + swizzled(shuffled(line) * 4 + piece);
    const Len i0 = take(&index, len0), i1 = take(&index, len1);
    in += at + i0 * s0 + i1 * s1 + index * s2 + (first + line) * line_stride;

    GivenPiece pieces[2];
    EACH(j, 2) {
        const Len from = (slab + j) * SLAB + piece * PIECE;
        const int count = first + line < lines && from < k ? min(k - from, (Len)PIECE) : 0;
        global const GIVEN *source = in + from * k_stride;
        if (count == PIECE && k_stride == 1 && (size_t)source % sizeof(GivenPiece) == 0) {
            pieces[j] = *(global const GivenPiece *)source;
        } else {
            GIVEN each[PIECE];
            EACH(i, PIECE) each[i] = i < count ? source[i * k_stride] : 0;
            pieces[j] = JOIN(vload, PIECE)(0, each);
        }
    }
    EACH(j, 2) out[j * padded * 4] = JOIN(convert_, JOIN(FACTOR, PIECE))(pieces[j]);
}

// Each work-group packs one block. Those of `b` follow those of `a`.
KERNEL pack(global Piece *restrict out, const Len a_blocks, const Len k, FACTOR_PARAMS(a_), FACTOR_PARAMS(b_)) {
    if (group_id() < a_blocks) {
        pack_block(out, group_id(), k, FACTOR_ARGS(a_));
    } else {
        pack_block(out + a_blocks * 64 * 8, group_id() - a_blocks, k, FACTOR_ARGS(b_));
    }
}
