// The product by `mma.sync`, which a warp runs on its own registers. Each of eight warps keeps 64 x 32 of the sums.
// The host defines:
//   CAPABILITY  the compute capability that the instructions may need, as 80 or 90

#define STAGES 3

// A warp's `Rows` are a slab of 16 lines, and its `Columns` one of 8, as the instructions take them.
#if PIECE == 8
typedef struct { uint4 halves[2]; } Rows;
typedef uint4 Columns;

// Loads 32 pieces, of which each work-item names one.
INLINE uint4 load_pieces(local const uint4 *lines, const uint line, const uint piece) {
    uint4 v;
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "r"(shared_address(lines + swizzled(line * 4 + piece)))
                     : "memory");
    return v;
}

INLINE Rows load_rows(local const uint4 *lines, const uint lane) {
    return (Rows){{load_pieces(lines, lane % 16, lane / 16), load_pieces(lines, lane % 16, 2 + lane / 16)}};
}

INLINE Columns load_columns(local const uint4 *lines, const uint lane) { return load_pieces(lines, lane % 8, lane / 8); }

INLINE void multiply_add(float *sums, const Rows rows, const Columns columns) {
    EACH(i, 2) {
        const uint4 a = rows.halves[i];
        const uint2 b = i ? columns.hi : columns.lo;
        __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32." FORMAT "." FORMAT ".f32"
                         " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                         : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                         : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    }
}
#else
typedef struct { double2 upper, lower; } Rows;
typedef double2 Columns;

// Four work-items share a line. Any order of the inner axis will do, and this one has no conflicts of banks.
INLINE Columns load_columns(local const uint4 *lines, const uint lane) {
    const uint piece = swizzled(lane & ~1);
    local const double *all = (local const double *)lines + lane % 2;
    return (double2)(all[piece * 2], all[(piece ^ 1) * 2]);
}

INLINE Rows load_rows(local const uint4 *lines, const uint lane) {
    return (Rows){load_columns(lines, lane), load_columns(lines + 32, lane)};
}

INLINE void multiply_add(double *sums, const Rows a, const Columns b) {
#if CAPABILITY >= 90
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(a.upper.x), "d"(a.lower.x), "d"(a.upper.y), "d"(a.lower.y), "d"(b.x), "d"(b.y));
#else
    EACH(k, 2) EACH(i, 2) {
        const double2 line = i ? a.lower : a.upper;
        __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                         : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
                         : "d"(k ? line.y : line.x), "d"(k ? b.y : b.x));
    }
#endif
}
#endif

// Starts to copy a tile's part of a slab, and moves on to the next.
#define FETCH(f, stage)                                                                            \
    EACH(j, ROWS * 4 / GROUP) {                                                                    \
        __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"                               \
                         :: "r"(shared_address(f##_stages[stage] + item + j * GROUP)),             \
                            "l"((ulong)(f##_slab + item + j * GROUP))                              \
                         : "memory");                                                              \
    }                                                                                              \
    f##_slab += 4 * f##_k

// Starts to fill a stage with the next slab, which has this number, if there is one.
#define FILL(stage, slab)                                                                          \
    if (slab < slabs) {                                                                            \
        FETCH(a, stage);                                                                           \
        FETCH(b, stage);                                                                           \
    }                                                                                              \
    __asm__ volatile("cp.async.commit_group;" ::: "memory")

// Waits until only the last `later` stages are still being filled.
#define AWAIT(later)                                                                               \
    __asm__ volatile("cp.async.wait_group %0;" :: "n"(later) : "memory");                          \
    SYNC()

#define LOAD_ROWS(first) EACH(i, 2) rows[first + i] = load_rows(a_stages[stage] + (top + (first + i) * 16) * 4, lane)
#define LOAD_COLUMNS(set) EACH(j, 4) columns[set][j] = load_columns(b_stages[stage] + (left + j * 8) * 4, lane)
#define MULTIPLY(first, set) EACH(i, 2) EACH(j, 4) multiply_add(sums[first + i] + 4 * j, rows[first + i], columns[set][j])

KERNEL multiply(PRODUCT_PARAMS) {
    local uint4 a_stages[STAGES][ROWS * 4], b_stages[STAGES][COLS * 4];
    SELECT_TILE();
    const uint item = get_local_id(0), lane = item % 32, top = item / 128 * 64, left = item / 32 % 4 * 32;
    EACH(stage, STAGES) { FILL(stage, stage); }
    SUM sums[4][16];
    EACH(i, 4) EACH(j, 16) sums[i][j] = 0;

    // While one half of the rows is multiplied, the other is loaded.
    Rows rows[4];
    Columns columns[2][4];
    int stage = 0;
    AWAIT(STAGES - 1);
    LOAD_COLUMNS(0);
    LOAD_ROWS(0);
    _Pragma("unroll 1") for (int slab = 0; slab < slabs; slab += 2) EACH(set, 2) {
        LOAD_ROWS(2);
        MULTIPLY(0, set);
        AWAIT(STAGES - 2);
        const int spent = stage;
        stage = stage == STAGES - 1 ? 0 : stage + 1;
        LOAD_COLUMNS(1 - set);
        LOAD_ROWS(0);
        FILL(spent, slab + set + STAGES);
        MULTIPLY(2, set);
    }
    EACH(i, 4) store_block(c, m, n, row, top + i * 16, col + left, sums[i]);
}
