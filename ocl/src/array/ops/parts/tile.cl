// Moves a tile between memory and a team's registers. A tile is ROWS rows, and each
// work-item has PACK adjacent elements of each row, so a row is one wide, coalesced access.

#define ROW (TEAM * PACK)
#define TILE (ROWS * ROW)
#define EACH_ROW UNROLL for (uint row = 0; row < ROWS; row++)
#define EACH_LANE UNROLL for (uint lane = 0; lane < PACK; lane++)

#define VECTOR(type) JOIN(type, PACK)
#define PACKED(type) union { VECTOR(type) whole; type lanes[PACK]; }
// A sub-buffer or host memory may be aligned to one element only.
#define ALIGNED(pointer) ((size_t)(pointer) % (PACK * sizeof *(pointer)) == 0)

#define AND_ALIGNED(type, name) && (!IS_DENSE(name) || ALIGNED(name))
// Whether a pack that starts at a multiple of PACK may be loaded with EVALUATE_PACK.
#define HAS_PACKS (GRAIN % PACK == 0 BUFFERS(AND_ALIGNED))

#define LOAD_PACK(type, name) \
    PACKED(type) name##_pack; \
    if (IS_DENSE(name)) name##_pack.whole = *(global const VECTOR(type) *)(name + BESIDE(name, 0)); \
    else EACH_LANE name##_pack.lanes[lane] = name[BESIDE(name, lane)];
#define PASS_LANE(type, name) , name##_pack.lanes[lane]

// Sets `results` to `function`, of value.cl, over the pack that starts at element `i`.
#define EVALUATE_PACK(results, function, i) { \
        const Place place = PLACE_OF(i); \
        BUFFERS(LOAD_PACK) \
        EACH_LANE { \
            const uint k = lane; \
            results[lane] = function(INDEX_BESIDE(k) BUFFERS(PASS_LANE) OTHER_ARGS); \
        } \
    }

size_t pack_start(const size_t tile, const uint row) {
    return tile + MEMBER * PACK + row * ROW;
}

// Sets `results` to `function`, of value.cl, over the tile that starts at element `tile`, with
// `padding` beyond the end.
#define LOAD_TILE(results, function, padding) \
    if (tile + TILE <= len && HAS_PACKS) { \
        EACH_ROW EVALUATE_PACK(results[row], function, pack_start(tile, row)) \
    } else { \
        EACH_ROW EACH_LANE { \
            const size_t i = pack_start(tile, row) + lane; \
            results[row][lane] = i < len ? function##_at(i, ARGS) : padding; \
        } \
    }

INLINE void load_tile(T values[ROWS][PACK], const size_t tile, const T padding, PARAMS) {
    LOAD_TILE(values, value, padding)
}

void store_tile(T values[ROWS][PACK], const size_t tile, global T *out, const Len len) {
    if (tile + TILE <= len && ALIGNED(out)) {
        EACH_ROW {
            PACKED(T) pack;
            EACH_LANE pack.lanes[lane] = values[row][lane];
            *(global VECTOR(T) *)(out + pack_start(tile, row)) = pack.whole;
        }
    } else {
        EACH_ROW EACH_LANE {
            const size_t i = pack_start(tile, row) + lane;
            if (i < len) out[i] = values[row][lane];
        }
    }
}
