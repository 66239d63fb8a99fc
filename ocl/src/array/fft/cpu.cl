// A pass for CPUs. A work-item copies a *tile* of WIDTH pieces into its room, one in each lane, so that no
// stage moves anything between lanes. The stages go back and forth between the halves of the room.
// The host writes EACH_RADIX, and the butterflies.

#define HALF (WIDTH / 2)
#define LOAD(from) JOIN(vload, WIDTH)(0, (global const T *)(from))
#define STORE(part, to) JOIN(vstore, WIDTH)(part, 0, (global T *)(to))
// Twiddles are products of one of so many, and one of a multiple of so many.
#define FINE 16
#define LINE_BYTES 64
#define PAGE_BYTES 4096
// Into the level 2 cache, where the compiler is known to have a way. PoCL's `prefetch` does nothing.
#if defined(__x86_64__) || defined(__aarch64__) || defined(__INTEL_LLVM_COMPILER)
#define PREFETCH(at) __builtin_prefetch(at, 0, 2)
#else
#define PREFETCH(at) prefetch(at, 1)
#endif

// The pieces from `first` on. Lanes beyond the `last` repeat that.
typedef struct {
    FIELD Len first, last;
    FIELD uint len;
} Tile;

INLINE Len piece_in(const Tile tile, const uint lane) { return min(tile.first + lane, tile.last); }
INLINE bool has_rows(const Tile tile, const Len step) { return step == 1 && tile.len >= HALF; }
INLINE bool has_columns(const Tile tile, const Len step) { return tile.first % step + WIDTH <= step; }

// The memory of the next tile, as runs of WIDTH elements. A tile crosses that in an order which CPUs don't
// foresee, so the sweeps over this one ask for it, a few runs at a time.
typedef struct {
    global const Pair *in, *out;
    Len in_step, out_step;
    uint runs, runs_per_256_elements;
} Ahead;

INLINE Ahead ahead_of(const Tile tile, global const Pair *in, const Len in_step, global const Pair *out,
                      const Len out_step, const uint stages) {
    const Len next = piece_in(tile, WIDTH);
    const bool is_foreseen = in_step == 1 && tile.len * sizeof(Pair) > PAGE_BYTES;
    const uint sweeps = stages + has_rows(tile, in_step) + has_rows(tile, out_step);
    return (Ahead){in + start_of(next, in_step, tile.len), out + start_of(next, out_step, tile.len),
                   in_step == 1 ? WIDTH : in_step, out_step == 1 ? WIDTH : out_step,
                   is_foreseen || next + WIDTH - 1 > tile.last ? 0 : tile.len, 256 / max(sweeps, 1u)};
}

// The share of a sweep's work on so many elements.
INLINE void fetch(Ahead *ahead, const uint elements) {
    const uint runs = min((elements * ahead->runs_per_256_elements + 255) / 256, ahead->runs);
    for (uint run = 0; run < runs; run++) {
        for (uint at = 0; at < WIDTH; at += LINE_BYTES / sizeof(Pair))
            PREFETCH(ahead->in + at), PREFETCH(ahead->out + at);
        ahead->in += ahead->in_step, ahead->out += ahead->out_step;
    }
    ahead->runs -= runs;
}

// The lanes of `a` and then `b` that PICK(side, lane) names. PoCL's `shuffle2` is slow.
#define LANES_2(PICK, side, first) PICK(side, (first)), PICK(side, (first + 1))
#define LANES_4(PICK, side, first) LANES_2(PICK, side, first), LANES_2(PICK, side, first + 2)
#define LANES_8(PICK, side, first) LANES_4(PICK, side, first), LANES_4(PICK, side, first + 4)
#define LANES_16(PICK, side, first) LANES_8(PICK, side, first), LANES_8(PICK, side, first + 8)
#define LANES(PICK, side) JOIN(LANES_, WIDTH)(PICK, side, 0)
#ifdef __clang__
#define SHUFFLED(a, b, PICK, side) __builtin_shufflevector(a, b, LANES(PICK, side))
#elif defined(SUFFIX)
#define SHUFFLED(a, b, PICK, side) shuffle2(a, b, (JOIN(uint, WIDTH))(LANES(PICK, side)))
#else
#define SHUFFLED(a, b, PICK, side) shuffle2(a, b, (JOIN(ulong, WIDTH))(LANES(PICK, side)))
#endif

// In each square of twice the side, swaps the two squares that are off the diagonal.
#define UPPER(side, lane) (lane & side ? WIDTH + lane - side : lane)
#define LOWER(side, lane) (UPPER(side, lane) + side % WIDTH)
#define SWAP_SQUARES(side)                                                                         \
    EACH(i, WIDTH) if (i & side) {                                                                 \
        const Part upper = rows[i - side], lower = rows[i];                                        \
        rows[i - side] = SHUFFLED(upper, lower, UPPER, side);                                      \
        rows[i] = SHUFFLED(upper, lower, LOWER, side);                                             \
    }

INLINE void transpose(Part *rows) { SWAP_SQUARES(8) SWAP_SQUARES(4) SWAP_SQUARES(2) SWAP_SQUARES(1) }

static void load(global Z *room, global const Pair *in, const Tile tile, const Len step, const T sign,
                 Ahead *restrict ahead) {
    if (has_rows(tile, step)) {
        for (uint next = 0; next < tile.len; next += HALF) {
            const uint t = min(next, tile.len - HALF);
            Part rows[WIDTH];
            EACH(lane, WIDTH) rows[lane] = LOAD(in + piece_in(tile, lane) * tile.len + t);
            transpose(rows);
            fetch(ahead, HALF);
            EACH(i, HALF) room[t + i] = (Z){rows[2 * i], rows[2 * i + 1] * sign};
        }
    } else if (has_columns(tile, step)) {
        in += start_of(tile.first, step, tile.len);
        for (uint t = 0; t < tile.len; t++) {
            const Part low = LOAD(in + t * step), high = LOAD(in + t * step + HALF);
            room[t] = (Z){(Part)(low.even, high.even), (Part)(low.odd, high.odd) * sign};
        }
    } else {
        for (uint lane = 0; lane < WIDTH; lane++) {
            global const T *from = (global const T *)(in + start_of(piece_in(tile, lane), step, tile.len));
            for (uint t = 0; t < tile.len; t++) {
                global T *const to = (global T *)(room + t) + lane;
                to[0] = from[2 * t * step], to[WIDTH] = from[2 * t * step + 1] * sign;
            }
        }
    }
}

static void store(global Pair *out, global const Z *room, const Tile tile, const Len step, const Pair scale,
                  Ahead *restrict ahead) {
    if (has_rows(tile, step)) {
        for (uint next = 0; next < tile.len; next += HALF) {
            const uint t = min(next, tile.len - HALF);
            Part rows[WIDTH];
            EACH(i, HALF) rows[2 * i] = room[t + i].re * scale.x, rows[2 * i + 1] = room[t + i].im * scale.y;
            transpose(rows);
            fetch(ahead, HALF);
            EACH(lane, WIDTH) STORE(rows[lane], out + piece_in(tile, lane) * tile.len + t);
        }
    } else if (has_columns(tile, step)) {
        out += start_of(tile.first, step, tile.len);
        for (uint t = 0; t < tile.len; t++) {
            const Part re = room[t].re * scale.x, im = room[t].im * scale.y;
            Part low = 0, high = 0;
            low.even = re.lo, low.odd = im.lo, high.even = re.hi, high.odd = im.hi;
            STORE(low, out + t * step), STORE(high, out + t * step + HALF);
        }
    } else {
        for (uint lane = 0; lane < WIDTH && tile.first + lane <= tile.last; lane++) {
            global Pair *const to = out + start_of(tile.first + lane, step, tile.len);
            for (uint t = 0; t < tile.len; t++) {
                global const T *from = (global const T *)(room + t) + lane;
                to[t * step] = (Pair)(from[0], from[WIDTH]) * scale;
            }
        }
    }
}

static Z lane_roots(global const Pair *roots, const uint fine_bits, const uint *powers, const uint t) {
    T re[WIDTH], im[WIDTH];
    for (uint lane = 0; lane < WIDTH; lane++) {
        const Pair z = root(roots, fine_bits, powers[lane] * t);
        re[lane] = z.x, im[lane] = z.y;
    }
    return (Z){JOIN(vload, WIDTH)(0, re), JOIN(vload, WIDTH)(0, im)};
}

static void twiddle(global Z *room, const uint len, global const Pair *roots, const uint fine_bits,
                    const uint *powers) {
    Z fine[FINE];
    for (uint t = 0; t < FINE && t < len; t++) fine[t] = lane_roots(roots, fine_bits, powers, t);
    for (uint first = 0; first < len; first += FINE) {
        const Z coarse = lane_roots(roots, fine_bits, powers, first);
        for (uint t = first; t < first + FINE && t < len; t++)
            room[t] = times(room[t], times(coarse, fine[t - first]));
    }
}

#define STAGE(radix)                                                                               \
    case radix:                                                                                    \
        for (uint first = 0, count = len / radix; first < count; first += done) {                  \
            for (uint k = 0; k < done; k++) {                                                      \
                fetch(ahead, radix);                                                               \
                Z v[radix];                                                                        \
                EACH(r, radix) v[r] = from[first + k + r * count];                                 \
                if (k > 0) EACH(r, radix - 1)                                                      \
                    v[r + 1] = times(v[r + 1], spread(twiddles[(r + 1) * done + k]));              \
                butterfly_##radix(v);                                                              \
                EACH(r, radix) to[first * radix + k + r * done] = v[r];                            \
            }                                                                                      \
        }                                                                                          \
        break;

static void stage(global Z *restrict to, global const Z *restrict from, const uint len, const uint radix,
                  const uint done, global const Pair *restrict twiddles, Ahead *restrict ahead) {
    switch (radix) { EACH_RADIX(STAGE) }
}

// Each four bits of `radices` have one, less 1. Each work-item takes `share` tiles from `first_tile` on.
KERNEL fft_pass(PASS_PARAMS, global Z *rooms, const uint len, const uint padded, const uint radices,
                const Len first_tile, const Len tiles, const Len share) {
    global const Pair *const chirp = twiddles + padded, *const filter = chirp + len;
    const uint stages = (32 - clz(radices) + 3) / 4;
    for (Len at = group_id() * share; at < chunk_end(share, tiles); at++) {
        const Tile tile = {(first_tile + at) * WIDTH, pieces - 1, len};
        global Z *room = rooms + group_id() * 2 * padded, *spare = room + padded;
        Ahead ahead = ahead_of(tile, in + in_start, read_step, out, write_step, stages);
        load(room, in + in_start, tile, read_step, sign, &ahead);
        if (write_step > inner) {
            uint powers[WIDTH];
            for (uint lane = 0; lane < WIDTH; lane++)
                powers[lane] = power_of(piece_in(tile, lane), write_step, inner);
            twiddle(room, len, roots, fine_bits, powers);
        }
        if (padded > len) {
            for (uint t = 0; t < len; t++) room[t] = times(room[t], spread(chirp[t]));
            for (uint t = len; t < padded; t++) room[t] = spread(0);
        }
        for (uint round = 0; round < (padded > len ? 2 : 1); round++) {
            if (round == 1)
                for (uint t = 0; t < padded; t++) room[t] = conjugate(times(room[t], spread(filter[t])));
            for (uint done = 1, left = radices; done < padded; done *= left % 16 + 1, left /= 16) {
                global Z *const result = spare;
                stage(result, room, padded, left % 16 + 1, done, twiddles, &ahead);
                spare = room, room = result;
            }
        }
        if (padded > len)
            for (uint t = 0; t < len; t++) room[t] = times(conjugate(room[t]), spread(chirp[t]));
        store(out, room, tile, write_step, (Pair)(scale, scale * sign), &ahead);
    }
}
