// The matrix product for CPUs. Each work-item takes a run of blocks of the result. The host defines:
//   WIDTH  the elements in a vector of 64 bytes
//   STRIP  the rows whose vectors of sums fit the registers
//   SLAB   how much of the inner axis is packed at a time
//   ROOM   the elements of scratch memory for each work-item

typedef JOIN(T, WIDTH) Vector;
#define LOAD(from) JOIN(vload, WIDTH)(0, from)
#define STORE(vector, to) JOIN(vstore, WIDTH)(vector, 0, to)

// `count` lines of a factor.
typedef struct {
    global const T *FIELD start;
    FIELD Stride line, k;
    FIELD int count;
} Lines;

// A block of the result. Sums replace its elements if `is_new`, and are else added to them.
typedef struct {
    global T *FIELD start;
    FIELD Len pitch;
    FIELD bool is_new;
} Block;

// Copies `width` lines, from number `first` on, so that they interleave. The last line stands in
// for any that are missing.
#define PACK_LINES(to, lines, first, width, depth)                                                 \
    do {                                                                                           \
        Stride starts[width];                                                                      \
        EACH(j, width) starts[j] = min(first + j, lines.count - 1) * lines.line;                   \
        for (int i = 0; i < depth; i++)                                                            \
            EACH(j, width) (to)[i * width + j] = lines.start[starts[j] + i * lines.k];             \
    } while (0)

// Packs the factors, so that whatever their strides, the innermost loop reads the caches in order.
static void add_product(const Block c, const Lines a, const Lines b, const int depth,
                        global T *room) {
    global T *const panel = room, *const strips = room + SLAB * WIDTH;
    for (int row = 0; row < a.count; row += STRIP)
        PACK_LINES(strips + row * depth, a, row, STRIP, depth);

    for (int col = 0; col < b.count; col += WIDTH) {
        const bool is_whole = col + WIDTH <= b.count;
        if (is_whole && b.line == 1)
            for (int i = 0; i < depth; i++) STORE(LOAD(b.start + i * b.k + col), panel + i * WIDTH);
        else
            PACK_LINES(panel, b, col, WIDTH, depth);

        for (int row = 0; row < a.count; row += STRIP) {
            global const T *x = strips + row * depth;
            Vector sums[STRIP];
            EACH(r, STRIP) sums[r] = 0;
            for (global const T *y = panel; y < panel + depth * WIDTH; y += WIDTH, x += STRIP) {
                const Vector ys = LOAD(y);
                EACH(r, STRIP) sums[r] += x[r] * ys;
            }
            EACH(r, STRIP) {
                if (row + r >= a.count) continue;
                global T *const to = c.start + (row + r) * c.pitch + col;
                if (is_whole) {
                    STORE(c.is_new ? sums[r] : LOAD(to) + sums[r], to);
                } else {
                    T each[WIDTH];
                    STORE(sums[r], each);
                    for (int j = 0; j < b.count - col; j++) to[j] = (c.is_new ? 0 : to[j]) + each[j];
                }
            }
        }
    }
}

// The result has `blocks` blocks of `rows` x `cols`, and each work-item takes `share` of them.
KERNEL multiply(PRODUCT_PARAMS, global T *rooms, const Len rows, const Len cols,
                const Len blocks, const Len share) {
    const Len down = div_ceil(m, rows), across = div_ceil(n, cols);
    for (Len block = group_id() * share; block < chunk_end(share, blocks); block++) {
        Len index = block;
        const Len col = take(&index, across) * cols, row = take(&index, down) * rows;
        SELECT_MATRICES(index);
        for (int done = 0; done < depth; done += SLAB) {
            const Block to = {c + row * n + col, n, done == 0};
            const Lines x = {a + (Stride)row * a_line + done * a_k, a_line, a_k, min(rows, m - row)};
            const Lines y = {b + (Stride)col * b_line + done * b_k, b_line, b_k, min(cols, n - col)};
            add_product(to, x, y, min(SLAB, depth - done), rooms + group_id() * ROOM);
        }
    }
}
