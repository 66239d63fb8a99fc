// Writes an expression's values along a walk. It sees them as rows of `width`, and each work-group
// takes a block that is `1 << across` packs wide. A narrow block reads well in both directions, which
// a transpose needs.
KERNEL map_blocks(global T *out, const Len width, const uint across, const uint blocks_across,
                  PARAMS) {
    const uint id = get_local_id(0), group = group_id();
    const size_t x = (((size_t)(group % blocks_across) << across) + id % (1u << across)) * PACK;
    const size_t y = ((size_t)(group / blocks_across) * (GROUP >> across) + (id >> across)) * ROWS;
    if (x >= width || y * width + x >= len) return;
    Packs packs;
    EACH_ROW {
        const Len start = packs.starts[row] = (y + row) * width + x;
        packs.counts[row] = start < len ? min((Len)PACK, min(width - (Len)x, len - start)) : 0;
    }
    T values[ROWS][PACK];
    load_packs(values, &packs, 0, ARGS);

    if (IS_DENSE(out) && are_whole(&packs) && GRAIN % PACK == 0 && ALIGNED(out)) {
        EACH_ROW if (packs.counts[row] > 0) {
            const Place place = PLACE_OF(packs.starts[row]);
            PACKED(T) pack;
            EACH_LANE pack.lanes[lane] = values[row][lane];
            *(global VECTOR(T) *)(out + BESIDE(out, 0)) = pack.whole;
        }
    } else {
        EACH_ROW EACH_LANE if (lane < packs.counts[row]) {
            const Place place = PLACE_OF(packs.starts[row] + lane);
            out[BESIDE(out, 0)] = values[row][lane];
        }
    }
}
