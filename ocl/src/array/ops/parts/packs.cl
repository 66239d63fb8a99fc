// Packs at any places, for kernels that see their input as rows.

// A work-item's ROWS packs. Each has `counts` elements from `starts` on. None has more than the first.
typedef struct {
    size_t starts[ROWS];
    uint counts[ROWS];
} Packs;

// Whether there is a pack, and each is either missing or whole and aligned.
INLINE bool are_whole(const Packs *packs) {
    bool all = packs->counts[0] > 0;
    EACH_ROW {
        all &= packs->counts[row] == 0 || (packs->counts[row] == PACK && packs->starts[row] % PACK == 0);
    }
    return all;
}

// Sets `values` to the expression's over the packs, with `padding` beyond their ends.
INLINE void load_packs(T values[ROWS][PACK], const Packs *packs, const T padding, PARAMS) {
    if (are_whole(packs) && HAS_PACKS) {
        // The first pack stands in for a missing one, so that no branch keeps the loads apart.
        EACH_ROW EVALUATE_PACK(values[row], value, packs->counts[row] ? packs->starts[row] : packs->starts[0])
        EACH_ROW EACH_LANE if (packs->counts[row] == 0) values[row][lane] = padding;
    } else {
        EACH_ROW EACH_LANE {
            const bool is_inside = lane < packs->counts[row];
            values[row][lane] = is_inside ? value_at(packs->starts[row] + lane, ARGS) : padding;
        }
    }
}
