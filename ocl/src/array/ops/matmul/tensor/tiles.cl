// What the kernels for the tensor cores share. A work-group computes a tile of ROWS x COLS. The host defines:
//   COLS       as above
//   SUM        the type of the sums
//   FORMAT     PTX's name for the packed elements, as a string
//   NARROWS    whether the result is of short floats too

#define ROWS 128
// The tiles that run at once are this many high, so that they share both factors in the cache.
#define BAND 16

// Declares the tile's `row` and `col` in `c`, and its part of the first slab of each factor, `a_slab` and `b_slab`.
// The later slabs are `4 * a_k` and `4 * b_k` pieces apart. `slabs` is even.
#define SELECT_TILE()                                                                              \
    Len index = group_id();                                                                        \
    const uint down = div_ceil(m, ROWS), across = div_ceil(n, COLS);                               \
    const uint tile = take(&index, down * across), above = tile / (BAND * across) * BAND;          \
    const uint height = min(down - above, (uint)BAND), within = tile - above * across;             \
    const Len row = (Len)(above + within % height) * ROWS, col = (Len)(within / height) * COLS;    \
    SELECT_MATRICES(index);                                                                        \
    global const uint4 *a_slab = (global const uint4 *)a + row * 4;                                \
    global const uint4 *b_slab = (global const uint4 *)b + col * 4;                                \
    const int slabs = (depth + 2 * SLAB - 1) / (2 * SLAB) * 2

INLINE uint shared_address(local const void *place) { return (uint)(size_t)place; }

INLINE T rounded(const SUM sum) {
#if NARROWS
    ushort bits;
    __asm__("cvt.rn." FORMAT ".f32 %0, %1;" : "=h"(bits) : "f"(sum));
    return bits;
#else
    return sum;
#endif
}

// Stores a warp's sums of 16 x 32 packed lines, which start at line `top` of the tile, and at the column `col`.
// Each four `sums` belong to eight packed columns, and are a pair in each of two rows.
INLINE void store_block(global T *c, const Len m, const Len n, const Len row, const uint top, Len col, const SUM *sums) {
    const uint lane = get_local_id(0) % 32;
    col += lane % 4 * 8;
    EACH(lower, 2) {
        const Len at = row + shuffled(top + lower * 8 + lane / 4);
        global T *to = c + at * n + col;
        T each[8];
        EACH(i, 8) each[i] = rounded(sums[i / 2 * 4 + lower * 2 + i % 2]);
        if (at < m && col + 8 <= n && (size_t)to % sizeof each == 0) {
            *(global JOIN(T, 8) *)to = vload8(0, each);
        } else if (at < m) {
            EACH(i, 8) if (col + i < n) to[i] = each[i];
        }
    }
}
