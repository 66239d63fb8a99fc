// The product of short floats by `wgmma`, which four warps run together, straight from local memory. Each half of the
// work-group keeps 64 rows of the sums. The first work-item has the copy engine bring two slabs at a time.
//
// The driver's compiler knows neither `wgmma` nor so much local memory. The host turns these lines on in its PTX.
#define LATER(line) "//sm_90a " line "\n"

// Two groups with narrow tiles fit a compute unit, so one can store its sums while the other works.
#if COLS == 128
#define STAGES 3
#else
#define STAGES 4
#endif
#define SLAB_BYTES ((ROWS + COLS) * 64)
#define STAGE_BYTES (2 * SLAB_BYTES)

// Describes lines in local memory: each eight take 512 bytes, and their pieces are `swizzled`.
INLINE ulong matrix_at(const uint address) { return (address & 0x3ffff) >> 4 | 1ul << 16 | 32ul << 32 | 2ul << 62; }

#define FOUR(s, i) "+f"(s[i]), "+f"(s[i + 1]), "+f"(s[i + 2]), "+f"(s[i + 3])
#define SIXTEEN(s, i) FOUR(s, i), FOUR(s, i + 4), FOUR(s, i + 8), FOUR(s, i + 12)
#define ALL(s) SIXTEEN(s, 0), SIXTEEN(s, 16), SIXTEEN(s, 32), SIXTEEN(s, 48)
#define TEN(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t "9, "

// Starts to add half a slab of 64 rows times that of 128 columns.
INLINE void multiply_add(float *sums, const uint rows, const uint columns) {
    __asm__ volatile(LATER("wgmma.mma_async.sync.aligned.m64n128k16.f32." FORMAT "." FORMAT
                           " {" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "%60, %61, %62, %63}, %64, %65, 1, 1, 1, 0, 0;")
                     : ALL(sums)
                     : "l"(matrix_at(rows)), "l"(matrix_at(columns))
                     : "memory");
}

// Starts to copy some lines of a slab. Their bytes are counted at `arrival`.
INLINE void fetch(const uint to, global const uint4 *from, const uint lines, const uint arrival) {
    __asm__ volatile(LATER("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];")
                     :: "r"(to), "l"((ulong)from), "r"(lines * 64), "r"(arrival)
                     : "memory");
}

// Fills a stage with the next two slabs.
#define FILL(stage)                                                                                \
    __asm__ volatile(LATER("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;")               \
                     :: "r"(arrivals + (stage) * 8), "n"(STAGE_BYTES)                              \
                     : "memory");                                                                  \
    EACH(j, 2) {                                                                                   \
        const uint to = stages + (stage) * STAGE_BYTES + j * SLAB_BYTES;                           \
        fetch(to, a_slab, ROWS, arrivals + (stage) * 8);                                           \
        fetch(to + ROWS * 64, b_slab, COLS, arrivals + (stage) * 8);                               \
        a_slab += 4 * a_k;                                                                         \
        b_slab += 4 * b_k;                                                                         \
    }

// Waits until a stage has been filled for the time that follows `round` earlier ones.
INLINE void await_stage(const uint arrival, const uint round) {
    __asm__ volatile(LATER("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
                           " @!done bra again; }")
                     :: "r"(arrival), "r"(round % 2)
                     : "memory");
}

KERNEL multiply(PRODUCT_PARAMS) {
    uint stages;
    __asm__ volatile(LATER("{ .shared .align 1024 .b8 stages[%1]; mov.u32 %0, stages; }")
                     : "=r"(stages)
                     : "n"(STAGES * (STAGE_BYTES + 8)));
    const uint arrivals = stages + STAGES * STAGE_BYTES, item = get_local_id(0);
    SELECT_TILE();
    const uint steps = slabs / 2;

    if (item == 0) {
        EACH(stage, STAGES) {
            __asm__ volatile(LATER("mbarrier.init.shared::cta.b64 [%0], 1;") :: "r"(arrivals + stage * 8) : "memory");
        }
        __asm__ volatile(LATER("fence.proxy.async.shared::cta;") ::: "memory");
        EACH(stage, STAGES) if (stage < steps) { FILL(stage) }
    }
    float sums[COLS / 128][64];
    EACH(i, COLS / 128) EACH(j, 64) sums[i][j] = 0;
    EACH(i, COLS / 128) __asm__ volatile("" : ALL(sums[i]));
    SYNC();

    _Pragma("unroll 1") for (uint step = 0; step < steps; step++) {
        await_stage(arrivals + step % STAGES * 8, step / STAGES);
        __asm__ volatile(LATER("wgmma.fence.sync.aligned;") ::: "memory");
        EACH(j, 4) EACH(i, COLS / 128) {
            const uint slab = stages + step % STAGES * STAGE_BYTES + j / 2 * SLAB_BYTES + j % 2 * 32;
            multiply_add(sums[i], slab + item / 128 * 64 * 64, slab + (ROWS + i * 128) * 64);
        }
        __asm__ volatile(LATER("wgmma.commit_group.sync.aligned;") ::: "memory");
        // This step keeps the tensor cores busy, while the stage of the one before is filled again.
        __asm__ volatile(LATER("wgmma.wait_group.sync.aligned 1;") ::: "memory");
        SYNC();
        if (item == 0 && step > 0 && step - 1 + STAGES < steps) { FILL((step - 1) % STAGES) }
    }
    __asm__ volatile(LATER("wgmma.wait_group.sync.aligned 0;") ::: "memory");
    // Only now do the registers have the sums.
    EACH(i, COLS / 128) __asm__ volatile("" : ALL(sums[i]));
    EACH(j, COLS / 32) store_block(c, m, n, row, item / 32 * 16, col + j * 32, sums[j / 4] + j % 4 * 16);
}
